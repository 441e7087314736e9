"""What a plan says when one version of an add-on takes the place of another."""

import pytest

from cobsmith.claims.age import Age, age_of
from cobsmith.profiles.games import Game
from tests.support import editions
from tests.support.player import Player, toy

EDITIONS = {"ball.agents": toy(), "Ball Update v1.5.agents": toy(name="Ball Update v1.5")}


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("ball_1.3.zip/ball.agents", "ball.zip/ball.agents"),
        ("ball v1.10.agents", "ball v1.9.agents"),
        ("Version 2/ball.agents", "Creatures 3/ball.agents"),
        ("ball (fixed).agents", "ball (2).agents"),
        ("ball.agents", "old/ball.agents"),
    ],
)
def test_names_tell_the_newer_version_from_either_side(newer, older):
    assert (age_of(newer, older), age_of(older, newer)) == (Age.NEWER, Age.OLDER)


def test_names_may_tell_nothing():
    assert age_of("a/ball.agents", "Creatures 3/ball (1).agents") is Age.UNKNOWN


def test_neither_edition_of_a_version_is_an_upgrade_of_the_other(player):
    player.install("ball_1.5.zip", EDITIONS, "--only", "ball.agents")
    for name in ("Ball Update v1.5", "Ball"):
        answer = player.install("ball_1.5.zip", EDITIONS, "--only", f"{name}.agents")
        assert answer["summary"] == f"switch to {name}"
        assert "two editions of one version" in answer["warnings"][0]["message"]
        assert "the other edition" in [action["reason"] for action in answer["actions"]]
        assert len(list((player.root / "My Agents").iterdir())) == 1


def test_an_older_version_is_no_upgrade(player):
    player.install("ball_1.3.zip", {"ball.agents": toy(version=3)})
    assert player.install("ball.zip", {"ball.agents": toy()})["summary"] == "go back to Ball"


def test_an_uninstall_says_when_an_earlier_copy_comes_back(player):
    old = player.put("My Agents/ball.agents", toy())
    player.install("ball.agents", toy(version=2))
    answer = player.ask("uninstall", "Ball")
    assert answer["summary"] == "uninstall Ball, which leaves the earlier ball.agents"
    assert f'cobsmith uninstall --force "{old}"' in answer["warnings"][-1]["remedy"]
    player.run("uninstall", "--force", old)
    assert not old.exists()


def test_an_agent_of_the_docked_game_is_listed_and_uninstalled_as_that_games(host, run, tmp_path):
    station = Player(run, editions.docked(host).root, tmp_path)
    ship = Player(run, station.root.with_name("Creatures 3"), tmp_path)
    ship.install("ball.agents", toy(Game.C3))
    assert [addon["status"] for addon in station.ask("list")["addons"]] == ["docked"]
    said = station.run("uninstall", "Ball", "--force", status=2).stderr
    assert "installed in Creatures 3" in said
    assert f'--game "{ship.root}"' in said
    assert "symbolic" not in said


@pytest.mark.parametrize("dropped", [False, True])
def test_a_neighbours_name_says_nothing_of_an_addons_age(player, dropped):
    player.install("ball.agents", toy())
    folder = "Dropped files/Old Boot 12ab34/" if dropped else ""
    boot = player.download(f"{folder}Old Boot.agents", toy(name="Boot", species=7))
    ball = player.download(f"{folder}ball.agents", toy(version=2))
    answer = player.ask("install", *([boot.parent] if dropped else [boot, ball]))
    assert sorted(answer["summary"].split(", ")) == ["install Boot", "upgrade Ball"]
