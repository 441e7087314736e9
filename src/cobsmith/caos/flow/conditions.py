"""Splitting a state in two by a condition, each half narrowed by what the test shows."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cobsmith.caos.flow.expressions import TYPE_CODES, evaluate
from cobsmith.caos.flow.run import Run, shared_name
from cobsmith.caos.flow.state import State, join_states, unreachable
from cobsmith.caos.flow.trace import RiskKind
from cobsmith.caos.flow.values import (
    AGENT,
    HANDLE,
    INTEGER,
    NULL,
    NUMBER,
    PATH,
    RACE,
    STRING,
    Example,
    Relation,
    TypeOf,
    Value,
)
from cobsmith.caos.flow.verdicts import outside_types
from cobsmith.caos.syntax.tree import Argument, Call, Command, Comparison, Condition, If, Variable
from cobsmith.diagnostics import Severity
from cobsmith.sourcetext import LINE_END, TextEdit

_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    name: getattr(operator, name) for name in _OPPOSITE
}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_CLASSES = {NUMBER: "a number", STRING: "a string", HANDLE: "an agent"}
# The game compares numbers as floats, which cannot tell larger integers apart.
_LARGEST_EXACT = 2**24
# A test of these says nothing about an earlier test of them.
_UNRELATED = ("targ", "ownr", "null", "rand")


@dataclass(slots=True)
class _Test:
    left: Value
    operator: str
    right: Value


def split(run: Run, command: Command, block: If | None = None) -> tuple[State, State]:
    """The states in which the condition of `command` holds, and in which it does not."""
    condition = command.condition
    if condition is None or not command.complete:
        return run.state, run.state.copy()
    first = condition.arguments[0]
    if len(condition.arguments) == 1 and isinstance(first, Comparison):
        tests = [_test(run, first)]
    else:
        tests = _joined_tests(run, condition, block)
    state = run.state
    if not state.reachable:
        return unreachable(), unreachable()
    if state.has_examples:
        _drop_examples_in_doubt(run, command, tests)
    holds, fails = _divide(run, state, tests[0])
    is_guard = tests[0].right.types != NULL
    for joiner, test in zip(condition.joiners, tests[1:], strict=True) if len(tests) > 1 else ():
        is_guard |= test.right.types != NULL
        if joiner == "and":
            holds, no = _divide(run, holds, test)
            fails = join_states(fails, no, as_examples=(False, False))
        else:
            yes, fails = _divide(run, fails, test)
            holds = join_states(holds, yes, as_examples=(False, False))
    if is_guard and holds.reachable and fails.reachable:
        holds.guards += 1
        fails.guards += 1
    return holds, fails


def _joined_tests(run: Run, condition: Condition, block: If | None) -> list[_Test]:
    if run.checking:
        _suspect_defeated_guards(run, condition, block)
    tests = [_test(run, comparison) for comparison in condition.comparisons]
    run.null_tests = {}
    return tests


def _drop_examples_in_doubt(run: Run, command: Command, tests: list[_Test]) -> None:
    """A test may stand for a path, as a flag does that was set when an agent was found."""
    tested = {test.left.identity for test in tests}
    origins = {example.origin for test in tests for example in test.left.examples}

    def is_in_doubt(value: Value, example: Example) -> bool:
        is_tested = value.identity != 0 and value.identity in tested
        if example.number is not None and is_tested:
            return example.odds is PATH and len(tests) > 1  # Narrowing judges the rest.
        if example.odds is not PATH:
            # It may be worked out from the same `rand` or `totl` as the tested number.
            return example.number is not None and example.origin in origins
        if example.origin is None or "targ=maybe" not in example.origin.signature.effects:
            return True
        calls = (call for call in command.calls()[1:] if call.name not in _UNRELATED)
        return any(run.mentions[shared_name(call)] > 1 for call in calls)

    run.state.drop_examples(is_in_doubt)


def _suspect_defeated_guards(run: Run, condition: Condition, block: If | None) -> None:
    """A test for null shows that the author expects null, and the rest is evaluated regardless."""
    comparisons = condition.comparisons
    for comparison in comparisons:
        subject, other = comparison.left, comparison.right
        is_plain = isinstance(subject, Call) and not subject.arguments
        if not is_plain or not isinstance(other, Call) or other.name != "null":
            continue
        value = evaluate(run, subject)
        if value.identity and value.types & NULL and value.types & AGENT:
            is_first = comparison is comparisons[0] and comparison.operator == "ne"
            run.null_tests[value.identity] = _nesting(condition, block) if is_first else ()
            if not any(example.type == NULL for example in value.examples):
                example = Example(NULL, None, None, PATH)
                run.state.replace(value, value.but(examples=(example,)))


def _nesting(condition: Condition, block: If | None) -> tuple[TextEdit, ...]:
    """The edits that give the first comparison a `doif` of its own, where that means the same."""
    if block is None or block.closer is None or block.branches[1:] or "or" in condition.joiners:
        return ()
    head, closer = block.branches[0].head, block.closer
    line_end = LINE_END.search(head.source.text)
    indent = LINE_END.split(head.trivia)[-1]
    gap = line_end[0] + indent if line_end else " "
    first, joiner = condition.arguments[:2]
    return TextEdit(first.end, joiner.end, f"{gap}doif"), TextEdit(
        closer.end, closer.end, f"{gap}endi"
    )


def _test(run: Run, comparison: Comparison) -> _Test:
    left, right = evaluate(run, comparison.left), evaluate(run, comparison.right)
    relation = comparison.operator
    if run.checking and not run.classic:
        _check_types(run, comparison, left, relation, right)
    if (left.types == NULL and right.types != NULL) or (
        not left.identity and left.integer is not None
    ):
        left, relation, right = right, _MIRRORED.get(relation, relation), left
    if run.classic and not left.types & NUMBER and right.integer == 0:
        # The first two games have no null, and compare an object with 0.
        relation, right = {"gt": "ne", "le": "eq"}.get(relation, relation), Value(NULL)
    return _Test(left, relation, right)


def _check_types(
    run: Run, comparison: Comparison, left: Value, relation: str, right: Value
) -> None:
    if (left.examples or right.examples or not left.types & right.types) and (
        _report_mismatch(run, comparison.left, left, right)
        or _report_mismatch(run, comparison.right, right, left)
    ):
        return
    if relation not in ("eq", "ne") and (_is_handle(left) or _is_handle(right)):
        message = f'agents can only be compared with "eq" and "ne", not "{relation}"'
        run.report(RiskKind.WRONG_TYPE, Severity.ERROR, run.command, message)


def _is_handle(value: Value) -> bool:
    return not value.types & ~HANDLE and not value.assumed


def _report_mismatch(run: Run, node: Argument, value: Value, other: Value) -> bool:
    """Whether `node` is a variable that can be of another class than the other side."""
    if not isinstance(node, Call) or not (isinstance(node, Variable) or node.name == "from"):
        return False
    wanted = next((types for types in _CLASSES if not other.types & ~types), None)
    if wanted is None or (value.types & wanted and not value.types & ~wanted):
        return False
    verdict = outside_types(value.with_examples(lambda example: example.odds is not RACE), wanted)
    if verdict is None:
        return False
    name, kind = node.code, _CLASSES[wanted]
    message = f"{name} is compared with {kind}, but {verdict.verb} {verdict.type_name}"
    remedy = f'give it {kind} first, or test "type {name}"'
    severity = Severity.WARNING if other.assumed else verdict.severity
    run.report(RiskKind.WRONG_TYPE, severity, node, message, remedy, verdict.cause(run.command))
    run.state.replace(value, Value(wanted))
    return True


def _divide(run: Run, state: State, test: _Test) -> tuple[State, State]:
    """The states in which `test` holds and fails. One of them may be `state`, changed."""
    if not state.reachable:
        return state, unreachable()
    left, right = state.find(test.left), state.find(test.right)
    relation, is_for_null = test.operator, test.right.types == NULL
    holds = _narrow(run, state.copy(), left, relation, right, is_for_null)
    return holds, _narrow(run, state, left, _OPPOSITE.get(relation, relation), right, is_for_null)


def _narrow(
    run: Run, state: State, left: Value, relation: str, right: Value, is_for_null: bool
) -> State:
    """`state`, changed in place, given that `left` stands in `relation` to `right`."""
    if relation == "ne" and not is_for_null and AGENT in (left.types, right.types):
        return state  # Null differs from a live agent too.
    narrowed: Value | None
    if relation not in _OPPOSITE:
        narrowed = left.without_examples()
    elif left.types == STRING and (text := left.text) is not None:
        is_met = right.text is not None and _RELATIONS[relation](text, right.text)
        narrowed = left if is_met else left.but(detail=None)
    elif is_for_null:
        narrowed = _compared_with_null(run, left, is_null=relation == "eq")
    elif not right.types & ~NUMBER:
        narrowed = _compared_with_number(run, left, relation, right)
        if left.detail and isinstance(left.detail, TypeOf) and right.integer is not None:
            _narrow_type(run, state, left.detail, relation, right.integer)
    else:
        # Whatever is equal to a live agent is alive, and the test may be meant to show that.
        narrowed = left.without_examples()
    if right.examples:
        state.replace(right, right.without_examples())
    if narrowed is None:
        is_comparable = left.types & (HANDLE if is_for_null else NUMBER)
        if is_comparable and not left.assumed and not right.assumed:
            return unreachable()
        narrowed = Value(identity=left.identity)
    if left.identity and narrowed is not left and narrowed != left:
        state.replace(left, narrowed)
    return state


def _compared_with_null(run: Run, value: Value, *, is_null: bool) -> Value | None:
    if not value.types & (NULL if is_null else AGENT):
        return None
    if not is_null:
        return run.exposed(value.but(types=AGENT, examples=(), assumed=False), run.command)
    odds = {example.odds for example in value.examples if example.type == NULL}
    if odds <= {RACE} and value.agent.relation in (
        Relation.FOUND,
        Relation.NEW,
        Relation.SENDER,
    ):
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
    holds = _RELATIONS[relation]
    if low > high or (low == high and is_constant and not holds(low, other.low)):
        return None
    # What is left of the examples now depends on this test, and so on the path.
    examples = value.examples and tuple(
        Example(kind, number, origin, PATH)
        for kind, number, origin, _ in value.examples
        if is_constant and number is not None and holds(number, other.low)
    )
    is_proved = relation == "eq" and is_constant and (low != value.low or high != value.high)
    return Value(
        value.types if run.classic else value.types & NUMBER,
        low,
        high,
        value.detail,
        run.command if is_proved else value.origin,
        examples,
        value.identity,
        value.assumed and not is_proved,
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
