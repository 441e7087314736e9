"""A PRAY file as a project: `[[agent]]` and `[[block]]` tables for tags, `files` for the rest."""

from dataclasses import replace
from typing import NamedTuple

from cobsmith.addon.containers.pray import PrayAddOn
from cobsmith.addon.containers.pray_agent import AGENT_IDS, BLOCK_IDS, PrayAgent
from cobsmith.addon.containers.pray_blocks import BlockAsset, BlockItem, checked
from cobsmith.addon.script import SCRIPT_TAG, loses_last_line
from cobsmith.diagnostics import Location, did_you_mean
from cobsmith.files.reading import FileBytes
from cobsmith.formats import tags as tag_format
from cobsmith.formats.compression import Compression, compress_in_pieces, inflate_exactly
from cobsmith.formats.pray import COMPRESSED, RAW_IDS, Block, PrayFile, as_known_id
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.limits import MIB
from cobsmith.profiles.games import Game
from cobsmith.project.assets import ProjectFile, list_files, load_files, write_assets
from cobsmith.project.dependencies import derive_dependencies_if_asked, derived_remover
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader, arrange
from cobsmith.project.tags import (
    GivenTags,
    agent_defaults,
    no_defaults,
    read_agent_keys,
    read_tags,
    write_agent_keys,
    write_tags,
)
from cobsmith.project.toml_text import Section
from cobsmith.project.writer import Keys, ProjectWriter, position_keys, stated
from cobsmith.spans import ByteSource

_LARGE_BLOCK = 48 * MIB
_GAMES = {block_id: game.value for game, block_id in BLOCK_IDS.items()}


class _Made(NamedTuple):
    """A block, and where its parts were typed."""

    block: Block
    table: Table
    origin: Location
    given: GivenTags | None = None
    original: FileBytes | None = None


def read_project(reader: ProjectReader) -> PrayAddOn:
    root = reader.root
    blocks = _BlockMaker(reader)
    tabled = [(table, blocks.agent(table)) for table in root.tables("agent")]
    tabled += [(table, blocks.tag_block(table)) for table in root.tables("block")]
    files = [
        made._replace(original=_ready_sprite(file))
        for file, made in load_files(reader, list_files(reader), blocks.file)
    ]
    ordered = arrange(tabled, files)
    record = PrayFile([made.block for made in ordered], root.hexadecimal("trailing"))
    addon = PrayAddOn(record, reader.output(".agents"), reader.limits)
    for part, made in zip(addon.parts, ordered, strict=True):
        if isinstance(part, BlockAsset):
            part.origin, part.original = made.origin, made.original
        elif made.given:
            made.given.give_to(part, made.origin)
        if isinstance(part, PrayAgent):
            _derive(reader, made.table, part)
        elif isinstance(part, BlockItem) and made.table.knows("remover"):
            _derive_as_agent(reader, made.table, part)
    return addon


def _derive(reader: ProjectReader, table: Table, agent: PrayAgent) -> None:
    derive_dependencies_if_asked(table, agent)
    if remover := derived_remover(reader, table, agent):
        agent.set_remover(remover)


def _derive_as_agent(reader: ProjectReader, table: Table, item: BlockItem) -> None:
    """For an `[[agent]]` of a type that only another add-on reads."""
    lists = tag_format.TagLists([*item.tags.lists.integers], [*item.tags.lists.strings])
    twin = PrayAgent(item.addon, replace(item.block, id=BLOCK_IDS[Game.DS]), lists)
    _derive(reader, table, twin)
    item.tags.update(twin.tags)


def _agent_type(table: Table, default: str) -> str:
    """A type that the games know may be written in any letter case. Another is taken as written."""
    written = table.get("type", str, default)
    block_id = as_known_id(written)
    if len(block_id) != len(default) or block_id in RAW_IDS:
        remedy = f'give four characters that name a block of tags, such as "{default}"'
        table.error("type", f'type cannot be "{written}"', remedy)
        return default
    if block_id not in AGENT_IDS:
        message = f"no injector lists a block of type {block_id}, so its scripts are not checked"
        table.note("type", message, did_you_mean(block_id, sorted(AGENT_IDS)))
    return block_id


def _ready_sprite(file: ProjectFile) -> FileBytes | None:
    """A sprite that is packed as it stands. Reading its file again is quicker than inflating it."""
    ready = file.kind is None and SpriteKind.from_name(file.name)
    return FileBytes(file.path) if ready else None


class _BlockMaker:
    def __init__(self, reader: ProjectReader) -> None:
        self._reader = reader
        self._compress = reader.root.get("compress", bool, True)
        # An unpacked project without this key is older than the key, and must keep its bytes.
        is_unpacked = all(key in reader.root for key in ("version", "format", "output", "files"))
        self._ends_last_line = reader.root.get("end_last_line", bool, not is_unpacked)
        self._tag_blocks = 0

    def agent(self, table: Table) -> _Made:
        game = Game(table.choice("game", list(BLOCK_IDS), Game.DS))
        block_id = _agent_type(table, BLOCK_IDS[game])
        given = GivenTags(self._ends_last_line)
        read_agent_keys(self._reader, table, given)
        tags = read_tags(self._reader, table, given, agent_defaults)
        return self._from_tags(table, block_id, tags, given)

    def tag_block(self, table: Table) -> _Made:
        table.require("type", '"MESG"')
        given = GivenTags(self._ends_last_line)
        tags = read_tags(self._reader, table, given, no_defaults)
        return self._from_tags(table, table.get("type", str, "MESG"), tags, given)

    def _from_tags(
        self, table: Table, block_id: str, tags: tag_format.TagLists, given: GivenTags
    ) -> _Made:
        table.require("name", '"Spinning Top"')
        name, content = self._reader.text(table, "name"), bytes(8)
        with table.blame():
            content = tag_format.write_tags(tags)
        self._tag_blocks += 1
        block = self._block(table, Block(block_id, name, content, len(content)), self._tag_blocks)
        return _Made(block, table, table.locate("name"), given)

    def file(self, file: ProjectFile, content: bytes) -> _Made:
        plain = Block(file.table.get("type", str, "FILE"), file.name, content, len(content))
        block = self._block(file.table, plain, file.path.name)
        return _Made(block, file.table, Location(str(file.path)))

    def _block(self, table: Table, plain: Block, owner: int | str) -> Block:
        """`plain`, compressed as asked and with the oddities that the table states."""
        content, level = plain.stored[:], self._reader.compression
        wanted = table.get("compress", bool, self._compress)
        size = table.integer("stated_size", plain.size, -(2**31), 2**31 - 1)
        if level is Compression.NONE or (level is None and not wanted):
            block = replace(plain, size=size)
        elif level is None and (stream := self._cached(str(owner), content)):
            block = replace(plain, stored=stream, flags=COMPRESSED)
        elif len(content) > _LARGE_BLOCK:
            pieces = compress_in_pieces(content, level or Compression.DEFAULT)
            block = replace(plain, stored=self._reader.spool.keep_pieces(pieces), flags=COMPRESSED)
        else:
            block = Block.create(plain.id, plain.name, content, level or Compression.DEFAULT)
        block = replace(
            block,
            stored=self._reader.spool.keep(block.stored),
            flags=block.flags | table.integer("flags", 0, 0, 2**32 - 1) & ~COMPRESSED,
            after_name=table.hexadecimal("after_name", b"\0"),
        )
        with table.blame("name"):
            checked(block)
        return block

    def _cached(self, owner: str, content: bytes) -> bytes | None:
        return self._reader.cache.find(owner, content, lambda s: inflate_exactly(s, len(content)))


def write_project(writer: ProjectWriter, addon: PrayAddOn) -> list[Section]:
    blocks = addon.record.blocks
    compress = 2 * sum(block.compressed for block in blocks) >= len(blocks)

    def describe(asset: BlockAsset, path: str, content: ByteSource) -> Keys:
        if asset.block.compressed:
            writer.cache.keep(path.rpartition("/")[2], content[:], asset.block.stored)
        return stated({"type": (asset.block_id, "FILE")}) | _oddities(asset.block, compress)

    assets = [part for part in addon.parts if isinstance(part, BlockAsset)]
    files = write_assets(writer, assets, describe)
    top = stated({"compress": (compress, True), "trailing": (addon.trailing, b"")})
    items = [(n, part) for n, part in enumerate(addon.parts) if isinstance(part, BlockItem)]
    top["end_last_line"] = not any(_loses_a_line(item) for _, item in items)
    sections = [Section("", top | {"files": files})]

    items.sort(key=lambda pair: not isinstance(pair[1], PrayAgent))
    positions = position_keys([index for index, _ in items])
    for number, ((_, item), position) in enumerate(zip(items, positions, strict=True), 1):
        if item.block.compressed:
            writer.cache.keep(str(number), item.block.read(), item.block.stored)
        sections += _tag_sections(writer, item, position | _oddities(item.block, compress))
    return sections


def _loses_a_line(item: BlockItem) -> bool:
    scripts = (value for name, value in item.tags.entries() if SCRIPT_TAG.fullmatch(name))
    return any(loses_last_line(text) for text in scripts if isinstance(text, str))


def _tag_sections(writer: ProjectWriter, item: BlockItem, oddities: Keys) -> list[Section]:
    keys: Keys = {"name": writer.text(item.name)}
    keys |= {"game": _GAMES[item.block_id]} if item.block_id in _GAMES else {"type": item.block_id}
    header, given, derive = "block", set[str](), no_defaults
    if isinstance(item, PrayAgent):
        agent_keys, given = write_agent_keys(writer, item)
        header, derive = "agent", agent_defaults
        keys |= agent_keys
    tag_keys, inner = write_tags(writer, header, item.tags, given, derive)
    return [Section(f"[[{header}]]", keys | oddities | tag_keys), *inner]


def _oddities(block: Block, compress: bool) -> Keys:
    return stated(
        {
            "compress": (block.compressed, compress),
            "flags": (block.flags & ~COMPRESSED, 0),
            "stated_size": (block.size, block.content_size),
            "after_name": (block.after_name, b"\0"),
        }
    )
