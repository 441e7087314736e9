"""However add-ons are switched between installs, sets hold and uninstalling gives the game back."""

import random

import pytest

from cobsmith.game.state.inventory import Status
from cobsmith.operations import sets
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

TOYS = ["Ball", "Kite", "Drum"]
SCRIPTS = [f"Bootstrap/010 Docking Station/{name}.cos" for name in ("own", "new")]


def entries(player):
    return list_installed(player.root).addons


def sprites(player):
    return snapshot(player.root / "Images")


def install(player, chance):
    name, picture = chance.choice(TOYS), sprite(chance.choice([RED, GREEN, BLUE]))
    addon = toy(name=name, species=10 + TOYS.index(name), version=chance.randrange(2))
    members = {f"{chance.choice([name, name, 'toy'])}.agents": addon}
    if chance.random() < 0.5:
        members[chance.choice(SCRIPTS)] = b"setv va00 %d\n" % chance.randrange(2)
    if chance.random() < 0.3:
        members["loose.s16"] = picture
    apply_plan(plan_install([player.download(f"{name}.zip", members)], player.root), force=True)


def switch(player, chance):
    present = [e for e in entries(player) if e.status in (Status.INSTALLED, Status.DISABLED)]
    if present:
        entry, before = chance.choice(present), sprites(player)
        plan = sets.plan_enable if entry.status is Status.DISABLED else sets.plan_disable
        apply_plan(plan([str(entry.path)], player.root), force=True)
        assert sprites(player) == before


def use_set(player, chance):
    name = chance.choice("AB")
    if name not in [each.saved.name for each in sets.list_sets(player.root).sets]:
        sets.save_set(name, player.root)
    apply_plan(sets.plan_use_set(name, player.root), force=True)
    assert sets.plan_use_set(name, player.root).proposal is None


def uninstall(player, chance):
    if installed := entries(player):
        apply_plan(plan_uninstall([str(chance.choice(installed).path)], player.root))


def undo(player, chance):
    apply_plan(plan_undo(player.root))


def fix(player, chance):
    apply_plan(doctor(game_folder=player.root).fixes)


# Of the first 250 seeds, these force several add-ons into one place.
@pytest.mark.parametrize("seed", [8, 17, 23, 30, 153, 232])
def test_any_history_unwinds(player, seed):
    chance = random.Random(seed)
    player.put(SCRIPTS[0], b"* The game's own.\n")
    before = snapshot(player.root)
    steps = [install, switch, use_set, uninstall, undo, fix]
    for step in chance.choices(steps, [5, 5, 3, 1, 1, 1], k=10):
        step(player, chance)
    apply_plan(plan_uninstall(None, player.root))
    assert snapshot(player.root) == before
