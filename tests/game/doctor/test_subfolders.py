"""Downloads that were unzipped into the folder for add-ons, or left there as zips."""

import pytest

from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.player import BLUE, c1_sprite, catalogue, rules, sprite, toy, zipped

BALL = toy(uses="ball")


def misplaced(player):
    findings = player.ask("doctor", status=None)["findings"]
    return [finding for finding in findings if finding["rule"] == "misplaced-file"]


@pytest.mark.parametrize(
    ("agents", "images"), [("", ""), ("", "Images/"), ("My Agents/", "Images/")]
)
def test_an_addons_loose_files_move_with_it(player, agents, images):
    player.put(f"My Agents/Ball/{agents}ball.agents", BALL)
    player.put(f"My Agents/Ball/{images}Ball.s16", sprite())
    player.put("My Agents/Ball/help.catalogue", catalogue("Ball"))
    player.put("My Agents/Ball/extras/ball.s16", sprite(BLUE))
    player.put("My Agents/Ball/extras/tune.wav", b"RIFF")
    before = snapshot(player.root)
    player.run("doctor", "--fix")
    assert player.read("Images/ball.s16") == sprite()
    assert player.read("Catalogue/help.catalogue")
    assert not player.read("Sounds/tune.wav")
    assert rules(player.ask("doctor")) == []
    player.run("undo")
    assert snapshot(player.root) == before


def test_a_cobs_sprite_moves_with_it(player_of):
    player = player_of(Game.C1)
    player.put("Ball/ball.cob", toy(Game.C1))
    player.put("Ball/ball.spr", c1_sprite())
    player.run("doctor", "--fix", status=None)
    assert player.read("Images/ball.spr") == c1_sprite()


def test_a_sprite_that_was_left_behind_is_fetched(player):
    player.put("My Agents/ball.agents", BALL)
    player.put("My Agents/Disabled/ball.s16", sprite(BLUE))
    assert misplaced(player) == []
    player.put("My Agents/Toys/ball.s16", sprite())
    player.run("doctor", "--fix")
    assert player.read("Images/ball.s16") == sprite()


def test_a_sprite_that_cannot_move_is_named(player):
    player.put("Images/ball.s16", sprite(BLUE))
    player.put("My Agents/Ball/ball.agents", BALL)
    player.put("My Agents/Ball/ball.s16", sprite())
    assert "ball.s16 stays behind" in misplaced(player)[1]["message"]
    player.run("doctor", "--fix")
    assert player.read("Images/ball.s16") == sprite(BLUE)


@pytest.mark.parametrize(("folder", "words"), [("ball_1.3", "a newer"), ("Toys", "another")])
def test_another_version_in_a_subfolder_is_mentioned_until_it_is_installed(player, folder, words):
    player.put("My Agents/ball.agents", toy())
    stray = player.put(f"My Agents/{folder}/ball.agents", toy(version=2))
    (finding,) = misplaced(player)
    assert f"is {words} version" in finding["message"]
    assert f'cobsmith install "{stray.parent}"' in finding["remedy"]
    player.run("install", stray.parent)
    assert misplaced(player) == []


def test_of_versions_in_subfolders_the_newest_is_brought_in(player):
    player.put("My Agents/ball_1.1/ball.agents", toy())
    player.put("My Agents/ball_1.3/ball.agents", toy(version=3))
    player.run("doctor", "--fix")
    assert player.read("My Agents/ball.agents") == toy(version=3)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_zip_is_reported_until_its_addon_is_installed(player, by_hand):
    archive = player.put("My Agents/ball.zip", zipped({"ball.agents": toy()}))
    assert len(misplaced(player)) == 1
    if by_hand:
        player.put("My Agents/ball.agents", toy())
    else:
        player.run("install", archive)
    assert misplaced(player) == []
