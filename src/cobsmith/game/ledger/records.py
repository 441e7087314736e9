"""The record of what cobsmith has put in a game's folders, and of its latest transactions.

Each installed add-on is a `Package`, with an `OwnedFile` for every file that it brought, including
the files that the game has yet to unpack. Several packages can own one file. Each remembers what
was there before the first came, so they can leave in any order and the last can put it back.
"""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from cobsmith.edits.settle.moves import ClaimMove
from cobsmith.game.ledger.fingerprint import Fingerprint


class FileRole(StrEnum):
    ADDON = "addon"
    """The add-on's own file, or its RCB."""
    LOOSE = "loose"
    """A file that came beside the add-on."""
    UNPACKED = "unpacked"
    """A file inside the add-on, which the game writes out when it is first needed."""
    ARCHIVED = "archived"
    """The previous version, kept so that its objects can still be ejected."""


class OwnedFile(NamedTuple):
    path: Path
    role: FileRole
    fingerprint: Fingerprint | None
    """What the package has there. None where it took a file away."""
    before: str | None
    """The digest of what was there before any package, if anything was."""

    @property
    def is_placed(self) -> bool:
        """Whether cobsmith writes the file, as opposed to the game."""
        return self.role in (FileRole.ADDON, FileRole.LOOSE)

    @property
    def was_there(self) -> bool:
        """Whether the file was found in place, so that removing the package must leave it."""
        return self.fingerprint is not None and self.fingerprint.digest == self.before


class Package(NamedTuple):
    name: str
    """The add-on's file name as downloaded. For loose files alone, the name of the download."""
    agents: tuple[str, ...]
    download: str
    """The name of the zip, folder or file that it was installed from."""
    time: str
    """When, in ISO 8601."""
    files: tuple[OwnedFile, ...]
    uninstalled: bool = False
    """Whether all that remains is files that an add-on copied in by hand still needed."""
    disabled: bool = False
    """Whether it is hidden from the game. Its records follow the files that were put aside."""
    moves: tuple[ClaimMove, ...] = ()
    original: str | None = None
    """The digest of the add-on's file as downloaded, where moves changed it."""
    exported_set: str | None = None
    """The name of the exported set that it came in. `download` is then the exporter's."""

    @property
    def title(self) -> str:
        return self.agents[0] if len(self.agents) == 1 else self.name

    @property
    def addon_file(self) -> OwnedFile | None:
        return next((f for f in self.files if f.role is FileRole.ADDON and f.fingerprint), None)

    @property
    def loose_files(self) -> list[OwnedFile]:
        return [f for f in self.files if f.role is FileRole.LOOSE and f.fingerprint]


class FileChange(NamedTuple):
    """A file that is added, replaced or removed."""

    path: Path
    before: str | None
    after: Fingerprint | None


class Journal(NamedTuple):
    """A transaction that has begun."""

    id: str
    changes: tuple[FileChange, ...]
    new_folders: tuple[Path, ...]
    """Parents first."""


class Transaction(NamedTuple):
    """A change to the game that was carried out, with what it takes to reverse it."""

    summary: str
    time: str
    changes: tuple[FileChange, ...]
    earlier: Mapping[int, Package | None]
    """The packages that it altered, as they were. None for a package that it added."""


class Ledger(NamedTuple):
    revision: str = ""
    """The id of the transaction that wrote it."""
    packages: Mapping[int, Package] = MappingProxyType({})
    """By a number that rises with each install."""
    folders: tuple[Path, ...] = ()
    """The folders that cobsmith made, and will take away once they are empty."""
    history: tuple[Transaction, ...] = ()
    """Oldest first."""

    def backups_needed(self) -> set[str]:
        needed = set(_displaced(self.packages))
        for transaction in self.history:
            needed.update(change.before for change in transaction.changes if change.before)
            needed.update(_displaced(transaction.earlier))
        return needed


def _displaced(packages: Mapping[int, Package | None]) -> Iterator[str]:
    for package in filter(None, packages.values()):
        yield from (owned.before for owned in package.files if owned.before)
        # These have a backup only if another package has been put over them.
        yield from (f.fingerprint.digest for f in package.files if f.fingerprint and f.is_placed)
