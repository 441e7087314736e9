"""Showing findings: as text for a terminal, as JSON for programs, as Markdown for a forum.

Text and Markdown group the findings of one rule and severity under one heading, so that what they
have in common is said once.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from cobsmith.cli.output import SEVERITY_COLOURS, counts, say, style
from cobsmith.cli.remedies import advice
from cobsmith.codepage import printable
from cobsmith.diagnostics import Location, Severity, count
from cobsmith.rules.findings import Finding

_SHOWN_IN_BRIEF = {Severity.ERROR: 20, Severity.WARNING: 5, Severity.NOTE: 2}
_PLACES_IN_BRIEF = 3
_ALWAYS_IN_FULL = 20
_EXCERPT_WIDTH = 90


def show_findings(
    findings: Sequence[Finding], *, brief: bool = False, see_all: str | None = None
) -> None:
    """With `brief`, a long report is cut short, and names the flag `see_all` for the rest."""
    brief = brief and len(findings) > _ALWAYS_IN_FULL
    for group in _groups(findings):
        first = group[0]
        say(
            style(f"{first.severity} {first.rule}", SEVERITY_COLOURS[first.severity], bold=True),
            style(f" ({len(group):,})" if len(group) > 1 else "", bold=True),
        )
        say(style(f"  In the game: {first.effect}.", dim=True))
        shown = group[: _SHOWN_IN_BRIEF[first.severity]] if brief else group
        common = _common_remedy(shown)
        for finding in shown:
            _show(finding, brief=brief, with_remedy=common is None)
        if len(shown) < len(group):
            option = see_all or f"--select {first.rule}"
            more = f"and {len(group) - len(shown):,} more; {option} lists them all"
            say("  ", style(more, dim=True))
        if common:
            say("  ", style("help: ", "cyan"), common)
        say()


def _show(finding: Finding, *, brief: bool, with_remedy: bool) -> None:
    say("  - ", finding.message, style(" [fixable]", "green") if finding.fixable else "")
    places = _places(finding.locations)
    # "and 1 more" would take the line that the place itself needs.
    shown = places[:_PLACES_IN_BRIEF] if brief and len(places) > _PLACES_IN_BRIEF + 1 else places
    for number, place in enumerate(shown):
        say("      ", style(place, dim=True))
        if number == 0 and finding.excerpt and not brief:
            say("        ", _clipped(finding.excerpt, finding.locations[0].column or 1))
    if len(shown) < len(places):
        say("      ", style(f"and {len(places) - len(shown):,} more files", dim=True))
    if with_remedy and (remedy := advice(finding.remedy)):
        say("      ", style("help: ", "cyan"), remedy)


def _clipped(line: str, column: int) -> str:
    start = max(0, column - _EXCERPT_WIDTH + 30)
    return line[start : start + _EXCERPT_WIDTH].replace("\t", " ").strip()


def _groups(findings: Sequence[Finding]) -> Iterator[list[Finding]]:
    def heading(finding: Finding) -> tuple[int, str]:
        return list(Severity).index(finding.severity), finding.rule

    return (list(group) for _, group in groupby(sorted(findings, key=heading), heading))


def _common_remedy(group: Sequence[Finding]) -> str | None:
    remedies = {advice(finding.remedy) for finding in group}
    return remedies.pop() if len(remedies) == 1 and len(group) > 1 else None


def _places(locations: Sequence[Location]) -> list[str]:
    """One line for each file: its first place, and how many others it has."""
    by_file: dict[str | None, list[Location]] = {}
    for at in locations:
        by_file.setdefault(at.file, []).append(at)
    return [
        str(first) + (f" (and {count(len(others), 'other place')})" if others else "")
        for first, *others in by_file.values()
    ]


def tally(findings: Sequence[Finding]) -> str:
    """`2 errors, 1 note`, or `nothing found`."""
    found = Counter(finding.severity for finding in findings)
    return counts({severity: found[severity] for severity in Severity}) or "nothing found"


def findings_json(findings: Sequence[Finding]) -> list[dict[str, Any]]:
    return [
        {
            "rule": finding.rule,
            "severity": finding.severity.value,
            "message": finding.message,
            "effect": finding.effect,
            "remedy": advice(finding.remedy),
            "fixable": finding.fixable,
            "locations": [at._asdict() for at in finding.locations],
        }
        for finding in findings
    ]


def findings_markdown(findings: Sequence[Finding]) -> Iterator[str]:
    """Lines to paste in public, so the folder that all the files share is left out."""
    shared = _shared_folder(findings)

    def public(text: str) -> str:
        return printable(text.replace(shared, "") if shared else text)

    for group in _groups(findings):
        first, common = group[0], _common_remedy(group)
        yield f"### {first.severity.capitalize()}: `{first.rule}`"
        yield from ("", f"In the game: {first.effect}.", "")
        for finding in group:
            yield f"- {escaped(public(finding.message))}"
            yield from (f"  - {_code(public(place))}" for place in _places(finding.locations))
            if not common and (remedy := advice(finding.remedy)):
                yield f"  - Remedy: {escaped(public(remedy))}"
        if common:
            yield from ("", f"Remedy: {escaped(public(common))}.")
        yield ""


def _shared_folder(findings: Sequence[Finding]) -> str:
    files = {at.file for finding in findings for at in finding.locations if at.file}
    # A zip's name is worth keeping.
    folders = [Path(re.split(r"(?i)(?<=\.zip)/", file)[0]).parent for file in files]
    try:
        shared = Path(os.path.commonpath(folders))
    except ValueError:  # There are no folders, or they are on different drives.
        return ""
    return f"{shared}{os.sep}" if shared.name else ""


def escaped(text: str) -> str:
    """A stranger's words, with nothing left that Markdown would act on or make a link of."""
    return re.sub(r"[\\`*_\[\]<>&|~#@!]|:(?=//)|(?<=www)\.|^[-+]", r"\\\g<0>", text)


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
