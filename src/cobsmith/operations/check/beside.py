"""The files that a loose script uses and that lie near it, in its project or in shared folders.

They answer the script's questions, and are not themselves checked or compared with anything.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from cobsmith.claims.records import ClaimKind, Standing, Summary, names_in
from cobsmith.claims.summary import summarise, summarise_loose
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, suffix_of, whole_path
from cobsmith.files.walk import disk_entry
from cobsmith.limits import Limits
from cobsmith.operations.check.compiled import as_far_as_it_compiles
from cobsmith.project.layout import ASSET_FOLDERS, manifest_above
from cobsmith.project.repository import repository_of
from cobsmith.rules.runner import Checked

_ANY_CATALOGUE = ".catalogue"
"""Catalogues are kept under this one name, since a tag may be in any catalogue."""
_ASSET_FOLDERS = {name.lower() for name in ASSET_FOLDERS}


class Neighbours:
    """It lists each folder and reads each file once, however many scripts ask."""

    def __init__(self, limits: Limits, search: Sequence[Path] = ()) -> None:
        self._limits = limits
        self.search_path = cache(lambda folder: repository_of(folder, limits).search_path(search))
        self._files_near = cache(_files_near)
        self._files_in = cache(lambda folder: _by_name(_listed(folder)))
        self._summary = cache(self._summarise)
        self._project = cache(lambda manifest: _project_summary(manifest, search, limits))

    def add_to(self, checked: Checked, file: Path, *, is_named: bool = True) -> Checked:
        """A script that was found in a folder has its neighbours checked along with it."""
        keys = [key for _, question in checked.questions for key in question.keys]
        if checked.summary.standing is not Standing.LOOSE or not keys:
            return checked
        names = names_in(keys, ClaimKind.FILE)
        if names_in(keys, ClaimKind.CATALOGUE_TAG):
            names.add(_ANY_CATALOGUE)
        places = self._places(file.parent, is_named=is_named)
        wanted = (path for near in places for name in sorted(names) for path in near.get(name, ()))
        beside = [*map(self._summary, wanted)]
        # A project keeps its sprites as pictures, so only compiling it shows what they are.
        if manifest := manifest_above(whole_path(file)):
            beside.append(self._project(manifest))
        return checked._replace(beside=tuple(filter(None, beside)))

    def files(self, folder: Path) -> list[Path]:
        """All that a script in `folder` may use, the nearest first."""
        places = self._places(folder, is_named=True)
        return [path for near in places for same in near.values() for path in same]

    def _places(self, folder: Path, *, is_named: bool) -> list[dict[str, list[Path]]]:
        near = [self._files_near(folder)] if is_named else []
        return [*near, *map(self._files_in, self.search_path(folder).folders)]

    def _summarise(self, path: Path) -> Summary | None:
        """A file that cannot be read answers nothing, so the script's finding stands."""
        with suppress(CobsmithError, OSError):
            return summarise_loose(disk_entry(path, self._limits), self._limits)
        return None


def _project_summary(manifest: Path, search: Sequence[Path], limits: Limits) -> Summary | None:
    compiled = as_far_as_it_compiles(manifest, search, limits)
    with suppress(CobsmithError):
        return summarise(compiled.addon, comparable=False) if compiled else None
    return None


def _files_near(folder: Path) -> dict[str, list[Path]]:
    """In `folder`, and in a folder such as Images or sounds that lies within it or next to it."""
    inside = _listed(folder)
    around = (*inside, *_listed(folder.absolute().parent))
    folders = (path for path in around if path.name.lower() in _ASSET_FOLDERS)
    others = (path for each in folders for path in _listed(each))
    return _by_name((*inside, *others))


def _by_name(paths: Iterable[Path]) -> dict[str, list[Path]]:
    by_name = defaultdict(list)
    for path in filter(Path.is_file, paths):
        is_catalogue = suffix_of(path.name) == _ANY_CATALOGUE
        by_name[_ANY_CATALOGUE if is_catalogue else name_key(path.name)].append(path)
    return by_name


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
