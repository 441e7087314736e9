import pytest

from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.links import link_or_skip
from tests.support.player import BLUE, GREEN, actions, c1_sprite, needs_links, sprite, toy

KITE = toy(name="Kite", species=7, uses="ball", files={"ball.s16": sprite()})


@pytest.mark.parametrize("name", ["Ball", "ball", "TOY.agents", "toy", "pack.zip", "x/toy.agents"])
def test_names(player, name):
    player.install("pack.zip", {"toy.agents": toy()})
    assert actions(player.ask("uninstall", name)) == {"My Agents/toy.agents": "remove"}


def test_an_unknown_or_doubtful_name_is_refused(player):
    player.put("My Agents/one.agents", toy())
    player.put("My Agents/two.agents", toy())
    assert '"Ball"' in player.run("uninstall", "Bal", status=2).stderr
    assert "could mean" in player.run("uninstall", "Ball", status=2).stderr


@pytest.mark.parametrize("unpacked", [sprite(), sprite(as_555=True)])
def test_what_the_game_unpacked_goes_too_with_a_warning(player, unpacked):
    before = snapshot(player.root)
    player.install("ball.agents", toy())
    player.put("Images/ball.s16", unpacked)
    assert "saved world" in player.run("uninstall", "Ball").stderr
    assert snapshot(player.root) == before


def test_a_file_that_was_there_before_stays(player):
    player.put("Images/ball.s16", sprite(as_555=True))
    player.install("ball.agents", toy())
    assert actions(player.ask("uninstall", "Ball"))["Images/ball.s16"] == "keep"
    assert player.read("Images/ball.s16") == sprite(as_555=True)


def test_a_file_that_the_player_changed_stays(player):
    player.install("ball.agents", toy())
    player.put("Images/ball.s16", sprite(BLUE))
    assert actions(player.ask("uninstall", "Ball"))["Images/ball.s16"] == "keep"
    assert player.read("Images/ball.s16") == sprite(BLUE)


@pytest.mark.parametrize("by_hand", [True, False])
def test_an_addon_that_is_not_as_we_left_it_needs_force(player, by_hand):
    if not by_hand:
        player.install("ball.agents", toy())
    player.put("My Agents/ball.agents", toy(version=2))
    player.run("uninstall", "Ball", status=1)
    assert player.read("My Agents/ball.agents")
    player.run("uninstall", "Ball", "--force")
    assert player.read("My Agents/ball.agents") is None
    player.run("undo")
    assert player.read("My Agents/ball.agents") == toy(version=2)


@pytest.mark.parametrize("order", [("Ball", "Kite"), ("Kite", "Ball")])
@pytest.mark.parametrize("unpacked_early", [True, False])
def test_a_shared_file_stays_until_its_last_owner_goes(player, order, unpacked_early):
    before = snapshot(player.root)
    player.install("ball.agents", toy())
    if unpacked_early:
        player.put("Images/ball.s16", sprite())
    player.install("kite.agents", KITE)
    player.put("Images/ball.s16", sprite())
    player.run("uninstall", order[0])
    assert player.read("Images/ball.s16") == sprite()
    player.run("uninstall", order[1])
    assert snapshot(player.root) == before


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_file_stays_for_an_addon_that_only_uses_it(player_of, by_hand):
    player, kite = player_of(Game.C1), toy(Game.C1, "Kite", 7, uses="ball")
    before = snapshot(player.root)
    player.install("ball.zip", {"ball.cob": toy(Game.C1), "ball.spr": c1_sprite()})
    (player.put if by_hand else player.install)("kite.cob", kite)
    assert actions(player.ask("uninstall", "Ball"))["Images/ball.spr"] == "keep"
    assert [addon["name"] for addon in player.ask("list")["addons"]] == ["kite.cob"]
    player.run("uninstall", "Kite", "--force")
    assert snapshot(player.root) == before


@pytest.mark.parametrize("order", [("green.zip", "blue.zip"), ("blue.zip", "green.zip")])
def test_files_forced_over_one_another_unwind_in_any_order(player, order):
    player.put("Images/a00a.s16", sprite())
    before = snapshot(player.root)
    player.install("green.zip", {"a00a.s16": sprite(GREEN)}, "--force")
    player.install("blue.zip", {"a00a.s16": sprite(BLUE)}, "--force")
    player.run("uninstall", order[0])
    assert player.read("Images/a00a.s16") == sprite(BLUE if order[0] == "green.zip" else GREEN)
    player.run("uninstall", order[1])
    assert snapshot(player.root) == before


@needs_links
def test_a_link_in_a_files_place_is_left_alone(player, tmp_path):
    player.install("ball.agents", toy())
    (tmp_path / "elsewhere.s16").write_bytes(sprite())
    link_or_skip(player.root / "Images/ball.s16", tmp_path / "elsewhere.s16")
    player.run("uninstall", "Ball")
    assert player.read("Images/ball.s16") == sprite()


def test_a_game_can_be_moved(player, tmp_path):
    before = snapshot(player.root)
    player.install("ball.agents", toy())
    player.root = player.root.rename(tmp_path / "moved")
    player.run("uninstall", "Ball")
    assert snapshot(player.root) == before


def test_undo_goes_back_one_change_at_a_time(player):
    states = [(snapshot(player.root), [])]

    def note():
        states.append((snapshot(player.root), player.ask("list")["addons"]))

    player.install("ball.agents", toy())
    player.put("Images/ball.s16", sprite())
    note()
    player.install("ball2.agents", toy(files={"ball.s16": sprite(GREEN)}))
    note()
    player.run("uninstall", "Ball")
    for state in reversed(states):
        player.run("undo")
        assert (snapshot(player.root), player.ask("list")["addons"]) == state
    assert "nothing to undo" in player.run("undo", status=1).stdout


def test_undo_leaves_a_file_that_has_changed_since(player):
    player.install("ball.agents", toy())
    player.put("My Agents/ball.agents", toy(version=2))
    assert actions(player.ask("undo")) == {"My Agents/ball.agents": "keep"}
    assert player.read("My Agents/ball.agents") == toy(version=2)


def test_an_undo_that_leaves_a_file_says_so(player):
    player.install("ball.agents", toy())
    player.put("My Agents/ball.agents", toy(version=2))
    said = player.run("undo")
    assert "stays in the game, as if copied in by hand: My Agents/ball.agents" in said.stderr
    assert said.stdout.endswith("Done, except for 1 file marked keep.\n")
    assert [addon["status"] for addon in player.ask("list")["addons"]] == ["by-hand"]


def test_json_has_every_name_but_the_history_keeps_a_short_title(player, tmp_path):
    files = {f"{letter}.s16": sprite() for letter in "uvwxyz"}
    player.install("ball.agents", toy(files=files))
    downloads = tmp_path / "many"
    downloads.mkdir()
    for number in range(1, 6):
        others = dict.fromkeys(files, sprite(GREEN)) if number == 1 else {}
        addon = toy(name=f"Toy {number}", species=number, files=others)
        (downloads / f"{number}.agents").write_bytes(addon)
    answer = player.ask("install", downloads, "--force")
    assert answer["summary"] == "install Toy 1, Toy 2, Toy 3 and 2 more"
    messages = [finding["message"] for finding in answer["findings"]]
    assert any(all(name in message for name in files) for message in messages), messages
    assert player.ask("uninstall", "--all")["summary"].endswith("and 3 more")


def test_list_tells_how_each_addon_got_there(player):
    assert "No add-ons" in player.run("list").stdout
    for number, name in enumerate(["changed", "installed", "missing"], start=1):
        player.install(f"{name}.agents", toy(name=name, species=number))
    player.put("My Agents/changed.agents", toy(name="changed", species=1, version=2))
    (player.root / "My Agents/missing.agents").unlink()
    player.put("My Agents/by-hand.agents", toy())
    player.put("My Agents/unreadable.agents", b"<html>")
    addons = player.ask("list")["addons"]
    assert len(addons) == 5
    assert all(addon["name"] == f"{addon['status']}.agents" for addon in addons)
    assert "Ball" in player.run("list").stdout


def test_all_takes_out_what_cobsmith_installed_and_nothing_else(player):
    player.put("My Agents/drum.agents", toy(name="Drum", species=3))
    player.install("ball.agents", toy())
    player.install("kite.agents", toy(name="Kite", species=2))
    player.run("uninstall", status=2)
    player.run("uninstall", "Ball", "--all", status=2)
    player.run("uninstall", "--all")
    assert [addon["name"] for addon in player.ask("list")["addons"]] == ["drum.agents"]
    assert "There is nothing to uninstall." in player.run("uninstall", "--all").stdout
