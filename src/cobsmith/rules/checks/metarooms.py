"""Rules about room on the map."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from math import prod

from cobsmith.addon.areas import Rectangle, Size
from cobsmith.caos.analysis.facts import Subject
from cobsmith.caos.classifier import ScriptRole
from cobsmith.claims.records import RENEWAL, ClaimKind, key
from cobsmith.claims.world_map import (
    covering,
    enlarged_size,
    find_space,
    standard_size,
    stock_rooms,
)
from cobsmith.diagnostics import Location, Severity, listing
from cobsmith.rules.claim_index import ClaimIndex, Holder, Holding, Surroundings
from cobsmith.rules.clashes import are_rivals, clash, conflict, sides
from cobsmith.rules.findings import Fault, Question
from cobsmith.rules.ownership import by_the_list
from cobsmith.rules.registry import CODE, INDEXES, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code

# Finding space takes a pass over every room, so a pile-up of overlaps must not ask each time.
_MOST_SUGGESTIONS = 20


@rule(
    "metaroom-off-map",
    Severity.WARNING,
    on=CODE,
    games=PRAY_GAMES,
    effect="an error box on injecting it, and no metaroom",
)
def metaroom_off_map(code: Code) -> Iterator[Fault | Question]:
    """A metaroom lies beyond the map, which is 10,000 by 10,000 until `mapd` enlarges it.

    Many players have enlarged their map, so this is a warning. It is an error where no map can hold
    the room, or the add-on's own `mapd` is too small. A `mapd` in another file that is checked, or
    in the game, counts too.
    """
    sizes = [(size.width, size.height) for size, _ in code.in_play(lambda facts: facts.map_sizes)]
    is_computed = any(
        unknown.subject is Subject.MAP_SIZE for unknown, _ in code.in_play(lambda f: f.unknowns)
    )
    for room, at in code.in_play(lambda facts: facts.metarooms):
        area = Rectangle(room.x, room.y, room.width, room.height)
        if min(area.x, area.y) < 0:
            message = f"the metaroom of {area} lies off the map, which starts at 0, 0"
            yield Fault(message, at, _advice(area.size, [], standard_size()), Severity.ERROR)
        elif is_computed:
            continue
        elif sizes and not area.lies_within(covering(sizes)):
            yield _off_map(area, covering(sizes), at)._replace(severity=Severity.ERROR)
        elif not sizes and not area.lies_within(standard_size()):
            yield Question([key(ClaimKind.MAP_SIZE, "")], partial(_unless_enlarged, area, at))


def _unless_enlarged(area: Rectangle, at: Location, around: Surroundings) -> Iterator[Fault]:
    size = enlarged_size(holding.summary for holding in around.holders(ClaimKind.MAP_SIZE, ""))
    if not area.lies_within(size):
        yield _off_map(area, size, at)


def _off_map(area: Rectangle, size: Size, at: Location) -> Fault:
    needed = covering([size, (area.right, area.bottom)])
    remedy = (
        f'write "mapd {needed.width} {needed.height}" before it, unless the map is larger already'
    )
    return Fault(f"the metaroom of {area} lies off the map of {size}", at, remedy)


def _advice(wanted: Size, rooms: Iterable[Rectangle], size: Size) -> str:
    """Where a room would fit among `rooms` and the stock rooms of both games."""
    taken = [*rooms, *(room.area for room in stock_rooms(PRAY_GAMES))]
    [place, *_], needed = find_space(wanted, taken, size)
    advice = f"there is space for {wanted} at {place.x}, {place.y}"
    return advice + (f', after "mapd {needed.width} {needed.height}"' if needed else "")


@rule(
    "metaroom-overlap",
    Severity.ERROR,
    on=INDEXES,
    clash=True,
    games=PRAY_GAMES,
    effect="the second metaroom fails to inject, or creatures and objects fall between the two",
)
def metaroom_overlap(index: ClaimIndex) -> Iterator[Fault]:
    """Two add-ons put metarooms on the same part of the map. The one injected first keeps it.

    Adding the same rectangle with the same background, as an update does, is a warning. A companion
    agent that removes the room and restores the map is left alone.

    Without `--game`, a room on one of the game's own is a warning, unless the add-on deletes rooms
    first. It is a note if the two meet only in a docked game.
    """
    for holdings in index.shared(ClaimKind.METAROOM):
        rooms: dict[Rectangle, list[Holding]] = defaultdict(list)
        for holding in holdings:
            rooms[Rectangle.of(holding.claim.detail)].append(holding)
        size = enlarged_size(holder.summary for holder in index.holders)
        for number, heap in enumerate(_heaps(rooms)):
            involved = [holding for rectangle in heap for holding in rooms[rectangle]]
            is_update = not heap[1:] and not conflict(involved, lambda room: room.claim.file)
            remedy = "use only one of them in a world"
            if number < _MOST_SUGGESTIONS and not is_update:
                smallest = min((area.size for area in heap), key=prod)
                remedy += f", or have its author move one: {_advice(smallest, rooms, size)}"
            yield clash(
                f"the metarooms of {sides(involved)} overlap: {listing(heap, 3)}",
                involved,
                remedy,
                Severity.WARNING if is_update else None,
            )


@CODE.add(metaroom_overlap)
def _rooms_on_listed_rooms(code: Code) -> Iterator[Fault | Question]:
    made = [(Rectangle(*room[:4]), at) for room, at in code.in_play(lambda facts: facts.metarooms)]
    if not made or _deletes_rooms(code):
        return
    listed = stock_rooms(PRAY_GAMES)
    faults: list[Fault] = []
    for area, at in made:
        if under := [room for room in listed if room.area.overlaps(area)]:
            is_met = any(room.game is code.game for room in under)
            whose = "the game's" if is_met else "a docked game's"
            message = f"the metaroom of {area} overlaps {whose} {listing(r.name for r in under)}"
            fault = Fault(message, at, severity=Severity.WARNING if is_met else Severity.NOTE)
            if len(faults) < _MOST_SUGGESTIONS:
                others = (each for each, _ in made if each != area)
                fault = fault._replace(remedy=_advice(area.size, others, standard_size()))
            faults.append(fault)
    yield from by_the_list(code, faults)


def _deletes_rooms(code: Code) -> bool:
    scripts = (each for script in code.everything for each in script.facts.program.scripts)
    installers = (script for script in scripts if script.role is not ScriptRole.REMOVE)
    return any(c.name in ("delm", "mapk") for script in installers for c in script.commands)


def _heaps(rooms: dict[Rectangle, list[Holding]]) -> Iterator[list[Rectangle]]:
    """Each rectangle with the rivals that overlap it, sweeping from left to right.

    A rectangle that is already in a heap starts no heap of its own, so a pile-up is one finding.
    """
    ordered, named = sorted(rooms), set()
    for position, first in enumerate(ordered):
        if first in named:
            continue
        heap = [first]
        for following in range(position + 1, len(ordered)):
            other = ordered[following]
            if other.x >= first.right:
                break
            if first.overlaps(other) and _are_at_odds(rooms[first] + rooms[other]):
                heap.append(other)
        named.update(heap)
        if heap[1:] or _are_at_odds(rooms[first]):
            yield heap


def _are_at_odds(rooms: list[Holding]) -> bool:
    holders = [room.holder for room in rooms]
    return are_rivals(holders) and not _one_removes_other(holders)


def _one_removes_other(holders: list[Holder]) -> bool:
    def removes(remover: Holder, other: Holder) -> bool:
        gone = {c.name for c in remover.summary.of(ClaimKind.REMOVAL) if c.detail != RENEWAL}
        return any(made.name in gone for made in other.summary.of(ClaimKind.OBJECT))

    pair = list({holder.addon_id: holder for holder in holders}.values())
    return len(pair) == 2 and (removes(*pair) or removes(*reversed(pair)))
