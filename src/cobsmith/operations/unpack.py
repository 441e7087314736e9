"""Taking an add-on apart into a project folder, or into source."""

import os
from dataclasses import dataclass
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import open_addon_or_sprite
from cobsmith.codepage import check_encoding
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import OverwriteError
from cobsmith.files.atomic import replacements, staged_folder
from cobsmith.files.names import safe_name, split_suffix
from cobsmith.files.recovery import recover
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress
from cobsmith.project.unpacking import write_project
from cobsmith.remedies import Means, by


@dataclass(frozen=True)
class Unpacked:
    folder: Path
    addon: AddOn
    warnings: list[Diagnostic]
    lost: list[Diagnostic]
    """What salvaging could not save."""


def unpack(
    file: str | os.PathLike[str],
    folder: str | os.PathLike[str] | None = None,
    *,
    raw: bool = False,
    as_source: bool = False,
    salvage: bool = False,
    encoding: str = "utf-8",
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Unpacked:
    """Unpack `file` into `folder`, by default a folder of its name in the working directory.

    The folder appears whole or not at all. A folder that is not empty needs `force`.
    """
    path = Path(file)
    target = Path(folder if folder is not None else _default_name(path))
    check_encoding(encoding)
    lost: list[Diagnostic] = []
    if salvage:
        from cobsmith.addon.load.salvage import salvage_addon

        addon, lost = salvage_addon(path, limits)
    else:
        addon = open_addon_or_sprite(path, limits)
    notes = recover(target)
    with staged_folder(target, force=force) as staging:
        if as_source:
            from cobsmith.sources.writing import write_source  # It loads the CAOS parser.

            warnings = write_source(addon, staging)
        else:
            warnings = write_project(addon, staging, raw=raw, encoding=encoding, progress=progress)
        replaced = (place.resolve() for _, place in replacements(staging, target))
        if any(map(path.resolve().is_relative_to, replaced)):
            message = "unpacking there would replace this very file"
            remedy = by(Means.OUTPUT, "choose another folder")
            raise OverwriteError(message, Location(str(path)), remedy)
    return Unpacked(target, addon, [*notes, *addon.warnings, *warnings], lost)


def _default_name(path: Path) -> str:
    stem, suffix = split_suffix(path.name.removesuffix(".gz"))
    # An RCB shares its stem with its COB, and a file with no extension is its own stem.
    return safe_name(stem + {".rcb": "-remover", "": "-unpacked"}.get(suffix.lower(), ""))
