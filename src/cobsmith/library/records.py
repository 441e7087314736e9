"""What the index is asked, and what it answers."""

from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.profiles.games import Game


class ListingKind(StrEnum):
    """An add-on that holds several kinds is listed under its first kind, and found by each."""

    CREATURE = "creature"
    EGG = "egg"
    AGENT = "agent"
    BLUEPRINT = "blueprint"
    MESSAGE = "message"
    OTHER = "other"
    """An add-on of any other kind."""
    FILE = "file"
    """A loose sprite, sound, script or the like."""
    UNREADABLE = "unreadable"

    @property
    def is_addon(self) -> bool:
        return self not in (ListingKind.FILE, ListingKind.UNREADABLE)


class Listing(NamedTuple):
    """One add-on or other file. All its text comes from a stranger."""

    id: str
    """The same for as long as the file stays where it is, whatever its content."""
    path: str
    """Absolute, and for showing only. It may lead into a zip."""
    public_path: str
    """`path` from the added folder's name onwards, with forward slashes."""
    download: str
    """The file on disk: `path`, or the outermost zip."""
    kind: ListingKind
    format: str | None
    title: str
    author: str = ""
    description: str = ""
    """For an unreadable file, what is wrong with it."""
    size: int = 0
    digest: str | None = None
    """The SHA-256 of an add-on."""
    errors: int = 0
    """What `check` finds in this add-on alone. So too `warnings`."""
    warnings: int = 0
    has_preview: bool = False
    games: tuple[Game, ...] = ()
    names: tuple[str, ...] = ()
    """Of its agents, creatures and other items."""
    classifiers: tuple[Classifier, ...] = ()
    """The classifiers that it creates or gives scripts to."""
    files: tuple[str, ...] = ()
    """The names of the files in it, and of a COB's RCB."""

    @property
    def file_name(self) -> str:
        return self.public_path.rpartition("/")[2]

    def as_json(self) -> dict[str, Any]:
        value = self._asdict()
        del value["public_path"], value["has_preview"]
        return value

    def as_public_json(self) -> dict[str, Any]:
        """With nothing that tells where the files are kept."""
        value = self.as_json() | {"path": self.public_path}
        del value["id"], value["download"]
        return value


class Query(NamedTuple):
    """Every part that is given must match. Of several games, kinds or folders, one must."""

    text: str = ""
    """Anything typed: words or their beginnings, file names, classifiers."""
    games: tuple[Game, ...] = ()
    kinds: tuple[ListingKind, ...] = ()
    """If empty: add-ons, followed by other files only when something is sought."""
    author: str = ""
    classifier: Classifier | None = None
    """Created, scripted or mentioned. `2 21 0` is a whole genus, `2 0 0` a family."""
    file_name: str = ""
    """Whole, in any letter case, with or without its extension."""
    within: tuple[Path, ...] | None = None
    """Folders or files. None is the whole library, and an empty tuple nothing."""


class Page(NamedTuple):
    listings: list[Listing]
    next: str | None = None
    """Where the next page starts, if there is one."""


def entry_id(file: Path, path: str) -> str:
    """The id of the entry at `path`, which is `file` itself or a member of that zip."""
    return fingerprint(f"{file}\0{path}", 12)


def fingerprint(text: str, size: int = 8) -> str:
    from hashlib import blake2b  # It loads OpenSSL, which a plain search does not need.

    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=size).hexdigest()
