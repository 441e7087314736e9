import pytest

from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.player import BLUE, c1_sprite, catalogue, sprite, toy

BALL, KITE = toy(uses="ball"), toy(name="Kite", species=101, uses="kite")
PACK = {
    "ball.agents": BALL,
    "kite.agents": KITE,
    "Images/ball.s16": sprite(),
    "Images/kite.s16": sprite(BLUE),
    "ball.catalogue": catalogue("Ball"),
    "theme.wav": b"RIFF",
    "readme.txt": b"Enjoy",
}


def outcome(answer):
    """What is added, and why each other file of the download is not."""
    added = {a["path"] for a in answer["actions"] if a["action"] == "add"}
    skipped = (a for a in answer["actions"] if a["action"] == "skip")
    return added, {a["path"].partition("/")[2]: a["reason"] for a in skipped}


@pytest.mark.parametrize("name", ["Ball", "ball.agents", " BALL "])
def test_one_addon_brings_its_own_files_and_the_rest_is_accounted_for(player, name):
    added, skipped = outcome(player.install("pack.zip", PACK, "--only", name))
    assert added == {"My Agents/ball.agents", "Images/ball.s16", "Catalogue/ball.catalogue"}
    assert skipped.pop("theme.wav").startswith("nothing shows which add-on it goes with")
    assert skipped == {
        "kite.agents": "it was not asked for",
        "Images/kite.s16": "it goes with kite.agents",
        "readme.txt": "it is for you to read",
    }


def test_asking_for_every_addon_is_asking_for_the_download(player):
    whole = player.install("pack.zip", PACK, "--dry-run")
    assert player.install("pack.zip", PACK, "--dry-run", "--only=Ball", "--only=Kite") == whole


def test_an_extra_that_is_asked_for_is_installed_with_the_nearest_copy_of_its_sprite(player):
    files = {"ball.agents": BALL, "ball.s16": sprite(), "extras/ball.s16": sprite(BLUE)}
    files["extras/ball.agents"] = toy(uses="ball", version=2)
    player.install("ball.zip", files, "--only", "extras/ball.agents")
    assert player.read("My Agents/ball.agents") == files["extras/ball.agents"]
    assert player.read("Images/ball.s16") == sprite(BLUE)


def test_a_cob_takes_its_own_remover_only(player_of):
    player = player_of(Game.C1)
    kite = toy(Game.C1, "Kite", 101)
    files = {"ball.cob": toy(Game.C1), "ball.spr": c1_sprite(), "kite.cob": kite, "kite.rcb": kite}
    added, skipped = outcome(player.install("pack.zip", files, "--only", "ball"))
    assert added == {"ball.cob", "ball.rcb", "Images/ball.spr"}
    assert skipped["kite.rcb"] == "it goes with kite.cob"


def test_other_downloads_are_left_out(player, tmp_path):
    player.download("ball.zip", {"ball.agents": toy()})
    player.download("breed.zip", {"a00z.s16": sprite()})
    added, _ = outcome(player.ask("install", tmp_path / "downloads", "--only", "Ball"))
    assert added == {"My Agents/ball.agents"}


def test_an_unknown_name_changes_nothing(player):
    before = snapshot(player.root)
    said = player.run("install", player.download("pack.zip", PACK), "--only", "Kit", status=2)
    assert 'no add-on called "Kit"' in said.stderr
    assert "did you mean" in said.stderr
    assert snapshot(player.root) == before


def test_a_script_is_left_out_for_the_same_reason_with_only(player):
    pack = {"ball.agents": toy(), "kite.agents": toy(name="Kite", species=7), "x.cos": b"inst\n"}
    answer = player.install("pack.zip", pack, "--only", "Kite")
    [reason] = [each["reason"] for each in answer["actions"] if each["path"].endswith("x.cos")]
    assert reason.endswith("in every new world, unzip it and install it by itself")


@pytest.mark.parametrize("command", ["install", "info", "check", "unpack"])
def test_a_path_into_a_zip_gets_advice(run, player, command):
    member = player.download("pack.zip", {"ball.agents": toy()}) / "ball.agents"
    assert "name pack.zip itself, or unzip it first" in run(command, member, status=2).stderr
