"""Messages, which start scripts that may have moved to other numbers."""

from cobsmith.caos.events import EAT, HIT, TIMER, event_of_message
from cobsmith.caos.syntax.tree import Command
from cobsmith.porting.translate.events import ENTER_SCOPE
from cobsmith.porting.translate.lessons import Slot
from cobsmith.porting.translate.rules import controls
from cobsmith.porting.translate.rules.stimuli import SEARCHES
from cobsmith.porting.translate.rules.timing import TICKS_PER_CLASSIC_TICK
from cobsmith.porting.translate.state import ZERO, Operand, Sort, Who
from cobsmith.porting.translate.survey import OwnClass
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()

ENTER_SCOPE_MESSAGE = 8
_SCOPE_EVENTS = {ENTER_SCOPE_MESSAGE: ENTER_SCOPE, 9: 8}
_PICK_UP, _DROP = 4, 5


@rules.command("mesg writ", "mesg wrt+")
def message(w: Writer, command: Command) -> None:
    receiver, number, *rest = command.arguments
    (code, who), old = w.agent(receiver), w.number(number)
    values = [each if each.who else w.as_number(each) for each in map(w.value, rest[:2])]
    delay = w.number(rest[2]) if rest else ZERO
    if reason := _why_pointless(w, who, old.constant):
        if old.constant == ENTER_SCOPE_MESSAGE:
            w.omit("the message to enter scope is left out, as no script answers it")
        else:
            w.drop(reason)
        return
    later, events = _learn(w, who, old, values)
    ticks = w.scaled(delay, TICKS_PER_CLASSIC_TICK)
    if ticks == "0" and _may_echo(w, who, events):
        w.explain("A tick's delay, lest the messages chase each other and freeze the game.")
        ticks = "1"
    parameters = " ".join(each.code for each in values or (ZERO, ZERO))
    if w.event == EAT and w.own in _receivers(w, who) and not w.has_command("lock"):
        w.explain("A locked script would miss the message.")
        w.lock(is_on=False)
    with w.when_present(code, who):
        if values or ticks != "0":
            w.emit(f"mesg wrt+ {code} {later} {parameters} {ticks}")
        else:
            w.emit(f"mesg writ {code} {later}")
    w.state = w.state._replace(may_have_sent=w.state.may_have_sent or not who.is_owner)


def _event_of(number: int) -> int:
    return _SCOPE_EVENTS.get(number, event_of_message(number))


def _receivers(w: Writer, who: Who) -> list[OwnClass]:
    return [who.own] if who.own else w.survey.ported if who.sort is Sort.ANY else []


def _why_pointless(w: Writer, who: Who, number: int | None) -> str | None:
    if who.sort in (Sort.NOBODY, Sort.HAND):
        return "there is nothing here that takes messages"
    if number is None:
        return None
    if number in (_PICK_UP, _DROP):
        has_no_holder = w.is_install or (who.is_owner and number == _PICK_UP)
        return "there is nobody here to hold it" if has_no_holder else None
    event = _event_of(number)
    for own in _receivers(w, who):
        w.lessons.learn_use(own, event)
    if any(controls.answers(w.lessons, own, event) for own in _receivers(w, who)):
        return None
    is_common = 0 <= number <= HIT or (number == EAT and who.sort is not Sort.CREATURE)
    return None if is_common and not who.own else "no script answers this message"


def _learn(w: Writer, who: Who, old: Operand, values: list[Operand]) -> tuple[str, list[int]]:
    """The later number of a message, and the classic events that it may start."""
    if old.constant is None:
        w.approximate("the message is computed, so it does not follow a renumbered script")
        events = [event for own in _receivers(w, who) for event in own.scripts]
        events = [event for event in events if w.survey.later_event(event) == event != TIMER]
        for event in events:
            w.lessons.learn_use(who.own, event)
        later = old.code
    else:
        events = [_event_of(old.constant)]
        later = str(old.constant if events[0] < HIT else w.survey.later_event(events[0]))
    for name, value in zip(("_p1_", "_p2_"), values, strict=False):
        for slot in (Slot(name, w.survey.later_event(event)) for event in events):
            if value.who:
                w.lessons.learn_agent(slot, value.who)
            elif value.constant != 0:
                w.lessons.learn_number(slot)
    return later, events


def _may_echo(w: Writer, who: Who, events: list[int]) -> bool:
    started = (own.scripts.get(event) for own in _receivers(w, who) for event in events)
    names = (command.name for script in started if script for command in script.commands)
    return not w.is_install and any(name.startswith("mesg wr") for name in names)


@rules.command("mesg shou", "mesg sign", "mesg tact")
def broadcast(w: Writer, command: Command) -> None:
    number = w.number(command.arguments[0]).constant
    if w.is_install or number is None or not 0 <= number <= HIT:
        w.drop("creatures would not get or understand this message")
        return
    with w.borrowing_targ(), w.nest(f"{SEARCHES[command.name[-4:]]} 4 0 0", "next"):
        w.emit(f"mesg writ targ {number}")
    w.state = w.state._replace(may_have_sent=True)


def enter_scope(w: Writer, own: OwnClass) -> None:
    """Start the script that the classic games ran once TARG was placed, or its world loaded."""
    if ENTER_SCOPE in own.scripts:
        w.lessons.learn_use(own, ENTER_SCOPE)
        w.approximate("its script for entering scope runs once, now")
        w.emit(f"mesg writ targ {w.survey.later_event(ENTER_SCOPE)}")
        w.state = w.state._replace(may_have_sent=True)
