"""The record of what cobsmith has put in a game's folders, and of its latest changes.

Each installed add-on is a `Package` with a `Claim` on every file it brought, those that the game
has yet to unpack included. Several packages can claim one file. Each claim remembers what was
there before any of them, so they can leave in any order and the last can put it back.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Fingerprint(NamedTuple):
    """What is enough to know some content again."""

    digest: str
    """SHA-256, which is also the name of its backup."""
    look: str | None = None
    """For a sprite, a digest that survives the game's conversion between 555 and 565."""


class FileRole(StrEnum):
    ADDON = "addon"
    """The add-on's own file, or its RCB."""
    LOOSE = "loose"
    """A file that came beside it."""
    UNPACKED = "unpacked"
    """A file inside it, which the game writes out when it is first needed."""
    ARCHIVED = "archived"
    """The version before it, kept so that its objects can still be ejected."""


class OwnedFile(NamedTuple):
    path: Path
    role: FileRole
    stamp: Fingerprint | None
    """What the package has there. None where it took a file away."""
    before: str | None
    """The digest of what was there before any package, if anything was."""

    @property
    def is_placed(self) -> bool:
        """Whether the file is one that cobsmith writes, and not the game."""
        return self.role in (FileRole.ADDON, FileRole.LOOSE)

    @property
    def was_there(self) -> bool:
        """Whether the file was found in place, so that removing the package must leave it."""
        return self.stamp is not None and self.stamp.digest == self.before


class Package(NamedTuple):
    name: str
    """Its file's name as downloaded, or for loose files alone, the download's."""
    agents: tuple[str, ...]
    download: str
    """The name of the zip, folder or file that it was installed from."""
    time: str
    """When, in ISO 8601."""
    claims: tuple[OwnedFile, ...]
    uninstalled: bool = False
    """Whether all that remains is files that an add-on copied in by hand still needed."""

    @property
    def title(self) -> str:
        return self.agents[0] if len(self.agents) == 1 else self.name

    @property
    def main_claim(self) -> OwnedFile | None:
        """The one on the add-on's own file."""
        return next((c for c in self.claims if c.role is FileRole.ADDON and c.stamp), None)


class Step(NamedTuple):
    """One file added, replaced or removed."""

    path: Path
    before: str | None
    after: Fingerprint | None


class Change(NamedTuple):
    """A transaction, with what it takes to reverse it."""

    summary: str
    time: str
    steps: tuple[Step, ...]
    earlier: Mapping[int, Package | None]
    """The packages that it altered, as they were. None for one that it added."""


@dataclass(frozen=True)
class Ledger:
    revision: str = ""
    """The id of the transaction that wrote it."""
    packages: Mapping[int, Package] = field(default_factory=dict)
    """By a number that rises with each install."""
    folders: tuple[Path, ...] = ()
    """Those that cobsmith made, and will take away once they are empty."""
    history: tuple[Change, ...] = ()
    """Oldest first."""

    def backups_needed(self) -> set[str]:
        needed = set(_displaced(self.packages))
        for change in self.history:
            needed.update(step.before for step in change.steps if step.before)
            needed.update(_displaced(change.earlier))
        return needed


def _displaced(packages: Mapping[int, Package | None]) -> Iterator[str]:
    for package in filter(None, packages.values()):
        yield from (claim.before for claim in package.claims if claim.before)
        # These have a backup only if another package has been put over them.
        yield from (c.stamp.digest for c in package.claims if c.stamp and c.is_placed)
