"""The files that a build writes: settling them, and then writing them.

An input is never replaced, and a file that no build wrote is backed up or refused. All the files
are written at once, so a failure leaves the last build whole.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.load.companions import find_rcb, is_rcb
from cobsmith.addon.load.open import open_addon_or_sprite
from cobsmith.addon.load.sniff import ADDON_SUFFIXES, PRAY_SUFFIXES
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.files.atomic import backup_name, write_files
from cobsmith.files.names import (
    AnyPath,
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
from cobsmith.project.layout import is_project
from cobsmith.remedies import Means, by, either, joined

BUILD_FOLDER = "build"

_ELSEWHERE = by(Means.OUTPUT, "choose another place")
_MAKE_ROOM = either("move it", _ELSEWHERE, by(Means.OVERWRITE, "replace it"))


class Outputs(NamedTuple):
    target: Path
    """The add-on."""
    beside: dict[Path, bytes]
    """Any RCB, loose files and zip."""
    on_receipt: list[Path]
    """The loose files that a later build must be able to tell from the user's."""
    foreign: list[Path]
    """The files in the way, which are to be kept as backups."""
    cautions: list[Diagnostic]


def settle_outputs(
    source: Path, output: AnyPath | None, compiled: Compiled, *, release: bool, force: bool
) -> Outputs:
    addon, target = compiled.addon, _target(source, output, compiled)
    _refuse_input(target, compiled.inputs)
    companions = addon.companions(target.name)
    beside = _to_write_beside(target, companions, compiled.inputs)
    is_own_folder = output is None and is_project(source)
    foreign = [] if force or is_own_folder else list(_foreign_files(target, addon, beside))
    on_receipt = [] if is_own_folder else [file for file in beside if not is_rcb(file.name)]
    if release:
        beside |= _release(target, compiled, companions, force=force)
    return Outputs(target, beside, on_receipt, foreign, list(_cautions(target, addon)))


def write_outputs(outputs: Outputs, addon: Iterable[bytes]) -> list[Diagnostic]:
    """Returns what the user should know about the place that was built into."""
    target, beside = outputs.target, outputs.beside
    receipt = receipt_for(target.parent, {file: beside[file] for file in outputs.on_receipt})
    backups = {file: backup_name(file) for file in outputs.foreign}
    kept = {backup: file.read_bytes() for file, backup in backups.items()}
    write_files({**kept, **receipt, **beside, target: addon})
    message = "this was not from an earlier build, and is kept as {}"
    told = (
        Diagnostic(message.format(new.name), Location(str(old))) for old, new in backups.items()
    )
    return [*told, *outputs.cautions]


def _target(source: Path, output: AnyPath | None, compiled: Compiled) -> Path:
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


def _cautions(target: Path, addon: AddOn) -> Iterator[Diagnostic]:
    """What the user should know about the place that is built into."""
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
    return {archive: release_zip(compiled.addon, target.name, companions, compiled.inputs[0])}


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
