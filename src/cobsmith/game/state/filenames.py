"""Choosing the name under which the game will really see a file."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.files.names import locate, safe_name, split_suffix
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.profiles.games import Folder
from cobsmith.profiles.language_suffix import hyphen_group, is_translation

LOWER_CASE_FOLDERS = (
    Folder.SOUNDS,
    Folder.IMAGES,
    Folder.BACKGROUNDS,
    Folder.OVERLAY_DATA,
    Folder.BODY_DATA,
)
_EXTENSION = re.compile(r"\.(agents?|blueprint|family|creatures?|cob|rcb)(?=$|[. ])", re.I)
_HIDING_FOLDER = "Disabled by cobsmith"
_HIDING_FOLDERS = re.compile(rf"{_HIDING_FOLDER}( [0-9]+)?", re.I)


def hiding_folders(folder: Path) -> Iterator[Path]:
    """Where the disabled files of `folder` may go. A second file of one name goes in the next."""
    yield locate(folder, _HIDING_FOLDER)
    yield from (locate(folder, f"{_HIDING_FOLDER} {number}") for number in count(2))


def is_hiding_folder(folder: Path) -> bool:
    return bool(_HIDING_FOLDERS.fullmatch(folder.name))


def is_hidden(path: Path) -> bool:
    return is_hiding_folder(path.parent)


def in_sight(path: Path) -> Path:
    """Where a file belongs when it is not hidden."""
    return path.parent.parent / path.name if is_hidden(path) else path


def addon_folder(addon: AddOn, installation: Installation) -> Folder:
    if addon.is_creature and Folder.MY_CREATURES in installation.searched:
        return Folder.MY_CREATURES
    return installation.game.profile.addon_folder


def addon_name(addon: AddOn, name: str) -> str:
    """`name` made safe, with an extension that the add-on's game looks for."""
    name = safe_name(name)
    if addon.generation == 2 and name.lower().endswith(".cob.gz"):
        return name
    # A browser may have added to the end, as in "ball.agents.txt".
    if found := list(_EXTENSION.finditer(name)):
        stem, suffix = name[: found[-1].start()], found[-1][0].lower()
    else:
        stem, suffix = split_suffix(name)
    if addon.generation < 3:
        return f"{stem}.cob"
    if addon.is_creature:
        return f"{stem}.creature"
    return stem + (suffix if suffix in (".agent", ".blueprint", ".family") else ".agents")


def loose_name(name: str, folder: Folder, installation: Installation) -> str:
    name = safe_name(name)
    if installation.game.is_classic:
        return name
    stem, suffix = split_suffix(name)
    return name.lower() if folder in LOWER_CASE_FOLDERS else stem + suffix.lower()


def hider(name: str, neighbours: Iterable[str]) -> str | None:
    """The neighbour that would hide `name` or be hidden by it, other than as a translation."""
    group = hyphen_group(name.lower())
    for other in neighbours:
        rival = hyphen_group(other.lower()) == group and other.lower() != name.lower()
        if rival and not all(map(_is_original_or_translation, (name, other))):
            return other
    return None


def free_name(name: str, neighbours: Iterable[str]) -> str:
    """A name like `name` that has no hyphen, and that no neighbour is or hides."""
    taken = {hyphen_group(neighbour.lower()) for neighbour in neighbours}
    return next(candidate for candidate in _numbered(name) if candidate.lower() not in taken)


class Neighbours:
    """The names that a folder will hold, so that placing a file does not list the folder again."""

    def __init__(self, folder: Path, changes: ChangeSet) -> None:
        self._folder = folder
        self._changes = changes
        self._groups: dict[str, dict[str, None]] = {}
        self._untried: dict[str, Iterator[str]] = {}
        for name in changes.names(folder):
            self.add(name)

    def add(self, name: str) -> None:
        self._groups.setdefault(hyphen_group(name.lower()), {})[name] = None

    def hider(self, name: str, leaving: Collection[str]) -> str | None:
        return hider(name, self._alike(name, leaving))

    def free_name(self, name: str, leaving: Collection[str] = ()) -> str:
        """No name is given twice, and the numbering goes on from where it stopped."""
        candidates = self._untried.setdefault(name, _numbered(name))
        return next(each for each in candidates if not any(self._alike(each, leaving)))

    def _alike(self, name: str, leaving: Collection[str]) -> Iterator[str]:
        for other in self._groups.get(hyphen_group(name.lower()), ()):
            path = self._folder / other
            is_removed = self._changes.alters(path) and not self._changes.digest(path)
            if other not in leaving and not is_removed:
                yield other


def _numbered(name: str) -> Iterator[str]:
    stem, dot, tail = name.partition(".")
    endings = chain([""], (f"_{number}" for number in count(2)))
    return (stem.replace("-", "_") + ending + dot + tail for ending in endings)


def _is_original_or_translation(name: str) -> bool:
    return hyphen_group(name) == name or is_translation(name)
