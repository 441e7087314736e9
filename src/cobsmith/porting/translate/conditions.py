"""The test of a `doif` or an `untl`, and what each outcome shows."""

from typing import NamedTuple

from cobsmith.caos.classifier import CREATURE_FAMILY, Classifier
from cobsmith.caos.events import EAT
from cobsmith.caos.syntax.tree import Command, integer_of
from cobsmith.porting.translate import genera
from cobsmith.porting.translate.output import decimal
from cobsmith.porting.translate.reading import name_of
from cobsmith.porting.translate.searches import counterparts, old_number
from cobsmith.porting.translate.state import Operand, Sort, State, Who
from cobsmith.porting.translate.writer import Writer, classifier_test

_OPPOSITES = {"eq": "ne", "ne": "eq", "gt": "le", "le": "gt", "lt": "ge", "ge": "lt"}
_MIRRORED = {"gt": "lt", "lt": "gt", "ge": "le", "le": "ge"}
_EDGES = ("posl", "posr", "post", "posb", "posx", "posy")
_WORLD_SIZES = ("wldw", "wldh")
_KINDS = ("clas", "fmly", "gnus", "spcs")
_SIMPLE_FAMILY = 2


class Test(NamedTuple):
    code: str
    opposite: str
    holds: State
    fails: State


def translate_test(w: Writer, command: Command) -> Test:
    """Code that the test needs beforehand is written here."""
    assert command.condition
    comparison = command.condition.comparisons[0]
    left, operator, right = comparison.left, comparison.operator, comparison.right
    if integer_of(left) is not None:
        left, operator, right = right, _MIRRORED.get(operator, operator), left
    name, number = name_of(left), integer_of(right)
    if operator not in _OPPOSITES:
        masked = w.computed(w.number(left).code, ("andv", w.number(right).code))
        return _plain(w, masked, "ne" if operator == "bt" else "eq", "0")
    is_room = name == "rmno" and number is not None and number >= 0
    if is_room or (name in _EDGES and (number is not None or name_of(right) in _WORLD_SIZES)):
        w.todo("this number is a place in Albia")
    if number is not None and operator in ("eq", "ne") and (test := _kind(w, name, number)):
        return test if operator == "eq" else _reversed(test)
    one, other = w.value(left), w.value(right)
    if one.who or other.who or (one.twin and other.constant == 0 and operator in ("eq", "ne")):
        return _agents(w, one, operator, other)
    if one.scale and other.constant is not None and (operator in _MIRRORED or other.constant == 0):
        return _plain(w, one.code, operator, decimal(other.constant / one.scale))
    return _plain(w, w.as_number(one).code, operator, w.as_number(other).code)


def verdict(w: Writer, command: Command) -> bool | None:
    """The outcome of a test of the owner's classifier, as a script for a whole genus may make."""
    assert command.condition
    comparison = command.condition.comparisons[0]
    name, number = name_of(comparison.left), integer_of(comparison.right)
    if not (w.own and w.targ.is_owner) or name not in _KINDS or number is None:
        return None
    is_equal = old_number(w.own.old, name) == number
    return {"eq": is_equal, "ne": not is_equal}.get(comparison.operator)


def verdict_on_eater(w: Writer, command: Command) -> bool | None:
    """The outcome of a test for the hand, in a meal whose classic script also served clicks."""
    assert command.condition
    comparison = command.condition.comparisons[0]
    if w.event != EAT or {name_of(comparison.left), name_of(comparison.right)} != {"from", "pntr"}:
        return None
    return {"eq": False, "ne": True}.get(comparison.operator)


def _plain(w: Writer, left: str, operator: str, right: str) -> Test:
    code, opposite = (f"{left} {each} {right}" for each in (operator, _OPPOSITES[operator]))
    return Test(code, opposite, w.state, w.state)


def _reversed(test: Test) -> Test:
    return Test(test.opposite, test.code, test.fails, test.holds)


def _agents(w: Writer, one: Operand, operator: str, other: Operand) -> Test:
    """A classic agent is a number above 0."""
    is_with_zero = other.constant == 0 or other.code == "null"
    is_with_agent = all(each.who or each.twin or each.constant == 0 for each in (one, other))
    operator = {"gt": "ne", "le": "eq"}.get(operator, operator) if is_with_zero else operator
    if operator not in ("eq", "ne") or not is_with_agent:
        return _plain(w, w.as_number(one).code, operator, w.as_number(other).code)
    (code, _), (other_code, other_who) = w.as_agent(one), w.as_agent(other)
    if is_with_zero and operator == "ne" and code != "carr":
        w.hurry()
    same = _plain(w, code, "eq", other_code)
    if is_with_zero and not one.who:
        either = f"{one.code} eq 0 and {same.code}", f"{one.code} ne 0 or {same.opposite}"
        same = Test(*either, w.state, w.state)
    elif is_with_zero:
        same = same._replace(fails=_with_present(w.state, code))
    elif other_who.sort is Sort.HAND:
        same = same._replace(holds=_with_present(w.state, code))
    return same if operator == "eq" else _reversed(same)


def _with_present(state: State, code: str) -> State:
    if not state.is_instant:
        return state
    if code == "targ":
        return state._replace(targ=state.targ._replace(exists=True))
    return state._replace(present=state.present | {code})


def _kind(w: Writer, name: str | None, number: int) -> Test | None:
    """Whether a part of TARG's classifier equals a number, for a TARG whose class is not known."""
    if name not in _KINDS or w.targ.own:
        return None
    w.need_targ()
    if name == "clas":
        found = counterparts(w, Classifier.unpack(number))
        if not found or not found[0].classifier.family:
            return None
        tests = (classifier_test(found[0].classifier, matches=each) for each in (True, False))
        return Test(next(tests), next(tests), _knowing(w.state, found[0].who), w.state)
    if name == "fmly":
        test = _plain(w, name, "eq", str(number))
        is_creature = number == CREATURE_FAMILY
        return test._replace(holds=_knowing(w.state, Who(Sort.CREATURE))) if is_creature else test
    if w.targ.sort is not Sort.CREATURE:
        number = _later_number(w, name, number)
    return _plain(w, name, "eq", str(number))


def _knowing(state: State, who: Who) -> State:
    return state._replace(targ=who._replace(exists=state.is_instant or state.targ.is_owner))


def _later_number(w: Writer, name: str, old: int) -> int:
    if name == "gnus":
        genus = genera.later_genus(Classifier(_SIMPLE_FAMILY, old, 0), w.survey.source)
        later = genus[1] if genus else old
    else:
        owned = (own.new.species for own in w.survey.classes.values() if own.old.species == old)
        later = next(owned, old)
    w.approximate(f'"{name}" is compared with {later}, which stands for {old}')
    return later
