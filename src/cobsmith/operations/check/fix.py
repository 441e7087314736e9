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
from cobsmith.files.reading import as_if_saved, read_bytes, read_text
from cobsmith.files.recovery import folder_of, recover
from cobsmith.files.transaction import transaction
from cobsmith.inputs import InputKind, compile_source, resolve
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.check.collect import check_each_file
from cobsmith.operations.check.selection import Selection
from cobsmith.operations.exclusion import Exclusion
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.project.editing import with_tag
from cobsmith.project.layout import MANIFEST
from cobsmith.project.repository import repository_for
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
    is_dry_run: bool = False


def fix(
    paths: Sequence[Path],
    *,
    game: Game | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    search: Sequence[Path] = (),
    exclude: Iterable[str] = (),
    dry_run: bool = False,
    backup: bool = True,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Fixed:
    """Each add-on is fixed in one transaction, and an add-on that fails does not stop the rest.

    A `dry_run` gives the same changes, and writes nothing.
    """
    selection = Selection.of(select, ignore).within(repository_for(paths, search, limits))
    exclusion, fixer = Exclusion(paths, exclude, limits), _Fixer(game, search, limits)
    result = fixer.result
    result.is_dry_run = dry_run
    result.warnings += [note for path in paths for note in recover(folder_of(path))]
    for target in check_each_file(
        paths, game, limits, progress, search=search, exclusion=exclusion
    ):
        wanted = selection._replace(ignored=selection.ignored | target.checked.ignored).includes
        if not any(f.fixable and wanted(f.rule) for f in target.checked.findings):
            continue
        try:
            if target.file is None:
                raise CobsmithError("it is inside a zip", Location(target.path), "unzip it first")
            if dry_run:
                fixer.rehearse(target.file, target.is_source, wanted)
            else:
                fixer.fix(target.file, target.is_source, wanted, backup=backup)
        except (CobsmithError, OSError) as error:
            for cause in as_error(error, target.path).diagnostics:
                message = f"not fixed: {cause.message}"
                result.warnings.append(cause._replace(message=message, severity=Severity.WARNING))
    result.files = list(dict.fromkeys(result.files))
    result.warnings = list(dict.fromkeys(result.warnings))
    return result


class _Fixer:
    def __init__(self, game: Game | None, search: Sequence[Path], limits: Limits) -> None:
        self.result = Fixed()
        self._game, self._search, self._limits = game, search, limits
        self._unwritten: dict[Path, bytes] = {}
        """What a dry run has made of files so far. A later add-on may share them."""

    def fix(self, path: Path, is_source: bool, wanted: Wanted, *, backup: bool) -> None:
        backups: list[Path] = []
        with transaction(folder_of(path)) as change:
            self.result.warnings += change.notes
            changes = self._changes(path, is_source, wanted)
            if backup:
                backups = write_changes(changes, change)
            elif changes:
                change.write(contents_of(changes))
        self.result.backups += backups
        self._record(changes)

    def rehearse(self, path: Path, is_source: bool, wanted: Wanted) -> None:
        changes = self._changes(path, is_source, wanted)
        self._unwritten |= contents_of(changes)
        self._record(changes)

    def _record(self, changes: Sequence[FileChange]) -> None:
        self.result.files += (each.path for each in changes)
        self.result.changes += (text for each in changes for text in each.texts)

    def _changes(self, path: Path, is_source: bool, wanted: Wanted) -> list[FileChange]:
        """In order. A source is compiled again with its fixes, which may uncover other faults."""
        made: list[FileChange] = []
        for _ in range(PASSES if is_source else 1):
            with as_if_saved(self._unwritten | contents_of(made)):
                changes = self._plan(path, is_source, wanted)
            if not changes:
                break
            made += changes
        return made

    def _plan(self, path: Path, is_source: bool, wanted: Wanted) -> list[FileChange]:
        limits = self._limits
        if is_source:
            compiled = compile_source(path, search=self._search, limits=limits)
            outcomes, inputs = addon_outcomes(compiled.addon), [path, *compiled.inputs]
        elif resolve(path, limits) is InputKind.SCRIPT:
            script = LooseScript(read_text(path, limits), self._game, Location(str(path)), limits)
            outcomes, inputs = script_outcomes(script), [path]
        else:
            return _plan_compiled(path, wanted, limits)
        return _plan_text(path, fixes_in(outcomes, wanted), inputs, limits, self.result.warnings)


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
