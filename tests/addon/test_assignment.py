"""What is assigned is saved, or else refused. It never just reads back."""

import pytest

import cobsmith
from cobsmith import Game
from cobsmith.formats.pray import Block, PrayFile, write_pray
from tests.support.edits import agent_with


@pytest.mark.parametrize(("old", "new"), [(Game.C3, Game.DS), (Game.DS, "c3")])
def test_an_agent_is_saved_for_the_game_that_it_is_given(old, new):
    agent = cobsmith.open(agent_with(old, "inst\n").addon.to_bytes()).agents[0]
    assert agent.scripts[0].variant is old.variant
    agent.game = new
    assert agent.scripts[0].variant is Game(new).variant
    assert agent.addon.to_bytes() == agent_with(Game(new), "inst\n").addon.to_bytes()


@pytest.mark.parametrize(("old", "new"), [("c1", "c2"), ("c2", "ds"), ("ds", "c1"), ("egg", "c3")])
def test_a_game_that_the_container_cannot_hold_is_refused(old, new):
    egg = write_pray(PrayFile([Block.create("EGGS", "Egg", bytes(8))]))
    agent = cobsmith.open(egg).agents[0] if old == "egg" else agent_with(old, [])
    before = agent.addon.to_bytes()
    agent.game = agent.game
    with pytest.raises(cobsmith.FormatError):
        agent.game = new
    assert agent.addon.to_bytes() == before


@pytest.mark.parametrize("game", ["c1", "c2", "ds"])
def test_no_other_documented_member_can_be_assigned(game):
    agent = agent_with(game, "inst", files={"a.wav": b"RIFF"})
    members = {
        agent: "name kind tags author scripts remover events classifiers dependencies supply games",
        agent.addon: "format games agents items assets",
        agent.addon.assets[0]: "name size",
        agent.scripts[0]: "text source events",
    }
    for owner, names in members.items():
        for name in names.split():
            with pytest.raises(AttributeError):
                setattr(owner, name, getattr(owner, name))


def test_a_tag_is_found_again_after_its_neighbours_come_and_go():
    tags = agent_with("ds", []).tags
    tags["B"] = "1"
    tags["B"] = "2"
    tags["A"] = "3"
    tags["B"] = "4"
    del tags["A"]
    tags["B"] = "5"
    assert tags.lists.strings == [("B", "5")]
