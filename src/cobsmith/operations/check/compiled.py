"""What `check`, `build` and the language service do with an add-on that is only in memory."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from cobsmith.addon.compiled import Compiled, PartlyCompiledError
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import read_text
from cobsmith.files.temporary import JOURNAL_FOLDER
from cobsmith.inputs import compile_source
from cobsmith.limits import Limits
from cobsmith.rules.checks.caos import caos_syntax
from cobsmith.rules.findings import Finding
from cobsmith.rules.ignoring import ignored_in
from cobsmith.rules.runner import check_alone, check_together


def require_settled(source: Path) -> None:
    """For a reader that must not write, as compiling would finish or undo a change there."""
    if os.path.lexists(source.parent / JOURNAL_FOLDER):
        message = "a change to this folder is under way, or was cut short"
        remedy = "if no other cobsmith is at work, check or build the add-on to recover it"
        raise CobsmithError(message, Location(str(source)), remedy)


def as_far_as_it_compiles(source: Path, search: Sequence[Path], limits: Limits) -> Compiled | None:
    """For learning what a source holds. Its mistakes are reported when it is checked itself."""
    try:
        require_settled(source)
        return compile_source(source, search=search, limits=limits)
    except PartlyCompiledError as error:
        return error.compiled
    except (CobsmithError, OSError):
        return None


def ignored_by(compiled: Compiled) -> set[str]:
    """The rules that a manifest turns off, or a comment that the build may have dropped."""
    scripts = (path for path in compiled.inputs if suffix_of(path.name) == ".cos")
    texts = (read_text(path, compiled.addon.limits) for path in scripts)
    return set(compiled.ignored_rules).union(*map(ignored_in, texts))


def findings_of(compiled: Compiled) -> list[Finding]:
    """Everything that can be said about the add-on alone."""
    checked = check_alone(compiled.addon, ignored=ignored_by(compiled), comparable=False)
    sources = sources_of_outputs(compiled)
    return [in_sources(finding, sources) for finding in check_together([checked])]


def syntax_findings(compiled: Compiled) -> list[Finding]:
    """For a source with mistakes. Other rules would only find what the mistakes left out."""
    try:
        findings = findings_of(compiled)
    except CobsmithError:  # The mistakes, which are being reported, left it unreadable.
        return []
    return [each._replace(fixable=False) for each in findings if each.rule == caos_syntax.name]


def sources_of_outputs(compiled: Compiled) -> dict[str, str]:
    """The main source file, by the paths that stand for the add-on and its RCB."""
    addon, inputs = compiled.addon, set(map(str, compiled.inputs))
    paths = {addon.path, *(script.location.file for script in addon.all_scripts)}
    return {path: str(compiled.inputs[0]) for path in paths if path and path not in inputs}


def in_sources(finding: Finding, sources: Mapping[str, str]) -> Finding:
    """What is said of a file that has yet to be built is placed at the file's source."""
    if not any(at.file in sources for at in finding.locations):
        return finding

    def moved(at: Location) -> Location:
        source = sources.get(at.file or "")
        return at._replace(file=source, offset=None) if source else at

    return finding._replace(locations=tuple(dict.fromkeys(map(moved, finding.locations))))
