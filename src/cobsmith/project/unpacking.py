"""An add-on to a project folder."""

from importlib import import_module
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Diagnostic
from cobsmith.files.names import safe_name
from cobsmith.progress import Progress, no_progress
from cobsmith.project.layout import FORMAT_VERSION, MANIFEST
from cobsmith.project.toml_text import Section, write_toml
from cobsmith.project.writer import Keys, ProjectWriter

HEADING = "# A cobsmith project. To make the add-on again, run here: cobsmith build .\n"
_GIT_ATTRIBUTES = b"# Line ends are part of the add-on, so git must leave them alone.\n* -text\n"


def write_project(
    addon: AddOn,
    folder: Path,
    *,
    raw: bool = False,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> list[Diagnostic]:
    """Fill the empty `folder`, and give any warnings.

    Text that is valid in `encoding` is shown in it, and all other text in Windows-1252.
    """
    writer = ProjectWriter(
        folder, raw=raw, encoding=encoding, limits=addon.limits, progress=progress
    )
    top, *tables = import_module(f"cobsmith.project.{addon.format}").write_project(writer, addon)
    keys: Keys = {"version": FORMAT_VERSION, "format": addon.format}
    if addon.file_name:
        keys["output"] = safe_name(addon.file_name)
    manifest = HEADING + write_toml([Section("", keys | top.keys), *tables])
    (folder / MANIFEST).write_bytes(manifest.encode())
    (folder / ".gitattributes").write_bytes(_GIT_ATTRIBUTES)
    if addon.creatures:
        from cobsmith.project.creature_views import write_views

        writer.warnings += write_views(addon, folder)
    return writer.warnings
