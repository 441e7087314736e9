"""Judging a value against what a command accepts, and saying where a bad value came from."""

from math import ceil, floor, inf, isfinite
from typing import NamedTuple

from cobsmith.caos.flow.trace import Cause
from cobsmith.caos.flow.values import AGENT, FLOAT, INTEGER, NULL, NUMBER, RACE, STRING, Odds, Value
from cobsmith.caos.syntax.tree import Call
from cobsmith.diagnostics import Severity

_TYPE_NAMES = {
    INTEGER: "a number",
    FLOAT: "a float",
    NUMBER: "a number",
    STRING: "a string",
    AGENT: "an agent",
    NULL: "null",
    AGENT | NULL: "an agent",
}


class Verdict(NamedTuple):
    """A value that a command does not accept."""

    severity: Severity
    type: int
    number: float | None
    origin: Call | None
    odds: Odds | None = None
    """None if every value that it can have is bad."""

    @property
    def verb(self) -> str:
        return "is" if self.odds is None else "can be"

    @property
    def is_unset(self) -> bool:
        """Whether it is what a variable holds before anything is assigned to it."""
        return self.number == 0 and (self.origin is None or self.origin.name.startswith("new"))

    @property
    def type_name(self) -> str:
        if self.is_unset:
            return "the number 0 that every variable starts as"
        return _TYPE_NAMES.get(self.type, "something else")

    @property
    def shown(self) -> str:
        return "out of range" if self.number is None else f"{self.number:.10g}"

    def cause(self, failing: Call) -> Cause | None:
        """None where the failing command shows the cause by itself."""
        origin = self.origin
        if origin is None or origin is failing:
            return None
        if origin.name.startswith("new"):
            return Cause(origin, "creates the agent")
        if origin.name in ("doif", "elif", "untl"):
            return Cause(origin, "tests for that")
        return Cause(origin, "gives that" if self.odds is None else "can give that")


def _certain(value: Value, number: float | None) -> Verdict:
    severity = Severity.WARNING if value.assumed else Severity.ERROR
    return Verdict(severity, value.types, number, value.origin)


def outside_types(value: Value, accepted: int) -> Verdict | None:
    if not value.types & accepted:
        return _certain(value, value.integer)
    bad = [example for example in value.examples if not example.type & accepted]
    if not bad:
        return None
    worst = max(bad, key=lambda example: example.odds)
    return Verdict(Severity.NOTE if worst.odds is RACE else Severity.WARNING, *worst)


def outside_range(
    value: Value, low: float = -inf, high: float = inf, *, whole: bool = True
) -> Verdict | None:
    """`whole` says that the game first makes an integer of it, rounding one way or the other."""
    if value.types & NUMBER and _misses(value.low, value.high, low, high, whole):
        return _certain(value, value.low if value.low > high else value.high)
    for example in value.examples:
        if example.number is not None and _misses(example.number, example.number, low, high, whole):
            return Verdict(Severity.WARNING, *example)
    return None


def _misses(least: float, most: float, low: float, high: float, whole: bool) -> bool:
    if most >= low and least <= high:
        return False
    if whole and isfinite(least) and isfinite(most):
        return ceil(most) < low or floor(least) > high
    return True


def is_zero(value: Value) -> Verdict | None:
    if value.types & NUMBER and value.low == value.high == 0:
        return _certain(value, 0)
    zeros = (example for example in value.examples if example.number == 0)
    return next((Verdict(Severity.WARNING, *example) for example in zeros), None)
