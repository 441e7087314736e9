"""Stimuli and chemicals."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from cobsmith.caos.events import EAT
from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.diagnostics import listing
from cobsmith.porting import chemicals
from cobsmith.porting.chemicals import DRIVES
from cobsmith.porting.translate.genera import MEAL_STIMULI
from cobsmith.porting.translate.output import Piece, choice, decimal
from cobsmith.porting.translate.state import Operand, Sort, Who
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()

SEARCHES = {"shou": "esee", "sign": "esee", "tact": "etch"}
_HUNGERS = range(149, 152)
_PAIRS = 4

Pair = tuple[Operand, Operand]
"""A classic chemical and its amount."""


class _Dose(NamedTuple):
    chemical: int
    amount: str
    is_taken: bool

    @property
    def summary(self) -> str:
        name = "hunger" if self.chemical in _HUNGERS else chemicals.chemical_name(self.chemical)
        if self.is_taken:
            return f"less {name}"
        return f"more {name}" if self.chemical in DRIVES else name


def pairs_of(w: Writer, command: Command) -> list[Pair]:
    numbers = [w.number(argument) for argument in command.arguments[-2 * _PAIRS :]]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _audience(w: Writer, command: Command) -> tuple[str, Who | None]:
    """The code of an agent and what is known of it, or a way of reaching many creatures."""
    way = command.name[-4:]
    if way == "writ":
        return w.agent(command.arguments[0])
    # Classic install code belongs to the selected creature.
    return "norn" if w.is_install else way, None


@rules.command("stim writ", "stim from", "stim shou", "stim sign", "stim tact")
def stimulus(w: Writer, command: Command) -> None:
    audience, who = _audience(w, command)
    give(w, audience, pairs_of(w, command), who)


@rules.command("chem")
def injection(w: Writer, command: Command) -> None:
    w.use_targ()
    give(w, "targ", pairs_of(w, command), w.targ)


def give(w: Writer, audience: str, pairs: Sequence[Pair], who: Who | None = None) -> None:
    is_eater = audience == "from" or (who is not None and who.sort is Sort.OUTSIDER)
    is_meal = w.event == EAT and is_eater and _meal_stimulus(w) is not None
    doses = _doses(w, pairs, is_meal=is_meal)
    if is_meal and not w.state.has_fed:
        w.approximate(
            "the game's own stimulus for a meal stands for its hunger relief and nutrients"
        )
        feed(w, audience)
    if not doses:
        if not is_meal:
            w.omit("the stimulus is left out: it gives no chemical that creatures have now")
        return
    w.approximate("the chemicals are the nearest that the later games have")
    w.explain(f"Gives {listing([*dict.fromkeys(dose.summary for dose in doses)])}.")
    # A `sway` teaches the creature, but it needs an owner and is only documented for drives.
    drives = [dose for dose in doses if dose.chemical in DRIVES and not w.is_install]
    way = audience if audience in SEARCHES else f"writ {audience}"
    for start in range(0, len(drives), _PAIRS):
        ids = [(DRIVES.index(d.chemical), d.amount) for d in drives[start : start + _PAIRS]]
        ids += [(chemicals.NO_SWAY, "0")] * (_PAIRS - len(ids))
        w.emit(f"sway {way} {' '.join(map(str, chain(*ids)))}")
    if rest := [f"chem {dose.chemical} {dose.amount}" for dose in doses if dose not in drives]:
        _inject(w, audience, rest)


def _inject(w: Writer, audience: str, lines: Sequence[str]) -> None:
    if audience == "targ":
        w.need_creature()
        w.emit(*lines)
        return
    with w.borrowing_targ():
        if audience in SEARCHES:
            with w.nest(f"{SEARCHES[audience]} 4 0 0", "next"):
                w.emit(*lines)
        else:
            w.emit(f"targ {audience}")
            w.pieces += choice(("crea targ eq 1", lines))


def _doses(w: Writer, pairs: Sequence[Pair], *, is_meal: bool) -> list[_Dose]:
    def is_wanted(chemical: int) -> bool:
        is_drive = chemical in DRIVES and chemical not in _HUNGERS
        return not is_meal or is_drive or chemicals.is_medicine(chemical)

    doses: list[_Dose] = []
    known, lost = [], []
    for chemical, amount in pairs:
        if chemical.constant is None:
            w.todo("the chemical is computed, and chemicals have other numbers now")
        elif amount.constant is not None:
            known.append((chemical.constant, max(amount.constant, 0)))
        elif chemical.constant:
            shares = chemicals.counterpart(chemical.constant, w.survey.source)
            lost += [] if shares else [chemical.constant]
            doses += (
                _Dose(later, w.scaled(amount, factor / chemicals.FULL_DOSE), factor < 0)
                for later, factor in shares
                if is_wanted(later)
            )
    given, dropped = chemicals.doses(known, w.survey.source)
    for number in dict.fromkeys(lost + dropped):
        w.omit(f"chemical {number} is left out: it has no counterpart")
    written = [_Dose(later, decimal(amount), amount < 0) for later, amount in given]
    return [dose for dose in written if is_wanted(dose.chemical)] + doses


def _meal_stimulus(w: Writer) -> int | None:
    return MEAL_STIMULI.get(w.own.new[:2]) if w.own else None


def feed(w: Writer, eater: str) -> None:
    if number := _meal_stimulus(w):
        w.emit(f"stim writ {eater} {number} 1")
        w.state = w.state._replace(has_fed=True)


@rules.command("stm# writ", "stm# shou", "stm# sign", "stm# tact")
def built_in_stimulus(w: Writer, command: Command) -> None:
    (audience, _), old = _audience(w, command), w.number(command.arguments[-1]).constant
    if old is None:
        w.todo("the stimulus is computed, and some numbers mean other things now")
    elif (number := chemicals.stimulus(old, w.survey.source)) is None:
        w.drop("creatures no longer have this stimulus")
    else:
        w.emit(f"stim {audience if audience in SEARCHES else f'writ {audience}'} {number} 1")


@rules.value("chem")
def chemical_level(w: Writer, call: Call) -> Operand:
    old = w.number(call.arguments[0]).constant
    shares = [] if old is None else chemicals.counterpart(old, w.survey.source)
    if not shares or shares[0].factor < 0:
        return w.stand_in("this chemical has no counterpart to read")
    w.need_creature()
    later = shares[len(shares) // 2].chemical
    w.approximate(f"it reads {chemicals.chemical_name(later)}")
    return Operand(f"chem {later}", 0, chemicals.FULL_DOSE, scale=chemicals.FULL_DOSE)


@rules.value("driv")
def drive_level(w: Writer, call: Call) -> Operand:
    old = w.number(call.arguments[0]).constant
    later = None if old is None else chemicals.drive(old, w.survey.source)
    if later is None:
        return w.stand_in("this drive has no counterpart to read")
    w.need_creature()
    w.approximate(f"it reads {chemicals.chemical_name(DRIVES[later])}")
    return Operand(f"driv {later}", 0, chemicals.FULL_DOSE, scale=chemicals.FULL_DOSE)


@rules.value("drv!")
def strongest_drive(w: Writer, _: Call) -> Operand:
    w.need_creature()
    w.approximate("the three hungers count as hunger, and the new drives as pain")
    found = w.spare.named("drive")
    lines: list[Piece] = [f"setv {found} drv!"]
    lines += choice(
        (f"{found} gt 13", [f"setv {found} 0"]),
        (f"{found} gt 3", [f"subv {found} 1"]),
        (f"{found} gt 0", [f"setv {found} 2"]),
    )
    w.call_helper("find_drive", f"Put the old number of TARG's strongest drive in {found}.", lines)
    return Operand(found, 0, 12)
