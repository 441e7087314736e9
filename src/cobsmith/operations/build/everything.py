"""Building every project and source below a folder.

First all are compiled and checked, on all cores, into a temporary folder. Only then is it known
which sources are parts of others, and which would write the same file. This process then writes
what is left, one add-on at a time. So no build reads another's output half way, and the result
does not depend on which core was the quicker.
"""

import os
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cobsmith.addon.compiled import Compiled, PartlyCompiledError
from cobsmith.concurrency.processes import map_in_order
from cobsmith.diagnostics import Diagnostic, Location, Severity, listing
from cobsmith.errors import FAILURES, CobsmithError, Failure, as_error
from cobsmith.files.atomic import refuse_file
from cobsmith.files.digests import digest_of, digest_of_file
from cobsmith.files.names import name_key, suffix_of
from cobsmith.files.reading import read_text
from cobsmith.formats.compression import Compression
from cobsmith.limits import DEFAULT_LIMITS, MIB, Limits
from cobsmith.operations.build.build import (
    StrictBuildError,
    as_warnings,
    compile_to_build,
    errors_among,
    faults_in,
    refuse_errors,
)
from cobsmith.operations.build.discovery import Ties, discover, parts_among
from cobsmith.operations.build.outputs import Outputs, settle_outputs, write_outputs
from cobsmith.operations.exclusion import Exclusion
from cobsmith.progress import Progress, no_progress
from cobsmith.project.repository import repository_for
from cobsmith.remedies import Means, by
from cobsmith.sources.compiling import is_marked_as_part, names_its_output


class Status(Enum):
    BUILT = auto()
    FAILED = auto()
    REFUSED = auto()  # By a strict build.
    SKIPPED = auto()


@dataclass(frozen=True)
class Outcome:
    source: Path
    status: Status
    messages: list[Diagnostic] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    """The add-on, then any RCB, loose files and zip."""
    errors: list[Diagnostic] = field(default_factory=list)
    """Of an add-on that was built, the warnings that `check` would call errors."""
    reason: str = ""
    """Why it was skipped."""


class BuildReport(NamedTuple):
    outcomes: list[Outcome]
    excluded: int
    """The projects and sources that a pattern left out."""


class _Options(NamedTuple):
    output: str | None
    compression: Compression | None
    search: Sequence[Path]
    release: bool
    strict: bool
    force: bool
    limits: Limits


class _Prepared(NamedTuple):
    outcome: Outcome
    """As it will be, if its files can be written."""
    ties: Ties
    digests: dict[Path, str]
    """Of each file to write. Empty for a file that no other add-on may write, even the same."""
    spool: Path
    """The file in which its `Outputs` and the add-on's bytes wait."""


def build_all(
    folder: Path,
    output: Path | None = None,
    *,
    compression: Compression | None = None,
    release: bool = False,
    search: Sequence[Path] = (),
    exclude: Iterable[str] = (),
    strict: bool | None = None,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> BuildReport:
    """Each add-on goes into `output`, or where the settings say, or else where `build` puts it."""
    if not folder.is_dir():
        what = "this is a file, not a folder" if folder.exists() else "there is no such folder"
        raise CobsmithError(what, Location(str(folder)))
    repository = repository_for([folder], search, limits)
    if output := output or repository.output:
        refuse_file(output)
    strict = repository.strict_build if strict is None else strict
    place = f"{output}{os.sep}" if output else None
    options = _Options(place, compression, search, release, strict, force, limits)
    exclusion = Exclusion([folder], exclude, limits)
    found = discover(folder, exclusion, limits)
    if not found.sources and not found.unread:
        what = "every source here is excluded" if exclusion.excluded else "there is no source here"
        raise CobsmithError(what, Location(str(folder)), by(Means.NEW, "start a project"))
    with TemporaryDirectory(prefix="cobsmith-build-") as scratch:
        jobs = [(source, Path(scratch, str(n))) for n, source in enumerate(found.sources)]
        prepared = list(map_in_order(partial(_prepare, options), jobs, progress))
        outcomes = list(_finish(prepared, progress))
    used = {path for each in prepared for path in each.ties.inputs}
    reason = "it lies in a project that does not use it"
    outcomes += (_skipped(f, reason) for f in found.in_projects if f.resolve() not in used)
    for each in found.unread:
        skipped = _skipped(Path(each.path), each.error.diagnostics[0].message)
        outcomes.append(skipped if each.is_passed_over else _failed(Path(each.path), each.error))
    return BuildReport(outcomes, len(exclusion.excluded))


def _prepare(options: _Options, job: tuple[Path, Path]) -> _Prepared:
    source, spool = job
    ties = Ties()
    try:
        text = read_text(source, options.limits) if suffix_of(source.name) == ".cos" else None
        ties = Ties(names_its_output=names_its_output(text or ""))
        if text and is_marked_as_part(text) and not ties.names_its_output:
            return _Prepared(_skipped(source, "it is marked as a part"), ties, {}, spool)
        compiled = compile_to_build(source, options.compression, options.search, options.limits)
        ties = _ties_of(compiled, ties)
        if text and not compiled.addon.items and not ties.names_its_output:
            return _Prepared(_skipped(source, "it names no agent and no output"), ties, {}, spool)
        outcome, digests = _spool(source, compiled, options, spool)
    except FAILURES as error:
        if isinstance(error, PartlyCompiledError):
            ties = _ties_of(error.compiled, ties)
        return _Prepared(_failed(source, error), ties, {}, spool)
    return _Prepared(outcome, ties, digests, spool)


def _ties_of(compiled: Compiled, ties: Ties) -> Ties:
    inputs = frozenset(path.resolve() for path in compiled.inputs)
    return ties._replace(inputs=inputs, file_name=name_key(compiled.file_name))


def _spool(
    source: Path, compiled: Compiled, options: _Options, spool: Path
) -> tuple[Outcome, dict[Path, str]]:
    outputs = settle_outputs(
        source, options.output, compiled, release=options.release, force=options.force
    )
    faults = faults_in(compiled)
    if options.strict:
        refuse_errors(compiled, faults)
    with spool.open("wb") as stream:
        pickle.dump(outputs, stream)
        stream.writelines(compiled.addon.stream())
    files = [outputs.target, *outputs.beside]
    shared = {file: digest_of(outputs.beside[file]) for file in outputs.on_receipt}
    messages, errors = as_warnings(compiled, faults), errors_among(faults)
    return Outcome(source, Status.BUILT, messages, files, errors), dict.fromkeys(files, "") | shared


def _finish(prepared: Sequence[_Prepared], progress: Progress) -> Iterator[Outcome]:
    parts = parts_among({each.outcome.source: each.ties for each in prepared})
    conflicts = _conflicts([each for each in prepared if each.outcome.source not in parts])
    written: set[str] = set()
    for done, (outcome, _, _, spool) in enumerate(prepared, 1):
        source = outcome.source
        if source in parts:
            yield _skipped(source, f"it is a part of {parts[source]}")
        elif source in conflicts:
            yield Outcome(source, Status.FAILED, [*outcome.messages, conflicts[source]])
        else:
            yield _write(outcome, spool, written) if outcome.status is Status.BUILT else outcome
        progress(done, len(prepared))


def _conflicts(wholes: Sequence[_Prepared]) -> dict[Path, Diagnostic]:
    """By source, why it may not write. Of two rivals for one file, neither is built."""
    readers = {name_key(str(p)): each.outcome.source for each in wholes for p in each.ties.inputs}
    writers: defaultdict[str, dict[Path, tuple[Path, str]]] = defaultdict(dict)
    for each in wholes:
        for file, digest in each.digests.items():
            writers[_key(file)][each.outcome.source] = file, digest
    conflicts: dict[Path, Diagnostic] = {}
    for key, rivals in writers.items():
        (file, digest), *others = rivals.values()
        if others and not all(digest and digest == other for _, other in others):
            message = f"{listing(rivals)} would each write this file, so it is not written"
            remedy = "give each its own name" + (", or the same content" if digest else "")
        elif key in readers and digest and digest != digest_of_file(file):
            message = (
                f"{listing(rivals)} would replace this file, which {readers[key]} is made from"
            )
            remedy = by(Means.OUTPUT, "choose another folder")
        else:
            continue
        conflict = Diagnostic(message, Location(str(file)), remedy, Severity.ERROR)
        conflicts = dict.fromkeys(rivals, conflict) | conflicts
    return conflicts


def _write(outcome: Outcome, spool: Path, written: set[str]) -> Outcome:
    """`written` has the files of this run so far. Several COBs may bring the same sprite."""
    try:
        with spool.open("rb") as stream:
            outputs: Outputs = pickle.load(stream)
            foreign = [file for file in outputs.foreign if _key(file) not in written]
            addon = iter(partial(stream.read, MIB), b"")
            cautions = write_outputs(outputs._replace(foreign=foreign), addon)
    except FAILURES as error:
        return _failed(outcome.source, error)
    written.update(map(_key, outcome.files))
    return replace(outcome, messages=[*outcome.messages, *cautions])


def _key(file: Path) -> str:
    return name_key(str(file.resolve()))


def _skipped(source: Path, reason: str) -> Outcome:
    return Outcome(source, Status.SKIPPED, reason=reason)


def _failed(source: Path, error: Failure) -> Outcome:
    status = Status.REFUSED if isinstance(error, StrictBuildError) else Status.FAILED
    return Outcome(source, status, as_error(error, str(source)).diagnostics)
