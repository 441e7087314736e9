"""Working out and checking a condition, and splitting the state in two by its comparisons."""

from functools import partial

from cobsmith.caos.flow.expressions import evaluate
from cobsmith.caos.flow.narrowing import Test, divide
from cobsmith.caos.flow.run import Run, shared_name
from cobsmith.caos.flow.state import State, join_states, unreachable
from cobsmith.caos.flow.trace import RiskKind
from cobsmith.caos.flow.values import (
    AGENT,
    HANDLE,
    NULL,
    NUMBER,
    PATH,
    RACE,
    STRING,
    Example,
    Value,
)
from cobsmith.caos.flow.verdicts import outside_types
from cobsmith.caos.syntax.tree import Call, Command, Comparison, Condition, If, Operand, Variable
from cobsmith.diagnostics import Severity
from cobsmith.sourcetext import LINE_END, TextEdit

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_CLASSES = {NUMBER: "a number", STRING: "a string", HANDLE: "an agent"}
# A test of these says nothing about an earlier test of them.
_UNRELATED = ("targ", "ownr", "null", "rand")


def split(run: Run, command: Command, block: If | None = None) -> tuple[State, State]:
    """The states in which the condition of `command` holds, and in which it does not."""
    condition = command.condition
    if condition is None or not command.complete:
        return run.state, run.state.copy()
    first = condition.operands[0]
    if len(condition.operands) == 1 and isinstance(first, Comparison):
        tests = [_test(run, first)]
    else:
        tests = _joined_tests(run, condition, block)
    state = run.state
    if not state.reachable:
        return unreachable(), unreachable()
    state.drop_examples(partial(_is_in_doubt, run, tests))
    holds, fails = divide(run, state, tests[0])
    is_guard = tests[0].right.types != NULL
    for joiner, test in zip(condition.joiners, tests[1:], strict=True) if len(tests) > 1 else ():
        is_guard |= test.right.types != NULL
        if joiner == "and":
            holds, no = divide(run, holds, test)
            fails = join_states(fails, no, as_examples=(False, False))
        else:
            yes, fails = divide(run, fails, test)
            holds = join_states(holds, yes, as_examples=(False, False))
    if is_guard and holds.reachable and fails.reachable:
        holds.guards += 1
        fails.guards += 1
    return holds, fails


def _joined_tests(run: Run, condition: Condition, block: If | None) -> list[Test]:
    if run.checking:
        _suspect_defeated_guards(run, condition, block)
    tests = [_test(run, comparison) for comparison in condition.comparisons]
    run.null_tests = {}
    return tests


def _is_in_doubt(run: Run, tests: list[Test], value: Value, example: Example) -> bool:
    """A test may stand for a path, as a flag does that was set when an agent was found."""
    _, number, origin, odds = example
    if number is not None and value.identity:
        for test in tests:
            if test.left.identity == value.identity:
                return odds is PATH and len(tests) > 1  # Narrowing judges the rest.
    if odds is not PATH:
        # It may be worked out from the same `rand` or `totl` as the tested number.
        origins = (each.origin for test in tests for each in test.left.examples)
        return number is not None and origin in origins
    if origin is None or "targ=maybe" not in origin.signature.effects:
        return True
    calls = (call for call in run.command.calls()[1:] if call.name not in _UNRELATED)
    return any(run.mentions[shared_name(call)] > 1 for call in calls)


def _suspect_defeated_guards(run: Run, condition: Condition, block: If | None) -> None:
    """A test for null shows that the author expects null, and the rest is evaluated regardless."""
    comparisons = condition.comparisons
    for comparison in comparisons:
        subject, other = comparison.sides
        is_plain = isinstance(subject, Call) and not subject.operands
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


def _test(run: Run, comparison: Comparison) -> Test:
    first, _, second = comparison.operands
    left, right = evaluate(run, first), evaluate(run, second)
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
    return Test(left, relation, right)


def _check_types(
    run: Run, comparison: Comparison, left: Value, relation: str, right: Value
) -> None:
    if (left.examples or right.examples or not left.types & right.types) and (
        _report_mismatch(run, comparison.sides[0], left, right)
        or _report_mismatch(run, comparison.sides[1], right, left)
    ):
        return
    if relation not in ("eq", "ne") and (_is_handle(left) or _is_handle(right)):
        message = f'agents can only be compared with "eq" and "ne", not "{relation}"'
        run.report(RiskKind.WRONG_TYPE, Severity.ERROR, run.command, message)


def _is_handle(value: Value) -> bool:
    return not value.types & ~HANDLE and not value.assumed


def _report_mismatch(run: Run, node: Operand, value: Value, other: Value) -> bool:
    """Whether `node` is a variable that can be of another class than the other side."""
    if not isinstance(node, Call) or not (isinstance(node, Variable) or node.name == "from"):
        return False
    wanted = next((types for types in _CLASSES if not other.types & ~types), None)
    if wanted is None:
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
