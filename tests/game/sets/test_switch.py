"""`disable` and `enable`, and what the other commands make of a disabled add-on."""

from contextlib import suppress

import pytest

from cobsmith.game.settle.contests import Arena
from cobsmith.profiles.games import Game
from tests.support.breeds import breed_files, egg_agent, in_game_folders
from tests.support.editions import snapshot
from tests.support.player import BLUE, GREEN, actions, c1_sprite, catalogue, rules, sprite, toy
from tests.support.rivals import (
    CLASHES,
    CLASSIC_CLASHES,
    assert_each_has_its_own,
    moves,
    rival,
    unpack,
)

HIDDEN = "Disabled by cobsmith"
SCRIPT = "Bootstrap/010 Docking Station/ball.cos"
PLACES = {Game.C1: "ball.cob", Game.C2: "Objects/ball.cob"}
KITE = toy(name="Kite", species=7)

both_ways = pytest.mark.parametrize("by_hand", [False, True], ids=["installed", "by hand"])


def statuses(player):
    return {addon["name"]: addon["status"] for addon in player.ask("list")["addons"]}


def bring(player, by_hand, content=None, name="ball.agents"):
    """The ball, with its sprite as the game has unpacked and converted it."""
    content = content or toy()
    if by_hand:
        player.put(f"My Agents/{name}", content)
    else:
        player.install(name, content)
    player.put("Images/ball.s16", sprite(as_555=True))


@both_ways
@pytest.mark.parametrize("game", Game)
def test_only_the_addon_is_hidden_and_it_comes_back_the_same(player_of, game, by_hand):
    player, place = player_of(game), PLACES.get(game, "My Agents/ball.agents")
    name = place.rpartition("/")[2]
    if by_hand:
        player.put(place, toy(game))
    else:
        player.install(name, toy(game))
    picture = "Images/ball.spr" if game is Game.C1 else "Images/ball.s16"
    player.put(picture, c1_sprite() if game is Game.C1 else sprite())
    before, listed = snapshot(player.root), player.ask("list")
    player.run("disable", "Ball")
    assert (player.read(place), player.read("ball.rcb")) == (None, None)
    assert player.read(picture)
    assert statuses(player) == {name: "disabled"}
    checkup = player.ask("doctor")
    assert (checkup["findings"], checkup["actions"], len(checkup["disabled"])) == ([], [], 1)
    player.run("enable", "Ball")
    assert (snapshot(player.root), player.ask("list")) == (before, listed)
    assert not list(player.root.rglob(HIDDEN))


@both_ways
def test_undo_reverses_both_and_a_second_time_changes_nothing(player, by_hand):
    bring(player, by_hand)
    enabled = snapshot(player.root)
    assert "enabled already" in player.run("enable", "Ball").stdout
    player.run("disable", "Ball")
    disabled = snapshot(player.root)
    assert "disabled already" in player.run("disable", "ball.agents").stdout
    player.run("enable", "Ball")
    player.run("undo")
    assert snapshot(player.root) == disabled
    player.run("undo")
    assert snapshot(player.root) == enabled


def test_the_doctor_says_that_a_missing_agent_is_disabled(player):
    bring(player, by_hand=False)
    player.run("disable", "Ball")
    assert "ball.agents is disabled" in player.run("doctor", "ball", status=1).stdout


def test_a_disabled_addon_outlives_the_ledger(player):
    bring(player, by_hand=False)
    player.run("disable", "Ball")
    (player.root / ".cobsmith").rename(player.root.parent / "old records")
    player.run("enable", "Ball")
    assert player.read("My Agents/ball.agents") == toy()


def test_a_damaged_addon_can_be_put_aside(player):
    player.put("My Agents/cut.agents", KITE[:-9])
    player.run("disable", "cut")
    assert (statuses(player), player.ask("doctor")["findings"]) == ({"cut.agents": "disabled"}, [])
    player.run("enable", "cut")
    assert statuses(player) == {"cut.agents": "unreadable"}


def test_a_deleted_addon_cannot_be_disabled(player):
    bring(player, by_hand=False)
    (player.root / "My Agents/ball.agents").unlink()
    assert "install it again" in player.run("disable", "Ball", status=2).stderr


@pytest.mark.parametrize("enabled_again", [False, True])
def test_uninstalling_leads_back_to_the_copy_that_was_there_first(player, enabled_again):
    player.put("My Agents/ball.agents", toy(version=0))
    before = snapshot(player.root)
    player.install("ball.agents", toy(version=1))
    player.run("disable", "Ball")
    assert player.read("My Agents/ball.agents") is None
    if enabled_again:
        player.run("enable", "Ball")
        player.install("ball.agents", toy(version=2))
    player.run("uninstall", "Ball")
    assert snapshot(player.root) == before


def test_uninstalling_a_disabled_addon_takes_its_sprites_too(player):
    before = snapshot(player.root)
    bring(player, by_hand=False)
    player.run("disable", "Ball")
    player.run("uninstall", "Ball")
    assert snapshot(player.root) == before


def test_a_sprite_stays_for_a_disabled_addon_when_its_owner_is_uninstalled(player):
    bring(player, by_hand=False)
    player.put("My Agents/kite.agents", toy(name="Kite", species=7, uses="ball"))
    player.run("disable", "Kite")
    player.run("uninstall", "Ball")
    player.run("doctor", "--fix")
    assert player.read("Images/ball.s16")


@both_ways
@pytest.mark.parametrize("colour", [None, GREEN], ids=["same", "newer"])
def test_installing_a_disabled_addon_enables_it(player, by_hand, colour):
    bring(player, by_hand)
    player.run("disable", "Ball")
    before = snapshot(player.root)
    content = toy(files={"ball.s16": sprite(colour)}) if colour else toy()
    answer = player.install("ball.agents", content)
    assert answer["summary"] == ("enable and upgrade Ball" if colour else "enable Ball")
    assert statuses(player) == {"ball.agents": "installed"}
    assert player.read("Images/ball.s16") == (sprite(GREEN) if colour else sprite(as_555=True))
    player.run("undo")
    assert snapshot(player.root) == before


@both_ways
def test_a_rival_may_be_installed_and_then_the_two_cannot_both_be_enabled(player, by_hand):
    bring(player, by_hand)
    player.run("disable", "Ball")
    answer = player.install("rival.agents", toy(name="Rival"))
    assert "ball.agents is disabled, and cannot be enabled" in answer["warnings"][0]["message"]
    refused = player.ask("enable", "Ball", status=1)
    assert (refused["applied"], "classifier-clash" in rules(refused)) == (False, True)
    assert player.ask("enable", "Ball", "--force")["applied"]


@both_ways
def test_the_sprite_of_a_disabled_addon_is_not_given_to_a_newcomer(player, by_hand):
    bring(player, by_hand)
    player.run("disable", "Ball")
    other = toy(name="Rival", species=7, files={"ball.s16": sprite(BLUE)}, uses="ball")
    assert "file-clash" in rules(player.install("rival.agents", other, status=1))
    player.install("rival.agents", other, "--force")
    assert "file-clash" in rules(player.ask("doctor", "--fix", status=None))
    assert player.read("Images/ball.s16") == sprite(as_555=True)


@both_ways
def test_the_catalogue_of_a_disabled_addon_still_counts_but_not_against_itself(player, by_hand):
    words = catalogue("Toy Words")
    bring(player, by_hand, toy(files={"ball.s16": sprite(), "ball.catalogue": words}))
    player.put("Catalogue/ball.catalogue", words)
    player.run("disable", "Ball")
    other = toy(name="Kite", species=7, files={"kite.catalogue": catalogue("Toy Words", "Other")})
    assert "catalogue-clash" in rules(player.install("kite.agents", other, status=1))
    assert rules(player.ask("enable", "Ball")) == []


def test_a_second_version_is_not_enabled(player):
    bring(player, by_hand=False)
    player.run("disable", "Ball")
    player.put("My Agents/ball2.agents", toy(version=2))
    assert "a version of the same add-on" in player.run("enable", "Ball", status=1).stderr


def test_two_addons_of_one_file_name_can_both_be_disabled_and_enabled(player_of):
    player = player_of(Game.C1)
    player.install("toy.cob", toy(Game.C1))
    player.run("disable", "Ball")
    player.install("toy.cob", toy(Game.C1, "Kite", 7))
    player.run("disable", "toy.cob")
    player.run("enable", "Ball", "Kite")
    assert statuses(player) == {"toy.cob": "installed", "toy_2.cob": "installed"}
    assert player.read("toy.rcb") != player.read("toy_2.rcb") is not None
    player.run("uninstall", "--all")
    assert not list(player.root.rglob("toy*"))


def test_the_player_hears_of_an_addon_that_takes_a_file_from_the_disabled_one(player):
    player.install("ball.agents", toy())
    player.install("kite.agents", toy(name="Kite", species=7, uses="ball"))
    [warning] = player.ask("disable", "Ball")["warnings"]
    assert (warning["file"], "ball.s16" in warning["message"]) == ("My Agents/kite.agents", True)


def test_a_script_is_hidden_when_all_that_came_with_it_is_disabled(player):
    player.put(SCRIPT, b"* The game's own.\n")
    before = snapshot(player.root)
    download = {"ball.agents": toy(), "kite.agents": KITE, SCRIPT: b"setv va00 1\n"}
    player.install("toys.zip", download, "--force")
    player.run("disable", "Ball")
    assert player.read(SCRIPT) == download[SCRIPT]
    player.run("disable", "Kite")
    assert player.read(SCRIPT) == before[SCRIPT]
    player.run("enable", "Ball")
    assert player.read(SCRIPT) == download[SCRIPT]
    player.run("uninstall", "Ball")
    assert player.read(SCRIPT) == before[SCRIPT]
    player.run("uninstall", "Kite")
    assert snapshot(player.root) == before


@pytest.mark.parametrize("script", [b"setv va00 1\n", b"setv va00 2\n", None])
def test_an_upgrade_leaves_no_script_hidden(player, script):
    before, old = snapshot(player.root), b"setv va00 1\n"
    player.install("ball.zip", {"ball.agents": toy(), SCRIPT: old})
    player.run("disable", "Ball")
    player.install(
        "ball.zip", {"ball.agents": toy(version=2)} | ({SCRIPT: script} if script else {})
    )
    assert player.read(SCRIPT) == (script or old)
    assert not list(player.root.rglob(HIDDEN))
    player.run("uninstall", "Ball")
    assert snapshot(player.root) == before


def test_a_disabled_egg_keeps_its_body_its_genome_and_its_slot(player):
    player.install("moss.zip", {"moss.agents": egg_agent({}).to_bytes(), **breed_files()})
    assert set(actions(player.ask("disable", "Moss"))) == {
        "My Agents/moss.agents",
        f"My Agents/{HIDDEN}/moss.agents",
    }
    assert rules(player.ask("enable", "Moss")) == []


@pytest.mark.parametrize("game", [Game.C1, Game.C2, Game.DS])
@pytest.mark.parametrize("way_back", ["enable", "install"])
def test_a_breed_of_loose_files_hides_only_its_genome(player_of, game, way_back):
    player = player_of(game)
    download = player.download("moss.zip", in_game_folders(breed_files(game.profile.generation)))
    player.run("install", download)
    before = snapshot(player.root)
    answer = player.ask("disable", "moss")
    assert set(actions(answer)) == {"Genetics/moss.gen", f"Genetics/{HIDDEN}/moss.gen"}
    assert statuses(player) == {"moss.zip": "disabled"}
    player.run(way_back, "moss" if way_back == "enable" else download)
    assert (snapshot(player.root), statuses(player)) == (before, {"moss.zip": "installed"})


def test_a_genome_stays_while_an_egg_from_elsewhere_lays_it(player):
    player.install("body.zip", breed_files())
    player.install("egg.agents", egg_agent({}).to_bytes())
    player.run("disable", "body.zip")
    assert player.read("Genetics/moss.gen")
    player.run("disable", "egg.agents")
    assert player.read("Genetics/moss.gen") is None
    player.run("enable", "egg.agents")
    assert player.read("Genetics/moss.gen")


def test_what_a_saved_world_unpacked_stays(player):
    player.install("ball.agents", toy(files={"ball.s16": sprite(), "ball.wav": b"RIFF"}))
    unpacked = {"My Worlds/Home/Images/ball.s16": sprite(), "Sounds/ball.wav": b"RIFF"}
    for name, content in unpacked.items():
        player.put(name, content)
    player.run("disable", "Ball")
    player.run("doctor", "--fix")
    assert {name: player.read(name) for name in unpacked} == unpacked


@pytest.mark.parametrize("unpacked", [False, True])
def test_a_newcomer_is_settled_with_what_is_disabled(player, unpacked):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    if unpacked:
        unpack(player, Game.DS, 0)
    player.run("disable", "Kite")
    assert not player.install("drum.zip", rival(Game.DS, 1, CLASHES), "--settle")["warnings"]
    player.run("enable", "Kite")
    assert_each_has_its_own(player, Game.DS)


def test_a_settled_addon_that_is_disabled_gets_its_moves_again(player):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    made = moves(player.install("drum.zip", rival(Game.DS, 1, CLASHES), "--settle"))
    player.run("disable", "Drum")
    assert moves(player.install("drum.zip", rival(Game.DS, 1, CLASHES, version=2))) == made
    assert statuses(player) == {"drum.agents": "installed", "kite.agents": "installed"}
    assert_each_has_its_own(player, Game.DS, versions=(1, 2))


@pytest.mark.parametrize("game", Game)
@pytest.mark.parametrize("unpacked", [False, True])
def test_an_addon_that_comes_back_to_a_clash_is_settled_in_the_same_step(player_of, game, unpacked):
    player, shared = player_of(game), CLASSIC_CLASHES if game.is_classic else CLASHES
    empty = snapshot(player.root)
    player.install("kite.zip", rival(game, 0, shared))
    player.install("yoyo.zip", rival(game, 2))
    if unpacked:
        unpack(player, game, 0)
    player.run("disable", "Kite", "Yoyo")
    player.install("drum.zip", rival(game, 1, shared), "--force")
    before = snapshot(player.root)
    assert "add --settle" in player.run("enable", "Kite", status=1).stdout
    assert moves(player.ask("enable", "Kite", "Yoyo", "--settle"))
    assert set(statuses(player).values()) == {"installed"}
    player.run("undo")
    assert snapshot(player.root) == before
    player.run("enable", "Kite", "Yoyo", "--settle")
    assert_each_has_its_own(player, game, 3)
    assert rules(player.ask("doctor")) == []
    player.run("uninstall", "--all")
    assert snapshot(player.root) == empty


def test_a_version_that_is_kept_disabled_does_not_stop_settling(player):
    player.put(f"My Agents/{HIDDEN}/drum.agents", rival(Game.DS, 1, ["classifier"])["drum.agents"])
    player.put("My Agents/drum.agents", rival(Game.DS, 1, version=2)["drum.agents"])
    player.install("kite.zip", rival(Game.DS, 0, ["classifier"]))
    assert moves(
        player.install("drum.zip", rival(Game.DS, 1, ["classifier"], version=3), "--settle")
    )
    assert player.read(f"My Agents/{HIDDEN}/drum.agents")


def test_installing_loose_files_again_enables_them_though_none_had_to_move(player):
    player.install("ding.wav", b"RIFF")
    player.run("disable", "ding.wav")
    assert player.install("ding.wav", b"RIFF")["summary"] == "enable ding.wav"
    assert statuses(player) == {"ding.wav": "installed"}


def test_a_disabled_addon_is_ejected_with_its_moves(player, engine, over_tcp):
    player.install("kite.zip", rival(Game.DS, 0, ["classifier"]))
    download = player.download("drum.zip", rival(Game.DS, 1, ["classifier"]))
    [(_, old, new)] = moves(player.ask("install", download, "--settle"))
    player.run("disable", "Drum")
    player.run("eject", download, *over_tcp)
    assert (new in " ".join(engine.log), old in " ".join(engine.log)) == (True, False)
    assert "is disabled" in player.run("doctor", "--settle", "Drum", status=2).stderr


@pytest.mark.parametrize("game", [Game.C1, Game.DS])
@pytest.mark.parametrize("back", [True, False], ids=["back", "aside"])
def test_an_addon_that_the_player_moves_is_still_known(player_of, game, back):
    player, mix = player_of(game), CLASSIC_CLASHES if game.is_classic else CLASHES
    player.install("kite.zip", rival(game, 0, mix))
    before = snapshot(player.root)
    made = moves(player.install("drum.zip", rival(game, 1, mix), "--settle"))
    files = [path for path in player.root.rglob("drum.*") if path.suffix != ".catalogue"]
    folder = files[0].parent / HIDDEN
    if back:
        player.run("disable", "Drum")
        for file in files:
            (folder / file.name).rename(file)
    else:
        folder.mkdir()
        for file in files:
            file.rename(folder / file.name)
    listed = [addon["status"] for addon in player.ask("list")["addons"]]
    assert listed == ["installed" if back else "disabled", "installed"]
    assert not player.ask("enable" if back else "disable", "Drum")["applied"]
    assert moves(player.install("drum.zip", rival(game, 1, mix, version=2))) == made
    player.run("uninstall", "Drum")
    with suppress(FileNotFoundError):
        folder.rmdir()
    assert snapshot(player.root) == before


@pytest.mark.parametrize("command", [("enable", "Kite"), ("sets", "use", "Kite"), ("doctor",)])
def test_settling_gets_clear_of_the_files_that_a_disabled_rival_has_left(player, command):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    player.run("sets", "save", "Kite")
    player.run("disable", "Kite")
    player.install("drum.zip", rival(Game.DS, 1, CLASHES))
    unpack(player, Game.DS, 1)
    if command[0] != "sets":
        player.run("disable", "Drum")
    if command[0] == "doctor":
        player.run("enable", "Kite", "--force")
    assert ("file", "look.s16", "look_2.s16") in moves(player.ask(*command, "--settle"))
    player.run("enable", "Drum")
    assert_each_has_its_own(player, Game.DS)


def test_a_clash_that_settling_leaves_is_explained(player, monkeypatch):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    player.run("disable", "Kite")
    player.install("drum.zip", rival(Game.DS, 1, CLASHES))
    monkeypatch.setattr(Arena, "in_any_clash", lambda _: set())
    said = player.run("enable", "Kite", "--settle", status=1)
    assert ("no move was found" in said.stderr, "add --settle" in said.stdout) == (True, False)
