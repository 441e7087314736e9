"""What was installed by force over another's loose files."""

import pytest

from cobsmith.profiles.games import Game
from tests.support.breeds import breed_files
from tests.support.player import BLUE, c1_sprite, sprite, toy
from tests.support.rivals import rival

SHARED = ("sprite", "sound")


def clashes(player, *arguments, status=0):
    findings = player.ask("doctor", *arguments, status=status)["findings"]
    return [(f["severity"], f["rule"], f["message"]) for f in findings if "clash" in f["rule"]]


@pytest.mark.parametrize(
    "way_out", [("doctor", "--settle"), ("uninstall", "Kite"), ("uninstall", "Drum"), ("undo",)]
)
def test_an_addon_that_lost_its_files_is_reported_until_it_has_them(player_of, way_out):
    player = player_of(Game.C1)
    player.install("kite.zip", rival(Game.C1, 0, SHARED))
    player.install("drum.zip", rival(Game.C1, 1, SHARED), "--force")
    message = "drum.cob has replaced look.spr and zing.wav, which kite.cob had in the game"
    assert clashes(player, status=1) == [("error", "file-clash", message)]
    assert clashes(player, "kite", status=1) == [("error", "file-clash", message)]
    assert "--settle` may settle 1 clash" in player.run("doctor", status=1).stdout
    player.run(*way_out)
    assert clashes(player) == []


def test_a_disabled_addon_loses_nothing_but_its_files_stay_in_the_way(player_of):
    player = player_of(Game.C1)
    player.install("kite.zip", rival(Game.C1, 0, SHARED))
    player.install("drum.zip", rival(Game.C1, 1, SHARED), "--force")
    player.run("disable", "Drum")
    assert len(clashes(player, status=1)) == 1
    player.run("disable", "Kite")
    assert clashes(player) == []


@pytest.mark.parametrize(("name", "expected"), [("look", ["warning"]), ("anim", [])])
def test_an_addon_that_was_copied_in_loses_only_what_is_not_stock(player_of, name, expected):
    player = player_of(Game.C1)
    player.put("kite.cob", toy(Game.C1, "Kite", uses=name))
    player.put(f"Images/{name}.spr", c1_sprite(1))
    player.install("patch.zip", {f"{name}.spr": c1_sprite(2)}, "--force")
    assert [severity for severity, _, _ in clashes(player)] == expected


def test_a_breed_that_was_forced_over_another_is_reported(player):
    player.install("moss.zip", breed_files())
    player.install("fern.zip", {"a00y.c16": breed_files()["b00y.c16"]}, "--force")
    message = "fern.zip has replaced a00y.c16, which moss.zip had in the game"
    assert clashes(player, status=1) == [("warning", "breed-slot-clash", message)]


def test_a_replaced_script_is_reported_but_cannot_be_settled(player):
    player.install("rain.zip", {"Bootstrap/weather.cos": b"setv va00 1\n"})
    player.install("snow.zip", {"Bootstrap/weather.cos": b"setv va00 2\n"}, "--force")
    said = player.run("doctor").stdout
    assert "snow.zip has replaced weather.cos" in said
    assert "--settle" not in said


def test_a_file_that_the_player_edited_is_no_clash(player):
    player.install("ball.zip", {"ball.agents": toy(uses="ball"), "ball.s16": sprite()})
    player.put("Images/ball.s16", sprite(BLUE))
    assert clashes(player) == []


@pytest.fixture
def patched(player_of):
    """A player who forced a patch over the sprite of an add-on that was copied in by hand."""
    player = player_of(Game.C1)
    player.put("kite.cob", toy(Game.C1, "Kite", uses="look"))
    player.put("Images/look.spr", c1_sprite(1))
    player.install("patch.zip", {"look.spr": c1_sprite(2)}, "--force")
    return player


def test_a_file_that_the_player_put_back_is_no_clash(patched):
    patched.put("Images/look.spr", c1_sprite(1))
    assert clashes(patched) == []


def test_only_the_package_whose_file_is_in_place_has_replaced_anything(patched):
    patched.install("fern.zip", {"look.spr": c1_sprite(3)}, "--force")
    assert sorted(message for _, _, message in clashes(patched)) == [
        "fern.zip has replaced look.spr, which kite.cob had in the game",
        "fern.zip has replaced look.spr, which patch.zip had in the game",
    ]
