"""The map of Creatures 3 and Docking Station: where the metarooms lie, and where there is space."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cobsmith.addon.areas import Rectangle, Size
from cobsmith.claims.records import ClaimKind, Standing, Summary
from cobsmith.profiles.games import Game
from cobsmith.profiles.stock import StockKind, stock_of

MARGIN = 100
"""The gap to leave around a new metaroom. Free places are multiples of it too."""
_MOST_PLACES = 5


class Room(NamedTuple):
    """A metaroom."""

    name: str
    area: Rectangle
    file: str | None = None
    """The add-on that makes it. None for a room of the game's own."""
    game: Game | None = None
    """The game whose own room it is."""


def standard_size() -> Size:
    [size] = stock_of(Game.DS, StockKind.MAP_SIZE)
    return Size(*map(int, size.split()))


def stock_rooms(games: Collection[Game]) -> list[Room]:
    return [
        Room(name, Rectangle.of(numbers), game=game)
        for game in Game
        if game in games
        for numbers, name in stock_of(game, StockKind.METAROOM).items()
    ]


def rooms_of(summary: Summary) -> list[Room]:
    """A room has no name of its own, so it is called after its background."""
    file = None if summary.standing is Standing.STOCK else summary.path
    claims = summary.of(ClaimKind.METAROOM)
    return [
        Room(claim.file or summary.file_name, Rectangle.of(claim.detail), file) for claim in claims
    ]


def enlarged_size(summaries: Iterable[Summary]) -> Size:
    """The standard size, or whatever larger size the files give the map with `mapd`."""
    claims = (claim for summary in summaries for claim in summary.of(ClaimKind.MAP_SIZE))
    return covering([standard_size(), *(Size(*map(int, claim.detail.split())) for claim in claims)])


def covering(sizes: Iterable[tuple[int, int]]) -> Size:
    widths, heights = zip(*sizes, strict=True)
    return Size(max(widths), max(heights))


class Space(NamedTuple):
    places: list[Rectangle]
    """The highest first. They keep their margin from each other too."""
    needed: Size | None
    """What `mapd` must make the map, if there is no place inside it."""


def find_space(wanted: Size, taken: Sequence[Rectangle], size: Size) -> Space:
    """A place inside the standard map is best, since not every player has a larger map."""
    for bounds in dict.fromkeys([Size(*map(min, size, standard_size())), size]):
        if places := list(islice(_free_places(wanted, taken, bounds), _MOST_PLACES)):
            return Space(places, None)
    used = covering([size, *((area.right, area.bottom) for area in taken)])
    roomy = Size(max(used.width, wanted.width), _past(used.height) + wanted.height)
    place = next(_free_places(wanted, taken, roomy))
    return Space([place], covering([used, (place.right, place.bottom)]))


def _free_places(wanted: Size, taken: Sequence[Rectangle], size: Size) -> Iterator[Rectangle]:
    """Sweep from left to right along each line where a room could have its top."""
    obstacles = sorted(set(taken))
    for y in sorted({0, *(_past(area.bottom) for area in obstacles)}):
        if y + wanted.height > size.height:
            return
        x = 0
        in_the_way = [
            a for a in obstacles if a.y - MARGIN < y + wanted.height and y < a.bottom + MARGIN
        ]
        for area in [*sorted(in_the_way), None]:
            end = size.width if area is None else min(size.width, area.x - MARGIN)
            if x + wanted.width <= end:
                obstacles.append(place := Rectangle(x, y, *wanted))
                yield place
            x = max(x, _past(area.right)) if area else x


def _past(edge: int) -> int:
    """The first round number that leaves the margin after `edge`."""
    return max(0, -(-edge // MARGIN) + 1) * MARGIN
