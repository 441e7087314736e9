"""Splitting a state in two by a condition, each half narrowed by what the test shows."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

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
    STRING,
    Example,
    Odds,
    Relation,
    TypeOf,
    Value,
)
from cobsmith.caos.flow.verdicts import outside_types
from cobsmith.caos.syntax.tree import Call, Command, Comparison, Condition, If, Variable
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


class _Test(NamedTuple):
    left: Value
    operator: str
    right: Value

    @property
    def is_for_null(self) -> bool:
        return self.right.types == NULL

    def opposite(self) -> "_Test":
        return _Test(self.left, _OPPOSITE.get(self.operator, self.operator), self.right)


def split(run: Run, command: Command, block: If | None = None) -> tuple[State, State]:
    """The states in which the condition of `command` holds, and in which it does not."""
    condition = command.condition
    if condition is None or not command.complete:
        return run.state, run.state.copy()
    comparisons = condition.comparisons
    if run.checking and comparisons[1:]:
        _suspect_defeated_guards(run, condition, block)
    tests = [_test(run, comparison) for comparison in comparisons]
    run.null_tests = {}
    if not run.state.reachable:
        return unreachable(), unreachable()
    if run.state.has_examples:
        _drop_examples_in_doubt(run, command, tests)
    holds = _narrow(run, run.state.copy(), tests[0])
    fails = _narrow(run, run.state, tests[0].opposite())
    for joiner, test in zip(condition.joiners, tests[1:], strict=True) if tests[1:] else ():
        undecided = holds if joiner == "and" else fails
        yes, no = _narrow(run, undecided.copy(), test), _narrow(run, undecided, test.opposite())
        if joiner == "and":
            holds, fails = yes, join_states(fails, no, as_examples=(False, False))
        else:
            holds, fails = join_states(holds, yes, as_examples=(False, False)), no
    if holds.reachable and fails.reachable and not all(test.is_for_null for test in tests):
        holds.guards, fails.guards = holds.guards + 1, fails.guards + 1
    return holds, fails


def _drop_examples_in_doubt(run: Run, command: Command, tests: list[_Test]) -> None:
    """A test may stand for a path, as a flag does that was set when an agent was found."""
    tested = {test.left.identity for test in tests}
    origins = {example.origin for test in tests for example in test.left.examples}

    def is_in_doubt(value: Value, example: Example) -> bool:
        is_tested = value.identity != 0 and value.identity in tested
        if example.number is not None and is_tested:
            return example.odds is Odds.PATH and len(tests) > 1  # Narrowing judges the rest.
        if example.odds is not Odds.PATH:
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
                example = Example(NULL, None, None, Odds.PATH)
                run.state.replace(value, value._replace(examples=(example,)))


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
    test = _Test(left, comparison.operator, right)
    if run.checking and not run.classic:
        _check_types(run, comparison, test)
    if (left.types == NULL and right.types != NULL) or (
        left.integer is not None and not left.identity
    ):
        test = _Test(right, _MIRRORED.get(test.operator, test.operator), left)
    if run.classic and not test.left.types & NUMBER and test.right.integer == 0:
        # The first two games have no null, and compare an object with 0.
        test = _Test(
            test.left, {"gt": "ne", "le": "eq"}.get(test.operator, test.operator), Value(NULL)
        )
    return test


def _check_types(run: Run, comparison: Comparison, test: _Test) -> None:
    sides = ((comparison.left, test.left, test.right), (comparison.right, test.right, test.left))
    for node, value, other in sides:
        if not isinstance(node, Call) or (value.types & other.types and not value.examples):
            continue
        wanted = next((types for types in _CLASSES if not other.types & ~types), None)
        if wanted is None or not (isinstance(node, Variable) or node.name == "from"):
            continue
        if verdict := outside_types(value.with_examples(lambda e: e.odds is not Odds.RACE), wanted):
            name, kind = node.code, _CLASSES[wanted]
            message = f"{name} is compared with {kind}, but {verdict.verb} {verdict.type_name}"
            remedy = f'give it {kind} first, or test "type {name}"'
            severity = Severity.WARNING if other.assumed else verdict.severity
            run.report(
                RiskKind.WRONG_TYPE, severity, node, message, remedy, verdict.cause(run.command)
            )
            run.state.replace(value, Value(wanted))
            return
    if test.operator not in ("eq", "ne") and any(
        not side.types & ~HANDLE and not side.assumed for side in (test.left, test.right)
    ):
        message = f'agents can only be compared with "eq" and "ne", not "{test.operator}"'
        run.report(RiskKind.WRONG_TYPE, Severity.ERROR, run.command, message)


def _narrow(run: Run, state: State, test: _Test) -> State:
    """`state`, changed in place, given that `test` holds."""
    if not state.reachable:
        return state
    left, right = state.find(test.left), state.find(test.right)
    if test.operator == "ne" and AGENT in (left.types, right.types) and not test.is_for_null:
        return state  # Null differs from a live agent too.
    narrowed: Value | None
    if test.operator not in _OPPOSITE:
        narrowed = left._replace(examples=())
    elif left.text is not None:
        is_met = right.text is not None and _RELATIONS[test.operator](left.text, right.text)
        narrowed = left if is_met else left._replace(detail=None)
    elif test.is_for_null:
        narrowed = _compared_with_null(run, left, is_null=test.operator == "eq")
    elif not right.types & ~NUMBER:
        narrowed = _compared_with_number(run, left, test.operator, right)
        if isinstance(left.detail, TypeOf) and right.integer is not None:
            _narrow_type(run, state, left.detail, test.operator, right.integer)
    else:
        # Whatever is equal to a live agent is alive, and the test may be meant to show that.
        narrowed = left._replace(examples=()) if left.examples else left
    if right.examples:
        state.replace(right, right._replace(examples=()))
    if narrowed is None and (
        left.assumed or right.assumed or not left.types & (HANDLE if test.is_for_null else NUMBER)
    ):
        narrowed = Value(identity=left.identity)
    if narrowed is None:
        return unreachable()
    if narrowed != left:
        state.replace(left, narrowed)
    return state


def _compared_with_null(run: Run, value: Value, *, is_null: bool) -> Value | None:
    if not value.types & (NULL if is_null else AGENT):
        return None
    if not is_null:
        return run.exposed(value._replace(types=AGENT, examples=(), assumed=False), run.command)
    odds = {example.odds for example in value.examples if example.type == NULL}
    if odds <= {Odds.RACE} and value.agent.relation in (
        Relation.FOUND,
        Relation.NEW,
        Relation.SENDER,
    ):
        return value._replace(types=HANDLE)  # Null takes a race, or is a test for safety's sake.
    causes = (each.origin for each in value.examples if each.odds is not Odds.RACE)
    origin = next(causes, None) or run.command
    examples = (Example(NULL, None, origin, Odds.PATH),)
    return Value(NULL, origin=origin, examples=examples, identity=value.identity)


def _compared_with_number(run: Run, value: Value, relation: str, other: Value) -> Value | None:
    if not value.types & NUMBER:
        return None
    if other.low == other.high and abs(other.low) > _LARGEST_EXACT:
        return value._replace(examples=())
    low, high = value.low, value.high
    step = 1 if value.types & NUMBER == other.types == INTEGER else 0
    is_constant = other.low == other.high and not other.assumed
    if relation in ("lt", "le", "eq") and not other.assumed:
        high = min(high, other.high - step * (relation == "lt"))
    if relation in ("gt", "ge", "eq") and not other.assumed:
        low = max(low, other.low + step * (relation == "gt"))
    if relation == "ne" and is_constant:
        low, high = low + step * (low == other.low), high - step * (high == other.low)
    holds = _RELATIONS[relation]
    if low > high or (low == high and is_constant and not holds(low, other.low)):
        return None
    # What is left of the examples now depends on this test, and so on the path.
    examples = value.examples and tuple(
        Example(kind, number, origin, Odds.PATH)
        for kind, number, origin, _ in value.examples
        if is_constant and number is not None and holds(number, other.low)
    )
    is_proved = relation == "eq" and is_constant and (value.low, value.high) != (low, high)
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
        value = value._replace(types=value.types & possible, examples=(), origin=run.command)
        return run.exposed(value, run.command) if value.types == AGENT else value

    state.refine(Value(identity=subject.identity), narrowed)
