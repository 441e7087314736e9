"""Settled add-ons that are disabled, enabled and exported."""

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.player import Player, rules
from tests.support.rivals import CLASHES, CLASSIC_CLASHES, assert_each_has_its_own, moves, rival

GAMES = [Game.C1, Game.C2, Game.DS]


def clashing(game, number, **options):
    return rival(game, number, CLASSIC_CLASHES if game.is_classic else CLASHES, **options)


def settle(player, game):
    player.install("kite.zip", clashing(game, 0))
    return moves(player.install("drum.zip", clashing(game, 1), "--settle"))


@pytest.mark.parametrize("game", GAMES)
def test_the_moves_outlast_being_disabled(player_of, game):
    player = player_of(game)
    empty, made = snapshot(player.root), settle(player, game)
    assert_each_has_its_own(player, game)
    player.run("disable", "Drum")
    assert moves(player.install("drum.zip", clashing(game, 1, version=2))) == made
    player.run("disable", "Drum", status=None)
    player.install("yoyo.zip", clashing(game, 2), "--settle")
    player.run("enable", "Drum")
    assert_each_has_its_own(player, game, 3, versions=(1, 2, 1))
    assert not rules(player.ask("doctor"))
    player.run("uninstall", "Kite", "Drum", "Yoyo")
    assert snapshot(player.root) == empty


@pytest.mark.parametrize("game", GAMES)
def test_a_newcomer_makes_way_for_a_disabled_add_on(player_of, game):
    player = player_of(game)
    player.install("kite.zip", clashing(game, 0))
    assert_each_has_its_own(player, game, 1)
    player.run("disable", "Kite")
    player.install("drum.zip", clashing(game, 1), "--settle")
    player.run("enable", "Kite")
    assert_each_has_its_own(player, game)


@pytest.mark.parametrize("game", GAMES)
def test_an_exported_set_carries_the_moves(player_of, run, tmp_path, game):
    player = player_of(game)
    made = settle(player, game)
    run("sets", "save", "Both", "--game", player.root)
    run("sets", "export", "Both", "-o", tmp_path / "both.zip", "--game", player.root)
    friend = Player(run, make_practice_game(tmp_path / "friend", game).root, tmp_path / "theirs")
    friend.run("install", tmp_path / "both.zip")
    assert snapshot(friend.root) == snapshot(player.root)
    assert moves(friend.install("drum.zip", clashing(game, 1, version=2))) == made
    assert_each_has_its_own(friend, game, versions=(1, 2))
