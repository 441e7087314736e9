"""A PRAY file as an add-on. Tag blocks are read at once, and other blocks stay as stored."""

from collections.abc import Iterator

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.containers.pray_agent import (
    AGENT_IDS,
    BLOCK_IDS,
    Blueprint,
    Egg,
    PrayAgent,
    is_blueprint,
)
from cobsmith.addon.containers.pray_blocks import BlockAsset, BlockItem, checked
from cobsmith.addon.containers.pray_message import MESSAGE_CLASSES
from cobsmith.addon.items import Asset, Item
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import FormatError, located
from cobsmith.formats.pray import (
    HEADER,
    OTHERS_TAG_IDS,
    RAW_IDS,
    TAG_IDS,
    Block,
    PrayFile,
    read_pray,
    stream_pray,
)
from cobsmith.formats.tags import TagLists, read_tags, write_tags
from cobsmith.limits import DEFAULT_LIMITS, MIB, Limits
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by, either
from cobsmith.spans import ByteSource

_CREATURE_IDS = frozenset({"EXPC", "DSEX", "SFAM", "DFAM", "warp"})
_LARGEST_GUESSED_TAG_BLOCK = MIB


class PrayAddOn(AddOn):
    format = "pray"
    generation = 3

    def __init__(
        self,
        pray: PrayFile,
        path: str | None = None,
        limits: Limits = DEFAULT_LIMITS,
        default_game: Game = Game.DS,
    ) -> None:
        super().__init__(path, limits)
        self.trailing = pray.trailing
        self._default_game = default_game
        self._tag_bytes = self._tags = 0
        self.parts = [self._view(block) for block in pray.blocks]
        """One item or asset for each block, in file order."""
        size = 4 + sum(HEADER.size + len(b.stored) for b in pray.blocks) + len(pray.trailing)
        self._warn_of_trailing(pray.trailing, size, "block")

    def _view(self, block: Block) -> BlockItem | BlockAsset:
        at = Location(self.path, block.name, offset=block.offset)
        if block.size != block.content_size:
            self.warnings.append(
                Diagnostic(
                    f"this plain block holds {block.content_size:,} bytes but states "
                    f"{block.size:,}; Creatures 3 reads it, Docking Station rejects the file",
                    at,
                )
            )
        with located(self.path, block.name):
            lists = self._tags_of(block, at)
        if lists is None:
            return BlockAsset(self, block)
        self._tags += len(lists.integers) + len(lists.strings)
        self.limits.check("tags", self._tags, "the number of tags so far", at)
        return _item_class(block.id, lists)(self, block, lists)

    def _tags_of(self, block: Block, at: Location) -> TagLists | None:
        if block.id not in TAG_IDS:
            return self._guess_tags(block, at)
        try:
            return self._read_tags(block, at)
        except FormatError:
            if block.id not in OTHERS_TAG_IDS:
                raise
        message = f"a {block.id} block usually holds tags, but these bytes are kept as they are"
        self.warnings.append(Diagnostic(message, at))
        return None

    def _read_tags(self, block: Block, at: Location) -> TagLists:
        self._tag_bytes += block.content_size
        self.limits.check("tag_bytes", self._tag_bytes, "the size of the tag blocks so far", at)
        content = block.read()
        try:
            base = 0 if block.offset is None else block.offset + HEADER.size
            return read_tags(content, self.limits, base=base)
        except FormatError as error:
            # An offset into inflated data would mislead, so name the block's own.
            cause = error.diagnostics[0]
            raise FormatError(
                f"the tags are damaged: {cause.message}",
                at if block.compressed else at._replace(offset=cause.at.offset),
                either("download it again", by(Means.SALVAGE, "rescue the other blocks")),
            ) from None

    def _guess_tags(self, block: Block, at: Location) -> TagLists | None:
        """Nothing marks a tag block, so a block of unknown type counts if it parses exactly."""
        room = min(_LARGEST_GUESSED_TAG_BLOCK, self.limits.tag_bytes - self._tag_bytes)
        if block.id in RAW_IDS or block.content_size > room:
            return None
        try:
            lists = self._read_tags(block, at)
        except FormatError:
            return None
        return None if lists.trailing else lists

    @property
    def record(self) -> PrayFile:
        """The file as it would be saved now."""
        return PrayFile([part.block for part in self.parts], self.trailing)

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(part for part in self.parts if isinstance(part, BlockItem))

    @property
    def assets(self) -> tuple[Asset, ...]:
        return tuple(part for part in self.parts if isinstance(part, BlockAsset))

    def find_asset(self, name: str) -> Asset | None:
        """The engine matches block names exactly, even on Windows."""
        return next((asset for asset in reversed(self.assets) if asset.name == name), None)

    def add_agent(self, name: str, game: Game | str | None = None) -> Agent:
        block_id = BLOCK_IDS.get(Game(game or self._default_game))
        if block_id is None:
            raise FormatError(f"a PRAY file cannot hold an agent for {str(game).upper()}")
        lists = TagLists([("Agent Type", 0), ("Dependency Count", 0), ("Script Count", 0)])
        agent = PrayAgent(self, checked(Block.create(block_id, name, write_tags(lists))), lists)
        self.parts.append(agent)
        return agent

    def _append_asset(self, name: str, content: bytes) -> Asset:
        asset = BlockAsset(self, checked(Block.create("FILE", name, bytes(content))))
        self.parts.append(asset)
        return asset

    def remove(self, part: Item | Asset) -> None:
        self.parts = [kept for kept in self.parts if kept is not part]

    def _stream(self) -> Iterator[bytes]:
        return stream_pray(self.record)


def _item_class(block_id: str, lists: TagLists) -> type[BlockItem]:
    if block_id == "EGGS":
        return Egg
    if block_id in AGENT_IDS:
        return Blueprint if is_blueprint(lists) else PrayAgent
    if block_id in _CREATURE_IDS:
        # Few files hold a creature, and its formats would add tens of milliseconds to start-up.
        from cobsmith.addon.creature.creature import Creature

        return Creature
    return MESSAGE_CLASSES.get(block_id, BlockItem)


def parse(data: ByteSource, path: str | None, limits: Limits, wrapper: object) -> AddOn:
    if wrapper:
        remedy = "decompress it for the game"
        raise FormatError("this is a compressed PRAY file", Location(offset=0), remedy)
    return PrayAddOn(read_pray(data, limits), path, limits)


def new(game: Game, limits: Limits) -> AddOn:
    return PrayAddOn(PrayFile(), limits=limits, default_game=game)
