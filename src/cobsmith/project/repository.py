"""The settings that hold for every project and source below a folder.

Whatever compiles a source asks `repository_of`, so the command, the studio and the language server
find the same shared files. A repository may be a stranger's, so nothing that the settings have
written may lie outside it.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.names import locate, name_key, names_in, whole_path
from cobsmith.files.search import SearchPath
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.project.layout import ASSET_FOLDERS, SCRIPTS

if TYPE_CHECKING:
    from cobsmith.project.manifest import Key, Table

SETTINGS = "cobsmith-repository.toml"
SETTINGS_VERSION = 1

_USUAL_FOLDERS = {name_key(name) for name in (*ASSET_FOLDERS, SCRIPTS)}


class Repository(NamedTuple):
    root: Path | None = None
    """The folder of the settings file. None for a path that has no such file above it."""
    search: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    """Patterns, which start at the root."""
    ignore: frozenset[str] = frozenset()
    """Rules that are off for every add-on."""
    output: Path | None = None
    """The folder that a build of everything writes to."""
    strict_build: bool = False
    strict_check: bool = False
    baseline: Path | None = None

    @property
    def file(self) -> Path | None:
        return self.root and self.root / SETTINGS

    def search_path(self, first: Iterable[Path] = ()) -> SearchPath:
        """The folders that the user names, and then the folders of the settings.

        Each is followed by its folders with usual names, such as Images and sounds.
        """
        named = [_require_folder(folder) for folder in first]
        folders = (each for folder in (*named, *self.search) for each in _with_usual(folder))
        own = (folder.resolve() for folder in (*named, self.root) if folder)
        return SearchPath(tuple(dict.fromkeys(folders)), tuple(own))


def repository_of(path: Path, limits: Limits = DEFAULT_LIMITS) -> Repository:
    """The settings in `path` or in the nearest folder above it. `path` need not exist.

    Raises a `SourceError` with every mistake in the settings file.
    """
    whole = whole_path(path)
    for folder in (whole, *whole.parents):
        if os.path.isfile(folder / SETTINGS):  # noqa: PTH113 - `is_file` may raise.
            shown = folder if path.anchor else Path(os.path.relpath(folder))
            return read_settings(shown / SETTINGS, limits)
    return Repository()


def repository_for(paths: Sequence[Path], search: Sequence[Path], limits: Limits) -> Repository:
    """The settings for a run over `paths`: the first path's. A wrong `search` stops the run now."""
    for folder in search:
        _require_folder(folder)
    return repository_of(paths[0], limits) if paths else Repository()


def read_settings(file: Path, limits: Limits = DEFAULT_LIMITS) -> Repository:
    from cobsmith.project.manifest import Manifest  # Most sources are in no repository.

    manifest = Manifest(file, limits)
    top, root = manifest.root, file.parent
    manifest.require_version(SETTINGS_VERSION, "this settings file")
    build, check, search = top.table("build"), top.table("check"), top.array("search")
    repository = Repository(
        root,
        tuple(folder for index in search if (folder := _search_folder(root, search, index))),
        tuple(top.strings("exclude")),
        frozenset(name.strip().lower() for name in top.strings("ignore")),
        _place_to_write(root, build, "output"),
        build.get("strict", bool, False),
        check.get("strict", bool, False),
        _place_to_write(root, check, "baseline"),
    )
    manifest.finish()
    return repository


def _path(root: Path, table: "Table", key: "Key") -> Path | None:
    written = table.get(key, str, "")
    if not written.isprintable():
        table.error(key, "a backslash starts an escape here", "write paths with /")
    elif written.startswith(("/", "\\")) or written[1:2] == ":":
        remedy = "write it from the folder of this file"
        table.error(key, f'"{written}" would not be there on another computer', remedy)
    elif written:
        return locate(root, written)
    return None


def _search_folder(root: Path, table: "Table", index: int) -> Path | None:
    folder = _path(root, table, index)
    if folder and not os.path.isdir(folder):  # noqa: PTH112 - `is_dir` may raise.
        message = f'there is no folder "{table.raw(index)}"'
        table.error(index, message, "paths start at the folder of this file")
    return folder


def _place_to_write(root: Path, table: "Table", key: str) -> Path | None:
    path = _path(root, table, key)
    if path and not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
        table.error(key, f"{key} leads out of the repository", "name a place within it")
    return path


def _require_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise CobsmithError("there is no such folder to search", Location(str(folder)))
    return folder


def _with_usual(folder: Path) -> list[Path]:
    inner = (folder / name for name in names_in(folder) if name_key(name) in _USUAL_FOLDERS)
    return [folder, *filter(Path.is_dir, inner)]
