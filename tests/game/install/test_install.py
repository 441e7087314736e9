import stat
import zipfile

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.cli import game as game_plans
from cobsmith.errors import OverwriteError
from cobsmith.operations.game import apply_plan, plan_install
from cobsmith.profiles.games import Game
from tests.support import editions
from tests.support.corpus import corpus_files
from tests.support.creatures import creature_file
from tests.support.editions import EDITIONS, snapshot
from tests.support.links import link_or_skip
from tests.support.player import (
    BLUE,
    GREEN,
    Player,
    actions,
    c1_sprite,
    catalogue,
    needs_links,
    rules,
    sprite,
    toy,
    zipped,
)


def reason(answer, name):
    [found] = [action["reason"] for action in answer["actions"] if action["path"].endswith(name)]
    return found


@pytest.mark.parametrize("make", EDITIONS)
def test_each_edition_gets_its_files_where_it_reads_them(host, run, tmp_path, make):
    edition = make(host)
    player, before = Player(run, edition.root, tmp_path), snapshot(host.system_root)
    addon = f"ball{edition.game.profile.addon_suffix}"
    loose = "a00z" + edition.game.profile.sprite_suffixes[0]
    player.install("ball.zip", {addon: toy(edition.game), f"art/{loose}": sprite()})
    assert (edition.addons / addon).read_bytes() == toy(edition.game)
    assert (edition.images / loose).read_bytes() == sprite()
    player.run("uninstall", "Ball")
    assert snapshot(host.system_root) == before


@pytest.mark.parametrize("download", corpus_files("downloads/*.zip"))
def test_real_downloads_install_or_are_for_another_game(host, run, download):
    for make in (editions.c1, editions.c2, editions.c3, editions.ds, editions.linux):
        player, before = Player(run, make(host).root, None), snapshot(host.system_root)
        answer = player.ask("install", download, status=None)
        if answer["applied"]:
            assert snapshot(host.system_root) != before
            player.run("uninstall", download.name)
        else:
            assert all("this is for" in refusal["message"] for refusal in answer["refusals"])
            assert answer["refusals"]
        assert snapshot(host.system_root) == before


def test_creatures_1_gets_a_derived_remover(player_of):
    player = player_of(Game.C1)
    files = {"Ball.cob": toy(Game.C1), "ball.spr": c1_sprite(), "ball.wav": b"RIFF"}
    assert set(actions(player.install("ball.zip", files))) == {
        "Ball.cob",
        "Ball.rcb",
        "Images/ball.spr",
        "Sounds/ball.wav",
    }
    remover = open_addon(player.root / "Ball.cob").agents[0].remover
    assert remover.text == "inst,enum 2 13 100,kill targ,next,scrx 2 13 100 1,endm"


def test_the_authors_remover_is_kept(player_of):
    player, rcb = player_of(Game.C1), toy(Game.C1, "Own remover")
    player.install("ball.zip", {"ball.cob": toy(Game.C1), "BALL.RCB": rcb})
    assert player.read("ball.rcb") == rcb


def test_a_plan_accounts_for_every_file_of_a_zip(player):
    answer = player.install(
        "pack.zip",
        {
            "readme.txt": b"Enjoy",
            "setup.exe": b"MZ",
            "disguised.wav": b"MZ\x90\0",
            "ball_v1.9.agents": toy(),
            "ball_v1.10.agents": toy(version=2),
            "ball.cos": b"inst",
            "extras/kite.agents": toy(name="Kite", species=101),
            "For C3/top.agents": toy(Game.C3, "Top", 102),
            "For C3/top.wav": b"RIFF",
            "more.zip": zipped({"drum.agents": toy(name="Drum", species=103)}),
            "Norn/A00Z.C16": sprite(),
            "Norn/a00z.att": b"0 0",
            "Norn/Norn.Z.gen": b"dna3",
            "Bootstrap/020 Patches/Fix.COS": b"inst",
        },
    )
    assert {path for path, verb in actions(answer).items() if verb == "add"} == {
        "My Agents/ball_v1.10.agents",
        "My Agents/drum.agents",
        "Images/a00z.c16",
        "Body Data/a00z.att",
        "Genetics/Norn.Z.gen",
        "Bootstrap/020 Patches/Fix.cos",
    }
    for name, words in {
        "readme.txt": "to read",
        "setup.exe": "program",
        "disguised.wav": "program",
        "ball_v1.9.agents": "newer version",
        "ball.cos": "script",
        "kite.agents": "extras",
        "top.agents": "for Creatures 3",
        "top.wav": "goes with top.agents",
    }.items():
        assert words in reason(answer, name)


def test_a_folder_of_downloads_installs_the_newest_of_each(player, tmp_path):
    player.download("ball_1.3.zip", {"ball.agents": toy(version=3)})
    player.download("ball.zip", {"ball.agents": toy()})
    player.download("kite.agents", toy(name="Kite", species=101))
    player.run("install", tmp_path / "downloads")
    assert player.read("My Agents/ball.agents") == toy(version=3)
    assert player.read("My Agents/kite.agents")


def test_a_version_in_the_agents_name_is_still_a_version(player):
    player.install("ball.agents", toy())
    update = toy(name="Ball Update v1.5", version=2)
    answer = player.install("ball.zip", {"ball.agents": toy(), "Ball Update v1.5.agents": update})
    assert [path.name for path in (player.root / "My Agents").iterdir()] == [
        "Ball Update v1.5.agents"
    ]
    assert answer["summary"].startswith("upgrade")
    player.install("ball 2.agents", toy(name="Ball 2", version=3), status=1)


def test_a_docked_game_prefers_its_own_edition(host, run, tmp_path):
    player = Player(run, editions.docked(host).root, tmp_path)
    player.install("ball.zip", {"C3/ball.agents": toy(Game.C3), "DS/ball.agents": toy()})
    assert player.read("My Agents/ball.agents") == toy()


def test_a_folder_that_holds_the_whole_download_is_not_an_option(player):
    files = {"Old Boot/ball.agents": toy(), "Old Boot/extras/kite.agents": toy(name="Kite")}
    assert player.install("boot.zip", files)["summary"] == "install Ball"


def test_a_project_is_not_taken_for_loose_files(player):
    download = player.download("ball.zip", {"cobsmith.toml": b"", "sounds/ball.wav": b"RIFF"})
    assert "has to be built first" in player.run("install", download, status=2).stderr


def test_dry_run_and_repeat_change_nothing(player):
    assert not player.install("ball.agents", toy(), "--dry-run")["applied"]
    assert not (player.root / ".cobsmith").exists()
    assert player.install("ball.agents", toy())["applied"]
    again = player.install("ball (1).agents", toy())
    assert (again["applied"], actions(again)) == (False, {"My Agents/ball.agents": "keep"})


@pytest.mark.parametrize(
    ("game", "other"), [(Game.DS, Game.C3), (Game.C3, Game.DS), (Game.C2, Game.C1)]
)
def test_the_wrong_game_needs_force(player_of, game, other):
    player, name = player_of(game), f"ball{other.profile.addon_suffix}"
    before = snapshot(player.root)
    answer = player.install(name, toy(other), status=1)
    assert other.profile.title in answer["refusals"][0]["message"]
    assert snapshot(player.root) == before
    assert player.install(name, toy(other), "--force")["applied"]


def test_among_good_downloads_the_way_on_is_to_skip_those_for_another_game(player):
    folder = player.download("both.zip", {"a.agents": toy(), "a.cob": toy(Game.C2)}).parent
    player.download("drum.cob", toy(Game.C2, "Drum", 103))
    refused = player.run("install", folder, status=1)
    assert "add --skip-refused" in refused.stdout
    assert ("drum.cob: error" in refused.stderr, "a.cob: error" in refused.stderr) == (True, False)


def test_the_readmes_of_many_downloads_are_cut_short_together(player):
    for number in range(9):
        files = {"readme.txt": b"Hi", f"{number}.xyz": b"", f"a{number}.wav": b"RIFF"}
        folder = player.download(f"{number}.zip", files).parent
    assert player.run("install", folder).stdout.count("readme.txt") == 4


def test_a_docked_game_takes_creatures_3_agents(host, run, tmp_path):
    player = Player(run, editions.docked(host).root, tmp_path)
    assert player.install("ball.agents", toy(Game.C3))["applied"]


def test_without_a_folder_the_addon_chooses_the_game(host, run, player):
    editions.c2(host)
    ds = editions.ds(host)
    run("install", player.download("ball.agents", toy()))
    assert (ds.addons / "ball.agents").exists()


def test_a_clash_with_what_is_installed_needs_force(player):
    player.put("My Agents/ball.agents", toy())
    kite = player.download("kite.agents", toy(name="Kite", version=2))
    text = player.run("install", kite, status=1).stdout
    assert "script-clash" in text
    assert "ball.agents" in text
    with pytest.raises(OverwriteError):
        apply_plan(plan_install([kite], player.root))
    assert player.read("My Agents/kite.agents") is None
    player.run("install", kite, "--force")
    assert player.read("My Agents/kite.agents")


def test_a_stock_sprite_is_not_replaced_even_by_force(player):
    player.put("Bootstrap/010 Docking Station/a.cos", b'new: simp 1 1 5 "ball" 1 0 0\n')
    player.put("Images/ball.s16", sprite(BLUE))
    assert "file-clash" in rules(player.install("ball.agents", toy(), "--force"))
    player.run("doctor", "--fix", status=None)
    assert player.read("Images/ball.s16") == sprite(BLUE)
    player.run("uninstall", "Ball")
    assert player.read("Images/ball.s16") == sprite(BLUE)


@pytest.mark.parametrize(
    ("name", "content"),
    [("Images/ball.s16", sprite(BLUE)), ("My Agents/BALL.agents", toy(name="Kite", species=7))],
)
def test_an_unknown_file_in_the_way_is_displaced_by_force_and_comes_back(player, name, content):
    player.put(name, content)
    before = snapshot(player.root)
    assert name in player.install("ball.agents", toy(), status=1)["refusals"][0]["message"]
    assert actions(player.install("ball.agents", toy(), "--force"))[name] == "replace"
    assert actions(player.ask("uninstall", "Ball"))[name] == "restore"
    assert snapshot(player.root) == before


@pytest.mark.parametrize(
    ("there", "given", "installed"),
    [
        ("my-plant.agents", "my-toy.agents", "my_toy.agents"),
        ("toy.agents", "toy-v2.agents", "toy_v2.agents"),
        ("toy-v2.agents", "toy.agents", "toy_2.agents"),
        ("plant.agents", "my-toy.agents", "my-toy.agents"),
        ("toy.agents", "toy-de.agents", "toy-de.agents"),
        ("plant.agents", "Toy.AGENTS", "Toy.agents"),
        ("plant.agents", "toy.agents.txt", "toy.agents"),
    ],
)
def test_a_file_is_named_so_that_the_game_sees_it(player, there, given, installed):
    player.put(f"My Agents/{there}", toy(name="Plant", species=7))
    assert actions(player.install(given, toy())) == {f"My Agents/{installed}": "add"}
    player.run("uninstall", given)


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_upgrade_refreshes_what_the_game_unpacked(player, by_hand):
    old = {"ball.s16": sprite(), "ball.catalogue": catalogue("ball"), "boing.wav": b"RIFF1"}
    new = {"ball.s16": sprite(GREEN), "ball2.catalogue": catalogue("ball"), "boing.wav": b"RIFF1"}
    empty = snapshot(player.root)
    if by_hand:
        player.put("My Agents/ball.agents", toy(files=old))
    else:
        player.install("ball.agents", toy(files=old))
    player.put("Images/ball.s16", sprite(as_555=True))
    player.put("Catalogue/ball.catalogue", old["ball.catalogue"])
    player.put("Sounds/boing.wav", b"RIFF1")
    first = snapshot(player.root)
    answer = player.install("ball2.agents", toy(files=new, version=2))
    assert answer["summary"] == "upgrade Ball"
    assert actions(answer) == {
        "My Agents/ball2.agents": "add",
        "My Agents/ball.agents": "remove",
        "Images/ball.s16": "replace",
        "Catalogue/ball.catalogue": "remove",
    }
    assert player.read("Images/ball.s16") == sprite(GREEN)
    player.install("ball3.agents", toy(files={"ball.s16": sprite(BLUE)}, version=3))
    player.run("uninstall", "Ball")
    assert snapshot(player.root) == (first if by_hand else empty)


def test_an_upgrade_refreshes_a_worlds_own_copy(player):
    player.install("ball.agents", toy())
    player.put("My Worlds/Albia/Images/ball.s16", sprite())
    player.install("ball.agents", toy(files={"ball.s16": sprite(GREEN)}))
    assert player.read("My Worlds/Albia/Images/ball.s16") == sprite(GREEN)


def test_an_upgrade_gets_in_front_of_a_copy_in_the_docked_game(host, run, tmp_path):
    player = Player(run, editions.docked(host).root, tmp_path)
    player.install("ball.agents", toy())
    player.put("../Creatures 3/Images/ball.s16", sprite())
    player.install("ball.agents", toy(files={"ball.s16": sprite(GREEN)}))
    assert player.read("Images/ball.s16") == sprite(GREEN)
    assert player.read("../Creatures 3/Images/ball.s16") == sprite()


def test_an_upgrade_leaves_a_sprite_that_another_addon_shares(player):
    player.install("ball.agents", toy())
    player.install(
        "kite.agents", toy(name="Kite", species=7, uses="ball", files={"ball.s16": sprite()})
    )
    player.put("Images/ball.s16", sprite())
    newer = toy(files={"ball.s16": sprite(GREEN)})
    assert "file-clash" in rules(player.install("ball.agents", newer, status=1))
    player.install("ball.agents", newer, "--force")
    assert player.read("Images/ball.s16") == sprite()


def test_an_upgrade_of_a_cob_alone_keeps_its_sprites_and_renews_its_remover(player_of):
    player = player_of(Game.C1)
    empty = snapshot(player.root)
    player.install("ball.zip", {"ball.cob": toy(Game.C1), "ball.spr": c1_sprite()})
    player.install("ball.cob", toy(Game.C1, species=101))
    assert player.read("Images/ball.spr") == c1_sprite()
    assert b"2 13 101" in player.read("ball.rcb")
    player.run("uninstall", "ball.cob")
    assert snapshot(player.root) == empty


def test_a_changed_classifier_keeps_the_old_version_for_eject(player):
    player.install("ball.agents", toy())
    [warning] = player.install("ball.agents", toy(species=101))["warnings"]
    kept = player.root / ".cobsmith/earlier/ball.agents"
    assert "2 13 100" in warning["message"]
    assert f'eject "{kept}"' in warning["remedy"]
    assert kept.read_bytes() == toy()
    player.run("uninstall", "Ball")
    assert not kept.exists()


def test_a_damaged_file_is_named_with_its_cause(player):
    cut = toy()[:-5]
    assert "cut short" in player.run("install", player.download("a.agents", cut), status=2).stderr
    files = {"a.agents": cut, "kite.agents": toy(name="Kite")}
    assert "cut short" in player.install("a.zip", files, status=1)["refusals"][0]["message"]
    assert "My Agents/kite.agents" in actions(player.install("a.zip", files, "--force"))
    assert player.read("My Agents/a.agents") is None


def test_a_download_with_nothing_to_install_says_why(player):
    download = player.download("tool.zip", {"tool.exe": b"MZ"})
    assert "program" in player.run("install", download, status=2).stderr


def test_no_name_leads_out_of_the_game(player_of, tmp_path):
    player = player_of(Game.C3)
    files = {"../../up.s16": sprite(), "C:\\abs.s16": sprite(), "ball.s16": sprite()}
    members = {"../../../ball.agents": toy(Game.C3, files=files), "/etc/x.wav": b"RIFF"}
    player.put("../up.s16", sprite())
    player.download("odd.zip", members)
    before = snapshot(tmp_path)
    answer = player.install("odd.zip", members, "--force")
    assert set(actions(answer)) == {"My Agents/ball.agents", "Sounds/x.wav"}
    player.run("uninstall", "odd.zip")
    assert snapshot(tmp_path).keys() == before.keys()


@needs_links
@pytest.mark.parametrize("link", ["My Agents", "My Agents/ball.agents", ".cobsmith"])
def test_no_link_leads_a_write_out_of_the_game(player, tmp_path, link):
    outside, path = tmp_path / "outside", player.root / link
    outside.mkdir()
    if path.is_dir():
        path.rmdir()
    link_or_skip(path, outside / path.name if path.suffix else outside)
    download = player.download("ball.agents", toy())
    assert "symbolic link" in player.run("install", download, "--force", status=2).stderr
    assert not any(outside.iterdir())


@pytest.mark.parametrize(("typed", "status"), [("y\n", 0), ("n\n", 1)])
def test_a_terminal_is_asked_first(player, run, monkeypatch, typed, status):
    monkeypatch.setattr(game_plans, "_at_a_terminal", lambda: True)
    download = player.download("ball.agents", toy())
    run("install", download, "--game", player.root, input=typed, status=status)
    assert (player.read("My Agents/ball.agents") is None) == bool(status)
    assert "Go ahead?" not in player.run("install", download, "--yes").output


def test_a_link_in_a_zip_is_left_out(player):
    link = zipfile.ZipInfo("boing.wav")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    answer = player.install("ball.zip", {"ball.agents": toy(), link: "../elsewhere.wav"})
    assert actions(answer) == {"My Agents/ball.agents": "add", "ball.zip/boing.wav": "skip"}


@pytest.mark.parametrize("game", Game)
def test_two_addons_with_one_file_name_are_both_installed(player_of, game):
    player, name = player_of(game), f"toy{game.profile.addon_suffix}"
    before = snapshot(player.root)
    player.install("toys.zip", {f"a/{name}": toy(game), f"b/{name}": toy(game, "Kite", 7)})
    listed = {addon["agents"][0]: addon["status"] for addon in player.ask("list")["addons"]}
    assert listed == {"Ball": "installed", "Kite": "installed"}
    player.run("uninstall", "toys.zip")
    assert snapshot(player.root) == before


@pytest.mark.parametrize("name", ["mine.creature", "other.creature"])
def test_no_export_takes_the_place_of_the_players_creature(player, name):
    mine = player.put("My Creatures/mine.creature", creature_file(name="Older"))
    assert actions(player.install(name, mine.read_bytes())) == {
        "My Creatures/mine.creature": "keep"
    }
    answer = player.install(name, creature_file(name="Younger"), "--force")
    assert list(actions(answer).values()) == ["add"]
    assert mine.read_bytes() == creature_file(name="Older")


def test_each_kind_of_creature_file_goes_to_its_folder_and_game(player_of):
    station, ship = player_of(Game.DS), player_of(Game.C3)
    warped = station.install("a.warp", creature_file(root_id="warp"), "--dry-run")
    assert actions(warped) == {"My Creatures/a.creature": "add"}
    family = creature_file(root_id="DFAM")
    assert actions(station.install("a.family", family)) == {"My Agents/a.family": "add"}
    assert (
        "for Docking Station"
        in ship.install("a.family", family, status=1)["refusals"][0]["message"]
    )
