import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.game.state.world import FEWEST_STOCK_SPRITES
from cobsmith.profiles.games import Game
from tests.support import editions
from tests.support.creatures import creature_file
from tests.support.editions import snapshot
from tests.support.player import (
    BLUE,
    GREEN,
    Player,
    actions,
    c1_sprite,
    catalogue,
    needs_unix,
    rules,
    sprite,
    toy,
    zipped,
)

KITE = toy(name="Kite", species=7)


def diagnosis(player, *arguments):
    return rules(player.ask("doctor", *arguments, status=None))


def assert_fixed(player, rule):
    """The rule fires, nothing changes until --fix, all is well after it, and undo goes back."""
    before = snapshot(player.root)
    assert diagnosis(player) == [rule]
    assert diagnosis(player, "--fix", "--dry-run") == [rule]
    assert snapshot(player.root) == before
    assert player.ask("doctor", "--fix")["applied"]
    assert diagnosis(player) == []
    player.run("undo")
    assert snapshot(player.root) == before
    player.run("doctor", "--fix")


@pytest.mark.parametrize("game", Game)
def test_a_healthy_game_has_no_findings_and_is_not_written_to(player_of, game):
    player = player_of(game)
    assert diagnosis(player) == []
    assert not (player.root / ".cobsmith").exists()
    files = {f"ball{game.profile.addon_suffix}": toy(game), "ball.spr": c1_sprite()}
    player.install("ball.zip", files)
    assert diagnosis(player) == []


@pytest.mark.parametrize("place", ["Images/ball.s16", "My Worlds/Albia/Images/ball.s16"])
def test_stale_file(player, place):
    player.put("My Agents/ball.agents", toy())
    player.put(place, sprite(BLUE))
    player.run("doctor", status=1)
    assert_fixed(player, "stale-file")
    assert player.read(place) == sprite()


def test_stale_file_in_creatures_2(player_of):
    player = player_of(Game.C2)
    player.install("ball.cob", toy(Game.C2, files={"ball.s16": sprite(BLUE)}))
    player.put("Images/BALL.S16", sprite(BLUE))
    player.put("Objects/ball.cob", toy(Game.C2))
    assert_fixed(player, "stale-file")


@pytest.mark.parametrize(
    ("game", "place"),
    [
        (Game.C2, "Images/ball.s16"),
        (Game.DS, "Sounds/music.mng"),
        (Game.DS, "Genetics/norn.gen"),
        (Game.DS, "Images/shared.s16"),
    ],
)
def test_a_file_that_could_be_stock_is_replaced_only_by_force(player_of, game, place):
    player, name = player_of(game), place.rpartition("/")[2]
    folder, suffix = game.profile.addon_folder.value, game.profile.addon_suffix
    kite = open_addon(toy(game, "Kite", 7))
    kite.agents[0].add_dependency("shared.s16")
    player.put(f"{folder}/kite{suffix}", kite.to_bytes())
    addon = player.put(f"{folder}/ball{suffix}", toy(game, files={name: sprite()}))
    player.put(place, sprite(BLUE))
    answer = player.ask("doctor", "--fix", status=None)
    assert "stale-file" in rules(answer, but=("note", "error"))
    player.run("install", addon, status=1)
    assert player.read(place) == sprite(BLUE)
    player.run("install", addon, "--force")
    assert player.read(place) == sprite()
    assert "stale-file" not in diagnosis(player)


def test_an_upgrade_does_not_take_a_stock_file_for_the_old_versions(player_of):
    player = player_of(Game.C2)
    player.put("Images/ball.s16", sprite(BLUE))
    player.put("Objects/ball.cob", toy(Game.C2, uses="ball"))
    player.install("ball.cob", toy(Game.C2, version=2), status=1)
    assert player.read("Images/ball.s16") == sprite(BLUE)


def test_a_converted_sprite_is_not_stale(player):
    player.put("My Agents/ball.agents", toy())
    player.put("Images/ball.s16", sprite(as_555=True))
    assert diagnosis(player) == []


def test_a_fixed_file_is_still_owned(player):
    before = snapshot(player.root)
    player.install("ball.agents", toy())
    player.put("Images/ball.s16", sprite())
    player.put("My Agents/ball.agents", toy(files={"ball.s16": sprite(GREEN)}))
    assert_fixed(player, "stale-file")
    player.run("uninstall", "Ball", "--force")
    assert snapshot(player.root) == before


@pytest.mark.parametrize(("path", "category"), [("Images/a00a.s16", 2), ("engine.exe", 0)])
def test_fix_never_replaces_what_may_be_the_games_own(player_of, path, category):
    player, addon, name = player_of(Game.C3), open_addon(toy(Game.C3)), path.rpartition("/")[2]
    addon.add_asset(name, sprite())
    addon.agents[0].add_dependency(name, category)
    player.put("My Agents/ball.agents", addon.to_bytes())
    player.put(path, sprite(BLUE))
    assert actions(player.ask("doctor", "--fix", status=None)) == {}


def test_a_stale_file_in_the_docked_game_is_got_in_front_of(host, run, tmp_path):
    player = Player(run, editions.docked(host).root, tmp_path)
    player.put("My Agents/ball.agents", toy())
    player.put("../Creatures 3/Images/ball.s16", sprite(BLUE))
    assert_fixed(player, "stale-file")
    assert player.read("../Creatures 3/Images/ball.s16") == sprite(BLUE)


def test_orphan_file_only_where_the_owner_is_known(player):
    player.install("ball.agents", toy())
    player.put("Images/ball.s16", sprite(as_555=True))
    player.put("Images/unknown.s16", sprite())
    addon = (player.root / "My Agents/ball.agents").rename(player.root / "My Agents/b.agents")
    assert diagnosis(player) == []
    addon.unlink()
    assert_fixed(player, "orphan-file")
    assert [path.name for path in (player.root / "Images").iterdir()] == ["unknown.s16"]


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        ("Images/Ball.S16", sprite(), "Images/ball.s16"),
        ("My Agents/Kite.AGENTS", KITE, "My Agents/Kite.agents"),
        ("Bootstrap/010/Patch.COS", b"inst\n", "Bootstrap/010/Patch.cos"),
    ],
)
@needs_unix
def test_file_case_matters_only_to_the_linux_engine(host, run, name, content, wanted):
    under_wine = Player(run, editions.ds(host).root, None)
    under_wine.put(name, content)
    assert diagnosis(under_wine) == []
    on_linux = Player(run, editions.linux(host).root, None)
    on_linux.put(name, content)
    assert_fixed(on_linux, "file-case")
    assert on_linux.read(wanted) == content


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        ("My Agents/toys/kite.agents", KITE, "My Agents/kite.agents"),
        ("My Agents/kite.agents.txt", KITE, "My Agents/kite.agents"),
        ("My Agents/kite", KITE, "My Agents/kite.agents"),
        ("kite.agents", KITE, "My Agents/kite.agents"),
        ("My Agents/A00Z.s16", sprite(), "Images/a00z.s16"),
    ],
)
def test_misplaced_file(player, name, content, wanted):
    player.put(name, content)
    assert_fixed(player, "misplaced-file")
    assert player.read(wanted) == content


@needs_unix
def test_a_windows_copy_on_linux_is_told_only_of_what_addons_use(player):
    player.put("Images/Stock.S16", sprite())
    player.put("Images/Ball.S16", sprite())
    player.put("My Agents/ball.agents", toy(uses="ball"))
    assert_fixed(player, "file-case")
    assert player.read("Images/Stock.S16")


def test_what_was_put_aside_on_purpose_stays_there(player):
    player.put("My Agents/ball.agents", toy())
    player.put("My Agents/spare/ball.agents", toy(version=2))
    player.put("My Agents/kite.agents.bak", KITE)
    player.put("My Agents/readme.txt", b"Enjoy")
    assert diagnosis(player) == []
    player.put("My Agents/Disabled/kite.agents", KITE)
    player.put("My Agents/kite.zip", zipped({"kite.agents": KITE}))
    answer = player.ask("doctor", "--fix")
    assert (rules(answer), actions(answer)) == (["misplaced-file"] * 2, {})


def test_in_the_main_folder_only_a_file_that_an_addon_needs_is_misplaced(player_of):
    player = player_of(Game.C1)
    player.put("intro.wav", b"RIFF")
    player.install("ball.cob", toy(Game.C1))
    player.put("ball.spr", c1_sprite())
    assert set(actions(player.ask("doctor", "--fix"))) == {"ball.spr", "Images/ball.spr"}


def test_detected_broken(player):
    player.put("My Agents/kite.agents.detected_broken", KITE)
    assert_fixed(player, "detected-broken")
    assert player.read("My Agents/kite.agents") == KITE
    player.put("My Agents/kite.agents.detected_broken", KITE[:-9])
    assert_fixed(player, "detected-broken")
    player.put("My Agents/ball.agents.detected_broken", toy()[:-9])
    assert "download it again" in player.run("doctor", "--fix").stdout


def test_a_file_that_was_detected_broken_outlives_another_with_its_name(player):
    player.put("My Agents/toy.agents", toy())
    player.put("My Agents/toy.agents.detected_broken", KITE)
    assert_fixed(player, "detected-broken")
    assert player.read("My Agents/toy_2.agents") == KITE


def test_a_damaged_creature_is_never_deleted(player):
    player.put("My Creatures/a.creature", creature_file())
    player.put("My Creatures/a.creature.detected_broken", creature_file()[:-9])
    assert actions(player.ask("doctor", "--fix", status=None)) == {}


def test_a_hyphen_is_fixed_and_the_ledger_follows(player):
    player.install("my-ball.agents", toy())
    player.put("My Agents/my-kite.agents", KITE)
    assert_fixed(player, "hidden-by-name")
    assert actions(player.ask("uninstall", "Ball")) == {"My Agents/my_ball.agents": "remove"}


def test_other_game(player_of):
    player = player_of(Game.C3)
    player.put("My Agents/ball.agents", toy())
    assert diagnosis(player) == ["other-game"]


def test_a_block_that_this_game_never_lists_is_not_its_concern(player):
    addon = open_addon(toy())
    addon.add_agent("Ball (C3)", Game.C3).set_scripts(["nonsense\n"])
    assert rules(player.install("ball.agents", addon.to_bytes())) == []
    answer = player.ask("doctor", "ball")
    assert (rules(answer), [agent["agent"] for agent in answer["agents"]]) == ([], ["Ball"])


def test_the_rules_for_addons_run_over_the_whole_folder(player):
    player.put("My Agents/ball.agents", toy())
    player.put("My Agents/kite.agents", toy(name="Kite", version=2))
    player.put("My Agents/page.agents", b"<html>")
    player.put("Catalogue/one.catalogue", catalogue("twice"))
    player.put("Catalogue/two.catalogue", catalogue("twice", "Other words"))
    assert {"script-clash", "damaged-file", "catalogue-clash"} <= set(diagnosis(player))


@pytest.mark.parametrize("game", Game)
def test_only_a_game_with_its_own_files_shows_that_one_is_not_stock(player_of, game):
    player = player_of(game)
    answer = player.install(f"ball{game.profile.addon_suffix}", toy(game, uses="blnk"))
    assert rules(answer) == diagnosis(player) == []
    for number in range(FEWEST_STOCK_SPRITES):
        player.put(f"Images/st{number}{game.profile.sprite_suffixes[0]}", b"")
    assert rules(player.ask("doctor", status=1)) == ["file-undeclared"]


def test_stock_scripts_count_also_for_check(player):
    player.put("Bootstrap/010 Docking Station/ball.cos", b"scrp 2 13 100 1\nstop\nendm\n")
    assert "stock-override" in rules(
        player.ask("check", player.download("b.agents", toy()), status=None)
    )
    player.put("My Agents/ball.agents", toy())
    assert "stock-override" in diagnosis(player)


def test_a_spare_copy_is_not_said_to_be_in_the_injector(player):
    player.put("My Agents/ball.agents", toy())
    player.put("My Agents/ball.agents.txt", toy())
    said = player.run("doctor", "ball").stdout
    assert "ball.agents, should be" in said
    assert "ball.agents.txt" not in said


def test_why_is_my_agent_not_in_the_injector(player):
    player.put("My Agents/ball.agents", toy())
    player.put("My Agents/toys/flyer.agents", KITE)
    assert diagnosis(player, "Ball") == []
    assert "Docking Station injector" in player.run("doctor", "ball").stdout
    assert diagnosis(player, "Kite") == diagnosis(player, "flyer.agents") == ["misplaced-file"]
    assert "cobsmith install" in player.run("doctor", "Drum", status=1).stdout


def test_the_rules_are_explained(run):
    assert "never" in run("check", "--explain", "stale-file").stdout
