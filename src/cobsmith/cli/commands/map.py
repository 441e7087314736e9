"""`cobsmith map`"""

from pathlib import Path, PurePath

import click

from cobsmith.addon.areas import Size
from cobsmith.claims.world_map import MARGIN, Room
from cobsmith.cli import output
from cobsmith.cli.options import (
    GAME,
    PATH,
    force_option,
    game_option,
    json_option,
    limits_option,
    output_file,
    zip_encoding_option,
)
from cobsmith.cli.output import say, style
from cobsmith.codepage import readable
from cobsmith.diagnostics import count
from cobsmith.files.atomic import refuse_existing, write_file
from cobsmith.limits import Limits
from cobsmith.operations.world_map import WorldMap, world_map
from cobsmith.profiles.games import Game, titles

_WIDEST_NAME = 32


@click.command("map")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@game_option
@click.option(
    "--for", "game", type=GAME, help="Whose rooms to show. Otherwise, those of both games."
)
@click.option("--free", metavar="WxH", help="Find places for a metaroom of this size.")
@click.option("-o", "--output", "picture", type=output_file, metavar="PNG", help="Draw the map.")
@force_option
@json_option
@zip_encoding_option
@limits_option
def command(
    paths: tuple[Path, ...],
    game_folder: Path | None,
    game: Game | None,
    free: str | None,
    picture: Path | None,
    force: bool,
    as_json: bool,
    limits: Limits,
) -> None:
    """Show where the metarooms are, and find room.

    The map has the rooms of Creatures 3 and Docking Station, those of the add-ons, projects and
    scripts at each PATH, and with --game those of every add-on in that game.
    """
    wanted = None if free is None else Size.parse(free)
    if picture:
        if picture.suffix.lower() != ".png":
            raise click.BadParameter("the map is a PNG, so end its name in .png", param_hint="-o")
        refuse_existing(picture, force=force)
    with output.progress_bar("Reading") as progress:
        result = world_map(paths, game_folder, game, wanted, limits=limits, progress=progress)
    output.report(result.warnings)
    if picture:
        write_file(picture, result.png())
    if as_json:
        _show_json(result)
        return
    _show_rooms(result)
    _show_space(result)
    if picture:
        say(f"Drew {picture}")


def _show_rooms(result: WorldMap) -> None:
    names = [output.shortened(readable(room.name), _WIDEST_NAME) for room in result.rooms]
    width = max(map(len, ["Metaroom", *names]))
    say(
        style(
            f"{'Metaroom':{width}}  {'x':>6} {'y':>6} {'width':>6} {'height':>6}  From", bold=True
        )
    )
    for name, room in zip(names, result.rooms, strict=True):
        numbers = " ".join(f"{number:>6}" for number in room.area)
        outside = "" if room.area.lies_within(result.size) else style("  off the map", "yellow")
        say(f"{name:{width}}  {numbers}  {_owner(room)}", outside)
    rooms = count(len(result.rooms), "metaroom")
    say(f"{rooms} on a map of {result.size}, for {titles(result.games)}.")


def _owner(room: Room) -> str:
    if room.file:
        return PurePath(room.file).name if PurePath(room.file).suffix != ".toml" else room.file
    return room.game.profile.title if room.game else "the game"


def _show_space(result: WorldMap) -> None:
    places, needed = result.space
    if not places:
        return
    say()
    if needed:
        say(f"There is no space for {places[0].size} on this map. Enlarge it first:")
        say(f"  mapd {needed.width} {needed.height}")
    else:
        say(f"There is space for {places[0].size}, with a margin of {MARGIN}, at each of these:")
    for x, y, width, height in places:
        say(f'  setv va00 addm {x} {y} {width} {height} "background"')


def _show_json(result: WorldMap) -> None:
    places, needed = result.space
    rooms = [
        {"name": readable(room.name), "file": room.file, **room.area._asdict()}
        for room in result.rooms
    ]
    output.say_json(
        {
            "rooms": rooms,
            "free": [{"x": place.x, "y": place.y} for place in places],
            "size": result.size._asdict(),
            "mapd": needed and needed._asdict(),
        }
    )
