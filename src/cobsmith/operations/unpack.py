"""Taking an add-on apart into a project folder, or into source."""

import os
from dataclasses import dataclass
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import open_addon_or_sprite
from cobsmith.codepage import check_encoding
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import FormatError, OverwriteError
from cobsmith.files.atomic import refuse_existing, replacements, staged_folder
from cobsmith.files.names import safe_name, split_suffix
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
    """Unpack `file` into `folder`, by default one named after it in the working directory.

    The folder appears whole or not at all. One that holds anything is refused without `force`.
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
    refuse_existing(target, force=force)
    with staged_folder(target) as staging:
        if as_source:
            warnings = _write_source(addon, staging)
        else:
            warnings = write_project(addon, staging, raw=raw, encoding=encoding, progress=progress)
        _refuse_replacing(path, [place for _, place in replacements(staging, target)])
    return Unpacked(target, addon, addon.warnings + warnings, lost)


def _default_name(path: Path) -> str:
    stem, suffix = split_suffix(path.name.removesuffix(".gz"))
    # An RCB shares its stem with its COB, and a file with no extension is its own stem.
    return safe_name(stem + {".rcb": "-remover", "": "-unpacked"}.get(suffix.lower(), ""))


def _write_source(addon: AddOn, folder: Path) -> list[Diagnostic]:
    from cobsmith.sources.writing import write_source

    if addon.format == "sprite":
        remedy = by(Means.CONVERT, "turn it into pictures")
        raise FormatError("a sprite file has no source", Location(addon.path), remedy)
    return write_source(addon, folder)


def _refuse_replacing(source: Path, targets: list[Path]) -> None:
    if any(source.resolve().is_relative_to(target.resolve()) for target in targets):
        raise OverwriteError(
            "unpacking there would replace this very file",
            Location(str(source)),
            by(Means.OUTPUT, "choose another folder"),
        )
