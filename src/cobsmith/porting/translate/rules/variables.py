"""Variables and arithmetic. A classic variable holds agents and numbers alike, and starts as both.

A variable that only ever holds agents is made null to start with. One that holds both keeps its
numbers, and a second variable takes its agents, so that neither ever has the wrong type.
"""

import operator
from collections.abc import Callable
from math import inf
from typing import NamedTuple

from cobsmith.caos.classifier import LARGEST_INTEGER
from cobsmith.caos.syntax.tree import Call, Command, ScriptSlice, Subroutine, Variable
from cobsmith.porting.translate.events import COLLISION
from cobsmith.porting.translate.lessons import Slot
from cobsmith.porting.translate.output import choice
from cobsmith.porting.translate.rules import physics
from cobsmith.porting.translate.state import NOBODY, NULL, ZERO, Operand, Sort, Who, literal
from cobsmith.porting.translate.survey import Kept, OwnClass
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()

_NAMES = ("varx", "vaxx", "obvx", "ovxx", "objp", "_p1_", "_p2_")
_PARAMETERS = ("_p1_", "_p2_")
_BOUNDED: dict[str, Callable[[float, float], float]] = {
    "addv": operator.add,
    "subv": operator.sub,
    "mulv": lambda one, other: one * other if one and other else 0,
}


class _Home(NamedTuple):
    """Where a classic variable is kept."""

    slot: Slot
    code: str
    number: int | None = None
    """Of a variable of the script, whose value is followed."""
    may_be_foreign: bool = False
    """Whether another author's agent may keep a value of any type there."""
    is_fixed: bool = False


def _home(w: Writer, call: Call) -> _Home:
    if call.name == "objp":
        code = w.survey.kept(Kept.OBJP, by_owner=True) if w.own else w.spare.named("objp")
        return _Home(Slot("objp", w.own or w.identity), code)
    if not isinstance(call, Variable) or call.number is None:
        return _Home(Slot(call.name, w.event), call.name)
    name = f"{call.bank}{call.number:02}"
    if call.bank == "va":
        return _Home(Slot(name, w.identity), name, call.number)
    w.need_targ()
    if w.targ.is_outsider:
        code = w.survey.kept_by_outsider(f"classic {name}")
        return _Home(Slot(f"classic {name}", Sort.OUTSIDER), code, may_be_foreign=True)
    if w.targ.own is None:
        return _Home(Slot(name, None), name, may_be_foreign=True)
    return _Home(Slot(name, w.targ.own), name, is_fixed=call.number in w.survey.fixed_variables)


def _agent_code(w: Writer, slot: Slot, code: str) -> str:
    if not w.lessons.holds_numbers(slot):
        return code
    purpose = f"the agent in {slot.name}"
    if slot.holder is Sort.OUTSIDER:
        return w.survey.kept_by_outsider(purpose)
    if slot.name == "objp" and isinstance(slot.holder, OwnClass):
        return w.survey.kept(purpose, by_owner=code.startswith("m"))
    return w.survey.kept(purpose) if "ov" in slot.name else w.spare.named(purpose)


@rules.value(*_NAMES)
def variable(w: Writer, call: Call) -> Operand:
    home = _home(w, call)
    if call.name == "objp":
        w.lessons.learn_agent(home.slot, NOBODY)
    who, has_numbers = w.lessons.agent_in(home.slot), w.lessons.holds_numbers(home.slot)
    if home.may_be_foreign:
        _guard_type(w, home, who, has_numbers)
    unfollowed = Operand("", is_fixed=home.is_fixed)
    known = unfollowed if home.number is None else w.state.variables.get(home.number, ZERO)
    number = Operand(home.code) if known.who else known._replace(code=home.code)
    if who is None:
        return number
    agent = Operand(_agent_code(w, home.slot, home.code), who=known.who or who)
    if not has_numbers:
        return agent
    if known.who:
        return agent._replace(twin=number)
    return number._replace(twin=agent) if home.number is None else number


def _guard_type(w: Writer, home: _Home, who: Who | None, has_numbers: bool) -> None:
    if who and has_numbers:
        # Every class must now keep the two apart in the same way.
        w.lessons.learn_number(home.slot)
    if (who is None or has_numbers) and not home.code.startswith("name"):
        w.guard(f"type {home.code} eq 0")
    if who:
        code = _agent_code(w, home.slot, home.code)
        w.guard(f"type {code} eq -1 or type {code} gt 2")


@rules.setter(*_NAMES)
def assignment(w: Writer, target: Call, value: Operand) -> None:
    home = _home(w, target)
    if home.slot.holder is None and home.may_be_foreign:
        w.approximate(f"an object of the new game may have its own use for {home.code}")
    if value.who:
        w.lessons.learn_agent(home.slot, value.who)
    elif value.constant != 0:
        w.lessons.learn_number(home.slot)
    if value.twin and value.twin.who:
        w.lessons.learn_agent(home.slot, value.twin.who)
    holds_agents = w.lessons.agent_in(home.slot) is not None
    has_numbers = not holds_agents or w.lessons.holds_numbers(home.slot)
    is_followed = home.number is not None
    if has_numbers and not (value.who and is_followed):
        w.emit(f"setv {home.code} {'0' if value.who else value.code}")
    agent = value if value.who else value.twin or NULL
    if holds_agents and (not is_followed or agent is not NULL or value.constant == 0):
        w.emit(f"seta {_agent_code(w, home.slot, home.code)} {agent.code}")
    _remember(w, home, value if has_numbers else agent)


def _remember(w: Writer, home: _Home, value: Operand) -> None:
    variables = dict(w.state.variables)
    if home.number is not None:
        variables[home.number] = Operand("", value.low, value.high, value.is_fixed, value.who)
    w.state = w.state._replace(variables=variables, present=frozenset())


def _assign(w: Writer, target: Call, value: Operand) -> None:
    rule = w.rules.setters[target.signature.name]
    if rule is not assignment and target.name != "norn":
        value = w.as_number(value)
    with w.applying(rule):
        rule(w, target, value)


def _target_of(command: Command) -> Call:
    target = command.arguments[0]
    assert isinstance(target, Call)
    return target


@rules.command("setv")
def setv(w: Writer, command: Command) -> None:
    _, *nodes = command.arguments
    value = w.value(nodes[0]) if nodes else ZERO
    if value.who:
        code, who = w.as_agent(value)
        value = value._replace(code=code, who=who)
    _assign(w, _target_of(command), value if value.who else w.as_number(value))


@rules.command("rndv")
def random_number(w: Writer, command: Command) -> None:
    target, (one, other) = _target_of(command), map(w.number, command.arguments[1:])
    code = f"rand {one.code} {other.code}"
    if target.signature.name not in (*_NAMES, *physics.SPEEDS):
        code = w.computed(code)
    low, high = min(one.low, other.low), max(one.high, other.high)
    _assign(w, target, Operand(code, low, high, one.is_fixed and other.is_fixed))


@rules.command("addv", "subv", "mulv", "divv", "modv", "andv", "orrv", "negv")
def arithmetic(w: Writer, command: Command) -> None:
    target, name = _target_of(command), command.name
    if target.signature.name not in w.rules.values:
        w.todo(f'"{target.name}" cannot be read')
        return
    is_division = name in ("divv", "modv")
    read = w.steady if is_division else w.number
    amount = literal(-1) if name == "negv" else read(command.arguments[1])
    if is_division and amount.constant == 0:
        w.drop("it divides by 0")
        return
    if physics.change_speed(w, target, name, amount):
        return
    is_variable = target.signature.name in _NAMES
    if is_variable:
        w.lessons.learn_number(_home(w, target).slot)
    before = w.number(target)
    code = before.code if is_variable else w.changeable(before.code)
    after = _result("mulv" if name == "negv" else name, before, amount)._replace(code=code)
    may_be_zero = is_division and amount.low <= 0 <= amount.high
    with w.when(f"{amount.code} ne 0" if may_be_zero else None):
        w.emit(f"negv {code}" if name == "negv" else f"{name} {code} {amount.code}")
        if is_variable:
            _remember(w, _home(w, target), after)
        else:
            _assign(w, target, after)


def _result(name: str, before: Operand, amount: Operand) -> Operand:
    low, high = -inf, inf
    if name in _BOUNDED:
        ends = [(a, b) for a in (before.low, before.high) for b in (amount.low, amount.high)]
        results = [_BOUNDED[name](*pair) for pair in ends]
        # An infinite bound less another is not a number, and the other pairs cover that case.
        results = [each for each in results if each == each]
        low, high = min(results), max(results)
    elif name == "modv" and amount.low > 0:
        low, high = 0 if before.low >= 0 else 1 - amount.high, amount.high - 1
    elif name == "andv" and amount.low >= 0:
        low, high = 0, amount.high
    elif name == "divv" and amount.low > 0 and 0 <= before.low <= before.high < inf:
        low, high = before.low // min(amount.high, LARGEST_INTEGER), before.high // amount.low
    if any(LARGEST_INTEGER < abs(bound) < inf for bound in (low, high)):
        low, high = -inf, inf
    return Operand("", low, high, before.is_fixed and amount.is_fixed)


@rules.value("tokn")
def token(_: Writer, call: Call) -> Operand:
    letters = call.arguments[0].code.encode("cp1252", "replace")[:4]
    return literal(int.from_bytes(letters, "little", signed=True))


def prepare(w: Writer) -> None:
    """Give the script's variables and parameters the types that its code expects."""
    for slot in w.lessons.agent_slots(w.identity):
        if "ov" not in slot.name and not _is_assigned_first(w, slot):
            code = w.spare.named("objp") if slot.name == "objp" else slot.name
            w.emit(f"seta {_agent_code(w, slot, code)} null")
    used = {call.name for script in w.scripts for c in script.commands for call in c.calls()}
    for name in (name for name in _PARAMETERS if name in used):
        slot = Slot(name, w.event)
        if w.event == COLLISION:
            w.emit(f"setv {name} ftoi {name}")
        if not w.lessons.agent_in(slot):
            continue
        code, is_number = _agent_code(w, slot, name), f"type {name} eq 0"
        moving = [(None, [f"seta {code} {name}", f"setv {name} 0"])] if code != name else []
        w.pieces += choice((is_number, [f"seta {code} null"]), *moving)


def _is_assigned_first(w: Writer, slot: Slot) -> bool:
    """Whether it is sure to be given an agent, or null, before anything reads it."""
    if w.lessons.holds_numbers(slot) or len(w.scripts) != 1:
        return False
    uses = [
        (command, blocks, mentions)
        for command, blocks in w.scripts[0].nested()
        if isinstance(command, Command)
        and (mentions := [call for call in command.calls() if _slot_name(call) == slot.name])
    ]
    if not uses:
        return False
    first, outer, mentions = uses[0]
    is_set = first.name == "setv" and (*mentions,) == first.arguments[:1] and _reads_no_targ(first)
    in_subroutines = {any(isinstance(b, Subroutine) for b in blocks) for _, blocks, _ in uses}
    is_enclosing = all(blocks[: len(outer)] == outer for _, blocks, _ in uses)
    return is_set and is_enclosing and len(in_subroutines) == 1


def _reads_no_targ(command: Command) -> bool:
    """If it does, a guard may skip it."""
    return command.arguments[-1].code in ("0", "targ", "ownr", "from", "norn", "pntr")


def _slot_name(call: Call) -> str:
    is_numbered = isinstance(call, Variable) and call.number is not None
    return (
        f"{call.bank}{call.number:02}" if isinstance(call, Variable) and is_numbered else call.name
    )


def prepare_object(w: Writer, own: OwnClass) -> None:
    """The same for the variables of a new object, which is TARG."""
    for slot in w.lessons.agent_slots(own):
        code = w.survey.kept(Kept.OBJP) if slot.name == "objp" else slot.name
        w.emit(f"seta {_agent_code(w, slot, code)} null")


def clear(w: Writer, script: ScriptSlice) -> None:
    """Start a further install script with fresh variables, as the classic games did."""
    used = {_slot_name(call) for command in script.commands for call in command.calls()}
    for name in (f"va{number:02}" for number in sorted(w.state.variables)):
        slot = Slot(name, w.identity)
        if name in used and w.lessons.agent_in(slot):
            w.emit(f"seta {_agent_code(w, slot, name)} null")
        if name in used and (w.lessons.holds_numbers(slot) or not w.lessons.agent_in(slot)):
            w.emit(f"setv {name} 0")
