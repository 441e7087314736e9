"""What the arithmetic commands do to the range and the examples of a number."""

import operator
from collections.abc import Callable
from math import fmod, inf, isfinite, isnan, trunc

from cobsmith.caos.classifier import LARGEST_INTEGER
from cobsmith.caos.flow.values import FLOAT, INTEGER, NUMBER, PLAY, Example, Value
from cobsmith.caos.syntax.tree import Call

_Operation = Callable[[float, float], float]

_MONOTONIC: dict[str, _Operation] = {
    "addv": operator.add,
    "subv": operator.sub,
    "mulv": operator.mul,
    "divv": operator.truediv,
}
_ON_INTEGERS: dict[str, _Operation] = {
    "modv": fmod,
    "andv": lambda left, right: int(left) & int(right),
    "orrv": lambda left, right: int(left) | int(right),
    "notv": lambda left, _: ~int(left),
}
COMMANDS = frozenset({*_MONOTONIC, *_ON_INTEGERS, "negv", "absv"})


def calculate(name: str, left: Value, right: Value, origin: Call) -> Value:
    """The new value of the variable `left`. A command of one argument ignores `right`."""
    left, right = as_number(left), as_number(right)
    if name == "negv":
        result = _monotonic(operator.mul, left, Value(INTEGER, -1, -1))
    elif name == "absv":
        result = left if left.low >= 0 else Value(left.types, 0, max(-left.low, left.high))
    elif name in ("divv", "modv") and right.low <= 0 <= right.high:
        result = Value(_result_types(left, right) if name == "divv" else INTEGER)
    elif name in _MONOTONIC:
        result = _monotonic(_MONOTONIC[name], left, right)
    else:
        result = _on_integers(name, left, right)
    low, high, assumed = result.low, result.high, left.assumed or right.assumed
    if LARGEST_INTEGER < max(abs(low), abs(high)) < inf:
        return Value(result.types, origin=origin, assumed=assumed)  # The game's integers wrap.
    return Value(result.types, low, high, result.detail, origin, result.examples, 0, assumed)


def as_number(value: Value) -> Value:
    """What is known of `value`, given that it is a number."""
    if not value.types & ~NUMBER:
        return value
    if not value.types & NUMBER:
        return Value(NUMBER)
    numbers = value.examples and tuple(each for each in value.examples if each.type & NUMBER)
    return value.but(types=value.types & NUMBER, detail=None, examples=numbers)


def random_number(call: Call, first: Value, second: Value) -> Value:
    """Any whole number between two others, in either order."""
    low, high = min(first.low, second.low), max(first.high, second.high)
    assumed = first.assumed or second.assumed
    examples: tuple[Example, ...] = ()
    if first.integer is not None and second.integer is not None and low < high and not assumed:
        numbers = (low, high, 0) if low < 0 < high else (low, high)
        examples = tuple(Example(INTEGER, number, call, PLAY) for number in numbers)
    return Value(INTEGER, low, high, None, call, examples, assumed=assumed)


def _result_types(left: Value, right: Value) -> int:
    if FLOAT in (left.types, right.types):
        return FLOAT
    return INTEGER if left.types == right.types == INTEGER else NUMBER


def _monotonic(operation: _Operation, left: Value, right: Value) -> Value:
    """For an operation whose extremes lie at the corners of the two ranges."""
    types = _result_types(left, right)
    if operation is operator.truediv and types == NUMBER:
        return Value(NUMBER)  # Whether the fraction is dropped is not known.

    corners = [operation(left.low, right.low), operation(left.high, right.low)]
    if right.low != right.high:
        corners += operation(left.low, right.high), operation(left.high, right.high)
    if any(map(isnan, corners)):  # Infinity times 0, and the like.
        return Value(types)
    corners.sort()
    examples = _examples(operation, types, left, right) if left.examples or right.examples else ()
    return Value(types, _as(types, corners[0]), _as(types, corners[-1]), None, None, examples)


def _as(types: int, number: float) -> float:
    return trunc(number) if types == INTEGER and isfinite(number) else number


def _examples(operation: _Operation, types: int, left: Value, right: Value) -> tuple[Example, ...]:
    """The examples of one operand carry over to the result if the other operand is a constant."""
    if right.low == right.high and not right.assumed:
        return tuple(
            Example(types, _as(types, operation(number, right.low)), origin, odds)
            for _, number, origin, odds in left.examples
            if number is not None
        )
    if left.low == left.high and not left.assumed:
        return tuple(
            Example(types, _as(types, operation(left.low, number)), origin, odds)
            for _, number, origin, odds in right.examples
            if number
        )
    return ()


def _on_integers(name: str, left: Value, right: Value) -> Value:
    first, second = left.integer, 0 if name == "notv" else right.integer
    if first is not None and second is not None:
        result = _ON_INTEGERS[name](first, second)
        return Value(INTEGER, result, result)
    if name == "andv" and right.low >= 0:
        return Value(INTEGER, 0, right.high)
    if name == "modv" and second is not None:
        return Value(INTEGER, 0 if left.low >= 0 else 1 - abs(second), abs(second) - 1)
    return Value(INTEGER)
