"""What the index is asked, and what it answers."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.profiles.games import Game, is_folder_name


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


class NeedKind(StrEnum):
    FILE = "file"
    CATALOGUE_TAG = "tag"
    BREED = "breed"


class Need(NamedTuple):
    """Something that an add-on uses and does not pack."""

    kind: NeedKind
    name: str
    keys: tuple[str, ...]
    """The keys of the claims that would meet the need. Any will do."""
    suppliers: tuple["Listing", ...] = ()
    """Looked up when asked for, and never stored."""

    def __str__(self) -> str:
        if self.kind is NeedKind.CATALOGUE_TAG:
            return f'the catalogue tag "{self.name}"'
        return f"the breed {self.name}" if self.kind is NeedKind.BREED else self.name

    def as_json(self, *, public: bool) -> dict[str, Any]:
        suppliers = [
            {"title": each.title, "path": each.public_path if public else each.path}
            for each in self.suppliers
        ]
        return {"kind": self.kind, "name": self.name, "suppliers": suppliers}


class Readme(NamedTuple):
    name: str
    text: str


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
    needs: tuple[Need, ...] = ()
    container: str = ""
    """The zip or the folder that it came in. See `container_of`."""
    modified: int = 0
    """When `download` last changed, in nanoseconds."""

    @property
    def file_name(self) -> str:
        return self.public_path.rpartition("/")[2]

    @property
    def is_zipped(self) -> bool:
        return self.path != self.download

    @property
    def public_download(self) -> str:
        """`download` in the form of `public_path`."""
        return self.public_path.removesuffix(self.path.removeprefix(self.download))

    @property
    def container_name(self) -> str:
        return without_checksum(Path(self.container).name)

    @property
    def source_name(self) -> str:
        """What a person would look for: the add-on, or the zip or folder of a loose file."""
        return self.container_name if self.kind is ListingKind.FILE else self.title

    def as_json(self) -> dict[str, Any]:
        value = self._asdict() | {"needs": [need.as_json(public=False) for need in self.needs]}
        del value["public_path"], value["has_preview"], value["container"], value["modified"]
        return value

    def as_public_json(self) -> dict[str, Any]:
        """With nothing that tells where the files are kept."""
        needs = [need.as_json(public=True) for need in self.needs]
        value = self.as_json() | {"path": self.public_path, "needs": needs}
        del value["id"], value["download"]
        return value


class VersionGroup(NamedTuple):
    """One add-on, wherever and however often it was found."""

    versions: list[list[Listing]]
    """Newest first. Each version is a list of identical copies."""

    @property
    def newest(self) -> Listing:
        return self.versions[0][0]

    @property
    def listings(self) -> list[Listing]:
        return [listing for copies in self.versions for listing in copies]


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
    needs: str = ""
    """The whole name of a file, with or without its extension, a catalogue tag or a breed."""


class Page(NamedTuple):
    listings: list[Listing]
    next: str | None = None
    """Where the next page starts, if there is one."""


def container_of(path: str, download: str) -> str:
    """The outermost zip, or else the file's folder. `Toy/Images/toy.c16` came in `Toy`."""
    if path != download:
        return download
    folder = Path(path).parent
    return str(folder.parent if is_folder_name(folder.name) else folder)


def without_checksum(folder_name: str) -> str:
    """The studio names the folder of a drop like `ball 3fa9c1`."""
    return re.sub(r" [0-9a-f]{6}( \([0-9]+\))?$", "", folder_name)


def entry_id(file: Path, path: str) -> str:
    """The id of the entry at `path`, which is `file` itself or a member of that zip."""
    return fingerprint(f"{file}\0{path}", 12)


def fingerprint(text: str, size: int = 8) -> str:
    from hashlib import blake2b  # It loads OpenSSL, which a plain search does not need.

    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=size).hexdigest()
