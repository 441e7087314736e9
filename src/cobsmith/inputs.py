"""What a path that the user names is, and the add-on that it stands for.

Projects and source files each import their compiler when they are met, so neither waits for the
other's.
"""

from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.compiled import Compiled, PartlyCompiledError
from cobsmith.addon.load.open import open_addon_or_sprite
from cobsmith.addon.load.scan import Found, is_archive, scan
from cobsmith.diagnostics import Location, count
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.files.recovery import folder_of, reading, recover_in_passing
from cobsmith.files.search import SearchPath
from cobsmith.files.walk import Unreadable, disk_entry
from cobsmith.formats.compression import Compression
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress
from cobsmith.project.layout import MANIFEST, is_project
from cobsmith.project.repository import repository_of
from cobsmith.remedies import Means, by, either


class InputKind(Enum):
    PROJECT = auto()  # Its folder or its manifest.
    FOLDER = auto()  # With no manifest. Where an add-on is wanted, it stands for its main source.
    SOURCE_FILE = auto()  # PRAY source, CAOS2Pray or CAOS2Cob.
    SCRIPT = auto()  # A .cos file that describes no add-on.
    TEXT = auto()  # A .caos or .txt file, which only its user can say is a script.
    CATALOGUE = auto()
    ZIP = auto()
    COMPILED = auto()  # Any other path. Opening it gives an add-on, a sprite, or an error.

    @property
    def is_source(self) -> bool:
        """Whether `compile_source` is the way to its add-on."""
        return self in (InputKind.PROJECT, InputKind.FOLDER, InputKind.SOURCE_FILE)


_KINDS_BY_SUFFIX = {
    ".cos": InputKind.SCRIPT,
    ".caos": InputKind.TEXT,
    ".txt": InputKind.TEXT,
    ".catalogue": InputKind.CATALOGUE,
}


def resolve(path: Path, limits: Limits = DEFAULT_LIMITS) -> InputKind:
    """Content counts before the extension. A pipe is not read, as it can be read only once."""
    if is_project(path):
        return InputKind.PROJECT
    if path.is_dir():
        return InputKind.FOLDER
    if path.is_file():
        from cobsmith.sources.recognise import is_source_file

        if is_archive(disk_entry(path, limits), limits):
            return InputKind.ZIP
        if is_source_file(path, limits):
            return InputKind.SOURCE_FILE
    return _KINDS_BY_SUFFIX.get(suffix_of(path.name), InputKind.COMPILED)


def one_addon(path: Path, limits: Limits) -> AddOn:
    """The add-on that `path` is, compiles to or, as a zip, holds."""
    recover_in_passing(folder_of(path))
    kind = resolve(path, limits)
    if kind.is_source:
        return compile_source(path, limits=limits).addon
    if kind is InputKind.ZIP:
        return _only_addon_in(path, limits)
    return open_addon_or_sprite(path, limits)


def compile_source(
    path: Path,
    *,
    compression: Compression | None = Compression.NONE,
    search: Iterable[Path] = (),
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Compiled:
    """Compile in memory. By default nothing is compressed, which is enough for looking.

    With a `compression` of None a project's manifest decides, and a source file gets the default.
    Shared files are looked for in `search`, and then where the repository's settings say.
    """
    repository = repository_of(path, limits)
    try:
        with reading(folder_of(path)) as notes:
            compiled = _compile(path, compression, repository.search_path(search), limits, progress)
    except PartlyCompiledError as error:
        error.compiled.ignored_rules |= repository.ignore
        raise
    compiled.ignored_rules |= repository.ignore
    compiled.warnings[:0] = notes
    return compiled


def _compile(
    path: Path,
    compression: Compression | None,
    search: SearchPath,
    limits: Limits,
    progress: Progress,
) -> Compiled:
    if is_project(path):
        from cobsmith.project.compiling import compile_project

        return compile_project(
            path, compression=compression, search=search, limits=limits, progress=progress
        )
    from cobsmith.sources.compiling import compile_file, main_sources

    file = _only_source(path, main_sources(path, limits)) if path.is_dir() else path
    return compile_file(file, compression or Compression.DEFAULT, limits, progress, search)


def _only_source(folder: Path, sources: list[Path]) -> Path:
    if len(sources) == 1:
        return sources[0]
    if not sources:
        message = f"this folder has no {MANIFEST} and no source file"
        remedy = either(by(Means.NEW, "start a project"), by(Means.BUILD_ALL, "look below it"))
        raise CobsmithError(message, Location(str(folder)), remedy)
    names = ", ".join(file.name for file in sources[:10])
    remedy = either(f"name one of them: {names}", by(Means.BUILD_ALL, "build them all"))
    raise CobsmithError("this folder has several sources", Location(str(folder)), remedy)


def _only_addon_in(archive: Path, limits: Limits) -> AddOn:
    members = list(scan([archive], limits))
    found = (member.addon for member in members if isinstance(member, Found))
    addons = [addon for addon in found if addon and not addon.is_remover]
    if len(addons) == 1:
        return addons[0]
    if not addons and (unread := [m for m in members if isinstance(m, Unreadable)]):
        raise min(unread, key=lambda member: member.is_passed_over).error
    raise CobsmithError(
        f"this zip holds {count(len(addons), 'add-on')}, and one is needed",
        Location(str(archive)),
        "unzip it, and name the file that you mean" if addons else None,
    )
