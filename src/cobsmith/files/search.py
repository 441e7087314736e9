"""Where a build looks for the files that several add-ons share."""

from collections.abc import Iterable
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

    def is_outside(self, path: Path, home: Path) -> bool:
        """Whether `path` lies neither in `home`, which is resolved, nor in a folder of `own`."""
        real = path.resolve()
        return not any(real.is_relative_to(folder) for folder in (home, *self.own))


NO_SEARCH = SearchPath()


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
