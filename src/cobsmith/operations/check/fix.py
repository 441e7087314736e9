"""Making the fixes that `check` knows to be safe, in compiled add-ons and in sources."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.addon.load.open import open_addon
from cobsmith.addon.loose import LooseScript
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.edits.changes import BY_HAND, FileChange, SourceEdits, TextChange, write_changes
from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.reading import read_bytes, read_text
from cobsmith.inputs import InputKind, compile_source, resolve
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.check.collect import Target, check_each_file
from cobsmith.operations.check.selection import Selection
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.project.editing import with_tag
from cobsmith.project.layout import MANIFEST
from cobsmith.rules.findings import Fix, SetTag
from cobsmith.rules.fix.compiled import PASSES, Wanted, fix_addon, fixes_in
from cobsmith.rules.fix.source import fix_source
from cobsmith.rules.runner import addon_outcomes, script_outcomes
from cobsmith.sourcetext import TextEdit, apply_edits


@dataclass
class Fixed:
    changes: list[TextChange] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    backups: list[Path] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)


def fix(
    paths: Sequence[Path],
    *,
    game: Game | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Fixed:
    """No fix is left half made, and an add-on that fails does not stop the rest."""
    selection, result = Selection.of(select, ignore), Fixed()
    for target in check_each_file(paths, game, limits, progress):
        wanted = selection._replace(ignored=selection.ignored | target.checked.ignored).includes
        if not any(f.fixable and wanted(f.rule) for f in target.checked.findings):
            continue
        kept: set[Path] = set()
        try:
            # A source is read from the disk, so what a fix uncovers shows once it is written.
            for _ in range(PASSES if target.is_source else 1):
                if not (changes := _plan(target, wanted, game, limits, result.warnings)):
                    break
                _write(changes, result, kept)
        except (CobsmithError, OSError) as error:
            for cause in as_error(error, target.path).diagnostics:
                message = f"not fixed: {cause.message}"
                result.warnings.append(cause._replace(message=message, severity=Severity.WARNING))
    result.warnings = list(dict.fromkeys(result.warnings))
    return result


def _write(changes: list[FileChange], result: Fixed, kept: set[Path]) -> None:
    """Only the first state of a file is an original worth keeping."""
    for change, backup in zip(changes, write_changes(changes), strict=False):
        if change.path in kept:
            backup.unlink()
        else:
            kept.add(change.path)
            result.files.append(change.path)
            result.backups.append(backup)
        result.changes += change.texts


def _plan(
    target: Target, wanted: Wanted, game: Game | None, limits: Limits, warnings: list[Diagnostic]
) -> list[FileChange]:
    path = target.file
    if path is None:
        raise CobsmithError("it is inside a zip", Location(target.path), "unzip it first")
    if target.is_source:
        compiled = compile_source(path, limits=limits)
        outcomes, inputs = addon_outcomes(compiled.addon), [path, *compiled.inputs]
    elif resolve(path, limits) is InputKind.SCRIPT:
        script = LooseScript(read_text(path, limits), game, Location(str(path)), limits)
        outcomes, inputs = script_outcomes(script), [path]
    else:
        return _plan_compiled(path, wanted, limits)
    return _plan_text(path, fixes_in(outcomes, wanted), inputs, limits, warnings)


def _plan_compiled(path: Path, wanted: Wanted, limits: Limits) -> list[FileChange]:
    addon = open_addon(path, limits=limits)
    texts = fix_addon(addon, wanted)
    return [
        FileChange(file, content, [text for text in texts if text.at.file == str(file)])
        for file, content in addon.to_files(path).items()
        if content != read_bytes(file, limits)
    ]


def _plan_text(
    main: Path,
    fixes: list[Fix],
    inputs: list[Path],
    limits: Limits,
    warnings: list[Diagnostic],
) -> list[FileChange]:
    edits, settings = SourceEdits(inputs, limits), []
    for each in fixes:
        if isinstance(each, SetTag) and main.name.lower() == MANIFEST:
            settings.append(each)
        elif not fix_source(each, edits):
            message = "not fixed: the place to change could not be found in the source"
            warnings.append(Diagnostic(message, Location(str(main)), BY_HAND))
    if settings and (manifest := edits.read(main)):
        text = apply_edits(manifest.text, edits.by_file[main])
        for agent, name, value in settings:
            text = with_tag(text, agent.name, name, value)
        edits.by_file[main] = [TextEdit(0, len(manifest.text), text)]
    return edits.changes()
