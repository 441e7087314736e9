"""Where settling cannot be sure, it changes nothing, and gives the reason and the line."""

import pytest

from cobsmith.addon.load.open import new_addon
from cobsmith.profiles.games import Game
from tests.support.editions import snapshot
from tests.support.player import catalogue, sprite, toy
from tests.support.rivals import moves, rival


def scripted(name, script, files=None):
    addon = new_addon(Game.DS)
    agent = addon.add_agent(name)
    agent.set_scripts([script])
    for file, content in (files or {}).items():
        addon.add_asset(file, content)
    agent.set_dependencies((file, None) for file in files or {})
    return {f"{name.lower()}.agents": addon.to_bytes()}


def room(name):
    script = f'inst\nsetv va00 addm 0 50000 800 600 "{name}"'
    return scripted(name, script, {f"{name}.blk": b"\1\0\0\0" + bytes(6)})


def with_code(shared, code, game=Game.DS):
    return game, rival(game, 0, [shared]), rival(game, 1, [shared], code=code)


def against(shared, newcomer):
    return Game.DS, rival(Game.DS, 0, [shared]), newcomer


CASES = {
    "a computed classifier": (
        *with_code("classifier", "setv va00 99\naddv va00 1\nrtar 2 13 va00"),
        "classifier 2 13 100 cannot be moved",
        8,
    ),
    "an unknown classifier": (
        *with_code("classifier", 'new: simp 2 13 ov05 "drum" 1 0 500'),
        "classifier 2 13 100 cannot be moved",
        6,
    ),
    "a computed classifier in a cob": (
        *with_code("classifier", "setv var0 99,addv var0 1,rtar 2 13 var0", Game.C2),
        "classifier 2 13 100 cannot be moved",
        6,
    ),
    "a computed sound": (
        *with_code("sound", 'sets va00 "zi"\nadds va00 "ng"\nsnde va00'),
        "zing.wav cannot be moved",
        8,
    ),
    "an unknown sprite": (*with_code("sprite", "gall ov05 0"), "look.s16 cannot be moved", 6),
    "a computed tag": (*with_code("tag", "sets ov02 read ov03 0"), "is worked out here", 6),
    "a script for another's object": (
        *against("classifier", scripted("Patch", "inst\nscrp 2 13 100 1\nkill ownr\nendm")),
        "seems meant to replace the other",
        2,
    ),
    "another's object with its sprite": (
        *against(
            "classifier",
            scripted("Patch", 'new: simp 2 13 100 "kite" 1 0 9\nscrp 2 13 100 1\nkill ownr\nendm'),
        ),
        "with the sprite of kite.agents",
        2,
    ),
    "a loose sprite that nothing in it uses": (
        *against("sprite", {"look.s16": sprite(7)}),
        "seems meant to replace the other",
        None,
    ),
    "overlapping rooms": (Game.DS, room("hall"), room("yard"), "metaroom overlaps another", 2),
}


@pytest.mark.parametrize(("game", "first", "second", "reason", "line"), CASES.values(), ids=CASES)
def test_a_refusal_changes_nothing(player_of, game, first, second, reason, line):
    player = player_of(game)
    player.install("first.zip", first)
    before = snapshot(player.root)
    answer = player.install("second.zip", second, "--settle", status=1)
    [refusal] = answer["refusals"]
    assert reason in refusal["message"]
    assert "second.zip" in refusal["file"]
    assert refusal["line"] == line
    assert not moves(answer)
    assert snapshot(player.root) == before


def test_an_add_on_that_another_refers_to_stays_and_its_rival_moves(player):
    player.install("kite.zip", rival(Game.DS, 0, ["classifier"]))
    fan = scripted("Fan", "inst\nenum 2 13 100\nmesg writ targ 0\nnext")
    player.install("drum.zip", rival(Game.DS, 1, ["classifier"]) | fan, "--force")
    answer = player.ask("doctor", "--settle", "Drum", status=1)
    [refusal] = answer["refusals"]
    assert "fan.agents refers to its classifier 2 13 100" in refusal["message"]
    assert (refusal["file"].endswith("fan.agents"), refusal["line"]) == (True, 2)
    answer = player.ask("doctor", "--settle")
    assert {move["addon"] for move in answer["moves"]} == {"kite.agents"}


def test_an_override_of_a_tag_holds_on_to_it(player):
    player.install("kite.zip", rival(Game.DS, 0, ["tag"]))
    override = catalogue("Words", "Better").replace(b"TAG", b"TAG OVERRIDE")
    newcomers = rival(Game.DS, 1, ["tag"]) | scripted("Fan", "inst", {"fan.catalogue": override})
    [refusal] = player.install("drum.zip", newcomers, "--settle", status=1)["refusals"]
    assert 'fan.agents refers to its catalogue tag "Words"' in refusal["message"]


def test_two_versions_of_one_add_on_are_not_made_two_add_ons(player):
    for version in (1, 2):
        player.put(f"My Agents/ball{version}.agents", toy(version=version))
    before = snapshot(player.root)
    refusals = player.ask("doctor", "--settle", status=1)["refusals"]
    assert refusals
    assert all("are versions of one add-on" in each["message"] for each in refusals)
    assert snapshot(player.root) == before


def test_what_cannot_be_settled_is_skipped_with_the_reason_and_the_rest_is_settled(player):
    player.install("kite.zip", rival(Game.DS, 0, ["tag"]))
    drum = player.download("drum.zip", rival(Game.DS, 1, ["tag"], code="sets ov02 read ov03 0"))
    yoyo = player.download("yoyo.zip", rival(Game.DS, 2, ["tag"]))
    answer = player.ask("install", drum, yoyo, "--settle", "--skip-refused", status=1)
    assert answer["applied"]
    assert [each["name"] for each in answer["left_out"]] == ["drum.zip/drum.agents"]
    assert "is worked out here" in answer["refusals"][0]["message"]
    assert moves(answer) == [("tag", "Words", "Words 2")]
