"""The analysis of all the scripts that go into a world together.

The first pass follows each script alone. The second follows each again, knowing what the others
create and assign, and looks for risks. Last come the checks that need every script at once.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from cobsmith.caos.flow.knowledge import Knowledge, TracedScript
from cobsmith.caos.flow.reuse import follow_again
from cobsmith.caos.flow.slips import Slips
from cobsmith.caos.flow.trace import FrameUse, Read, Risk, RiskKind, Sent, Trace
from cobsmith.caos.flow.triggers import trigger_risks
from cobsmith.caos.flow.walker import follow
from cobsmith.caos.syntax.tree import Program, ScriptSlice
from cobsmith.diagnostics import Severity
from cobsmith.memo import recall
from cobsmith.profiles.games import Variant


class Analysis(NamedTuple):
    risks: list[Risk]
    frames: list[FrameUse]


def first_pass(script: ScriptSlice, variant: Variant) -> Trace:
    """What a script creates, kills and assigns, as far as it shows by itself."""
    return recall(_follow_alone, script, variant)


def _follow_alone(script: ScriptSlice, variant: Variant) -> Trace:
    return follow(script, script.role, _no_knowledge(variant), checking=False)


@cache
def _no_knowledge(variant: Variant) -> Knowledge:
    return Knowledge(variant)


def analyse(
    variant: Variant, scripts: list[TracedScript], uncompilable: set[ScriptSlice]
) -> Analysis:
    """The game never runs the `uncompilable` scripts, and they are not checked."""
    knowledge = Knowledge(variant, scripts)
    knowledge.is_opaque |= bool(uncompilable)
    checked = [each for each in scripts if each.script not in uncompilable]
    # A trace of the second pass is dropped as soon as its few lasting parts are taken from it.
    risks: list[Risk] = []
    frames: list[FrameUse] = []
    messages: list[tuple[ScriptSlice, Sent]] = []
    slips = Slips(knowledge)
    for script, role, _ in checked:
        trace = follow_again(script, role, knowledge)
        risks += trace.risks()
        frames += trace.frames()
        messages += [(script, sent) for sent in trace.of(Sent)]
        slips.note_reads(script, trace.of(Read))
    risks = list(_one_note_for_each_cause(risks))
    if not variant.is_classic:
        risks += trigger_risks(knowledge, scripts, messages)
        failing = {risk.command for risk in risks}
        found = slips.among([each.script for each in checked])
        risks += (slip for slip in found if slip.command not in failing)
    return Analysis(risks, frames)


def uncompilable_scripts(program: Program) -> Iterator[ScriptSlice]:
    mistakes = [error.start for error in program.errors]
    for script in program.scripts if mistakes else ():
        first = bisect_left(mistakes, script.start)
        if first < len(mistakes) and mistakes[first] <= script.end:
            yield script


def _one_note_for_each_cause(risks: Iterable[Risk]) -> Iterator[Risk]:
    told = set()
    for risk in risks:
        is_race = risk.kind is RiskKind.NULL_AGENT and risk.severity is Severity.NOTE
        cause = risk.cause.call if is_race and risk.cause else None
        if cause is None or cause not in told:
            told.add(cause)
            yield risk
