"""`install --skip-refused`"""

import pytest

from cobsmith.game.ledger.plan import Decisions
from cobsmith.operations.game import apply_plan, plan_install
from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.player import BLUE, GREEN, c1_sprite, sprite, toy, zipped


def installed(player):
    return sorted(addon["name"] for addon in player.ask("list")["addons"])


def left_out(answer):
    return {each["name"].replace("\\", "/").rpartition("/")[2] for each in answer["left_out"]}


def skipping(player, downloads, status=1):
    paths = [player.download(name, content) for name, content in downloads.items()]
    return player.ask("install", *paths, "--skip-refused", status=status)


KITE, DRUM = toy(name="Kite", species=7), toy(name="Drum", species=8)


def test_every_kind_of_bad_download_is_left_and_the_rest_is_one_change(player):
    player.install("ball.agents", toy())
    player.put("Sounds/ding.wav", b"the player's")
    before = snapshot(player.root)
    downloads = {
        "cut.agents": KITE[:-9],
        "classic.zip": {"old.cob": toy(Game.C2), "ding.s16": sprite()},
        "rival.zip": {"rival.agents": toy(name="Rival"), "rival.wav": b"RIFF"},
        "bell.zip": {"bell.agents": toy(name="Bell", species=9), "ding.wav": b"RIFF"},
        "pack.rar": b"Rar!\x1a\x07\x00" + bytes(40),
        "kite.agents": KITE,
        "drum.zip": {"drum.agents": DRUM},
    }
    answer = skipping(player, downloads)
    assert left_out(answer) == {"cut.agents", "old.cob", "rival.agents", "bell.agents", "pack.rar"}
    assert all(each["reasons"] for each in answer["left_out"])
    assert (answer["applied"], answer["needs_force"]) == (True, False)
    assert set(snapshot(player.root)) - set(before) == {
        "My Agents/kite.agents",
        "My Agents/drum.agents",
    }
    player.run("undo")
    assert snapshot(player.root) == before


def test_the_status_is_0_when_nothing_is_left(player):
    assert skipping(player, {"kite.agents": KITE}, status=0)["left_out"] == []


def test_nothing_is_changed_when_all_is_left(player):
    answer = skipping(player, {"cut.agents": KITE[:-9]})
    assert (answer["applied"], left_out(answer)) == (False, {"cut.agents"})


def test_of_newcomers_that_clash_the_first_stays(player):
    answer = skipping(player, {f"{name}.agents": toy(name=name) for name in ("Cc", "Aa", "Bb")})
    assert (left_out(answer), installed(player)) == ({"Aa.agents", "Bb.agents"}, ["Cc.agents"])


def test_a_clash_with_a_download_that_is_left_does_not_count(player):
    player.install("ball.agents", toy())
    rival = toy(name="Rival", files={"kite.s16": sprite(BLUE)}, uses="kite")
    assert left_out(skipping(player, {"a.agents": rival, "kite.agents": KITE})) == {"a.agents"}


def test_a_newcomer_that_agrees_with_the_winner_of_a_clash_stays(player):
    downloads = {
        f"{name}.agents": toy(name=name, species=n, files={"toy.s16": sprite(colour)}, uses="toy")
        for n, (name, colour) in enumerate([("Aa", GREEN), ("Bb", BLUE), ("Cc", GREEN)], 1)
    }
    assert left_out(skipping(player, downloads)) == {"Bb.agents"}


def test_a_refused_upgrade_leaves_the_old_version_and_brings_no_older(player):
    player.install("ball v2.agents", toy(version=2))
    player.install("kite.agents", KITE)
    downloads = {"ball v1.agents": toy(), "ball v3.agents": toy(species=7)}
    assert left_out(skipping(player, downloads)) == {"ball v3.agents"}
    assert installed(player) == ["ball v2.agents", "kite.agents"]


def test_stray_loose_files_in_a_folder_do_not_take_its_addons_with_them(player):
    player.put("Sounds/ding.wav", b"the player's")
    for name, content in {"kite.agents": KITE, "drum.agents": DRUM, "x/ding.wav": b"RIFF"}.items():
        path = player.download(f"all/{name}", content)
    answer = player.ask("install", path.parents[1], "--skip-refused", status=1)
    assert [each["name"] for each in answer["left_out"]] == ["the loose files in all/x"]
    assert installed(player) == ["drum.agents", "kite.agents"]


def test_the_loose_files_of_a_damaged_addon_are_left_with_it(player):
    downloads = {"a.zip": {"a.agents": KITE[:-9], "Images/a.s16": sprite()}, "drum.agents": DRUM}
    skipping(player, downloads)
    assert installed(player) == ["drum.agents"]


def test_an_addon_is_left_with_its_damaged_sprite(player_of):
    player = player_of(Game.C1)
    whole = zipped({"ball.cob": toy(Game.C1), "ball.spr": c1_sprite() + bytes(9000) + b"tail"})
    kite = toy(Game.C1, "Kite", 7)
    answer = skipping(player, {"a.zip": whole.replace(b"tail", b"TAIL"), "kite.cob": kite})
    assert left_out(answer) == {"ball.cob", "ball.spr"}
    assert installed(player) == ["kite.cob"]
    assert "cobsmith worked out" in str(answer["actions"])


def test_what_is_left_out_comes_with_its_advice(player):
    player.download("ball.agents", toy())
    folder = player.download("kite.rar", b"Rar!\x1a\x07\0kite").parent
    assert (
        "help: extract it first" in player.run("install", folder, "--skip-refused", status=1).stdout
    )


def test_the_command_points_to_the_flag_and_then_says_what_it_left(player):
    paths = [player.download(f"{name}.agents", toy(name=name)) for name in ("Aa", "Bb")]
    assert "--skip-refused" in player.run("install", *paths, status=1).stdout
    said = player.run("install", *paths, "--skip-refused", status=1).stdout
    assert "To keep both sides of a clash, add --settle" in said
    assert f"Done, except for {paths[1]}" in said
    player.run("install", *paths, "--skip-refused", "--force", status=2)


@pytest.mark.parametrize("unwanted", [0, 1])
def test_the_player_may_choose_which_side_is_left(player, unwanted):
    paths = [player.download(f"{name}.agents", toy(name=name)) for name in ("Aa", "Bb")]
    key = plan_install(paths, player.root).choices[unwanted].key
    apply_plan(plan_install(paths, player.root, decisions=Decisions(leave=(key,))))
    assert installed(player) == [paths[1 - unwanted].name]
