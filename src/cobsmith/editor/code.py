"""Scripts as the editor shows them: coloured lines, with the findings on each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.caos.highlight import StyledText, highlight
from cobsmith.rules.findings import Finding


class CodeLine(NamedTuple):
    spans: list[StyledText]
    findings: list[Finding]


def places_in(script: Script, findings: Sequence[Finding]) -> Iterator[tuple[int, Finding]]:
    """The findings about a script, each with its line in `script.source`."""
    for finding in findings:
        lines = (at.line for at in finding.locations if at[:3] == script.location[:3])
        yield from ((line, finding) for line in dict.fromkeys(lines) if line)


def code_lines(agent: Agent, text: str, placed: Sequence[tuple[int, Finding]]) -> list[CodeLine]:
    lines = [CodeLine(spans, []) for spans in highlight(text, agent.variant, agent.addon.limits)]
    for number, finding in placed:
        lines[min(number, len(lines)) - 1].findings.append(finding)
    return lines
