"""Whatever a modder works in, a project folder or a source file, to an add-on in memory.

Each kind is imported when it is met, so that neither waits for the other.
"""

from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.load.open import open_addon_or_sprite
from cobsmith.addon.load.scan import Found, scan
from cobsmith.diagnostics import Location, count
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import open_bytes
from cobsmith.files.walk import HEAD_SIZE, Unreadable, is_zip
from cobsmith.formats.compression import Compression
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress
from cobsmith.project.layout import MANIFEST, is_project

_SOURCE_SUFFIXES = (".txt", ".ps", ".pray", ".cos")


def is_source(path: Path, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether `path` is a project or, by its content, a source file."""
    from cobsmith.sources.compiling import is_source_file

    return is_project(path) or is_source_file(path, limits)


def compile_source(
    path: Path,
    *,
    compression: Compression | None = Compression.NONE,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Compiled:
    """Nothing is written. By default nothing is compressed either, which suits only looking.

    With a `compression` of None a project's manifest decides, and a source file gets the default.
    """
    if is_project(path):
        from cobsmith.project.compiling import compile_project

        return compile_project(path, compression=compression, limits=limits, progress=progress)
    from cobsmith.sources.compiling import compile_file

    file = _only_source_in(path, limits) if path.is_dir() else path
    return compile_file(file, compression or Compression.DEFAULT, limits, progress)


def _only_source_in(folder: Path, limits: Limits) -> Path:
    files = (file for file in sorted(folder.iterdir()) if suffix_of(file.name) in _SOURCE_SUFFIXES)
    sources = [file for file in files if is_source(file, limits)]
    if len(sources) == 1:
        return sources[0]
    if not sources:
        message = f"this folder has no {MANIFEST} and no source file"
        raise CobsmithError(message, Location(str(folder)), "cobsmith new starts a project")
    # A script that was unpacked from a CAOS2Pray build still has its directives.
    if len(texts := [file for file in sources if suffix_of(file.name) != ".cos"]) == 1:
        return texts[0]
    remedy = f"name one of them: {', '.join(file.name for file in sources[:10])}"
    raise CobsmithError("this folder has several sources", Location(str(folder)), remedy)


def one_addon(path: Path, limits: Limits) -> AddOn:
    if path.is_dir() or is_source(path, limits):
        return compile_source(path, limits=limits).addon
    if is_zip(path.name, open_bytes(path, limits)[:HEAD_SIZE]):
        return _only_addon_in(path, limits)
    return open_addon_or_sprite(path, limits)


def _only_addon_in(archive: Path, limits: Limits) -> AddOn:
    members = list(scan([archive], limits))
    addons = [m.addon for m in members if isinstance(m, Found) and m.addon]
    addons = [addon for addon in addons if not addon.is_remover]
    if len(addons) == 1:
        return addons[0]
    if not addons and (damaged := [m for m in members if isinstance(m, Unreadable)]):
        raise damaged[0].error
    raise CobsmithError(
        f"this zip holds {count(len(addons), 'add-on')}, and one is needed",
        Location(str(archive)),
        "unzip it, and name the file that you mean" if addons else None,
    )
