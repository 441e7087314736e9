import json
import shutil
from pathlib import Path

import pytest

from cobsmith.game.sets.store import read_sets, write_sets
from tests.support.creatures import blocks_of, file_of
from tests.support.editions import snapshot
from tests.support.player import GREEN, rules, sprite, toy

SAMPLE = Path(__file__).parents[1] / "samples" / "sets-1" / "sets.json"
KITE, DRUM = toy(name="Kite", species=7), toy(name="Drum", species=8)


def enabled(player):
    return {a["name"] for a in player.ask("list")["addons"] if a["status"] != "disabled"}


def listed(player):
    return {each["name"]: each for each in player.ask("sets", "list")["sets"]}


@pytest.fixture
def rivals(player):
    """The sets "Old" and "New" hold add-ons that clash. "New" is in use."""
    player.install("ball.agents", toy())
    player.put("My Agents/kite.agents", KITE)
    player.run("sets", "save", "Old")
    player.run("disable", "Ball")
    player.install("rival.agents", toy(name="Rival"))
    player.run("sets", "save", "New")
    return player


def test_switching_is_one_change_that_undo_reverses(rivals):
    before = snapshot(rivals.root)
    assert not rivals.ask("sets", "use", "old", "--dry-run")["applied"]
    assert snapshot(rivals.root) == before
    told = [each["message"] for each in rivals.ask("sets", "use", "old")["warnings"]]
    assert told == ["this disables Rival", "this enables Ball"]
    assert enabled(rivals) == {"ball.agents", "kite.agents"}
    assert {name: each["in_use"] for name, each in listed(rivals).items()} == {
        "New": False,
        "Old": True,
    }
    assert not rivals.ask("sets", "use", "Old")["applied"]
    rivals.run("undo")
    assert snapshot(rivals.root) == before


def test_what_was_installed_since_is_disabled_and_a_creature_is_not(rivals):
    rivals.install("drum.agents", DRUM)
    rivals.install("ann.creature", file_of(blocks_of()))
    rivals.run("sets", "use", "New")
    assert enabled(rivals) == {"kite.agents", "rival.agents", "ann.creature"}


def test_an_addon_that_is_gone_is_named_and_the_rest_is_used(rivals):
    rivals.run("uninstall", "Ball")
    stranger = toy(name="Other", species=9)
    rivals.install("ball.agents", stranger)
    answer = rivals.ask("sets", "use", "Old", status=1)
    assert [each["name"] for each in answer["left_out"]] == ["ball.agents"]
    assert enabled(rivals) == {"kite.agents"}
    assert listed(rivals)["Old"]["missing"] == ["ball.agents"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ball.agents", toy(version=2)),
        ("bouncy.agents", toy(files={"ball.s16": sprite(GREEN)})),
        ("ball v2.agents", toy(name="Ball v2")),
    ],
)
def test_a_set_follows_an_upgrade(player, name, content):
    player.install("ball.agents", toy())
    player.run("sets", "save", "Toys")
    player.install(name, content)
    player.run("disable", name)
    answer = player.ask("sets", "use", "Toys")
    assert "changed since the set was saved" in answer["warnings"][0]["message"]
    assert enabled(player) == {name}


def test_a_clash_stops_a_switch_only_if_it_is_new(player):
    player.run("sets", "save", "Nothing")
    player.put("My Agents/ball.agents", toy())
    player.put("My Agents/rival.agents", toy(name="Rival"))
    player.run("sets", "save", "Both")
    player.run("sets", "use", "Nothing")
    assert "classifier-clash" in rules(player.ask("sets", "use", "Both"))
    player.put("My Agents/rival.agents", toy(name="Rival", version=2))
    player.run("sets", "use", "Nothing")
    assert player.ask("sets", "use", "Both", status=1)["needs_force"]
    assert enabled(player) == set()
    assert player.ask("sets", "use", "Both", "--settle")["moves"]
    assert (listed(player)["Both"]["in_use"], rules(player.ask("doctor"))) == (True, [])


def test_two_versions_of_one_file_change_places(player):
    player.put("My Agents/ball.agents", toy())
    player.run("sets", "save", "One")
    player.run("disable", "Ball")
    player.put("My Agents/ball.agents", toy(version=2))
    player.run("sets", "save", "Two")
    for name, version in [("One", 1), ("Two", 2), ("One", 1)]:
        player.run("sets", "use", name)
        assert player.read("My Agents/ball.agents") == toy(version=version)
    assert len(player.ask("list")["addons"]) == 2


def test_a_set_is_replaced_only_by_force_and_deleting_it_touches_no_addon(rivals):
    before = snapshot(rivals.root)
    rivals.run("sets", "save", "New")
    assert "--force" in rivals.run("sets", "save", "OLD", status=2).stderr
    rivals.run("sets", "save", "OLD", "--force")
    rivals.run("sets", "delete", "new")
    assert listed(rivals)["OLD"]["addons"] == ["kite.agents", "rival.agents"]
    assert (list(listed(rivals)), snapshot(rivals.root)) == (["OLD"], before)
    assert 'did you mean "OLD"' in rivals.run("sets", "use", "olde", status=2).stderr


@pytest.mark.parametrize(
    "name", ["../../x", "CON", "a/b\\c:*?", '<b>"{0}"&', "Ωmega 🥚", "ledger.json", "%s", "."]
)
def test_any_line_of_text_names_a_set(player, name):
    before = snapshot(player.root.parent)
    player.run("sets", "save", name)
    assert list(listed(player)) == [name]
    player.run("sets", "use", name)
    player.run("sets", "delete", name)
    assert (listed(player), snapshot(player.root.parent)) == ({}, before)


def test_a_name_is_found_however_it_is_typed(player):
    player.run("sets", "save", " Caf\u00e9\u00a0 toys\n")
    assert list(listed(player)) == ["Café toys"]
    player.run("sets", "delete", "CAFE\u0301 TOYS")


@pytest.mark.parametrize("name", ["", "  ", "a\x1b[2J", "x" * 101, "a\udcff"])
def test_a_name_that_is_no_line_of_text_is_refused(player, name):
    assert "a set's name" in player.run("sets", "save", name, status=2).stderr


@pytest.mark.parametrize(
    ("text", "words"), [('{"format": 2}', "newer cobsmith"), ('{"format": 1, "se', "damaged")]
)
def test_a_store_that_cannot_be_trusted_is_refused_and_kept(rivals, text, words):
    store = rivals.put(".cobsmith/sets.json", text.encode())
    assert words in rivals.run("sets", "save", "Third", status=2).stderr
    assert store.read_text() == text
    rivals.run("disable", "Kite")


def test_sets_of_format_1_still_work(player):
    """The sample is never regenerated: it stands for what players already have."""
    for name, content in {"ball": toy(), "kite": KITE, "drum": DRUM}.items():
        player.install(f"{name}.agents", content)
    shutil.copy(SAMPLE, player.root / ".cobsmith")
    player.run("sets", "use", "Café toys")
    assert enabled(player) == {"ball.agents", "kite.agents"}
    assert json.loads(write_sets(read_sets(SAMPLE.read_bytes()))) == json.loads(SAMPLE.read_bytes())


def test_a_set_of_which_nothing_is_left_is_not_in_use(player):
    player.install("ball.agents", toy())
    player.run("sets", "save", "Toys")
    player.run("uninstall", "Ball")
    assert not player.ask("sets", "list")["sets"][0]["in_use"]
