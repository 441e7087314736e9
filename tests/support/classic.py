"""COBs for Creatures 1 and 2, written as their authors wrote them: each script on one line."""

from pathlib import Path

import cobsmith
from cobsmith.examples.sound import squeak
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Sprite
from tests.support.sprites import noise

_SCRIPTS = Path(__file__).with_name("classic_scripts")
FIXTURES = sorted(path.stem for path in _SCRIPTS.glob("*.txt"))
"""Each is a game and a kind, as in `c1_food`."""
SOUND = squeak()
STOCK_SOUNDS = ("chwp", "drop")
"""Played but not shipped, as was usual."""


def scripts_of(fixture):
    lines = (_SCRIPTS / f"{fixture}.txt").read_text("ascii").splitlines()
    return [line for line in lines if not line.startswith("*")]


def stand_in(name, frames=8, seed=0):
    """A sprite or a sound. The frames differ in size, as they did in real sprites."""
    if name.endswith(".wav"):
        return SOUND
    kind = SpriteKind.from_name(name)
    pixels = PixelFormat.PALETTE if kind is SpriteKind.SPR else PixelFormat.RGB565
    drawn = (noise(40 - n % 3, 30 + n % 2, pixels, seed + n) for n in range(frames))
    return encode_sprite(Sprite(kind, pixels, tuple(drawn)))


def cob(game, agents, *, files=True):
    """`agents` has the scripts of each agent, by name."""
    addon = cobsmith.new(game)
    for name, scripts in agents.items():
        agent = addon.add_agent(name)
        agent.set_scripts(scripts)
        uses = [use for script in agent.scripts for use in script.facts.files] if files else []
        names = sorted({use.candidates[0] for use in uses if use.name not in STOCK_SOUNDS})
        for file in names:
            addon.add_asset(file, stand_in(file, seed=sum(file.encode())))
        agent.set_dependencies((file, None) for file in names)
    return addon


def fixture_cob(fixture, **options):
    game, kind = fixture.split("_")
    return cob(game, {kind.title(): scripts_of(fixture)}, **options)


def saved(addon, path):
    """A C1 COB's files go beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    addon.save(path, force=True)
    return path
