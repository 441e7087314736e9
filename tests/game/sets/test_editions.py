"""Disabling and sets where a game's folders are split, shared or docked."""

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support import editions
from tests.support.editions import snapshot
from tests.support.player import Player, needs_unix, sprite, toy, write

pytestmark = needs_unix


@pytest.mark.parametrize("make", [editions.exodus, editions.proton, editions.linux])
def test_a_set_is_used_and_leaves_for_a_game_with_the_usual_folders(run, host, tmp_path, make):
    edition = make(host)
    player = Player(run, edition.root, tmp_path)
    player.install("ball.zip", {"ball.agents": toy(uses="boing"), "boing.s16": sprite()})
    before = snapshot(host.system_root)
    player.run("sets", "save", "Mine")
    player.run("disable", "Ball")
    assert not (edition.addons / "ball.agents").exists()
    player.run("sets", "export", "Mine", "-o", tmp_path / "set.zip")
    player.run("sets", "use", "Mine")
    assert snapshot(host.system_root) == before
    friend = Player(run, make_practice_game(tmp_path / "friend", Game.DS).root, tmp_path)
    friend.run("install", tmp_path / "set.zip")
    assert friend.read("My Agents/ball.agents") == toy(uses="boing")
    assert friend.read("Images/boing.s16") == sprite()


def test_a_docked_games_addons_are_switched_only_in_that_game(run, host, tmp_path):
    ds = Player(run, editions.docked(host).root, tmp_path)
    c3 = Player(run, ds.root.parent / "Creatures 3", tmp_path)
    ds.run("sets", "save", "Nothing")
    kite = write(c3.root / "My Agents/kite.agents", toy(Game.C3, "Kite"))
    assert "disable it in that game" in ds.run("disable", "Kite", status=2).stderr
    assert not ds.ask("sets", "use", "Nothing")["applied"]
    c3.run("disable", "Kite")
    assert (kite.exists(), ds.ask("list")["addons"]) == (False, [])
