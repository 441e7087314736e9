"""What `check` and `build` both do with the findings of an add-on that is only in memory."""

from collections.abc import Mapping

from cobsmith.addon.compiled import Compiled
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import read_text
from cobsmith.rules.checks.caos import caos_syntax
from cobsmith.rules.findings import Finding
from cobsmith.rules.ignoring import ignored_in
from cobsmith.rules.runner import check_alone, check_together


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
