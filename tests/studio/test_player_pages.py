"""What a player reads: comparisons, findings and their places."""

import html
import os
import re

from cobsmith.addon.load.open import open_addon
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.game.doctor import rules as doctors_rules  # noqa: F401
from cobsmith.profiles.games import Game
from cobsmith.rules.registry import all_rules
from cobsmith.studio.remedies import PLAYER_REMEDIES, SPEAK_TO_PLAYERS, WORDINGS
from tests.support import studio_samples
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.player import BLUE, sprite, toy, write, zipped
from tests.support.studio_client import page_of, words

TERMINAL_TALK = re.compile(r"`|(?<!\S)--[a-z]|cobsmith\.toml|cobsmith (check|doctor|unpack|build)")


def compared(client, first, second, **query):
    return client.read(f"{page_of(client, first)}/compare/{page_of(client, second)[8:]}", **query)


def test_the_rules_that_are_worded_for_players_exist():
    assert SPEAK_TO_PLAYERS.union(PLAYER_REMEDIES) <= all_rules().keys()
    assert not any(TERMINAL_TALK.search(text or "") for text in WORDINGS.values())


def test_a_comparison_reads_the_same_from_either_version(launch, shelf):
    write(shelf / "ball.agents", toy())
    write(shelf / "ball v2.agents", toy(species=101, files={"ball.s16": sprite(BLUE)}))
    client = launch(shelf)
    said = compared(client, "ball v2.agents", "ball.agents")
    assert said == compared(client, "ball.agents", "ball v2.agents")
    assert re.search(r"Older .*/ball.agents Newer .*/ball v2.agents", said)
    assert "has different scripts, so it may behave differently has different pictures" in said
    assert "it leaves the 2 13 100 objects" in said
    assert "add these to the remover" not in said
    swapped = compared(client, "ball v2.agents", "ball.agents", as_given=True)
    assert re.search(r"From .*/ball v2.agents To .*/ball.agents", swapped)


def test_an_order_by_dates_is_called_a_guess(launch, shelf):
    os.utime(write(shelf / "b" / "first.agents", toy()), (1e9, 1e9))
    write(shelf / "a" / "second.agents", toy(version=2))
    said = compared(launch(shelf), "second.agents", "first.agents")
    assert re.search("Probably older .*first.agents Probably newer .* order is a guess", said)


def test_editions_are_compared_as_equals(launch, shelf):
    files = {"ball.agents": toy(), "update.agents": toy(name="Ball Update v1.5", uses="ball")}
    write(shelf / "ball_1.5.zip", zipped(files))
    said = compared(launch(shelf), "ball.agents", "update.agents")
    assert "two editions of one version" in said
    assert 'is called "Ball Update v1.5"' in said
    assert "Newer" not in said


def marked(client, page):
    """The words of what the page's first link to a place marks."""
    link = html.unescape(re.search(r'href="([^"]+)#place"', client.get(page).text)[1])
    (found,) = re.findall(r"id=place[^>]*>(.*?)</(?:div|summary)>", client.get(link).text, re.S)
    return words(found)


def test_a_place_in_a_field_or_a_catalogue_is_marked(launch, shelf):
    ball = studio_samples.toy("Ball")
    ball.agents[0].tags["Agent Descripton"] = ball.agents[0].tags.pop("Agent Description")
    ball.save(shelf / "ball.agents")
    text = b'TAG "Kite"\n"Title"\nstray words\n'
    write(
        shelf / "kite.agents",
        toy(name="Kite", files={"kite.catalogue": text, "kite.s16": sprite()}),
    )
    client = launch(shelf)
    assert marked(client, page_of(client, "ball.agents")) == "Agent Descripton A toy."
    assert marked(client, page_of(client, "kite.agents")) == "stray words"


def test_a_place_in_an_rcb_is_marked_in_the_remover(launch, tmp_path):
    root = make_practice_game(tmp_path / "c1", Game.C1).root
    top = studio_samples.toy("Top", "c1", 90)
    top.agents[0].set_scripts(["inst,endm"])
    top.agents[0].set_remover("inst,bogus 1,endm")
    client = launch(top.save(root / "top.cob")[0], game=root)
    for page in (page_of(client, "top.cob"), "/game"):
        assert marked(client, page).startswith("bogus 1")


def test_a_clash_leads_to_its_line_in_an_addon_that_is_only_in_the_game(launch, game):
    write(game / "My Agents" / "ball.agents", toy())
    write(game / "My Agents" / "kite.agents", toy(name="Kite", version=2))
    client = launch(game=game)
    assert marked(client, "/game").startswith("new: simp 2 13 100")
    assert client.get("/game/addons/0123").status_code == 404


def test_an_expired_cob_is_explained_in_the_studios_terms(launch, shelf):
    top = open_addon(write(shelf / "top.cob", toy(Game.C2)))
    top.agents[0].tags["Expiry Date"] = "2001-02-03"
    write(shelf / "top.cob", top.to_bytes())
    client = launch(shelf)
    said = client.read(page_of(client, "top.cob"))
    assert "Choose Edit" in said
    assert not TERMINAL_TALK.search(said)


@needs_corpus
def test_a_game_full_of_real_addons_gets_no_authors_advice(launch, game):
    for file in sorted((CORPUS / "pray").glob("*/*.agents"))[::3]:
        write(game / "My Agents" / file.name, file.read_bytes())
    client = launch(game=game)
    said = client.read("/game")
    assert "In the game:" in said
    assert not TERMINAL_TALK.search(said)
    assert not re.search('take its bit|Add "|Pack it|Rename one of', said)
