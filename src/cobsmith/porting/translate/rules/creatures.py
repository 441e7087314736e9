"""Commands and values for a TARG that is a creature."""

from cobsmith.caos.commands import NameRole
from cobsmith.caos.syntax.tree import Call, Command, Token
from cobsmith.formats.tokens import quoted
from cobsmith.porting.translate.rules.timing import TICKS_IN_A_MINUTE
from cobsmith.porting.translate.state import Operand
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()

_ORDERS = {
    **{name: name for name in ("done", "mate", "sayn", "vocb", "walk")},
    "cdie": "dead",
    "drea": "drea 1",
    "f**k": "mate",
}
_FACTS = {
    **{name: name for name in ("aslp", "cage", "dead", "dirn", "ins#", "orgn", "uncs")},
    "gend": "spcs",
}
_LAST_REFLEX = 7


@rules.command(*_ORDERS)
def order(w: Writer, command: Command) -> None:
    w.need_creature()
    w.emit(_ORDERS[command.name])


@rules.command("drop")
def letting_go(w: Writer, _: Command) -> None:
    if not w.survey.target_has("drop", NameRole.COMMAND):
        w.drop(f"{w.survey.target.profile.title} has no such command")
        return
    w.need_targ() if w.targ.own else w.need_creature()
    w.emit("drop")


@rules.command("aslp")
def sleep(w: Writer, command: Command) -> None:
    w.need_creature()
    w.emit(f"aslp {w.within(w.number(command.arguments[0]), 0, 1).code}")


@rules.command("ltcy")
def reflex_latency(w: Writer, command: Command) -> None:
    w.need_creature()
    reflex, *times = map(w.number, command.arguments)
    codes = [w.within(reflex, 0, _LAST_REFLEX), *(w.within(each, 0, 255) for each in times)]
    w.emit(f"ltcy {' '.join(each.code for each in codes)}")


@rules.command("injr")
def injury(w: Writer, command: Command) -> None:
    w.need_creature()
    w.approximate("the organs are not the same, so another organ may be hurt")
    w.emit(f"injr {' '.join(w.number(each).code for each in command.arguments)}")


@rules.command("say$")
def speech(w: Writer, command: Command) -> None:
    [text] = command.arguments
    assert isinstance(text, Token)
    w.need_creature()
    w.approximate("other creatures now hear what it says")
    w.emit(f"sezz {quoted(' '.join(str(text.value).split()))}")


@rules.value(*_FACTS)
def creature_fact(w: Writer, call: Call) -> Operand:
    w.need_creature()
    return Operand(_FACTS[call.name], 0)


@rules.value("camn")
def age(w: Writer, _: Call) -> Operand:
    w.need_creature()
    return Operand(w.computed("tage", ("divv", TICKS_IN_A_MINUTE)), 0)
