"""A collection and practice games that give every page of the studio something to show.

They are made afresh in a scratch folder, with a library of their own. Only what the user drops or
saves outlasts the demo.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.editor.session import compile_starter
from cobsmith.examples import art, creature, sound
from cobsmith.examples.starters import EXAMPLES, Starter
from cobsmith.files.atomic import write_file
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.images.colours import from_rgba, to_rgba
from cobsmith.operations.game import apply_plan, plan_install
from cobsmith.operations.library.add import add
from cobsmith.profiles.games import Folder, Game
from cobsmith.studio.settings import StudioHome, existing_places, home_folder

_ROBOT = EXAMPLES[-1]
_BLUE_FOR_RED, _GREEN_FOR_RED = [2, 1, 0, 3], [1, 0, 2, 3]


def demo_home(scratch: Path, paths: list[Path]) -> StudioHome:
    """`paths` are opened beside the examples."""
    examples = scratch / "Examples"
    home = StudioHome(
        home_folder() / "demo",
        scratch / "library.sqlite3",
        visiting=[examples, *existing_places(paths)],
        games=[
            make_practice_game(scratch / f"Practice {game.profile.title}", game)
            for game in (Game.DS, Game.C2, Game.C1)
        ],
        is_demo=True,
    )
    top, _, robot = (_save(compile_starter(toy), examples) for toy in EXAMPLES)
    _save(_later_robot(), examples / "Version 2")
    duck, humming_top = (_save(addon, examples) for addon in (_rival_duck(), _humming_top()))
    write_file(examples / creature.FILE_NAME, creature.example_creature())
    add([examples], index=home.index)

    station, _, first_game = home.games
    apply_plan(plan_install([top.parent], first_game.root))
    for addon in (robot, duck):
        apply_plan(plan_install([addon], station.root), force=True)
    # Something for the doctor to fix: the game does not look for agents here.
    write_file(station.write_folder(Folder.MAIN) / humming_top.name, humming_top.read_bytes())
    return home


def _save(addon: AddOn, examples: Path) -> Path:
    return addon.save(examples / addon.agents[0].name.removesuffix(" (C3)") / addon.file_name)[0]


def _later_robot() -> AddOn:
    description = "Version 2, freshly painted. It still dances to its own tune."
    return _repainted(_ROBOT, description, art.wind_up_robot, _BLUE_FOR_RED, sound.jingle)


def _rival_duck() -> AddOn:
    toy = replace(_ROBOT, name="Bath Duck", games=(Game.DS,))
    description = "Its maker began with the robot, and kept its file names. The two will clash."
    return _repainted(toy, description, art.rubber_duck, _BLUE_FOR_RED, sound.squeak)


def _humming_top() -> AddOn:
    toy = Starter("Humming Top", "csht", _ROBOT.species + 1, (Game.DS,))
    description = "The old favourite from Albia, brought aboard the ship."
    return _repainted(toy, description, art.spinning_top, _GREEN_FOR_RED, sound.hum)


def _repainted(
    toy: Starter,
    description: str,
    draw: Callable[[int], Frame],
    channels: list[int],
    noise: Callable[[], bytes],
) -> AddOn:
    addon = compile_starter(toy)
    pictures = (to_rgba(draw(number))[..., channels] for number in range(art.FRAMES))
    frames = tuple(from_rgba(picture.copy(), PixelFormat.RGB565) for picture in pictures)
    sprite = Sprite(SpriteKind.C16, PixelFormat.RGB565, frames)
    addon.add_asset(f"{toy.stem}.c16", encode_sprite(sprite))
    addon.add_asset(f"{toy.stem}.wav", noise())
    for agent in addon.agents:
        agent.description = description
    return addon
