"""What a comparison shows of its two sides, where it holds and where it fails."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cobsmith.caos.flow.expressions import TYPE_CODES
from cobsmith.caos.flow.run import Run
from cobsmith.caos.flow.state import State, unreachable
from cobsmith.caos.flow.values import (
    AGENT,
    FOUND,
    HANDLE,
    INTEGER,
    NEW,
    NULL,
    NUMBER,
    PATH,
    RACE,
    SENDER,
    STRING,
    Example,
    TypeOf,
    Value,
)

_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    name: getattr(operator, name) for name in _OPPOSITE
}
# The game compares numbers as floats, which cannot tell larger integers apart.
_LARGEST_EXACT = 2**24


@dataclass(slots=True)
class Test:
    """A comparison whose sides have been worked out."""

    left: Value
    operator: str
    right: Value


def divide(run: Run, state: State, test: Test) -> tuple[State, State]:
    """The states in which `test` holds and fails. One of them may be `state`, changed."""
    if not state.reachable:
        return state, unreachable()
    left, right = state.find(test.left), state.find(test.right)
    relation, is_for_null = test.operator, test.right.types == NULL
    opposite = _OPPOSITE.get(relation, relation)
    yes = _narrowed(run, left, relation, right, is_for_null)
    no = _narrowed(run, left, opposite, right, is_for_null)
    if yes and no:
        holds, fails = state.fork(left, yes, no)
    else:
        if (only := yes or no) and only is not left:
            state.replace(left, only)
        holds, fails = state if yes else unreachable(), state if no else unreachable()
    if right.examples or isinstance(left.detail, TypeOf):
        _narrow_others(run, holds, left, relation, right, is_for_null)
        _narrow_others(run, fails, left, opposite, right, is_for_null)
    return holds, fails


def _narrowed(
    run: Run, left: Value, relation: str, right: Value, is_for_null: bool
) -> Value | None:
    """What `left` is, given that it stands in `relation` to `right`.

    `left` itself if there is nothing to learn or no slot to keep it in, and None if it cannot be.
    """
    narrowed: Value | None
    if relation == "ne" and not is_for_null and AGENT in (left.types, right.types):
        return left  # Null differs from a live agent too.
    if relation not in _OPPOSITE:
        narrowed = left.without_examples()
    elif left.types == STRING and (text := left.text) is not None:
        is_met = right.text is not None and _RELATIONS[relation](text, right.text)
        narrowed = left if is_met else left.but(detail=None)
    elif is_for_null:
        narrowed = _compared_with_null(run, left, is_null=relation == "eq")
        narrowed = left if narrowed == left else narrowed
    elif not right.types & ~NUMBER:
        narrowed = _compared_with_number(run, left, relation, right)
    else:
        # Whatever is equal to a live agent is alive, and the test may be meant to show that.
        narrowed = left.without_examples()
    if narrowed is None:
        is_comparable = left.types & (HANDLE if is_for_null else NUMBER)
        if is_comparable and not left.assumed and not right.assumed:
            return None
        narrowed = Value(identity=left.identity)
    return narrowed if left.identity else left


def _narrow_others(
    run: Run, state: State, left: Value, relation: str, right: Value, is_for_null: bool
) -> None:
    """What a test shows of its right side, and of the value whose `type` it asks for."""
    if relation == "ne" and not is_for_null and AGENT in (left.types, right.types):
        return
    if isinstance(left.detail, TypeOf) and right.integer is not None and relation in _OPPOSITE:
        _narrow_type(run, state, left.detail, relation, right.integer)
    if right.examples and right.identity != left.identity:
        state.replace(right, right.without_examples())


def _compared_with_null(run: Run, value: Value, *, is_null: bool) -> Value | None:
    if not value.types & (NULL if is_null else AGENT):
        return None
    if not is_null:
        return run.exposed(value.but(types=AGENT, examples=(), assumed=False), run.command)
    odds = {example.odds for example in value.examples if example.type == NULL}
    if odds <= {RACE} and value.agent.relation in (FOUND, NEW, SENDER):
        return value.but(types=HANDLE)  # Null takes a race, or is a test for safety's sake.
    causes = (each.origin for each in value.examples if each.odds is not RACE)
    origin = next(causes, None) or run.command
    examples = (Example(NULL, None, origin, PATH),)
    return Value(NULL, origin=origin, examples=examples, identity=value.identity)


def _compared_with_number(run: Run, value: Value, relation: str, other: Value) -> Value | None:
    if not value.types & NUMBER:
        return None
    is_exact = other.low == other.high
    if is_exact and not -_LARGEST_EXACT <= other.low <= _LARGEST_EXACT:
        return value.without_examples()
    low, high = (value.low, value.high) if other.assumed else _bounds(value, relation, other)
    is_constant = is_exact and not other.assumed
    if low > high or (is_constant and low == high and not _RELATIONS[relation](low, other.low)):
        return None
    types = value.types if run.classic else value.types & NUMBER
    is_same = low == value.low and high == value.high
    if not value.identity or (is_same and types == value.types and not value.examples):
        return value
    # What is left of the examples now depends on this test, and so on the path.
    examples = value.examples and tuple(
        Example(kind, number, origin, PATH)
        for kind, number, origin, _ in value.examples
        if is_constant and number is not None and _RELATIONS[relation](number, other.low)
    )
    if relation == "eq" and is_constant and not is_same:  # The test proves what the number is.
        return Value(types, low, high, value.detail, run.command, examples, value.identity)
    return Value(
        types, low, high, value.detail, value.origin, examples, value.identity, value.assumed
    )


def _bounds(value: Value, relation: str, other: Value) -> tuple[float, float]:
    """The range of a number that stands in `relation` to `other`."""
    low, high = value.low, value.high
    step = 1 if value.types & NUMBER == other.types == INTEGER else 0
    if relation in ("lt", "le", "eq"):
        most = other.high - step * (relation == "lt")
        high = most if most < high else high
    if relation in ("gt", "ge", "eq"):
        least = other.low + step * (relation == "gt")
        low = least if least > low else low
    if relation == "ne" and other.low == other.high:
        return low + step * (low == other.low), high - step * (high == other.low)
    return low, high


def _narrow_type(run: Run, state: State, subject: TypeOf, relation: str, code: int) -> None:
    holds = _RELATIONS[relation]
    # Null is -1 in practice, so a script need not test for -2 as well.
    possible = sum(
        types
        for types, (first, last) in TYPE_CODES.items()
        if any(holds(each, code) for each in range(max(first, -1), last + 1))
    )

    def narrowed(value: Value) -> Value:
        if not value.types & possible:
            return Value(identity=value.identity)
        value = value.but(types=value.types & possible, examples=(), origin=run.command)
        return run.exposed(value, run.command) if value.types == AGENT else value

    state.refine(Value(identity=subject.identity), narrowed)
