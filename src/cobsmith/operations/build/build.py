"""Building an add-on from a project folder or a source file.

Every file that is to be written is settled first. An input is never replaced, and a file that no
build wrote is backed up or refused. Then all are written at once, so a failure leaves the last
build whole.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.compiled import Compiled, PartlyCompiledError
from cobsmith.addon.load.companions import find_rcb, is_rcb
from cobsmith.addon.load.open import open_addon_or_sprite
from cobsmith.addon.load.sniff import ADDON_SUFFIXES, PRAY_SUFFIXES
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.files.atomic import backup_name, write_files
from cobsmith.files.names import (
    find_ignoring_case,
    locate,
    name_key,
    names_folder,
    safe_name,
    split_suffix,
    suffix_of,
)
from cobsmith.files.reading import holds, same_file
from cobsmith.files.receipt import receipt_for, was_built
from cobsmith.formats.compression import Compression
from cobsmith.inputs import compile_source
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress
from cobsmith.project.layout import is_project
from cobsmith.remedies import Means, by, either, joined

BUILD_FOLDER = "build"

_ELSEWHERE = by(Means.OUTPUT, "choose another place")
_MAKE_ROOM = either("move it", _ELSEWHERE, by(Means.OVERWRITE, "replace it"))


@dataclass(frozen=True)
class Built:
    path: Path
    """The add-on."""
    files: list[Path]
    """All that was written: the add-on, then any RCB, loose files and zip."""
    addon: AddOn
    inputs: list[Path]
    """The files and frame folders that it was made from."""
    warnings: list[Diagnostic]


def build(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    compress: Compression | str | None = None,
    release: bool = False,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Built:
    """Build a project folder, PRAY source, CAOS2Pray or CAOS2Cob.

    `output` is a file or a folder. By default a project builds into its `build` folder, and a
    source file beside itself. `compress` is `none`, `default` or `best`. `release` also packs a zip
    for players. An earlier build is replaced, and an input never. Unless `force` is set, another
    add-on, sprite or sound in the way is kept as a backup, and any other file is refused.
    """
    compression = None if compress is None else Compression(compress)
    path = Path(source)
    try:
        compiled = compile_source(path, compression=compression, limits=limits, progress=progress)
    except PartlyCompiledError as error:
        from cobsmith.operations.check.collect import syntax_findings

        error.diagnostics += (f.diagnostic().as_warning() for f in syntax_findings(error.compiled))
        raise
    addon, target = compiled.addon, _target(path, output, compiled)
    _refuse_input(target, compiled.inputs)
    companions = addon.companions(target.name)
    beside = _to_write_beside(target, companions, compiled.inputs)
    is_own_folder = output is None and is_project(path)
    foreign = [] if force or is_own_folder else list(_foreign_files(target, addon, beside))
    loose = {file: content for file, content in beside.items() if not is_rcb(file.name)}
    receipt = {} if is_own_folder else receipt_for(target.parent, loose)
    if release:
        beside |= _release(target, compiled, companions, force=force)
    backups = {file: backup_name(file) for file in foreign}
    kept = {backup: file.read_bytes() for file, backup in backups.items()}
    cautions = _cautions(target, addon, backups)
    contents: dict[Path, bytes | Iterable[bytes]] = {**kept, **receipt, **beside}
    contents[target] = addon.stream()
    with ThreadPoolExecutor(1) as pool:  # Writing mostly waits for the disk.
        checking = pool.submit(_check, compiled)
        write_files(contents)
        warnings = [*compiled.warnings, *checking.result(), *cautions]
    return Built(target, [target, *beside], addon, compiled.inputs, warnings)


def _check(compiled: Compiled) -> list[Diagnostic]:
    """What `check` would say, apart from its notes, as warnings that do not stop a build."""
    from cobsmith.rules.runner import check_addon

    try:
        findings = check_addon(compiled.addon, ignored=compiled.ignored_rules)
        faults = [f.diagnostic() for f in findings if f.severity is not Severity.NOTE]
    except CobsmithError as error:
        faults = error.diagnostics
    return [fault.as_warning() for fault in faults]


def _target(source: Path, output: str | os.PathLike[str] | None, compiled: Compiled) -> Path:
    name = safe_name(compiled.file_name)
    if output is not None:
        return Path(output, name) if names_folder(output) else Path(output)
    home = source if source.is_dir() else source.parent
    folder = home / BUILD_FOLDER if is_project(source) else home
    if not folder.resolve().is_relative_to(home.resolve()):
        remedy = by(Means.OUTPUT, "name the output")
        raise OverwriteError("this leads out of the project", Location(str(folder)), remedy)
    return folder / name


def _input_at(path: Path, inputs: Sequence[Path]) -> Path | None:
    """The input that `path` is, or would be on a system that ignores letter case."""
    twin = find_ignoring_case(path.parent, path.name)
    return next((file for file in inputs if same_file(file, twin)), None) if twin else None


def _refuse_input(path: Path, inputs: Sequence[Path]) -> None:
    if used := _input_at(path, inputs):
        message = f"building here would replace {used}, which the add-on is made from"
        raise OverwriteError(message, Location(str(path)), _ELSEWHERE)


def _foreign_files(target: Path, addon: AddOn, beside: dict[Path, bytes]) -> Iterator[Path]:
    """The files in the way that no earlier build wrote. An RCB belongs to its COB."""
    is_rebuild = target.is_file()
    if _would_overwrite_other_addon(target, addon):
        is_rebuild = False
        yield target
    for file, content in beside.items():
        if not file.is_file() or holds(file, content):
            continue
        is_ours = is_rebuild if is_rcb(file.name) else was_built(file)
        if not is_ours:
            yield file


def _would_overwrite_other_addon(target: Path, addon: AddOn) -> bool:
    """Whether `target` holds a different add-on, rather than an earlier build of `addon`.

    Raises OverwriteError if it is neither an add-on of this format nor named like an add-on.
    """
    if not target.is_file() or not target.stat().st_size:
        return False
    try:
        old = open_addon_or_sprite(target, addon.limits)
    except CobsmithError:
        old = None
    if old and old.format == addon.format:
        before, after = ({agent.name for agent in each.agents} for each in (old, addon))
        return before != after and before.isdisjoint(after)
    if suffix_of(target.name) not in ADDON_SUFFIXES:
        message = "this already exists, and is not an earlier build"
        raise OverwriteError(message, Location(str(target)), _MAKE_ROOM)
    return True


def _cautions(target: Path, addon: AddOn, backups: dict[Path, Path]) -> Iterator[Diagnostic]:
    """What the user should know about the place that was built into."""
    for file, backup in backups.items():
        message = f"this was not from an earlier build, and is kept as {backup.name}"
        yield Diagnostic(message, Location(str(file)))
    suffix = suffix_of(target.name)
    if suffix in ADDON_SUFFIXES and (suffix in PRAY_SUFFIXES) != (addon.format == "pray"):
        message = f"no game will read this kind of file under the extension {suffix}"
        remedy = "a COB ends in .cob, and a PRAY file in .agents"
        yield Diagnostic(message, Location(str(target)), remedy)
    lacks_remover = addon.takes_rcb and not any(agent.removers for agent in addon.agents)
    if lacks_remover and not is_rcb(target.name) and (rcb := find_rcb(target)):
        message = "the build has no remover, but the Injector will still run this one"
        yield Diagnostic(message, Location(str(rcb)), "delete it if it is out of date")


def _release(
    target: Path, compiled: Compiled, companions: dict[str, bytes], *, force: bool
) -> dict[Path, bytes]:
    from cobsmith.project.release import is_release_of, release_zip

    if suffix_of(target.name) == ".zip":
        remedy = joined("; ", by(Means.OUTPUT, "name the add-on"), "the zip is named after it")
        raise OverwriteError(
            "the add-on cannot be named like its zip", Location(str(target)), remedy
        )
    archive = target.with_name(f"{split_suffix(target.name)[0]}.zip")
    _refuse_input(archive, compiled.inputs)
    # A download often lies beside what was unzipped from it, under this very name.
    if archive.is_file() and not (force or is_release_of(archive, target.name)):
        message = "this already exists, and is not an earlier release"
        raise OverwriteError(message, Location(str(archive)), _MAKE_ROOM)
    return {archive: release_zip(compiled.addon, target.name, companions)}


def _to_write_beside(
    target: Path, companions: dict[str, bytes], inputs: Sequence[Path]
) -> dict[Path, bytes]:
    """A C1 COB's RCB and loose files, except inputs that are already in place."""
    files = {}
    for name, content in companions.items():
        if name_key(name) == name_key(target.name):
            message = "the COB cannot have the name of a file that goes with it"
            raise OverwriteError(message, Location(str(target)), "end its name in .cob")
        # Keep the letter case of a file that is there, or Linux would end up with two.
        path = locate(target.parent, name)
        if not (holds(path, content) and _input_at(path, inputs)):
            _refuse_input(path, inputs)
            files[path] = content
    return files
