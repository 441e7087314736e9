"""Disabling, enabling and sets in real Chromium."""

import pytest
from playwright.sync_api import expect

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support.browser import agree, drop, open_card, press, visit
from tests.support.editions import snapshot
from tests.support.player import Player, sprite, toy, write
from tests.support.rivals import CLASHES, assert_each_has_its_own, rival

NAME = '<b>Café "toys"</b>'


@pytest.fixture
def player(run, game, tmp_path):
    return Player(run, game, tmp_path / "downloads")


def save_set(page, name):
    page.get_by_label("Name of the set").fill(name)
    press(page, "Save set")


def test_a_set_is_saved_switched_to_replaced_and_deleted(page, launch, player):
    player.install("ball.agents", toy())
    player.put("Images/ball.s16", sprite())
    player.put("My Agents/kite.agents", toy(name="Kite", species=7))
    everything = snapshot(player.root)
    visit(page, launch(game=player.root), "/game")
    save_set(page, NAME)
    row, dialog = page.locator(".sets li", has_text=NAME), page.get_by_role("dialog")
    expect(row).to_contain_text("In use")

    press(page, "Disable ball.agents")
    agree(page, "Disable")
    expect(page.get_by_role("button", name="Enable ball.agents")).to_be_visible()
    expect(row).not_to_contain_text("In use")
    assert (player.read("My Agents/ball.agents"), player.read("Images/ball.s16")) == (
        None,
        sprite(),
    )

    press(page, f"Use {NAME}")
    agree(page, "Switch")
    assert snapshot(player.root) == everything
    press(page, "Undo")
    agree(page, "Undo")
    save_set(page, NAME.upper())
    expect(dialog).to_contain_text("Replace this set?")
    agree(page, "Replace")
    expect(row).to_contain_text("1 add-on")

    page.once("dialog", lambda question: question.accept())
    press(page, f"Delete {NAME.upper()}")
    expect(row).to_have_count(0)
    press(page, "Enable ball.agents")
    agree(page, "Enable")
    assert snapshot(player.root) == everything


def test_a_disabled_addon_shows_in_the_collection_and_is_kept_beside_a_rival(
    page, launch, shelf, player
):
    player.run("install", write(shelf / "kite.agents", rival(Game.DS, 0, CLASHES)["kite.agents"]))
    player.run("disable", "Kite")
    player.install("drum.zip", rival(Game.DS, 1, CLASHES))
    page.goto(launch(shelf, game=player.root).address)
    expect(page.locator(".card")).to_contain_text("Disabled")
    open_card(page, "Kite")
    press(page, "Enable")
    press(page.get_by_role("dialog").locator(".clash").first, "Keep both")
    agree(page, "Enable")
    expect(page.get_by_text("Installed in Docking Station")).to_be_visible()
    assert_each_has_its_own(player, Game.DS)


def test_an_exported_set_is_dropped_on_a_friends_studio(page, launch, player, tmp_path):
    player.install("kite.zip", {**rival(Game.DS, 0, CLASHES), "ding.wav": b"RIFF"})
    player.install("drum.zip", rival(Game.DS, 1, CLASHES), "--settle")
    player.install("rain.cos", b"setv va00 1\n")
    player.run("sets", "save", "Mine")
    client, friend = launch(game=player.root), make_practice_game(tmp_path / "friend", Game.DS).root
    visit(page, client, "/game")
    press(page, "Export Mine")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "Mine.zip"
    client.act("/game", path=str(friend))
    page.goto(client.address)
    drop(page, {"Mine.zip": download.value.path().read_bytes()})
    press(page, "Install all")
    agree(page, "Install")
    assert snapshot(friend) == snapshot(player.root)


def test_damaged_sets_leave_the_rest_of_my_game_working(launch, player):
    player.install("ball.agents", toy())
    player.put(".cobsmith/sets.json", b"{")
    text = launch(game=player.root).get("/game").text
    assert ("sets is damaged" in text, "Disable ball.agents" in text) == (True, True)
    assert "Save set" not in text


def test_my_game_catches_up_with_another_tab(page, launch, player):
    player.install("ball.agents", toy())
    client, other = launch(game=player.root), page.context.new_page()
    for tab in (page, other):
        visit(tab, client, "/game")
    press(other, "Disable ball.agents")
    agree(other, "Disable")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_role("button", name="Enable ball.agents")).to_be_visible()
