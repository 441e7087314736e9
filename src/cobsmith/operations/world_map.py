"""Mapping the metarooms of a game and of add-ons, and finding space for another."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

from cobsmith.addon.areas import Rectangle, Size
from cobsmith.claims.records import ClaimKind, Standing, Summary, key
from cobsmith.claims.world_map import (
    Room,
    Space,
    covering,
    enlarged_size,
    find_space,
    rooms_of,
    stock_rooms,
)
from cobsmith.codepage import printable, readable
from cobsmith.diagnostics import Diagnostic
from cobsmith.errors import CobsmithError
from cobsmith.game.detect.find import open_installation
from cobsmith.game.state.world import game_world
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.check.collect import check_each_file
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.rules.checks.damage import DAMAGED_FILE, SOURCE_MISTAKE, TOO_LONG
from cobsmith.rules.checks.downloads import PASSED_OVER
from cobsmith.rules.registry import PRAY_GAMES

# A file with one of these findings was not read, or not all of it, and may hold more rooms.
_UNREAD = {rule.name for rule in (DAMAGED_FILE, SOURCE_MISTAKE, TOO_LONG, PASSED_OVER)}
# The world switcher's own little map never meets that of a world.
_SWITCHER = "000 switcher"
_STOCK, _ADDED, _FREE = (56, 107, 44), (200, 110, 20), (31, 97, 160)


@dataclass(frozen=True)
class WorldMap:
    games: tuple[Game, ...]
    size: Size
    rooms: list[Room]
    """The game's own first."""
    space: Space
    warnings: list[Diagnostic]

    @property
    def extent(self) -> Size:
        """What a picture must show. Of a much enlarged map, that is only the part in use."""
        areas = (*(room.area for room in self.rooms), *self.space.places)
        return covering([enlarged_size(()), *((area.right, area.bottom) for area in areas)])

    @cached_property
    def marks(self) -> dict[Rectangle, str]:
        """The rooms and then the free places, numbered. Rooms in one place share a mark."""
        numbers = defaultdict(list)
        for number, area in enumerate([*(r.area for r in self.rooms), *self.space.places], 1):
            numbers[area].append(str(number))
        return {area: ", ".join(each) for area, each in numbers.items()}

    def png(self) -> bytes:
        from cobsmith.images.diagram import Box, diagram_png

        shown = [(room.area, _label(room), _ADDED if room.file else _STOCK) for room in self.rooms]
        shown += ((place, f"Free: {place}", _FREE) for place in self.space.places)
        boxes = [Box(*area, self.marks[area], label, colour) for area, label, colour in shown]
        return diagram_png(f"A map of {self.size} pixels", self.size, self.extent, boxes)


def _label(room: Room) -> str:
    owner = PurePath(room.file).name if room.file else room.game and room.game.profile.title
    return printable(readable(f"{room.name} ({owner})" if owner else room.name))


def world_map(
    paths: Sequence[Path] = (),
    game_folder: Path | None = None,
    game: Game | None = None,
    free: Size | None = None,
    *,
    others: Iterable[Summary] = (),
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> WorldMap:
    """Map the rooms of the add-ons in `paths`, of `others`, and of the game or of the stock list.

    Without a folder, Docking Station is taken to be docked, and so to have both games' rooms.
    """
    games: Collection[Game] = [Game.C3] if game is Game.C3 else PRAY_GAMES
    summaries = list(others)
    warnings: list[Diagnostic] = []
    if game_folder is not None:
        installation = open_installation(game_folder, game)
        game, games = installation.game, installation.playable
    if game is not None and game.is_classic:
        raise CobsmithError(f"{game.profile.title} has one fixed world, and no metarooms")
    for target in check_each_file(paths, game, limits, progress) if paths else ():
        summaries.append(target.checked.summary)
        unread = (finding for finding in target.checked.findings if finding.rule in _UNREAD)
        warnings += (finding.diagnostic().as_warning() for finding in unread)
    if game_folder is not None:
        world = game_world(installation, limits, progress)
        kinds = ClaimKind.METAROOM, ClaimKind.COMPUTED_METAROOM, ClaimKind.MAP_SIZE
        installed = world.holding([key(kind, "") for kind in kinds])
        summaries += (each for each in installed if _SWITCHER not in each.path.lower())
        warnings += world.warnings
    warnings += (warning for each in summaries for warning in _unplaced_rooms(each))
    rooms, size = _rooms(summaries, games), enlarged_size(summaries)
    space = find_space(free, [room.area for room in rooms], size) if free else Space([], None)
    return WorldMap(tuple(each for each in Game if each in games), size, rooms, space, warnings)


def _unplaced_rooms(summary: Summary) -> Iterator[Diagnostic]:
    for claim in summary.of(ClaimKind.COMPUTED_METAROOM):
        at = claim.at._replace(file=claim.at.file or summary.path)
        yield Diagnostic("this metaroom is not on the map, since its place is computed", at)


def _rooms(summaries: list[Summary], games: Collection[Game]) -> list[Room]:
    """The game's start-up scripts overrule the stock list, which then only names their rooms."""
    listed = {room.area: room for room in stock_rooms(games)}
    stock = [each for each in summaries if each.standing is Standing.STOCK]
    own = [listed.get(room.area, room) for each in stock for room in rooms_of(each)]
    # Copies of one add-on make one room.
    added = {
        (room.name, room.area, each.file_name): room
        for each in reversed(summaries)
        if each.standing is not Standing.STOCK
        for room in rooms_of(each)
    }
    return [
        *dict.fromkeys(own or listed.values()),
        *sorted(added.values(), key=lambda room: room[:2]),
    ]
