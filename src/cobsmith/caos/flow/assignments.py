"""What the commands that write to variables do to the state."""

from collections.abc import Callable, Sequence
from functools import cache

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.commands import Signature
from cobsmith.caos.flow import agents, arithmetic
from cobsmith.caos.flow.expressions import argument, arguments, check_string_end, locate
from cobsmith.caos.flow.needs import check_needs
from cobsmith.caos.flow.run import Run
from cobsmith.caos.flow.trace import Resolved, RiskKind, classifier_of
from cobsmith.caos.flow.values import HANDLE, INTEGER, NUMBER, STRING, TYPES_BY_WORD, UNKNOWN, Value
from cobsmith.caos.flow.verdicts import outside_types
from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.diagnostics import Severity

_Change = Callable[[Run, Command, Sequence[Value]], Value]

_SETTERS = {"setv": NUMBER, "sets": STRING, "seta": HANDLE}
_LONGEST_TEXT = 200


def assign(run: Run, command: Command) -> None:
    """Check and apply a command whose signature has `assigned` parameters."""
    if types := _SETTERS.get(command.name):
        _set(run, command, types)
    elif change := _CHANGES.get(command.name):
        _change(run, command, change)
    else:
        _fill(run, command)


def _set(run: Run, command: Command, types: int) -> None:
    place = locate(run, command.operands[0])
    # `setv cls2 2 21 900` has no second argument: the numbers belong to `cls2`.
    value = argument(run, command, 1) if len(command.operands) > 1 else UNKNOWN
    if run.classic:
        _classify(run, command, value)
    if place is None:
        return
    if value.identity:
        value = run.state.find(value)
    if run.classic:
        run.write(place, value if value.origin else value.given_by(command))
    else:
        run.write(place, value.accepted_as(types).given_by(command))


def _classify(run: Run, command: Command, value: Value) -> None:
    target = command.operands[0]
    if isinstance(target, Call) and target.name == "cls2":
        agents.classify(run, command, classifier_of(arguments(run, target)))
    elif isinstance(target, Call) and target.name == "clas":
        run.log.append(Resolved(command, (UNKNOWN, value)))
        agents.classify(run, command, Classifier.unpack(value.integer or 0))


def _change(run: Run, command: Command, change: _Change) -> None:
    """A command that works out its variable's new value from the old value."""
    place = locate(run, command.operands[0])
    if place is None and len(command.operands) < len(command.signature.grammar):
        return  # In `divv puhl 0 1 2`, the numbers belong to `puhl`.
    values = [run.peek(place) if place else UNKNOWN]
    for index in range(1, len(command.operands)):
        values.append(argument(run, command, index))
    if run.checking and command.signature.needs:
        check_needs(run, command, values)
    if place:
        run.write(place, change(run, command, values))


def _calculated(run: Run, command: Command, values: Sequence[Value]) -> Value:
    old, operand = values[0], run.state.find(values[-1])
    if not old.types & NUMBER:
        _check_operand(run, command, old)
    result = arithmetic.calculate(command.name, old, operand, command)
    return result.but(types=INTEGER) if run.classic else result


def _check_operand(run: Run, command: Command, variable: Value) -> None:
    """The four basic operations take any variable, and make nonsense of all but a number."""
    is_unchecked = command.name in ("addv", "subv", "mulv", "divv") and not run.classic
    if is_unchecked and (verdict := outside_types(variable, NUMBER)):
        message = f'"{command.name}" on {verdict.type_name} gives a meaningless number'
        remedy = 'join strings with "adds"' if variable.types == STRING else None
        run.report(
            RiskKind.WRONG_TYPE, Severity.WARNING, command, message, remedy, verdict.cause(command)
        )


def _appended(run: Run, command: Command, values: Sequence[Value]) -> Value:
    old, start = values[0], values[0].text
    if start is not None and len(start) < _LONGEST_TEXT:
        added = run.state.find(values[1])
        if (end := added.text) is not None:
            assumed = old.assumed or added.assumed
            return Value(STRING, detail=start + end, origin=command, assumed=assumed)
    return Value(STRING, origin=command)


def _with_character(run: Run, command: Command, values: Sequence[Value]) -> Value:
    check_string_end(run, command, values)
    return Value(STRING, origin=command)


def _random(_: Run, command: Command, values: Sequence[Value]) -> Value:
    return arithmetic.random_number(command, *map(arithmetic.as_number, values[1:]))


_CHANGES: dict[str, _Change] = {
    **dict.fromkeys(arithmetic.COMMANDS, _calculated),
    "adds": _appended,
    "char": _with_character,
    "rndv": _random,
}


def _fill(run: Run, command: Command) -> None:
    """A command that gives its results in variables, such as `net: stat`."""
    signature, places, values = command.signature, {}, []
    for index, node in enumerate(command.operands):
        if index in signature.assigned:
            places[index] = locate(run, node)
        values.append(UNKNOWN if index in places else argument(run, command, index))
    if run.checking:
        check_needs(run, command, values)
    for index, place in places.items():
        if place:
            run.write(place, Value(_written_types(signature, index), origin=command))
    if "blocks" in signature.effects:
        run.give_up_turn(waits=True)


@cache
def _written_types(signature: Signature, index: int) -> int:
    written = (effect.split(":") for effect in signature.effects if effect.startswith("writes"))
    words = {position: word for _, position, word in written}
    return TYPES_BY_WORD.get(words.get(f"arg{index + 1}", ""), UNKNOWN.types)
