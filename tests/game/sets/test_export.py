"""An exported set gives another game the same files."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support.breeds import breed_files, egg_agent, in_game_folders
from tests.support.editions import snapshot
from tests.support.player import BLUE, Player, c1_sprite, sprite, toy
from tests.support.rivals import CLASHES, CLASSIC_CLASHES, assert_each_has_its_own, moves, rival

SAMPLE = Path(__file__).parents[1] / "samples" / "exported-set-1" / "Mine.zip"


@pytest.fixture
def friend_of(run, tmp_path):
    def make(game=Game.DS):
        return Player(run, make_practice_game(tmp_path / "friend", game).root, tmp_path / "post")

    return make


@pytest.fixture
def export(tmp_path):
    def write(player, status=0):
        path = tmp_path / "set.zip"
        return path, player.ask("sets", "export", "Mine", "-o", path, status=status)

    return write


def packages(player):
    return [
        (each["name"], each["download"], sorted(f["path"].split("/")[-1] for f in each["files"]))
        for each in player.ask("list")["addons"]
    ]


@pytest.mark.parametrize("game", Game)
def test_the_friend_gets_the_same_files_and_the_same_list(player_of, friend_of, export, game):
    player, friend = player_of(game), friend_of(game)
    suffix = ".cob" if game.is_classic else ".agents"
    picture = {"boot.spr": c1_sprite()} if game is Game.C1 else {"boot.s16": sprite()}
    player.install("Old Boot.zip", {f"old boot{suffix}": toy(game, "Boot", uses="boot"), **picture})
    player.install(f"kite{suffix}", toy(game, "Kite", 7))
    player.install("moss.zip", in_game_folders(breed_files(game.profile.generation)))
    if not game.is_classic:
        player.install("rain.cos", b"setv va00 1\n")
        player.install("hat.zip", {"Overlay Data/hat.s16": sprite()})
    player.run("sets", "save", "Mine")
    expected = snapshot(player.root), packages(player)
    player.run("disable", *(name for name, _, _ in expected[1]))
    player.install(f"drum{suffix}", toy(game, "Drum", 8))
    path, _ = export(player)
    friend.run("install", path)
    assert (snapshot(friend.root), packages(friend)) == expected
    assert not friend.ask("install", path)["applied"]


def test_an_addon_that_was_copied_in_takes_the_files_that_it_uses(player_of, friend_of, export):
    player, friend = player_of(Game.C1), friend_of(Game.C1)
    player.put("yoyo.cob", toy(Game.C1, "Yoyo"))
    player.put("Images/yoyo.spr", c1_sprite())
    player.put("Images/else.spr", c1_sprite())
    player.run("sets", "save", "Mine")
    path, answer = export(player)
    assert answer["files"] == ["yoyo/yoyo.cob", "yoyo/Images/yoyo.spr"]
    friend.run("install", path)
    assert friend.read("Images/yoyo.spr") == c1_sprite()


@pytest.mark.parametrize("egg", [True, False], ids=["with an egg", "alone"])
def test_a_breed_that_was_copied_in_goes_whole(player, friend_of, export, egg):
    files = in_game_folders(breed_files())
    if egg:
        files["My Agents/moss.agents"] = egg_agent({}).to_bytes()
    for name, content in files.items():
        player.put(name, content)
    player.run("sets", "save", "Mine")
    friend, (path, answer) = friend_of(), export(player)
    friend.run("install", path)
    assert (snapshot(friend.root), len(answer["addons"])) == (snapshot(player.root), 1)


def test_the_body_of_an_egg_outside_the_set_stays_at_home(player, export):
    for name, content in in_game_folders(breed_files()).items():
        player.put(name, content)
    player.put("My Agents/moss.agents", egg_agent({}).to_bytes())
    player.install("ball.agents", toy())
    player.run("disable", "Moss")
    player.run("sets", "save", "Mine")
    assert export(player)[1]["files"] == ["ball/ball.agents"]


def test_a_file_that_the_game_unpacked_from_an_addon_outside_the_set_goes(player, export):
    player.install("ball.agents", toy())
    player.put("Images/ball.s16", sprite(BLUE))
    player.install("kite.agents", toy(name="Kite", species=7, uses="ball"))
    player.run("disable", "Ball")
    player.run("sets", "save", "Mine")
    assert export(player)[1]["files"] == ["kite/kite.agents", "kite/Images/ball.s16"]


def test_start_up_scripts_that_were_copied_in_are_named(player, tmp_path):
    player.install("rain.cos", b"setv va00 1\n")
    scripts = [f"Bootstrap/010 Docking Station/mine{number}.cos" for number in range(5)]
    for name in (*scripts, "Bootstrap/010 Docking Station/commedia.cos"):
        player.put(name, b"setv va00 2\n")
    player.run("sets", "save", "Mine")
    said = player.run("sets", "export", "Mine", "-o", tmp_path / "set.zip").stderr
    assert re.findall(r"Bootstrap/.+?\.cos", said) == scripts


@pytest.mark.parametrize("name", ["set.zip", "Set"])
def test_the_zips_name_stands_for_all_that_it_brought(player, friend_of, export, name):
    player.install("kite.zip", rival(Game.DS, 0, ["classifier"]))
    player.install("ding.zip", {"ding.wav": b"RIFF"})
    player.install("ball.agents", toy(species=7))
    player.run("sets", "save", "Mine")
    friend = friend_of()
    friend.install("ball.agents", toy(species=7))
    friend.install("drum.zip", rival(Game.DS, 1, ["classifier"]))
    before = snapshot(friend.root)
    friend.run("install", export(player)[0], "--force")
    assert moves(friend.ask("doctor", "--settle", "Kite"))
    friend.run("disable", name)
    friend.run("enable", name)
    friend.run("uninstall", name)
    assert snapshot(friend.root) == before


def test_what_is_gone_or_damaged_is_named(player, export):
    player.install("ball.agents", toy())
    player.install("kite.zip", {"kite.agents": toy(name="Kite", species=7), "kite.wav": b"RIFF"})
    player.put("My Agents/cut.agents", toy(name="Cut")[:-9])
    player.run("sets", "save", "Mine")
    player.run("uninstall", "Ball")
    (player.root / "Sounds/kite.wav").unlink()
    _, answer = export(player, status=1)
    assert {each["name"] for each in answer["left_out"]} == {
        "ball.agents",
        "cut.agents",
        "kite.wav",
    }
    assert answer["files"] == ["kite/kite.agents"]


def test_no_zip_is_written_over_and_an_empty_set_is_refused(player, tmp_path):
    player.run("sets", "save", "Mine")
    player.run("sets", "export", "Mine", "-o", tmp_path / "new.zip", status=2)
    assert not (tmp_path / "new.zip").exists()
    taken = player.download("taken.zip", b"mine")
    assert "--force" in player.run("sets", "export", "Mine", "-o", taken, status=2).stderr


def test_an_unzipped_export_installs_too_and_a_damaged_table_is_named(player, friend_of, export):
    player.install("ball.agents", toy())
    player.install("ding.zip", {"ding.wav": b"RIFF"})
    player.run("sets", "save", "Mine")
    path, friend = export(player)[0], friend_of()
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder := path.parent / "unzipped" / "Mine")
    friend.run("install", folder.parent)
    assert packages(friend) == packages(player)
    (folder / "cobsmith-set.json").write_text('{"format": 2}')
    assert "newer cobsmith" in friend.run("install", folder, status=1).stderr


@pytest.mark.parametrize("game", Game)
def test_settled_addons_arrive_settled_and_an_upgrade_gets_their_moves(
    player_of, friend_of, export, game
):
    player, friend = player_of(game), friend_of(game)
    shared = CLASSIC_CLASHES if game.is_classic else CLASHES
    player.install("kite.zip", rival(game, 0, shared))
    made = moves(player.install("drum.zip", rival(game, 1, shared), "--settle"))
    player.run("sets", "save", "Mine")
    path, _ = export(player)
    friend.run("install", path)
    assert snapshot(friend.root) == snapshot(player.root)
    again = friend.ask("install", path)
    assert (again["applied"], again["moves"]) == (False, [])
    assert moves(friend.install("drum.zip", rival(game, 1, shared, version=2))) == made != []
    assert_each_has_its_own(friend, game, versions=(1, 2))


def test_a_breed_that_was_moved_arrives_in_its_new_slot(player, friend_of, export):
    player.install("moss.zip", breed_files())
    other = {name.replace("moss", "fern"): data for name, data in breed_files().items()}
    other |= {name: sprite(BLUE) for name in other if name.endswith("16")}
    assert moves(player.install("fern.zip", other, "--settle"))[0][0] == "slot"
    player.run("sets", "save", "Mine")
    friend = friend_of()
    friend.run("install", export(player)[0])
    assert snapshot(friend.root) == snapshot(player.root)
    assert not friend.install("fern.zip", other)["applied"]


def test_an_export_of_format_1_still_installs(player):
    """The sample is never regenerated: it stands for what players have passed on."""
    player.run("install", SAMPLE)
    assert [download for _, download, _ in packages(player)] == ["drum.zip", "kite.zip", "rain.cos"]
    upgrade = rival(Game.DS, 1, ("classifier", "sprite", "tag"), version=2)
    assert ("classifier", "2 13 100", "2 13 64053") in moves(player.install("drum.zip", upgrade))


@pytest.mark.parametrize(
    ("kind", "new"),
    [("colour", "red"), ("slot", "norn"), ("slot", "elf-a"), ("classifier", "2"), ("file", "../x")],
)
def test_a_move_that_makes_no_sense_stays_out_of_the_ledger(player, kind, new):
    move = {"kind": kind, "old": new, "new": new}
    entry = {"folder": "ball", "download": "ball.zip", "moves": [move], "original": None}
    table = json.dumps({"format": 1, "addons": [entry]})
    download = {"cobsmith-set.json": table, "ball/ball.agents": toy()}
    [refusal] = player.install("set.zip", download, status=1)["refusals"]
    assert refusal["file"].endswith("cobsmith-set.json")
