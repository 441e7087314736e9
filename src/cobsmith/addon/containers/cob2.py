"""A Creatures 2 COB as an add-on."""

from collections.abc import Iterator, Mapping, Sequence

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent, Dependency, Preview, Supply, expiry_date
from cobsmith.addon.items import Asset, Item
from cobsmith.addon.script import Script, join_stored, stored_form
from cobsmith.addon.tags import Field, FieldTags
from cobsmith.caos.classifier import ScriptRole
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import FormatError
from cobsmith.formats.cob2 import (
    UNLIMITED,
    AgentChunk,
    AuthorChunk,
    ChunkDependency,
    Cob2File,
    FileChunk,
    UnknownChunk,
    read_cob2,
    stream_cob2,
    write_cob2,
)
from cobsmith.formats.wrapper import Wrapper
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.spans import ByteSource

INSTALL_SCRIPT = "Install script"
REMOVE_SCRIPT = "Remove script"

_AGENT_FIELDS = {
    "Description": "description",
    "Quantity": "quantity",
    "Expiry Date": "expiry",
    "Reuse Interval": "reuse_interval",
    "Last Used": "last_used",
}
AUTHOR_FIELDS = {
    "Author": "name",
    "Author Email": "email",
    "Author URL": "url",
    "Comments": "comments",
    "Creation Date": "created",
    "Version": "version",
    "Revision": "revision",
}


def file_category(name: str) -> int:
    category = Game.C2.profile.category_for(name)
    if category is None:
        raise FormatError(
            f'a Creatures 2 COB cannot install "{name}"', remedy="it takes .s16 and .wav files"
        )
    return category


class Cob2AddOn(AddOn):
    format = "cob2"
    generation = 2

    def __init__(
        self,
        cob: Cob2File,
        path: str | None = None,
        limits: Limits = DEFAULT_LIMITS,
        wrapper: Wrapper | None = None,
    ) -> None:
        super().__init__(path, limits)
        self.record = cob
        self.wrapper = wrapper
        chunks = cob.chunks
        self._agents = [Cob2Agent(self, c) for c in chunks if isinstance(c, AgentChunk)]
        self._assets = [
            ChunkAsset(self, c) for c in chunks if isinstance(c, FileChunk | UnknownChunk)
        ]
        self._author = next((c for c in chunks if isinstance(c, AuthorChunk)), None)
        if any(isinstance(c, UnknownChunk) and c.type == "auth" for c in chunks):
            self.warnings.append(
                Diagnostic("the author's details are damaged and kept as they are", Location(path))
            )
        if cob.trailing:
            self._warn_of_trailing(cob.trailing, sum(map(len, stream_cob2(cob))), "chunk")

    def author_chunk(self, create: bool) -> AuthorChunk:
        """The file's `auth` chunk. Failing that, a blank chunk, which `create` adds to the file."""
        if self._author is None and create:
            self._author = AuthorChunk()
            self.record.chunks.append(self._author)
        return self._author or AuthorChunk()

    @property
    def items(self) -> tuple["Cob2Agent", ...]:
        return tuple(self._agents)

    @property
    def assets(self) -> tuple["ChunkAsset", ...]:
        return tuple(self._assets)

    def add_agent(self, name: str, game: Game | str | None = None) -> Agent:
        if Game(game or Game.C2) is not Game.C2:
            raise FormatError(f"a Creatures 2 COB cannot hold an agent for {str(game).upper()}")
        agent = Cob2Agent(self, AgentChunk())
        agent.rename(name)
        self.record.chunks.append(agent.chunk)
        self._agents.append(agent)
        return agent

    def _append_asset(self, name: str, content: bytes) -> Asset:
        codepage.encode(name, f'the file name "{name}"')
        asset = ChunkAsset(self, FileChunk(name, file_category(name), bytes(content)))
        self.record.chunks.append(asset.chunk)
        self._assets.append(asset)
        return asset

    def remove(self, part: Item | Asset) -> None:
        if isinstance(part, Cob2Agent | ChunkAsset):
            self.record.chunks = [c for c in self.record.chunks if c is not part.chunk]
            self._agents = [agent for agent in self._agents if agent is not part]
            self._assets = [asset for asset in self._assets if asset is not part]

    def _stream(self) -> Iterator[bytes]:
        if self.wrapper:
            yield self.wrapper.wrap(write_cob2(self.record))
        else:
            yield from stream_cob2(self.record)


class ChunkAsset(Asset):
    def __init__(self, addon: AddOn, chunk: FileChunk | UnknownChunk) -> None:
        super().__init__(addon)
        self.chunk = chunk

    @property
    def name(self) -> str:
        return self.chunk.name if isinstance(self.chunk, FileChunk) else self.chunk.type

    @property
    def size(self) -> int:
        return len(self.chunk.data)

    @property
    def block_id(self) -> str:
        return "FILE" if isinstance(self.chunk, FileChunk) else self.chunk.type

    def read(self) -> bytes:
        return self.chunk.data[:]

    def view(self) -> ByteSource:
        return self.chunk.data

    def replace(self, content: bytes) -> None:
        self.chunk.data = bytes(content)

    def rename(self, name: str) -> None:
        if isinstance(self.chunk, FileChunk):
            codepage.encode(name, f'the file name "{name}"')
            self.chunk.name = name
        else:
            super().rename(name)


class Cob2Agent(Agent):
    _game = Game.C2
    block_id = "agnt"

    def __init__(self, addon: Cob2AddOn, chunk: AgentChunk) -> None:
        own = {name: Field(lambda _: chunk, field) for name, field in _AGENT_FIELDS.items()}
        shared = {name: Field(addon.author_chunk, field) for name, field in AUTHOR_FIELDS.items()}
        super().__init__(addon, FieldTags(own | shared))
        self.chunk = chunk

    @property
    def name(self) -> str:
        return self.chunk.name

    def rename(self, name: str) -> None:
        codepage.encode(name, f'the name "{name}"')
        self.chunk.name = name

    @property
    def supply(self) -> Supply:
        chunk = self.chunk
        quantity = None if chunk.quantity == UNLIMITED else chunk.quantity
        return Supply(quantity, expiry_date(chunk.expiry), chunk.reuse_interval, chunk.last_used)

    @property
    def scripts(self) -> tuple[Script, ...]:
        texts = enumerate(self.chunk.event_scripts, 1)
        scripts = [self._script(f"Event script {n}", text, ScriptRole.EVENT) for n, text in texts]
        if self.chunk.install_script:
            install = self.chunk.install_script
            scripts.append(self._script(INSTALL_SCRIPT, install, ScriptRole.INSTALL))
        return tuple(scripts)

    def set_scripts(self, texts: Sequence[str]) -> None:
        self.chunk.event_scripts, installs = self._sorted_by_role(texts)
        self.chunk.install_script = join_stored(installs)

    def replace_scripts(self, texts: Mapping[Script, str]) -> None:
        indexes = {script: index for index, script in enumerate(self.scripts)}
        for script, text in texts.items():
            stored = stored_form(text, self.variant)
            if script.role is ScriptRole.REMOVE:
                self.chunk.remove_script = stored
            elif script.role is ScriptRole.INSTALL:
                self.chunk.install_script = stored
            elif script in indexes:
                self.chunk.event_scripts[indexes[script]] = stored
            else:
                raise ValueError(f"{script!r} is not one of the scripts of {self!r}")

    @property
    def removers(self) -> tuple[Script, ...]:
        text = self.chunk.remove_script
        return (self._script(REMOVE_SCRIPT, text, ScriptRole.REMOVE),) if text.strip() else ()

    def set_remover(self, text: str | None) -> None:
        self.chunk.remove_script = stored_form(text or "", self.variant)

    @property
    def dependencies(self) -> tuple[Dependency, ...]:
        listed = enumerate(self.chunk.dependencies, 1)
        return tuple(self._dependency(n, file.name, file.category) for n, file in listed)

    def _store_dependencies(self, files: Sequence[tuple[str, int]]) -> None:
        self.chunk.dependencies = [ChunkDependency(category, name) for name, category in files]

    @property
    def preview(self) -> Preview | None:
        return Preview(thumbnail=self.chunk.thumbnail) if self.chunk.thumbnail.pixels else None

    def set_preview(self, picture: bytes) -> None:
        from cobsmith.addon.preview import thumbnail_from_picture  # It loads numpy.

        self.chunk.thumbnail = thumbnail_from_picture(picture, Game.C2, self.addon.limits)


def parse(data: ByteSource, path: str | None, limits: Limits, wrapper: Wrapper | None) -> AddOn:
    return Cob2AddOn(read_cob2(data, limits), path, limits, wrapper)


def new(_game: Game, limits: Limits) -> AddOn:
    return Cob2AddOn(Cob2File(), limits=limits)
