"""A breed's loose files as an add-on, so that a folder, a zip and a game read like an egg agent."""

from collections.abc import Iterable, Iterator
from typing import NoReturn

from cobsmith.addon.addon import AddOn
from cobsmith.addon.items import Asset, Item
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import HEAD_SIZE, Entry
from cobsmith.limits import Limits
from cobsmith.profiles.breeds import ATT, breed_slot, is_breed_file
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

    def edited_entry(self) -> Entry:
        """The entry with the new name and content. Its `path` still says where it came from."""
        entry, content = self.entry._replace(name=self._name), self.new_content
        if content is None:
            return entry
        head = content[:HEAD_SIZE]
        return entry._replace(size=len(content), head=lambda: head, open=lambda: content)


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

    @property
    def size(self) -> int:
        return sum(asset.size for asset in self._assets)

    @property
    def has_breed(self) -> bool:
        return True

    @property
    def changed_assets(self) -> list[EntryAsset]:
        return [a for a in self._assets if a.name != a.entry.name or a.new_content is not None]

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


def loose_breed(entries: Iterable[Entry], path: str, limits: Limits) -> LooseFiles | None:
    """The files of breeds among `entries`. None if they are no more than a lone sprite."""
    files = [
        entry
        for entry in entries
        if (is_breed_file(entry.name) or (entry.path == path and suffix_of(entry.name) == ATT))
    ]
    sprites = sum(breed_slot(entry.name) is not None for entry in files)
    is_breed = sprites > 1 or any(suffix_of(entry.name) in (".gen", ATT) for entry in files)
    return LooseFiles(files, path, limits) if is_breed else None
