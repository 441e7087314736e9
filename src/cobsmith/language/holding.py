"""What a variable holds at one place, in words, as far as the flow analysis can tell."""

from collections.abc import Iterable
from functools import reduce
from math import isfinite

from cobsmith.caos.flow.values import (
    AGENT,
    FLOAT,
    HANDLE,
    INTEGER,
    NULL,
    NUMBER,
    STRING,
    Value,
    join,
)
from cobsmith.caos.flow.watching import values_of
from cobsmith.caos.syntax.tree import Variable
from cobsmith.language.document import Document
from cobsmith.sourcetext import escaped

_NUMBERS = {INTEGER: "a whole number", FLOAT: "a float", NUMBER: "a number"}
_LONGEST_STRING = 60


def holding(variable: Variable, document: Document, others: Iterable[Document] = ()) -> str:
    """`others` are the add-on's other scripts, which may set an agent's variables."""
    script = document.script_at(variable.start)
    scripts = [each for text in (document, *others) for each in text.program.scripts]
    values = values_of(variable, script, scripts, document.variant) if script else []
    if not values:
        return "No way through the script was found that leads here."
    value = reduce(join, values)
    if all(value.types & kind for kind in (NUMBER, STRING, HANDLE)):
        return "Its type here is not known."
    unless = ", unless another add-on changes it" if value.assumed else ""
    return f"Here it holds {' or '.join(_kinds(value))}{unless}."


def _kinds(value: Value) -> list[str]:
    kinds = []
    if numbers := value.types & NUMBER:
        kinds.append(_NUMBERS[numbers] + _bounds(value))
    if value.types & STRING:
        is_shown = value.text is not None and len(value.text) <= _LONGEST_STRING
        kinds.append(f'the string "{escaped(value.text or "")}"' if is_shown else "a string")
    if value.types & AGENT:
        classifier = value.agent.classifier
        kinds.append(f"an agent of {classifier}" if classifier and any(classifier) else "an agent")
    return kinds + ["null"] * bool(value.types & NULL)


def _bounds(value: Value) -> str:
    low, high = f"{value.low:.10g}", f"{value.high:.10g}"
    if isfinite(value.low) and isfinite(value.high):
        return f" ({low})" if low == high else f" ({low} to {high})"
    if isfinite(value.low):
        return f" ({low} or more)"
    return f" ({high} or less)" if isfinite(value.high) else ""
