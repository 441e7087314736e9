"""The first step of `check`: every file under some paths, each checked alone, on all cores."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.addon.compiled import PartlyCompiledError
from cobsmith.addon.load.companions import DiskFile, list_files
from cobsmith.addon.load.scan import Found, scan_file
from cobsmith.addon.loose import LooseScript
from cobsmith.claims.records import Standing, Summary
from cobsmith.claims.summary import excess_loose_text, summarise_loose
from cobsmith.concurrency.processes import map_in_order
from cobsmith.diagnostics import Diagnostic, Location, Severity, did_you_mean
from cobsmith.errors import CobsmithError, as_error, located
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.files.walk import Entry, Unreadable
from cobsmith.inputs import compile_source, resolve
from cobsmith.limits import Limits
from cobsmith.operations.check.compiled import ignored_by, sources_of_outputs, syntax_findings
from cobsmith.operations.check.selection import every_rule
from cobsmith.operations.exclusion import Exclusion
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress
from cobsmith.project.layout import MANIFEST
from cobsmith.rules.checks.caos import caos_syntax
from cobsmith.rules.checks.damage import DAMAGED_FILE, SOURCE_MISTAKE
from cobsmith.rules.checks.downloads import PASSED_OVER, ZIP_ENCODING
from cobsmith.rules.findings import Fault, Finding
from cobsmith.rules.registry import Rule
from cobsmith.rules.runner import (
    Checked,
    check_alone,
    check_file,
    check_script,
    pass_over_too_long,
)
from cobsmith.rules.subjects import File
from cobsmith.sources.recognise import language_of


class Target(NamedTuple):
    """One add-on, source or loose file."""

    checked: Checked
    file: Path | None = None
    """Where it can be opened again and changed. None inside a zip."""
    is_source: bool = False
    parts: tuple[str, ...] = ()
    """The other files that it stands for: an RCB, or a source's inputs and what it builds."""
    is_checked: bool = True
    """False if it only carries a finding about a file that was passed over, or a zip's names."""
    unbuilt: tuple[str, ...] = ()
    """Of a source, the paths that stand for its add-on in findings."""

    @property
    def path(self) -> str:
        return self.checked.summary.path


def check_each_file(
    paths: Sequence[Path],
    game: Game | None,
    limits: Limits,
    progress: Progress,
    *,
    search: Sequence[Path] = (),
    exclusion: Exclusion | None = None,
) -> list[Target]:
    """`game` is for the loose files that do not tell their game."""
    for path in paths:
        _require_readable(path)
    listed = list(list_files(paths))
    unread = [each for each in listed if isinstance(each, Unreadable)]
    files = _worth_opening([each for each in listed if isinstance(each, DiskFile)], set(paths))
    if exclusion:
        unread = [each for each in unread if exclusion.allows(Path(each.path))]
        files = [file for file in files if exclusion.allows(file.path)]
    targets = list(map(_unread, unread))
    check = partial(_check_file, game=game, search=search, limits=limits)
    for found in map_in_order(check, files, progress):
        targets += found
    if not any(target.is_checked for target in targets) and not any(map(Path.is_dir, paths)):
        _refuse_passed_over(targets)
    return _without_copies(_without_parts(targets), paths)


def _refuse_passed_over(targets: list[Target]) -> None:
    """With nothing else to check, a warning and a status of 0 would read as a clean result."""
    findings = [f for t in targets for f in t.checked.findings if f.rule == PASSED_OVER.name]
    if findings:
        error = CobsmithError("there is nothing here that can be checked")
        error.diagnostics += [Diagnostic(f.message, f.locations[0], f.remedy) for f in findings]
        raise error


def _require_readable(path: Path) -> None:
    try:
        if path.is_dir():
            next(path.iterdir(), None)
        elif path.is_file():
            path.open("rb").close()
        else:
            path.stat()
    except OSError as error:
        raise as_error(error, str(path)) from None


def _worth_opening(files: list[DiskFile], named: set[Path]) -> list[DiskFile]:
    """A manifest stands for its whole project, and the backups that a fix made are left out."""
    manifests = {file.path for file in files if file.path.name.lower() == MANIFEST}
    projects = {manifest.parent for manifest in manifests}

    def stands_alone(path: Path) -> bool:
        in_project = bool(projects) and not projects.isdisjoint(path.parents)
        return not in_project and suffix_of(path.name) != ".bak"

    wanted = named | manifests
    return [file for file in files if file.path in wanted or stands_alone(file.path)]


def _without_copies(targets: list[Target], named: Sequence[Path]) -> list[Target]:
    """Drop what a source was built into elsewhere, as by `build --all -o`, unless it is named."""
    built = {target.checked.summary.digest for target in targets if target.is_source} - {""}
    return [
        target
        for target in targets
        if target.is_source or target.checked.summary.digest not in built or target.file in named
    ]


def _without_parts(targets: list[Target]) -> list[Target]:
    """Drop the targets that are parts of other targets, which they would repeat and clash with."""
    parts = {part for target in targets for part in target.parts if part != target.path}
    sources = {str(Path(part).resolve()) for t in targets if t.is_source for part in t.parts}
    kept = [
        target
        for target in targets
        if target.path not in parts
        and (target.is_source or not sources or str(Path(target.path).resolve()) not in sources)
    ]
    addons = (t for t in kept if not t.is_source and t.checked.summary.standing is Standing.ADDON)
    built, checked = {PurePath(t.path).parent for t in addons}, {t.path for t in kept}
    return [_tone_down(t, built, checked) if t.is_source and not t.parts else t for t in kept]


def _tone_down(failed: Target, built: set[PurePath], checked: set[str]) -> Target:
    """For a source that did not compile. A script that is checked alone reports its own syntax."""
    path, others = PurePath(failed.path), checked - {failed.path}
    findings = [
        finding
        for finding in failed.checked.findings
        if finding.rule != caos_syntax.name or finding.locations[0].file not in others
    ]
    # Downloads often hold an add-on's source without its files. That harms no game.
    if path.parent in built and path.name != MANIFEST:
        findings = [finding._replace(severity=Severity.WARNING) for finding in findings]
    return failed._replace(checked=failed.checked._replace(findings=findings))


def _check_file(
    file: DiskFile, game: Game | None, search: Sequence[Path], limits: Limits
) -> list[Target]:
    targets, given = [], set()
    for found in scan_file(file, limits):
        if isinstance(found, Unreadable):
            targets.append(_unread(found))
            continue
        if (warning := found.entry.name_warning) and warning not in given:
            given.add(warning)
            targets.append(_remark(ZIP_ENCODING, str(warning.at.file), [warning]))
        try:
            targets += _check_found(found, game, search, limits)
        except (CobsmithError, OSError) as error:
            targets.append(_failure(DAMAGED_FILE, found.entry.path, error))
    return targets


def _check_found(
    found: Found, game: Game | None, search: Sequence[Path], limits: Limits
) -> Iterator[Target]:
    entry, addon = found
    on_disk = None if entry.members or not entry.disk_file.is_file() else entry.disk_file
    if addon is not None:
        removers = {script.location.file for agent in addon.agents for script in agent.removers}
        rcbs = tuple(file for file in removers if file and file != entry.path)
        yield Target(check_alone(addon), on_disk, parts=rcbs)
    elif suffix_of(entry.name) == ".cos" and not excess_loose_text(entry, limits):
        with located(entry.path):
            text = codepage.decode_saved(entry.read())
        if on_disk and _may_be_source(entry) and language_of(text):
            yield _check_source(on_disk, search, limits)
        else:
            script = LooseScript(text, game, Location(entry.path), limits)
            yield Target(_report_unknown_ignores(check_script(script, entry.name)), on_disk)
    elif on_disk and _may_be_source(entry) and resolve(on_disk, limits).is_source:
        yield _check_source(on_disk, search, limits)
    elif checked := _check_loose(entry, game, limits):
        yield Target(checked, on_disk)


def _may_be_source(entry: Entry) -> bool:
    """A quick way to pass over sprites and sounds."""
    return b"\0\0" not in entry.head()


def _check_loose(entry: Entry, game: Game | None, limits: Limits) -> Checked | None:
    at = Location(entry.path)
    if excess := excess_loose_text(entry, limits):
        unparsed = summarise_loose(entry, limits, game=game)
        return unparsed and pass_over_too_long(unparsed, excess)
    summary = summarise_loose(entry, limits, game=game)
    return summary and check_file(
        summary, File(entry.name, at, entry.read, (game,) if game else ())
    )


def _check_source(path: Path, search: Sequence[Path], limits: Limits) -> Target:
    try:
        compiled = compile_source(path, search=search, limits=limits)
    except CobsmithError as error:
        failure = _failure(SOURCE_MISTAKE, str(path), error)
        if isinstance(error, PartlyCompiledError):
            failure.checked.findings.extend(syntax_findings(error.compiled))
        return failure._replace(is_source=True)
    checked = check_alone(compiled.addon, ignored=ignored_by(compiled))
    checked.findings.extend(SOURCE_MISTAKE.finding(Fault.of(w)) for w in compiled.warnings)
    checked = checked._replace(summary=checked.summary._replace(path=str(path)))
    built = Path(compiled.addon.path or compiled.file_name)
    beside = map(built.with_name, compiled.addon.companions(built.name))
    outputs = [built, *beside]
    release = built.with_name(f"{split_suffix(built.name)[0]}.zip")
    zipped = (f"{release}/{file.name}" for file in outputs)
    parts = (*map(str, (*compiled.inputs, *outputs)), *zipped)
    unbuilt = tuple(sources_of_outputs(compiled))
    return Target(_report_unknown_ignores(checked), path, True, parts, unbuilt=unbuilt)


def _report_unknown_ignores(checked: Checked) -> Checked:
    for name in sorted(checked.rules_named):
        if name not in (rules := every_rule()):
            message, at = f'there is no rule "{name}" to ignore', Location(checked.summary.path)
            fault = Fault(message, at, did_you_mean(name, rules), Severity.WARNING)
            checked.findings.append(SOURCE_MISTAKE.finding(fault))
    return checked


def _unread(file: Unreadable) -> Target:
    if file.is_passed_over:
        return _remark(PASSED_OVER, file.path, file.error.diagnostics)
    return _failure(DAMAGED_FILE, file.path, file.error)


def _remark(rule: Rule, path: str, diagnostics: Sequence[Diagnostic]) -> Target:
    findings = [rule.finding(Fault.of(diagnostic.as_warning())) for diagnostic in diagnostics]
    return _only_findings(path, findings)._replace(is_checked=False)


def _failure(rule: Rule, path: str, error: CobsmithError | OSError) -> Target:
    diagnostics = as_error(error, path).diagnostics
    placed = (d if d.at.file else d._replace(at=d.at._replace(file=path)) for d in diagnostics)
    return _only_findings(path, [rule.finding(Fault.of(diagnostic)) for diagnostic in placed])


def _only_findings(path: str, findings: list[Finding]) -> Target:
    nothing = Summary(path, PurePath(path).name, Standing.LOOSE, 0, "", ())
    return Target(Checked(nothing, findings, [], frozenset()))
