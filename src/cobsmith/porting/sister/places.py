"""Positions. The two games share one map, but each alone has only its own metarooms on it."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import dist
from typing import NamedTuple

from cobsmith.addon.areas import Rectangle
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import (
    Argument,
    Call,
    Command,
    ScriptSlice,
    Token,
    Variable,
    assigned_variables,
    string_of,
)
from cobsmith.claims.world_map import stock_rooms
from cobsmith.porting.injector import INJECTOR_VARIABLES, at_injector
from cobsmith.porting.notes import CannotPortError, Fit
from cobsmith.porting.sister.mending import Mending
from cobsmith.porting.spare import SpareVariables
from cobsmith.profiles.games import Game

_MOVES = frozenset({"mvto", "mvsf"})
_VIEWS = frozenset({"cmra", "cmrp"})
_TEST = "tmvt"
_WITH_A_POINT = _MOVES | _VIEWS | {"mvft", _TEST}
_STEPS = {"addv": 1, "subv": -1}
_NEAR = 400
"""In pixels. Objects that start further apart are fittings of a place, and cannot just be moved."""


class _Spot(NamedTuple):
    command: Command
    call: Call
    """The command itself, or a value in it."""
    point: tuple[float, float]
    room: str | None
    """The metaroom there, if it is one that the new game lacks."""


def mend_places(mending: Mending, own_rooms: Sequence[Rectangle]) -> None:
    for script in mending.slices:
        spots = list(_spots(script, mending, own_rooms))
        lost = [spot for spot in spots if spot.room]
        reads = [call for c in script.commands for call in c.calls() if _reads_injector(call)]
        if _knows_both_games(script, spots, mending.target):
            if lost:
                message = (
                    f"this place is in {_room(lost[0], mending)}. "
                    "It is left, since the script seems to choose a place for each game"
                )
                mending.note(lost[0].command, Fit.APPROXIMATE, "sister-place", message)
            continue
        if lost:
            _move_or_mark(mending, script, lost)
        if reads and mending.target is Game.C3:
            _stand_in_for_injector(mending, script, reads)


def _spots(script: ScriptSlice, mending: Mending, own: Sequence[Rectangle]) -> Iterator[_Spot]:
    """Each use of a position that is written out, or has just been put into variables."""
    rooms, known = stock_rooms([mending.source]), dict[str, float | None]()
    for command in script.commands:
        calls = command.calls() if command.complete else ()
        for call in (each for each in calls if each.name in _WITH_A_POINT):
            x, y = (_number(argument, known) for argument in call.arguments[:2])
            if x is not None and y is not None and not any(_holds(area, x, y) for area in own):
                names = (room.name for room in rooms if _holds(room.area, x, y))
                yield _Spot(command, call, (x, y), next(names, None))
        for variable in assigned_variables([command]):
            known[variable.code.lower()] = _assigned(command, known)


def _assigned(command: Command, known: dict[str, float | None]) -> float | None:
    if not command.complete or command.name not in ("setv", *_STEPS):
        return None
    before, value = (_number(argument, known) for argument in command.arguments)
    if command.name == "setv":
        return value
    return None if before is None or value is None else before + _STEPS[command.name] * value


def _number(node: Argument, known: dict[str, float | None]) -> float | None:
    if isinstance(node, Token) and node.kind in (TokenKind.INTEGER, TokenKind.FLOAT):
        return float(node.value)
    if isinstance(node, Call) and node.name == "rand":
        low, high = (_number(end, known) for end in node.arguments)
        return None if low is None or high is None else (low + high) / 2
    return known.get(node.code.lower()) if isinstance(node, Variable) else None


def _holds(area: Rectangle, x: float, y: float) -> bool:
    return area.x <= x < area.right and area.y <= y < area.bottom


def _reads_injector(call: Call) -> bool:
    return (
        call.name == "game"
        and bool(call.arguments)
        and string_of(call.arguments[0]) in INJECTOR_VARIABLES
    )


def _knows_both_games(script: ScriptSlice, spots: list[_Spot], target: Game) -> bool:
    """Whether it has a choice to make, and a place in the new game to choose."""
    calls = [call for command in script.commands for call in command.calls()]
    rooms = stock_rooms([target])
    has_place = any(_holds(room.area, *spot.point) for spot in spots for room in rooms)
    has_place |= target is Game.DS and any(map(_reads_injector, calls))
    return has_place and any(command.condition for command in script.commands)


def _room(spot: _Spot, mending: Mending) -> str:
    return f"the {spot.room} of {mending.source.profile.title}"


def _move_or_mark(mending: Mending, script: ScriptSlice, lost: list[_Spot]) -> None:
    moves = [spot for spot in lost if spot.call.name in _MOVES]
    is_install = script.role is ScriptRole.INSTALL and mending.script.role is ScriptRole.FILE
    is_huddle = all(dist(a.point, b.point) <= _NEAR for a, b in combinations(moves, 2))
    spare = _spare_variables(script)
    if not (moves and is_install and is_huddle and spare):
        for spot in lost:
            message = (
                f"this place is in {_room(spot, mending)}: "
                f"choose a place in {mending.target.profile.title}"
            )
            mending.note(spot.command, Fit.TODO, "sister-place", message)
        return
    for spot in lost:
        if spot.call.name == _TEST:
            reason = f"* It is now moved to where it fits, so 1 stands for: {spot.call.code}"
            mending.insert(spot.command, [reason])
            mending.respell(spot.call, "1")
        elif spot.call.name in _VIEWS:
            mending.drop(spot.command, "sister-place", f"the camera went to {_room(spot, mending)}")
        elif spot in moves:
            _move_to_injector(mending, spot, moves[0], spare)
        else:
            message = f"this sends a creature to {_room(spot, mending)}: choose another place"
            mending.note(spot.command, Fit.TODO, "sister-place", message)


def _move_to_injector(mending: Mending, spot: _Spot, first: _Spot, spare: tuple[str, str]) -> None:
    offsets = (round(here - there) for here, there in zip(spot.point, first.point, strict=True))
    lines = [
        f"* Start at the injector. This was: {spot.command.code}",
        *at_injector(mending.target, *spare),
        *(f"addv {name} {by}" for name, by in zip(spare, offsets, strict=True) if by),
        "mvsf {} {}".format(*spare),
    ]
    mending.replace(spot.command, lines)
    message = f"it started in {_room(spot, mending)}, and now starts at the injector"
    mending.note(spot.command, Fit.APPROXIMATE, "sister-place", message)


def _stand_in_for_injector(mending: Mending, script: ScriptSlice, reads: list[Call]) -> None:
    written = {call for call in assigned_variables(script.commands) if _reads_injector(call)}
    first = next(command for command in script.commands if reads[0] in command.calls())
    if written or (spare := _spare_variables(script)) is None:
        message = "Creatures 3 alone leaves CreatorX and CreatorY at 0: use the Creator's place"
        mending.note(first, Fit.TODO, "sister-place", message)
        return
    # After any `inst`, and outside every block, so that the variables are set on all paths.
    start = next(command for command in script.commands if command.name != "inst")
    reason = "* Creatures 3 on its own does not say where the Creator is."
    mending.insert(start, [reason, *at_injector(mending.target, *spare)])
    for call in reads:
        mending.respell(call, spare[INJECTOR_VARIABLES.index(str(string_of(call.arguments[0])))])
    message = "Creatures 3 alone leaves CreatorX and CreatorY at 0, so the Creator's place is used"
    mending.note(start, Fit.APPROXIMATE, "sister-place", message)


def _spare_variables(script: ScriptSlice) -> tuple[str, str] | None:
    spare = SpareVariables("va", [script])
    try:
        y, x = spare.named("y"), spare.named("x")
    except CannotPortError:
        return None
    return x, y
