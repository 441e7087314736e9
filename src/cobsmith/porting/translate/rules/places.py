"""Positions and moves. Albia's places mean nothing now, and a move into a wall is an error.

So every new object starts somewhere safe, and each later move is made only if the object fits.
"""

from math import copysign, fmod, inf

from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.porting.injector import USUAL_PLACE, at_injector
from cobsmith.porting.translate.creations import Creation
from cobsmith.porting.translate.output import Piece, choice
from cobsmith.porting.translate.state import ZERO, Operand, Sort, literal
from cobsmith.porting.translate.survey import OwnClass
from cobsmith.porting.translate.writer import Rules, Writer

rules = Rules()

_ON_THE_SCREEN = "flto 40 40"
_SIGHT = 500
"""In pixels: how far `obst` looks, until `rnge` changes that."""
_LIMITS = {
    "liml": ("left", "left", "posl", "subv"),
    "limr": ("right", "rght", "posr", "addv"),
    "limt": ("top", "_up_", "post", "subv"),
    "limb": ("bottom", "down", "posb", "addv"),
}
_FURTHEST, _SCATTER = 400, 100
_LEAST_MARGIN, _UNKNOWN_STEP, _LONGEST_STEP = 2, 10, 40
_IF_IT_FITS = "it moves only to where it fits"
_VIEW_STAYS = "the camera move is left out: the player is already at the injector"
_ALBIA = "this is a place in Albia"


def set_up(w: Writer, own: OwnClass, made: Creation) -> None:
    """For a new object, which is TARG."""
    if not _waits_for_its_move(w, own, made):
        _start(w, own)


def _waits_for_its_move(w: Writer, own: OwnClass, made: Creation) -> bool:
    """Whether the script's own `mvto` can place it, with no risk."""
    body = own.body
    return not (w.is_install or body.stays_in_rooms or body.floats) and made.does("mvto", "mcrt")


def _start(w: Writer, own: OwnClass) -> None:
    body = own.body
    with w.applying("placing"):
        if body.floats:
            w.approximate("it floats near the top left of the screen")
            w.emit(_ON_THE_SCREEN)
            return
        x, y = w.spare.named("x"), w.spare.named("y")
        (_find_injector if w.is_install else _find_owner)(w, x, y)
        w.emit(*[f"subv {y} hght", f"mvto {x} {y}"] if body.is_huge else [f"mvsf {x} {y}"])


def _find_injector(w: Writer, x: str, y: str) -> None:
    w.approximate("it starts at the injector")
    lines = at_injector(w.survey.target, x, y)
    w.call_helper("find_injector", f"Put the injector's place in {x} and {y}.", lines)


def _find_owner(w: Writer, x: str, y: str) -> None:
    kept, (usual_x, usual_y) = w.spare.named("new"), USUAL_PLACE[w.survey.target]
    here = [f"seta {kept} targ", "targ ownr", f"setv {x} posl", f"setv {y} post", f"targ {kept}"]
    elsewhere = [f"setv {x} {usual_x}", f"setv {y} {usual_y}"]
    purpose = f"Put the owner's place in {x} and {y}, or the injector's if it is in no room."
    w.call_helper("find_owner", purpose, choice(("room ownr ne -1", here), (None, elsewhere)))


@rules.command("edit")
def placing_by_hand(w: Writer, _: Command) -> None:
    if w.targ.creation:
        w.approximate("it is not put in the hand, but the player may pick it up")
    else:
        w.drop("an object can no longer be put in the hand for placing")


@rules.command("mvto", "mcrt")
def move_to(w: Writer, command: Command) -> None:
    if not _can_move(w):
        return
    x, y = map(w.number, command.arguments)
    made = w.targ.creation
    if x.is_fixed and y.is_fixed and w.is_install and made:
        _keep_offset(w, made, x, y)
        return
    if x.is_fixed:
        _stay_nearby(w, x)
        return
    if y.is_fixed:
        w.approximate("the height is a place in Albia, so it stays level with where it came from")
        y = Operand(_level_with_owner(w) if made and not w.is_install else "post")
    own = w.targ.own
    # Install code may have measured from a creature or an object that is not there.
    if own and not own.body.stays_in_rooms and not w.is_install:
        w.emit(f"mvto {x.code} {y.code}")
        return
    w.approximate(_IF_IT_FITS)
    w.hurry()
    if own:
        w.pieces += _fitted(x.code, y.code, may_keep_height=not w.is_install)
        return
    feet = w.computed(y.code, ("addv", "hght"))
    walking = choice((f"tmvf {x.code} {feet} eq 1", [f"mvft {x.code} {feet}"]))
    if w.targ.sort is Sort.CREATURE:
        w.pieces += walking
    else:
        w.pieces += choice(("crea targ eq 1", walking), ("targ ne pntr", _fitted(x.code, y.code)))


def _can_move(w: Writer) -> bool:
    if w.targ.sort in (Sort.HAND, Sort.NOBODY) or (w.targ.own and w.targ.own.body.floats):
        w.drop("there is nothing here that has a place in the world")
        return False
    w.need_targ()
    return True


def _stay_nearby(w: Writer, x: Operand) -> None:
    own, made = w.targ.own, w.targ.creation
    if own and made and _waits_for_its_move(w, own, made):
        _start(w, own)
    if own and x.constant is None:
        w.approximate("a place nearby stands for a place that it worked out in Albia")
        step = Operand(w.computed(f"rand -{_SCATTER} {_SCATTER}"))
        _shift(w, step, ZERO, is_tested=not own.body.is_huge)
    else:
        w.todo(_ALBIA)


def _level_with_owner(w: Writer) -> str:
    with w.borrowing_targ():
        w.emit("targ ownr")
        top = w.computed("posb")
    w.emit(f"subv {top} hght")
    return top


def _fitted(x: str, y: str, *, may_keep_height: bool = True) -> list[Piece]:
    """Floors are seldom level now, so a move that would end in the floor keeps its height."""
    heights = dict.fromkeys((y, "post") if may_keep_height else (y,))
    return choice(*((f"tmvt {x} {each} eq 1", [f"mvto {x} {each}"]) for each in heights))


def _keep_offset(w: Writer, made: Creation, x: Operand, y: Operand) -> None:
    """Each object is at the injector, which stands for the first place of the install code."""
    own = w.survey.class_of(made)
    body = own.body
    is_grounded = not (body.falls or body.is_huge or (body.flies and not own.is_vehicle))
    right, down = _offset(w, x, "x"), ZERO if is_grounded else _offset(w, y, "y")
    if right.constant != 0 or down.constant != 0:
        w.approximate(f"it keeps its offset from the first object, up to {_FURTHEST} pixels")
        _shift(w, right, down, is_tested=not body.is_huge)
    if not is_grounded:
        return
    w.approximate("it does not fall, so it is put on the floor")
    _put_on_floor(w)
    if y.constant is not None:
        rise = _offset(w, literal(y.constant + made.size[1]), "floor")
        if rise.high < 0:
            _shift(w, ZERO, rise, is_tested=True)


def _put_on_floor(w: Writer) -> None:
    gap = w.spare.named("gap")
    lines = [*_measuring(gap, "down", 1), *choice((f"tmvb 0 {gap} eq 1", [f"mvby 0 {gap}"]))]
    w.call_helper("put_on_floor", "Move TARG straight down to the floor.", lines)


def _measuring(gap: str, direction: str, margin: int) -> list[Piece]:
    """Beyond its range, `obst` gives a number too large for an integer."""
    capping = choice((f"{gap} gt {_SIGHT}", [f"setv {gap} {_SIGHT}"]))
    return [f"setv {gap} obst {direction}", *capping, f"subv {gap} {margin}"]


def _offset(w: Writer, place: Operand, axis: str) -> Operand:
    """A long way in Albia would be another metaroom now."""
    least = next(bound for bound in (place.low, place.high, 0) if abs(bound) < inf)
    origin = w.origins.setdefault(axis, int(least))
    if place.constant is not None:
        # Round numbers are usual, and must not put one object behind another.
        way = place.constant - origin
        return literal(int(way and (fmod(way, _FURTHEST) or copysign(_FURTHEST, way))))
    is_near = max(place.high - origin, origin - place.low) < _FURTHEST
    steps = [("subv", origin)] * bool(origin) + [("modv", _FURTHEST)] * (not is_near)
    return Operand(w.computed(place.code, *steps))


@rules.command("mvby")
def move_by(w: Writer, command: Command) -> None:
    if not _can_move(w):
        return
    x, y = map(w.number, command.arguments)
    own = w.targ.own
    is_tested = own is None or own.body.stays_in_rooms
    # A fall that gathers speed could stop at any height, and its script would wait for the floor.
    lands = is_tested and own and own.body.reads("limb", "flor") and y.high > _LONGEST_STEP
    steps = {"left": max(-x.low, x.high), "top": -y.low, "bottom": 0 if lands else y.high}
    for side, size in (steps | {"right": steps["left"]}).items():
        known = int(max(size, 0)) if size <= _LONGEST_STEP else _UNKNOWN_STEP
        w.lessons.raise_to(("step", own, side), known)
    if not lands:
        _shift(w, x, y, is_tested=is_tested)
        return
    w.approximate(_IF_IT_FITS)
    w.hurry()
    with w.nest(f"doif tmvb {x.code} {y.code} eq 1", None):
        w.emit(f"mvby {x.code} {y.code}")
    with w.nest(f"elif {y.code} gt 0"):
        _put_on_floor(w)


def _shift(w: Writer, x: Operand, y: Operand, *, is_tested: bool) -> None:
    if is_tested:
        w.approximate(_IF_IT_FITS)
        # It may fall between the test and the move.
        w.hurry()
    with w.when(f"tmvb {x.code} {y.code} eq 1" if is_tested else None):
        w.emit(f"mvby {x.code} {y.code}")


@rules.value("posl", "posr", "post", "posb", "posx", "posy")
def edge(w: Writer, call: Call) -> Operand:
    w.need_targ()
    return Operand(f"ftoi {call.name}")


@rules.value("wdth", "hght")
def size(w: Writer, call: Call) -> Operand:
    w.need_targ()
    return Operand(call.name, 1)


@rules.value("relx", "rely")
def offset_from_owner(w: Writer, call: Call) -> Operand:
    if w.is_install:
        return w.stand_in("install code has no owner to measure from")
    w.need_targ()
    return Operand(f"ftoi {call.name} ownr targ")


@rules.value("flor", *_LIMITS)
def limit(w: Writer, call: Call) -> Operand:
    """It stops short by one step, since a tested move never quite reaches a wall."""
    w.need_targ()
    side, direction, start, operation = _LIMITS.get(call.name, _LIMITS["limb"])
    moves_blindly = side in ("left", "right") and w.targ.own and w.targ.own.body.does("mvto")
    least = _UNKNOWN_STEP if moves_blindly else _LEAST_MARGIN
    step = max(w.lessons.highest(("step", w.targ.own, side)), least)
    found, gap = w.spare.named(side), w.spare.named("gap")
    w.approximate(f'"{call.name}" is the nearest wall or floor, within {_SIGHT} pixels')
    lines = _measuring(gap, direction, step)
    lines += [f"setv {found} ftoi {start}", f"{operation} {found} ftoi {gap}"]
    w.call_helper(f"find_{side}", f"Put the {side} limit of TARG's movement in {found}.", lines)
    return Operand(found)


@rules.value("obst", "obdt")
def obstacle(w: Writer, call: Call) -> Operand:
    w.need_targ()
    w.approximate("the distance to a wall is now measured from the edge, not from the centre")
    direction = w.within(w.number(call.arguments[0]), 0, 3)
    return Operand(f"obst {direction.code}", 0, _SIGHT, scale=1)


@rules.command("sys: camt")
def camera_on_target(w: Writer, _: Command) -> None:
    if w.is_install:
        w.omit(_VIEW_STAYS)
        return
    w.need_targ()
    with w.when("room targ ne -1"):
        w.emit("cmrt 0")


@rules.command("sys: cmra", "sys: cmrp")
def camera(w: Writer, command: Command) -> None:
    if w.is_install:
        w.omit(_VIEW_STAYS)
        return
    x, y = map(w.steady, command.arguments)
    if x.is_fixed or y.is_fixed:
        w.drop(_ALBIA)
        return
    with w.when(f"gmap {x.code} {y.code} ne -1"):
        w.emit(f"{command.name[-4:]} {x.code} {y.code} {int(command.name == 'sys: cmrp')}")
