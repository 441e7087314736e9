"""A breed's loose files as an add-on, so that a folder, a zip and a game read like an egg agent."""

from collections.abc import Iterable, Iterator
from typing import NoReturn

from cobsmith.addon.addon import AddOn
from cobsmith.addon.items import Asset, Item
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.files.walk import Entry
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game


class EntryAsset(Asset):
    """A file on disk or in a zip. It is read when it is wanted, and an edit stays in memory."""

    packed = False

    def __init__(self, addon: AddOn, entry: Entry) -> None:
        super().__init__(addon)
        self.entry = entry
        self.origin = Location(entry.path)
        self.new_content: bytes | None = None
        self._name = entry.name

    @property
    def name(self) -> str:
        return self._name

    def rename(self, name: str) -> None:
        self._name = name

    @property
    def size(self) -> int:
        return self.entry.size if self.new_content is None else len(self.new_content)

    def read(self) -> bytes:
        return self.entry.read() if self.new_content is None else self.new_content

    def replace(self, content: bytes) -> None:
        self.new_content = bytes(content)


class LooseFiles(AddOn):
    format = "files"

    def __init__(
        self, entries: Iterable[Entry], path: str, limits: Limits, generation: int = 0
    ) -> None:
        """Without a `generation`, each file's name or content tells its game."""
        super().__init__(path, limits)
        self._generation = generation
        self._assets = tuple(EntryAsset(self, entry) for entry in entries)

    @property
    def generation(self) -> int:
        return self._generation

    @property
    def items(self) -> tuple[Item, ...]:
        return ()

    @property
    def assets(self) -> tuple[EntryAsset, ...]:
        return self._assets

    def add_agent(self, name: str, game: Game | str | None = None) -> NoReturn:
        self._refuse()

    def _append_asset(self, name: str, content: bytes) -> NoReturn:
        self._refuse()

    def remove(self, part: Item | Asset) -> NoReturn:
        self._refuse()

    def _stream(self) -> Iterator[bytes]:
        self._refuse()

    def _refuse(self) -> NoReturn:
        raise FormatError("these are loose files, not one add-on file", Location(self.path))
