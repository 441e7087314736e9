"""Whatever a player installs, forces, fixes and undoes, uninstalling it all gives the game back."""

import random

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.operations.doctor import doctor
from cobsmith.operations.game import (
    apply_plan,
    list_installed,
    plan_install,
    plan_undo,
    plan_uninstall,
)
from tests.support.editions import snapshot
from tests.support.player import BLUE, GREEN, RED, sprite, toy

COLOURS = [RED, GREEN, BLUE]
SPRITES = ["one.s16", "two.s16", "own.s16"]
TOYS = ["Ball", "Kite", "Drum"]


def install(player, chance):
    name = chance.choice(TOYS)
    files = {file: sprite(chance.choice(COLOURS)) for file in chance.sample(SPRITES, 2)}
    addon = toy(name=name, species=10 + TOYS.index(name), files=files, version=chance.randrange(3))
    members = {f"{name}{chance.choice('12')}.agents": addon}
    if chance.random() < 0.3:
        members[chance.choice(SPRITES)] = sprite(chance.choice(COLOURS))
    apply_plan(plan_install([player.download(f"{name}.zip", members)], player.root), force=True)


def play(player, chance):
    """The game unpacks what is missing from one add-on, perhaps converting it."""
    addons = sorted((player.root / "My Agents").iterdir())
    for asset in open_addon(chance.choice(addons)).assets if addons else ():
        if player.read(f"Images/{asset.name}") is None:
            colour = int.from_bytes(asset.read()[-2:], "little")
            player.put(f"Images/{asset.name}", sprite(colour, as_555=chance.random() < 0.5))


def uninstall(player, chance):
    installed = list_installed(player.root).addons
    if installed:
        apply_plan(plan_uninstall([chance.choice(installed).name], player.root))


def undo(player, chance):
    apply_plan(plan_undo(player.root))


def fix(player, chance):
    apply_plan(doctor(game_folder=player.root).fixes)


# Of the first few hundred seeds, these tangle several add-ons over one file.
@pytest.mark.parametrize("seed", [38, 42, 45, 76, 114, 166, 180, 181, 195, 212, 239, 244])
def test_any_history_unwinds(player, seed):
    chance = random.Random(seed)
    player.put("Images/own.s16", sprite())
    before = snapshot(player.root)
    for step in chance.choices([install, play, uninstall, undo, fix], [5, 4, 2, 1, 1], k=10):
        step(player, chance)
    for _ in TOYS:
        uninstall(player, chance)
    assert snapshot(player.root) == before
