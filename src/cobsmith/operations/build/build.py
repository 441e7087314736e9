"""Building an add-on from a project folder or a source file."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.compiled import Compiled, PartlyCompiledError
from cobsmith.diagnostics import Diagnostic, Location, Severity, count
from cobsmith.errors import CobsmithError, SourceError
from cobsmith.files.names import AnyPath, as_paths
from cobsmith.formats.compression import Compression
from cobsmith.inputs import compile_source
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.build.outputs import settle_outputs, write_outputs
from cobsmith.progress import Progress, no_progress
from cobsmith.project.repository import repository_of


class StrictBuildError(SourceError):
    """The source compiles, but the game would misbehave with the add-on."""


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
    errors: list[Diagnostic] = field(default_factory=list)
    """The warnings that `check` would call errors."""


def build(
    source: AnyPath,
    output: AnyPath | None = None,
    *,
    compress: Compression | str | None = None,
    release: bool = False,
    search: AnyPath | Iterable[AnyPath] = (),
    strict: bool | None = None,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Built:
    """Build a project folder, PRAY source, CAOS2Pray or CAOS2Cob.

    `output` is a file or a folder. By default a project builds into its `build` folder, and a
    source file beside itself. `compress` is `none`, `default` or `best`. `release` also packs a zip
    for players. An earlier build is replaced, and an input never. Unless `force` is set, another
    add-on, sprite or sound in the way is kept as a backup, and any other file is refused.

    Shared files are looked for in `search`. A `strict` build of an add-on with an error raises a
    `SourceError`, and writes nothing. The repository's settings give the default for both.
    """
    path = Path(source)
    repository = repository_of(path, limits)
    compression = None if compress is None else Compression(compress)
    compiled = compile_to_build(path, compression, as_paths(search), limits, progress)
    outputs = settle_outputs(path, output, compiled, release=release, force=force)
    with ThreadPoolExecutor(1) as pool:  # Writing mostly waits for the disk.
        checking = pool.submit(faults_in, compiled)
        if repository.strict_build if strict is None else strict:
            refuse_errors(compiled, checking.result())
        cautions = write_outputs(outputs, compiled.addon.stream())
        faults = checking.result()
    inputs = [*compiled.inputs, *filter(None, [repository.file])]
    if release:
        from cobsmith.project.release import own_readmes

        inputs += own_readmes(compiled.inputs[0]).values()
    return Built(
        outputs.target,
        [outputs.target, *outputs.beside],
        compiled.addon,
        inputs,
        [*as_warnings(compiled, faults), *cautions],
        errors_among(faults),
    )


def compile_to_build(
    path: Path,
    compression: Compression | None,
    search: Sequence[Path],
    limits: Limits,
    progress: Progress = no_progress,
) -> Compiled:
    """A source's mistakes are raised along with the syntax errors of its scripts."""
    try:
        return compile_source(
            path, compression=compression, search=search, limits=limits, progress=progress
        )
    except PartlyCompiledError as error:
        from cobsmith.operations.check.compiled import syntax_findings

        error.diagnostics += (f.diagnostic().as_warning() for f in syntax_findings(error.compiled))
        raise


def faults_in(compiled: Compiled) -> list[Diagnostic]:
    """What `check` would say of the add-on alone, apart from its notes."""
    from cobsmith.operations.check.compiled import findings_of

    try:
        return [f.diagnostic() for f in findings_of(compiled) if f.severity is not Severity.NOTE]
    except CobsmithError as error:
        return error.diagnostics


def errors_among(faults: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [fault for fault in faults if fault.severity is Severity.ERROR]


def as_warnings(compiled: Compiled, faults: Iterable[Diagnostic]) -> list[Diagnostic]:
    """All that there is to say of a build that goes ahead."""
    return list(dict.fromkeys([*compiled.warnings, *map(Diagnostic.as_warning, faults)]))


def refuse_errors(compiled: Compiled, faults: Sequence[Diagnostic]) -> None:
    if errors := len(errors_among(faults)):
        message = f"nothing was written: the build is strict, and found {count(errors, 'error')}"
        verdict = Diagnostic(message, Location(str(compiled.inputs[0])), severity=Severity.ERROR)
        raise StrictBuildError([*compiled.warnings, *faults, verdict])
