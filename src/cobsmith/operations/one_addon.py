"""The one add-on that a path stands for: a compiled file, a download, a project or a source."""

from pathlib import Path

from cobsmith.addon.base import AddOn
from cobsmith.addon.loading import open_addon_or_sprite
from cobsmith.addon.scanning import Found, scan
from cobsmith.diagnostics import Location, count
from cobsmith.errors import CobsmithError
from cobsmith.files.reading import open_bytes
from cobsmith.files.walk import HEAD_SIZE, Unreadable, is_zip
from cobsmith.limits import Limits
from cobsmith.operations.compiling import compile_source, is_source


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
