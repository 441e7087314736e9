"""Waiting, timers, and who may interrupt a script."""

from cobsmith.caos.events import TIMER
from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.porting.notes import Fit, Note
from cobsmith.porting.translate.lessons import Use
from cobsmith.porting.translate.state import Operand
from cobsmith.porting.translate.survey import OwnClass, Survey
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()

TICKS_PER_CLASSIC_TICK = 2
TICKS_IN_A_MINUTE = 1200
_TIMED = frozenset({"wait", "tick", "anim", "sndq", "mesg wrt+"})
CANNOT_WAIT = "install code cannot wait"


def notes_on_time(survey: Survey) -> list[Note]:
    """Said once for the whole port, since nearly every script counts ticks."""
    names = (c.name for script in (*survey.installs, *survey.events) for c in script.commands)
    message = (
        "times are doubled, as a tick is half as long. The timer no longer interrupts a script"
    )
    return [] if _TIMED.isdisjoint(names) else [Note(Fit.APPROXIMATE, "time", message)]


@rules.command("wait")
def wait(w: Writer, command: Command) -> None:
    if w.is_install:
        w.drop(CANNOT_WAIT)
        return
    ticks = w.number(command.arguments[0])
    w.emit(f"wait {w.scaled(ticks, TICKS_PER_CLASSIC_TICK) if ticks.high > 0 else 1}")
    w.state = w.state.after_waiting()._replace(may_have_sent=False, has_waited=True)


@rules.command("tick")
def timer(w: Writer, command: Command) -> None:
    ticks = w.number(command.arguments[0])

    def write(own: OwnClass) -> None:
        if TIMER not in own.scripts:
            w.omit('"tick" is left out: the object has no timer script')
        elif ticks.high > 0:
            w.lessons.learn_use(own, Use.START_TIMER)
            w.emit(f"tick {w.scaled(ticks, TICKS_PER_CLASSIC_TICK)}")
        else:
            w.emit("tick 0")

    w.for_own_targ(write)


@rules.value("tick")
def timer_rate(w: Writer, _: Call) -> Operand:
    w.need_targ()
    return Operand("tick", 0, scale=1 / TICKS_PER_CLASSIC_TICK)


@rules.command("inst")
def instant(w: Writer, _: Command) -> None:
    w.hurry()
    w.state = w.state._replace(is_meant_instant=True)


@rules.command("slow", "lock", "unlk")
def interruption(w: Writer, command: Command) -> None:
    if w.is_install:
        w.omit(f'"{command.name}" is left out: install code always runs in one go')
    elif command.name == "slow":
        w.emit("slow")
        w.state = w.state.after_waiting()
    else:
        w.lock(is_on=command.name == "lock")
