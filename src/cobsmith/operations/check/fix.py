"""Making the fixes that `check` knows to be safe, in compiled add-ons and in sources."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.addon.load.open import open_addon
from cobsmith.addon.loose import LooseScript
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.edits.changes import (
    BY_HAND,
    FileChange,
    SourceEdits,
    TextChange,
    contents_of,
    write_changes,
)
from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.reading import read_bytes, read_text
from cobsmith.files.recovery import folder_of, recover
from cobsmith.files.transaction import transaction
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
    """Each add-on is fixed in one transaction, and an add-on that fails does not stop the rest."""
    selection, result = Selection.of(select, ignore), Fixed()
    result.warnings += [note for path in paths for note in recover(folder_of(path))]
    for target in check_each_file(paths, game, limits, progress):
        wanted = selection._replace(ignored=selection.ignored | target.checked.ignored).includes
        if not any(f.fixable and wanted(f.rule) for f in target.checked.findings):
            continue
        try:
            _fix_target(target, wanted, game, limits, result)
        except (CobsmithError, OSError) as error:
            for cause in as_error(error, target.path).diagnostics:
                message = f"not fixed: {cause.message}"
                result.warnings.append(cause._replace(message=message, severity=Severity.WARNING))
    result.warnings = list(dict.fromkeys(result.warnings))
    return result


def _fix_target(
    target: Target, wanted: Wanted, game: Game | None, limits: Limits, result: Fixed
) -> None:
    if target.file is None:
        raise CobsmithError("it is inside a zip", Location(target.path), "unzip it first")
    made: list[FileChange] = []
    backups: list[Path] = []
    with transaction(folder_of(target.file)) as change:
        result.warnings += change.notes
        # A source is read from the disk, so what a fix uncovers shows once it is written.
        for _ in range(PASSES if target.is_source else 1):
            changes = _plan(target.file, target.is_source, wanted, game, limits, result.warnings)
            if not changes:
                break
            # Only the first state of a file is an original worth keeping.
            seen = {each.path for each in made}
            backups += write_changes([each for each in changes if each.path not in seen], change)
            if again := contents_of(each for each in changes if each.path in seen):
                change.write(again)
            made += changes
    result.files += dict.fromkeys(each.path for each in made)
    result.changes += [text for each in made for text in each.texts]
    result.backups += backups


def _plan(
    path: Path,
    is_source: bool,
    wanted: Wanted,
    game: Game | None,
    limits: Limits,
    warnings: list[Diagnostic],
) -> list[FileChange]:
    if is_source:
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
