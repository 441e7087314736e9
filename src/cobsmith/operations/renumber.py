"""Moving a classifier everywhere that an add-on, a project or a source mentions it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import open_addon
from cobsmith.caos.analysis.facts import facts_of
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.detect import detect_variant
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.edits.changes import FileChange, TextChange, write_changes
from cobsmith.edits.numbering import cautions_about
from cobsmith.edits.remover import require_own_classifier
from cobsmith.edits.renumber.addon import (
    Changes,
    own_classifiers,
    renumber_addon,
    renumber_file,
    renumber_sources,
    variant_of,
)
from cobsmith.edits.renumber.code import Move
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.files.atomic import refuse_existing, write_files
from cobsmith.files.reading import read_bytes, read_text, same_file
from cobsmith.files.recovery import folder_of, reading
from cobsmith.files.transaction import transaction
from cobsmith.files.walk import Unreadable, files_under
from cobsmith.inputs import InputKind, compile_source, resolve
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.remedies import Means, by, either

_MOST_TO_NAME = 8


@dataclass
class Renumbered:
    texts: list[TextChange]
    warnings: list[Diagnostic]
    written: list[Path] = field(default_factory=list)
    backups: list[Path] = field(default_factory=list)


class _Plan(NamedTuple):
    changes: Changes
    addon: AddOn | None
    """A compiled add-on, changed in memory."""
    inputs: list[Path]
    """What a source is built from."""


def renumber(
    source: str | os.PathLike[str],
    old: tuple[int, int, int] | str,
    new: tuple[int, int, int] | str,
    output: str | os.PathLike[str] | None = None,
    *,
    dry_run: bool = False,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Renumbered:
    """Change `source` and keep backups, or leave it alone and write a changed copy to `output`."""
    source, output = Path(source), None if output is None else Path(output)
    old, new = _classifier(old), _classifier(new)
    folder = folder_of(source)
    if not dry_run and (output is None or same_file(output, source)):
        with transaction(folder) as change:
            changes = plan_renumbering(source, old, new, limits, force=force).changes
            backups = write_changes(changes.files, change)
        written = [each.path for each in changes.files]
        return Renumbered(changes.texts, [*change.notes, *changes.warnings], written, backups)

    with reading(folder) as notes:
        changes, addon, inputs = plan_renumbering(source, old, new, limits, force=force)
        result = Renumbered(changes.texts, [*notes, *changes.warnings])
        if dry_run or output is None:
            return result
        copy = {} if addon else _copy(changes, source, inputs, output, limits)
    if addon:
        result.written = addon.save(output, force=force)
    else:
        refuse_existing(output, force=force)
        write_files(copy)
        result.written = [output]
    return result


def _classifier(given: tuple[int, int, int] | str) -> Classifier:
    return Classifier.parse(given if isinstance(given, str) else " ".join(map(str, given)))


def plan_renumbering(
    source: Path,
    old: Classifier,
    new: Classifier,
    limits: Limits,
    *,
    search: Sequence[Path] = (),
    force: bool = False,
) -> _Plan:
    """It writes nothing."""
    if old == new:
        raise CobsmithError(f"the old and the new classifier are both {old}")
    kind, addon, inputs = resolve(source, limits), None, []
    if kind.is_source:
        compiled = compile_source(source, search=search, limits=limits)
        move = _checked(Move(old, new, variant_of(compiled.addon), limits))
        own = own_classifiers(script.facts for script in compiled.addon.all_scripts)
        changes, inputs = renumber_sources(compiled, move), compiled.inputs
    elif kind in (InputKind.SCRIPT, InputKind.CATALOGUE):
        text = read_text(source, limits) if kind is InputKind.SCRIPT else ""
        move = _checked(Move(old, new, detect_variant(text, limits=limits), limits))
        own = own_classifiers([facts_of(text, move.variant, limits)])
        changes = renumber_file(source, move)
    else:
        addon = open_addon(source, limits=limits)
        move = _checked(Move(old, new, variant_of(addon), limits))
        own = own_classifiers(script.facts for script in addon.all_scripts)
        changes = renumber_addon(addon, move)
        touched = {text.at.file for text in changes.texts}
        files = addon.to_files(source).items()
        changes.files = [FileChange(path, data, []) for path, data in files if str(path) in touched]

    _refuse_unsound(changes, own, move, Location(str(source)), force=force)
    changes.warnings += _consequences(changes, own, move)
    return _Plan(changes, addon, inputs)


def _checked(move: Move) -> Move:
    require_own_classifier(move.new, move.variant)
    if move.old.has_wildcard:
        raise CobsmithError(f"{move.old} cannot be moved: 0 matches everything")
    return move


def _refuse_unsound(
    changes: Changes, own: list[Classifier], move: Move, at: Location, *, force: bool
) -> None:
    old, new = move.old, move.new
    if not changes.texts:
        named = ", ".join(map(str, own[:_MOST_TO_NAME]))
        named += " and more" if len(own) > _MOST_TO_NAME else ""
        error = CobsmithError(f"{old} was not found", at, f"its own classifiers: {named or 'none'}")
        error.diagnostics[:0] = changes.warnings
        raise error
    others = {each.wrapped(move.variant) for each in own if each != old}
    if (taken := new.wrapped(move.variant)) in others and not force:
        message = f"it already uses {taken}, and the two kinds of object would become one"
        raise CobsmithError(
            message, at, either("choose another number", by(Means.OVERWRITE, "use it all the same"))
        )


def _consequences(changes: Changes, own: list[Classifier], move: Move) -> list[Diagnostic]:
    old, new = move.old, move.new
    found = [
        Diagnostic(
            f"a game that has unpacked {name} keeps its old copy, with the help for {old}",
            remedy="delete that file from the game's Catalogue folder, then inject the agent again",
        )
        for name in dict.fromkeys(changes.catalogues)
    ]
    found += cautions_about(new, move.variant)
    if old[:2] != new[:2]:
        message = "creatures know things by family and genus, so they will take this for another"
        found.append(Diagnostic(message, remedy="to avoid that, change only the species"))
    if old in own:
        found.append(
            Diagnostic(
                f"the renumbered add-on cannot remove {old} objects that are already in a world",
                remedy="remove them with the original first",
                severity=Severity.NOTE,
            )
        )
    return found


def _copy(
    changes: Changes, source: Path, inputs: list[Path], output: Path, limits: Limits
) -> dict[Path, bytes]:
    """A lone file goes to the file `output`; a source with the files it names, to that folder."""
    changed = {change.path.resolve(): change.content for change in changes.files}
    if [*changed] == [source.resolve()] and output.suffix and not output.is_dir():
        return {output: changed[source.resolve()]}
    root = (source if source.is_dir() else source.parent).resolve()
    contents = {}
    for path in _files_in([source, *inputs]):
        if not path.is_relative_to(root):
            message = "this lies outside the source's folder, so it has no place in a copy"
            raise CobsmithError(message, Location(str(path)), "renumber it in place")
        target = output / path.relative_to(root)
        if same_file(target, path):
            raise OverwriteError("this is the source's own folder", Location(str(output)))
        contents[target] = changed.get(path) or read_bytes(path, limits)
    return contents


def _files_in(paths: list[Path]) -> set[Path]:
    files = set()
    for path in paths:
        for file in files_under(path) if path.is_dir() else [path]:
            if isinstance(file, Unreadable):
                raise file.error
            files.add(file.resolve())
    return files
