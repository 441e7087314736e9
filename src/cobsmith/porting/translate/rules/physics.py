"""Attributes, gravity, speed, carrying and vehicles."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import sqrt

from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.diagnostics import listing
from cobsmith.porting.translate.bodies import (
    CLICKABLE,
    COLLIDES,
    FALLS,
    FLOATING,
    MOUSEABLE,
    PHYSICAL,
    PORTABLE,
    UNSEEN,
    first_attributes,
)
from cobsmith.porting.translate.creations import Creation
from cobsmith.porting.translate.events import INTERRUPTIONS
from cobsmith.porting.translate.lessons import Use
from cobsmith.porting.translate.output import choice
from cobsmith.porting.translate.state import Operand, Sort, literal
from cobsmith.porting.translate.survey import OwnClass
from cobsmith.porting.translate.writer import Rules, Writer
from cobsmith.profiles.games import Variant

rules = Rules()

_C1_GRAVITY = "accg 3"
_C1_PHYSICS = (_C1_GRAVITY, "elas 0", "fric 100", "perm 60")
_C2_DEFAULTS = {"accg": 10, "aero": 20, "rest": 40, "size": 127}
_C2_FRICTION = "fric 50"
SPEEDS = {"velx": ("velx", 2), "vely": ("vely", 2), "xvec": ("velx", 512), "yvec": ("vely", 512)}
"""The later name, and how many classic units make one later unit."""
_SCALES = {"accg": ("accg", 4), "aero": ("aero", 2), "size": ("perm", 2.55), **SPEEDS}
_TRAITS = {
    PORTABLE: "can be carried",
    CLICKABLE: "takes clicks",
    UNSEEN: "is hidden from creatures",
    FLOATING: "floats on the screen",
    COLLIDES: "collides",
    FALLS: "falls",
}
_FURTHEST_SIGHT = 1999


def set_up(w: Writer, own: OwnClass, made: Creation) -> None:
    """For a new object, which is TARG and has no place yet."""
    body, old = own.body, first_attributes(made)
    with w.applying("physics"):
        bits = body.attributes(old)
        if bits & ~old & MOUSEABLE:
            w.approximate("the hand may carry it, so that the player can put it in its place")
        if old & FLOATING and not body.floats:
            w.approximate("it can be carried, so it no longer floats on the screen")
        if traits := [trait for bit, trait in _TRAITS.items() if bits & bit]:
            w.explain(f"{listing(traits).capitalize()}.")
        w.emit(f"attr {bits}")
        if w.survey.source is Variant.C2 and (body.collides or body.has_velocity):
            w.approximate("its physics are scaled to the later games' tick")
            for name, default in _C2_DEFAULTS.items():
                w.emit(_setting(w, name, literal(made.settings.get(name, default))))
            w.emit(_C2_FRICTION)
        elif body.falls:
            w.approximate("it falls to the floor, where Creatures 1 put it there at once")
            w.emit(*_C1_PHYSICS)
        elif body.collides:
            w.emit("elas 0")
        if w.survey.source is Variant.C1 and (bits & PORTABLE or own.is_edible):
            width, height = made.size
            w.emit(f"puhl -1 {width // 2} {height // 2}")


@contextmanager
def under_own_power(w: Writer, old_event: int | None) -> Iterator[None]:
    """Suspend gravity for a script that lifts its owner by steps."""
    jumps = w.own is not None and w.own.body.jumps_in(old_event)
    if jumps:
        w.explain("No gravity while the script lifts it.")
        w.emit("accg 0")
        w.tidy_up = lambda: _fall_again(w)
    elif w.own and old_event in INTERRUPTIONS and any(map(w.own.body.jumps_in, w.own.scripts)):
        w.explain("Gravity again, in case this has cut a jump short.")
        w.emit(_C1_GRAVITY)
    yield
    if jumps and w.state.is_reachable:
        _fall_again(w)


def _fall_again(w: Writer) -> None:
    w.approximate("it falls again when the script ends")
    w.emit(*[] if w.targ.is_owner else ["targ ownr"], _C1_GRAVITY)


def _setting(w: Writer, name: str, value: Operand) -> str:
    if name == "accg":
        return f"accg {w.scaled(value, 1 / 4)}"
    value = w.within(value, *(3, 255) if name == "size" else (0, 100))
    if name == "rest":
        is_known = value.constant is not None
        return (
            f"elas {100 - int(value.low) if is_known else w.computed('100', ('subv', value.code))}"
        )
    later, scale = _SCALES[name]
    if value.constant is None:
        return f"{later} ftoi {w.scaled(value, 1 / scale)}"
    exact = value.constant / scale if name == "size" else 100 - 10 * sqrt(100 - value.constant)
    return f"{later} {round(exact)}"


@rules.setter("accg", "aero", "rest", "size")
def physical_property(w: Writer, target: Call, value: Operand) -> None:
    def write(own: OwnClass) -> None:
        line = _setting(w, target.name, value)
        _if_it_fits(w, own, line) if target.name == "size" else w.emit(line)

    w.for_own_targ(write)


@rules.value(*_SCALES)
def physical_reading(w: Writer, call: Call) -> Operand:
    w.need_targ()
    later, scale = _SCALES[call.name]
    return Operand(later, scale=scale)


@rules.value("rest")
def bounce_loss(w: Writer, _: Call) -> Operand:
    w.need_targ()
    return Operand(w.computed("100", ("subv", "elas")))


@rules.setter(*SPEEDS)
def speed(w: Writer, target: Call, value: Operand) -> None:
    if w.targ.sort is Sort.HAND:
        w.drop("the player moves the hand")
        return
    w.need_targ()
    later, scale = SPEEDS[target.name]
    w.emit(f"setv {later} {w.scaled(value, 1 / scale)}")


def change_speed(w: Writer, target: Call, operation: str, amount: Operand) -> bool:
    """Work on a speed in the later units, if that is what the target is and the sum allows it."""
    is_plain = operation in ("addv", "subv", "mulv", "negv") or (
        operation == "divv" and amount.constant is not None
    )
    if target.name not in SPEEDS or not is_plain:
        return False
    w.need_targ()
    later, scale = SPEEDS[target.name]
    code = w.scaled(amount, 1 / scale) if operation in ("addv", "subv") else amount.code
    w.emit(f"negv {later}" if operation == "negv" else f"{operation} {later} {code}")
    return True


@rules.setter("attr")
def attributes(w: Writer, _: Call, value: Operand) -> None:
    def write(own: OwnClass) -> None:
        body = own.body
        if value.constant is None or value.constant & CLICKABLE:
            w.lessons.learn_use(own, Use.ALLOW_CLICKS)
        if value.constant is None:
            w.approximate("only the bits for carrying, clicking and being seen can change here")
            changing = PORTABLE | CLICKABLE | UNSEEN
            kept = w.computed("attr", ("andv", ~changing))
            changed = w.computed(value.code, ("andv", changing), ("orrv", kept))
            _if_it_fits(w, own, f"attr {changed}")
            return
        bits = body.attributes(value.constant) & ~(0 if body.collides else PHYSICAL)
        if not bits & COLLIDES:
            w.emit(f"attr {bits}")
        else:
            unbound = None if body.always_collides else f"attr {bits & ~PHYSICAL}"
            _if_it_fits(w, own, f"attr {bits}", unbound)

    w.for_own_targ(write)


def _if_it_fits(w: Writer, own: OwnClass, line: str, otherwise: str | None = None) -> None:
    """`attr` and `perm` fail for an object that collides and is held partly inside a wall."""
    if not own.body.collides:
        w.emit(line)
        return
    w.hurry()
    w.approximate("the change is made only if the object fits where it is")
    w.pieces += choice(("tmvb 0 0 eq 1", [line]), *[(None, [otherwise])] if otherwise else [])


@rules.value("attr")
def current_attributes(w: Writer, _: Call) -> Operand:
    w.need_targ()
    w.approximate('"attr" may have gained or lost the bits for the hand and for physics')
    return Operand("attr", 0)


@rules.setter("grav")
def gravity_switch(w: Writer, _: Call, __: Operand) -> None:
    w.omit('"setv grav" is left out: an object now falls whenever it can')


@rules.value("grav", "wall", "frzn", "rnge")
def motion(w: Writer, call: Call) -> Operand:
    w.need_targ()
    return Operand({"grav": "fall", "frzn": "paus", "rnge": "ftoi rnge"}.get(call.name, call.name))


@rules.value("bump")
def bumped_sides(w: Writer, _: Call) -> Operand:
    w.need_targ()
    w.approximate("only the last wall that it hit is known, and that is never forgotten")
    sides = w.computed("0")
    w.pieces += choice(*((f"wall eq {side}", [f"setv {sides} {1 << side}"]) for side in range(4)))
    return Operand(sides, 0, 8)


@rules.value("movs")
def movement_status(w: Writer, _: Call) -> Operand:
    w.need_targ()
    status = w.computed("movs")
    with w.when("carr eq pntr"):
        w.emit(f"setv {status} 1")
    return Operand(status, 0, 4)


@rules.setter("frzn")
def freezing(w: Writer, _: Call, value: Operand) -> None:
    w.for_own_targ(lambda _: w.emit(f"paus {w.within(value, 0, 1).code}"))


@rules.setter("rnge")
def sight(w: Writer, _: Call, value: Operand) -> None:
    w.for_own_targ(lambda _: w.emit(f"rnge {w.within(value, 2, _FURTHEST_SIGHT).code}"))


@rules.setter("puhl", "pupt")
def grip(w: Writer, target: Call, _: Operand) -> None:
    pose, x, y = map(w.steady, target.arguments)

    def write(own: OwnClass) -> None:
        last = min(len(made.frames_of(0)) for made in own.creations) - 1
        if pose.high < -1 or pose.low > last:
            w.drop("the sprite has no such pose")
            return
        with w.when(*pose.tests_for(-1, last)):
            w.emit(f"{target.name} {pose.code} {x.code} {y.code}")

    w.for_own_targ(write)


def _for_vehicle(w: Writer, code: Callable[[], str]) -> None:
    w.for_own_targ(lambda own: w.emit(code()) if own.is_vehicle else w.drop("it is not a vehicle"))


@rules.command("cabn")
def cabin(w: Writer, command: Command) -> None:
    _for_vehicle(w, lambda: "cabn " + " ".join(w.number(a).code for a in command.arguments))


@rules.command("gpas", "dpas", "dps2")
def passengers(w: Writer, command: Command) -> None:
    _for_vehicle(w, lambda: "gpas 4 0 0 0" if command.name == "gpas" else "dpas 0 0 0")


@rules.command("spas")
def passenger(w: Writer, command: Command) -> None:
    (vehicle, who), (rider, _) = map(w.agent, command.arguments)
    if not (who.own and who.own.is_vehicle):
        w.todo("this is not known to be one of the add-on's vehicles")
        return
    with w.when_present(vehicle, who):
        w.emit(f"spas {vehicle} {rider}")
