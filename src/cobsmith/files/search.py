"""Where a build looks for the files that several add-ons share."""

import stat
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import did_you_mean
from cobsmith.files.names import find_ignoring_case, name_key, split_suffix
from cobsmith.remedies import Means, by, joined

_FOLDERS_ABOVE = ("..", "../..")


class SearchPath(NamedTuple):
    folders: tuple[Path, ...] = ()
    """Tried in order, after the source's own folder."""
    own: tuple[Path, ...] = ()
    """The resolved folders whose files the user means to share. Any other file gets a warning."""


NO_SEARCH = SearchPath()


class OwnFolders:
    """The folders whose files one build packs without a warning."""

    def __init__(self, home: Path, search: SearchPath) -> None:
        self._folders = (home.resolve(), *search.own)
        self._holds_folder = cache(self._holds)

    def __contains__(self, path: Path) -> bool:
        # Following links is slow, and a plain file lies wherever its folder does.
        return self._holds_folder(path.parent) if _is_plain_file(path) else self._holds(path)

    def _holds(self, path: Path) -> bool:
        return any(map(path.resolve().is_relative_to, self._folders))


def _is_plain_file(path: Path) -> bool:
    try:
        return stat.S_ISREG(path.lstat().st_mode)
    except OSError:
        return False


def hint_from_above(home: Path, written: str) -> str | None:
    """The remedy for a missing file that lies a folder or two above `home`."""
    for above in _FOLDERS_ABOVE:
        if found := written and find_ignoring_case(home, f"{above}/{written}"):
            return joined("; ", f"there is {found}", by(Means.SEARCH, "name its folder"))
    return None


def hint_from_names(written: str, names: Iterable[str]) -> str | None:
    """A slip is in the stem or in the extension. A name that differs in both is another file."""
    stem, suffix = split_suffix(name_key(written))

    def is_alike(name: str) -> bool:
        own_stem, own_suffix = split_suffix(name_key(name))
        return own_suffix == suffix or own_stem.endswith(stem) or not suffix

    return did_you_mean(written, filter(is_alike, names))
