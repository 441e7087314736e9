"""The clock, the view and the rooms."""

from cobsmith.caos.syntax.tree import Call
from cobsmith.porting.chemicals import FULL_DOSE
from cobsmith.porting.translate.output import Piece, choice
from cobsmith.porting.translate.rules.timing import TICKS_IN_A_MINUTE
from cobsmith.porting.translate.state import Operand, literal
from cobsmith.porting.translate.writer import Rules, Writer
from cobsmith.profiles.games import Variant

rules = Rules()

_SAME = {"cmrx": "cmrx", "cmry": "cmry", "winw": "wndw", "winh": "wndh", "paus": "wpau"}
_CALENDAR = {"sean": "sean", "tmod": "time", "year": "year", "seav": "date"}
_CLIMATE = {"lite": 1, "temp": 2, "ontr": 4, "intr": 4}
"""The later games' numbers for light, heat and nutrients."""
_ALBIA = {"wldw": 8352, "wldh": 2400}


@rules.value(*_SAME)
def view(_: Writer, call: Call) -> Operand:
    return Operand(_SAME[call.name])


@rules.value(*_CALENDAR)
def calendar(w: Writer, call: Call) -> Operand:
    w.approximate("days and seasons have other lengths now")
    return Operand(_CALENDAR[call.name], 0)


@rules.value("hour", "mins")
def clock(w: Writer, call: Call) -> Operand:
    last_step = ("divv" if call.name == "hour" else "modv", 60)
    return Operand(w.computed("wtik", ("divv", TICKS_IN_A_MINUTE), last_step), 0)


@rules.value(*_CLIMATE)
def climate(w: Writer, call: Call) -> Operand:
    if w.survey.source is Variant.C1:
        w.approximate("the air is always taken to be mild")
        return Operand("0")
    w.need_targ()
    w.approximate(
        "rooms have other levels of light, heat and nutrients, so a threshold may not suit"
    )
    return Operand(f"prop room targ {_CLIMATE[call.name]}", 0, FULL_DOSE, scale=FULL_DOSE)


@rules.setter(*_CLIMATE)
def climate_change(w: Writer, target: Call, value: Operand) -> None:
    w.need_targ()
    w.hurry()
    w.approximate("rooms have other levels of light, heat and nutrients")
    level = w.scaled(w.within(value, 0, FULL_DOSE), 1 / FULL_DOSE)
    with w.when("room targ ne -1"):
        w.emit(f"prop room targ {_CLIMATE[target.name]} {level}")


@rules.value("rtyp")
def room_type(w: Writer, _: Call) -> Operand:
    w.need_targ()
    w.approximate("room types are matched to the old four. Undocked, Docking Station has no sea")
    found = w.spare.named("room type")
    kinds = [(f"{found} eq 8 or {found} eq 9", 2), (f"{found} ge 5 and {found} le 7", 1)]
    kinds += [(f"{found} eq 0", 3), (f"{found} gt 0", 0)]
    lines: list[Piece] = [f"setv {found} rtyp room targ"]
    lines += choice(*((test, [f"setv {found} {old}"]) for test, old in kinds))
    purpose = f"Put the kind of room in {found}: 0 indoors, 1 soil, 2 water, 3 air."
    w.call_helper("find_room_type", purpose, lines)
    return Operand(found, -1, 3)


@rules.value(*_ALBIA)
def world_size(w: Writer, call: Call) -> Operand:
    w.approximate(f'"{call.name}" is the size of Albia')
    return literal(_ALBIA[call.name])


@rules.value("rmno")
def room_number(w: Writer, _: Call) -> Operand:
    w.need_targ()
    w.approximate("rooms have other numbers now")
    return Operand("room targ")


@rules.value("isar")
def room_exists(w: Writer, call: Call) -> Operand:
    room = w.number(call.arguments[0])
    if room.is_fixed:
        return w.stand_in("this is a room of Albia")
    exists = w.computed("0")
    with w.when(f"rtyp {room.code} ne -1"):
        w.emit(f"setv {exists} 1")
    return Operand(exists, 0, 1)


@rules.value("wind", "wndx", "wndy", "radn")
def calm(w: Writer, _: Call) -> Operand:
    w.approximate("wind and radiation are always taken to be 0")
    return Operand("0")
