"""Selections, folders and decisions, without a browser."""

import json
import re

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support.player import Player, sprite, toy, write, zipped
from tests.support.rivals import CLASHES, rival
from tests.support.studio_client import page_of, words


def decide(client, offer, what, **values):
    return client.act(re.search(r"/orders/\w+", offer["dialog"])[0], what=what, **values)


def select(client, *files):
    cards = [page_of(client, file).rpartition("/")[2] for file in files]
    return client.act("/selection/install", cards=json.dumps(cards))


def agents_in(game):
    return sorted(path.stem for path in game.glob("My Agents/*.agents"))


@pytest.mark.parametrize("in_zip", [False, True])
def test_a_damaged_card_does_not_block_a_selection(launch, shelf, game, in_zip):
    whole = toy(name="Drum", species=102)
    files = {"drum.agents": whole[:-6] + bytes(6), "ball.agents": toy()}
    files["kite.agents"] = toy(name="Kite", species=101)
    for name, content in ({"pack.zip": zipped(files)} if in_zip else files).items():
        write(shelf / name, content)
    client = launch(shelf, game=game)
    offer = decide(client, select(client, "drum.agents", "ball.agents"), "skip-refused")
    assert re.search("1 of 2 chosen drum.agents .* Left out", words(offer["dialog"]))
    client.agree(offer)
    assert agents_in(game) == ["ball"]
    alone = decide(client, select(client, "drum.agents"), "skip-refused")
    assert "There is nothing to do" in words(alone["dialog"])


def test_a_selected_add_on_brings_its_loose_sprite_and_no_other(launch, shelf, game):
    for name, species in (("ball", 100), ("kite", 101), ("drum", 102)):
        write(shelf / f"{name}.agents", toy(name=name, species=species, uses=name))
        write(shelf / f"{name}.s16", sprite())
    client = launch(shelf, game=game)
    client.agree(select(client, "ball.agents", "kite.agents"))
    assert sorted(path.name for path in game.glob("Images/*")) == ["ball.s16", "kite.s16"]


def test_a_mixed_folder_goes_to_each_game_in_turn(launch, shelf, game, tmp_path):
    albia = make_practice_game(tmp_path / "albia", Game.C2).root
    write(shelf / "ball.agents", toy())
    write(shelf / "kite.cob", toy(Game.C2, "Kite"))
    client = launch(shelf, game=albia)
    client.act("/game", path=str(game))
    offer = client.act("/folders/install", path=str(shelf))
    assert "Install in Creatures 2 instead" in words(offer["dialog"])
    client.agree(decide(client, offer, "skip-refused"))
    client.agree(decide(client, offer, "", root=str(albia)))
    assert agents_in(game) == ["ball"]
    assert (albia / "Objects" / "kite.cob").is_file()


def test_a_draft_can_be_settled(launch, run, shelf, game):
    Player(run, game, shelf).install("kite.zip", rival(Game.DS, 0, CLASHES))
    write(shelf / "drum.zip", zipped(rival(Game.DS, 1, CLASHES)))
    client = launch(shelf, game=game)
    offer = client.act(f"{client.edit(client.card('Drum'))}/install")
    client.agree(decide(client, offer, "settle-all"))
    assert "All is well with 2 add-ons" in client.read("/game")


def test_only_what_is_in_the_collection_is_installed(launch, shelf, game, tmp_path):
    client = launch(shelf, game=game)
    for path in (tmp_path, shelf / ".."):
        assert "not in your collection" in client.refusal("/folders/install", path=str(path))
    assert "Nothing is selected" in client.refusal("/selection/install", cards="[]")
    assert client.post("/selection/install", json={"cards": "[1"}).status_code == 404
    assert "too old" in client.refusal("/orders/0")


def test_with_no_game_the_player_is_told_to_find_it(launch, shelf):
    assert "No game has been found" in launch(shelf).refusal("/folders/install", path=str(shelf))
