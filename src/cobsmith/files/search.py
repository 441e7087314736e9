"""Where a build looks for the files that several add-ons share."""

from pathlib import Path
from typing import NamedTuple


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
