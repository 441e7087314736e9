"""The later life of a settled add-on: upgrades, undo, and a running world."""

import pytest

from cobsmith.addon.load.open import parse_addon
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.game.live import connect
from cobsmith.game.live.address import GameAddress
from cobsmith.operations.game import games
from cobsmith.operations.inject import Reloader
from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.engine import tcp
from tests.support.player import rules
from tests.support.rivals import (
    CLASHES,
    CLASSIC_CLASHES,
    assert_each_has_its_own,
    installed,
    moves,
    rival,
)


def drum(game=Game.DS, **options):
    return rival(game, 1, CLASSIC_CLASHES if game.is_classic else CLASHES, **options)


def settle(player, game=Game.DS):
    player.install("kite.zip", rival(game, 0, CLASSIC_CLASHES if game.is_classic else CLASHES))
    return player.install("drum.zip", drum(game), "--settle")


@pytest.mark.parametrize("game", Game)
def test_an_upgrade_gets_the_same_moves_unasked(player_of, game):
    player = player_of(game)
    empty = snapshot(player.root)
    first = settle(player, game)
    assert_each_has_its_own(player, game)
    settled = snapshot(player.root)
    again = player.install("drum.zip", drum(game))
    assert (again["applied"], again["moves"]) == (False, [])

    second = player.install("drum 2.zip", drum(game, version=2))

    assert moves(second) == moves(first)
    assert all(move["repeated"] for move in second["moves"])
    assert_each_has_its_own(player, game, versions=(1, 2))
    assert not rules(player.ask("doctor"))
    player.run("undo")
    assert snapshot(player.root) == settled
    player.run("uninstall", "Kite")
    assert moves(player.install("drum 3.zip", drum(game, version=3))) == moves(first)
    player.run("uninstall", "Drum")
    assert snapshot(player.root) == empty
    assert not moves(player.install("drum.zip", drum(game)))


def test_a_renamed_agent_is_upgraded_and_its_namesake_is_left_alone(player):
    player.install("kite.zip", rival(Game.DS, 0, ["agent"]))
    player.install("drum.zip", rival(Game.DS, 1, ["agent"]), "--settle")
    player.install("drum.zip", rival(Game.DS, 1, ["agent"], version=2))
    player.install("kite.zip", rival(Game.DS, 0, ["agent"], version=3))
    assert installed(player, Game.DS, 1).agent_names == ("Toy 2",)
    assert_each_has_its_own(player, Game.DS, versions=(3, 2))


def test_an_upgrade_that_cannot_have_the_moves_is_refused(player):
    settle(player)
    answer = player.install("drum.zip", drum(code="sets ov02 read ov03 0"), status=1)
    assert "cannot be changed as its installed version was" in answer["refusals"][0]["message"]
    assert answer["refusals"][0]["line"] == 6


def test_a_dry_run_says_the_moves_that_one_undo_reverses(player):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    before, download = snapshot(player.root), player.download("drum.zip", drum())
    said = player.run("install", download, "--settle", "--dry-run").stdout
    assert "drum.agents: zing.wav becomes zin2.wav" in said
    assert snapshot(player.root) == before
    assert all(new in said for _, _, new in moves(player.ask("install", download, "--settle")))
    player.run("undo")
    assert snapshot(player.root) == before


@pytest.mark.parametrize("command", ["inject", "eject"])
def test_the_download_is_sent_as_it_was_installed(player, engine, over_tcp, command):
    [(_, old, new), *_] = moves(settle(player))
    said = player.run(command, player.download("drum.zip", drum()), *over_tcp).stderr
    assert "changed to settle a clash" in said
    assert new in " ".join(engine.log)
    assert old not in " ".join(engine.log)


def test_with_two_copies_of_the_game_the_running_copy_must_be_named(
    player, run, engine, over_tcp, tmp_path, monkeypatch
):
    settle(player)
    both = [*games(player.root), make_practice_game(tmp_path / "second", Game.DS)]
    monkeypatch.setattr(connect, "find_installations", lambda: both)
    said = run("eject", player.download("drum.zip", drum()), *over_tcp, status=2).stderr
    assert "which may be the running game" in said
    assert not engine.log


def test_a_ledger_that_cannot_be_read_does_not_stop_an_eject(player, engine, over_tcp):
    player.put(".cobsmith/ledger.json", b"{")
    said = player.run("eject", player.download("drum.zip", drum()), *over_tcp).stderr
    assert "whether this was changed to settle a clash is unknown" in said
    assert "2 13 100" in " ".join(engine.log)


def test_each_build_is_reloaded_as_it_was_installed(player, engine, listen):
    [(_, old, new), *_] = moves(settle(player))
    reloader = Reloader(GameAddress(Game.DS, player.root, port=listen(tcp(engine)).port))
    for version in (1, 2):
        built = parse_addon(drum(version=version)["drum.agents"], "drum.agents")
        assert "changed to settle a clash" in reloader.reload(built).warnings[0].message
    assert (new in " ".join(engine.log), old in " ".join(engine.log)) == (True, False)
