"""Explaining a CAOS name, a list such as `stimuli`, or a line such as `attr 195`."""

from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.caos.commands import NameRole
from cobsmith.caos.help import NameHelp, help_for, look_up, operator_help
from cobsmith.caos.legends import Legend, legend_at, legends
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import integer_of
from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Variant

_LONGEST_NAME = 3
_LEAD_INS = {NameRole.COMMAND: "", NameRole.VARIABLE: "setv ", NameRole.VALUE: "doif "}
"""What makes a command of a line that starts with a name of each role."""


class SpeltNumber(NamedTuple):
    parameter: str
    number: int
    meaning: str | None
    """None if its legend has no name for it."""


class Answer(NamedTuple):
    variant: Variant
    names: list[NameHelp]
    numbers: list[SpeltNumber]
    """Of a line of code, in its order."""
    legends: list[Legend]
    """The lists that were asked for."""
    operator: str | None = None
    """What the word does, if it is a word of conditions such as `eq`."""


def explain(question: str, variant: Variant) -> Answer:
    words = question.lower().split()
    if operator := operator_help(" ".join(words), variant):
        return Answer(variant, [], [], [], operator)
    for length in range(min(len(words) - 1, _LONGEST_NAME), 0, -1):
        name = " ".join(words[:length])
        if roles := [found for role in _LEAD_INS if (found := help_for(name, role, variant))]:
            code = _LEAD_INS[roles[0].role] + question
            return Answer(variant, roles[:1], list(_numbers_in(code, variant)), [])
    lists = [each for each in legends(variant) if each.title.split()[: len(words)] == words]
    try:
        return Answer(variant, look_up(question, variant), [], [])
    except CobsmithError:
        if not words or not lists:
            raise
    return Answer(variant, [], [], lists)


def _numbers_in(code: str, variant: Variant) -> Iterator[SpeltNumber]:
    for call in (call for command in parse(code, variant).commands for call in command.calls()):
        for index, argument in enumerate(call.arguments):
            number, legend = integer_of(argument), legend_at(call, index, variant)
            if number is not None and legend:
                yield SpeltNumber(
                    call.signature.parameters[index].name, number, legend.spell(number)
                )
