"""A player's journeys in real Chromium: installing, My game, comparing, and the ways out."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from cobsmith.addon.load.open import new_addon, open_addon
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from cobsmith.rules.runner import check_addon
from tests.support import editions
from tests.support.browser import agree, drop, follow, open_card, press, visit
from tests.support.player import BLUE, sprite, toy, write, zipped
from tests.support.studio_client import page_of
from tests.support.studio_samples import snapshot

BALL = "My Agents/ball.agents"


@pytest.fixture
def dialog(page):
    return page.get_by_role("dialog")


def two_game_ball(script, games=("AGNT", "DSAG")):
    """An add-on with a block for Creatures 3, if asked, and a block for Docking Station."""
    addon = new_addon("ds")
    if "AGNT" in games:
        addon.add_agent("Ball (C3)", game=Game.C3).set_scripts(["inst"])
    addon.add_agent("Ball").set_scripts([script])
    addon.add_asset("ball.s16", sprite())
    return addon.to_bytes()


def test_an_agent_dropped_with_its_sprite_and_sound_is_installed_whole(page, launch, game):
    before = snapshot(game)
    page.goto(launch(game=game).address)
    drop(page, {"ball.agents": toy(uses="ball"), "ball.s16": sprite(), "boing.wav": b"RIFF"})
    open_card(page, "Ball")
    press(page, "Install")
    agree(page, "Install")
    assert snapshot(game).keys() - before.keys() == {BALL, "Images/ball.s16", "Sounds/boing.wav"}
    press(page, "Uninstall")
    agree(page, "Uninstall")
    assert snapshot(game) == before


def test_a_zip_of_breed_sprites_is_installed_and_uninstalled(page, launch, shelf, game):
    write(shelf / "fern.zip", zipped({"a00z.s16": sprite(), "b00z.s16": sprite(BLUE)}))
    before, client = snapshot(game), launch(shelf, game=game)
    visit(page, client, page_of(client, "a00z.s16"))
    press(page, "Install")
    agree(page, "Install")
    assert (game / "Images" / "b00z.s16").is_file()
    press(page, "Uninstall")
    agree(page, "Uninstall")
    assert snapshot(game) == before


def test_a_plans_errors_are_shown_open(page, dialog, launch, shelf, game):
    addon = new_addon("ds")
    agent = addon.add_agent("Balm")
    agent.set_scripts(["bogus 1"])
    agent.add_dependency("calmbalm.c16")
    addon.save(shelf / "balm.agents")
    client = launch(shelf, game=game)
    visit(page, client, client.card("Balm"))
    press(page, "Install")
    expect(dialog.get_by_text("It needs calmbalm.c16")).to_be_visible()
    expect(dialog.get_by_text('"bogus" is not a command')).to_be_visible()


def test_two_games_are_told_apart_and_each_is_changed_alone(page, launch, shelf, game, tmp_path):
    second = make_practice_game(tmp_path / "second", Game.DS).root
    write(shelf / "ball.agents", toy())
    client = launch(shelf, game=second)
    client.act("/game", path=str(game))
    ball = client.card("Ball")
    visit(page, client, ball)
    press(page, "Install")
    agree(page, "Install")
    expect(page.get_by_text("Installed in Docking Station (game)")).to_be_visible()

    follow(page, page.get_by_role("link", name="My game"))
    page.get_by_role("button", name="Docking Station (second)").click()
    expect(page.get_by_text("Nothing yet")).to_be_visible()
    visit(page, client, ball)
    press(page, "Install")
    agree(page, "Install")
    assert (second / BALL).is_file()
    press(page, "Uninstall")
    agree(page, "Uninstall")
    assert ((game / BALL).is_file(), (second / BALL).is_file()) == (True, False)
    page.locator(".games").get_by_role("button", name="Uninstall").click()
    agree(page, "Uninstall")
    assert not (game / BALL).exists()


def test_an_agent_of_the_docked_game_is_uninstalled_there(page, dialog, launch, run, host, shelf):
    station = editions.docked(host).root
    ship = station.with_name("Creatures 3")
    run("install", write(shelf / "ball.agents", toy(Game.C3)), "--game", ship)
    visit(page, launch(game=station), "/game")
    expect(page.locator(".installed .badge")).to_have_text("In Creatures 3")
    press(page, "Uninstall ball.agents")
    expect(dialog).to_contain_text("In Creatures 3")
    agree(page, "Uninstall")
    assert not (ship / BALL).exists()
    expect(page.get_by_text("Nothing yet")).to_be_visible()


def test_a_creatures_3_agent_goes_into_an_undocked_game_after_a_reason(
    page, dialog, launch, shelf, game
):
    write(shelf / "ball.agents", toy(Game.C3))
    client = launch(shelf, game=game)
    visit(page, client, client.card("Ball"))
    press(page, "Install")
    expect(dialog).to_contain_text("the game here is Docking Station, not docked with it")
    agree(page, "Install anyway")
    assert (game / BALL).is_file()


def test_what_was_left_in_my_agents_is_put_right_from_the_page(page, launch, game):
    agents = game / "My Agents"
    write(agents / "Ball" / "ball.agents", toy(uses="ball"))
    write(agents / "Ball" / "ball.s16", sprite())
    write(agents / "kite.zip", zipped({"kite.agents": toy(name="Kite", species=101)}))
    write(agents / "drum.agents", toy(name="Drum", species=102))
    newer = write(agents / "drum_1.3" / "drum.agents", toy(name="Drum", species=102, version=2))
    visit(page, launch(game=game), "/game")
    expect(page.get_by_text("is a newer version")).to_be_visible()
    for button, verb in (
        ("See the fixes", "Fix"),
        ("Install kite.zip", "Install"),
        ("Install drum_1.3", "Install"),
    ):
        press(page, button)
        agree(page, verb)
    expect(page.get_by_text("All is well with 3 add-ons")).to_be_visible()
    assert (game / "Images" / "ball.s16").is_file()
    assert (agents / "drum.agents").read_bytes() == newer.read_bytes()


def test_editions_are_switched_and_not_upgraded(page, dialog, launch, shelf, game):
    files = {"ball.agents": toy(), "update.agents": toy(name="Ball Update v1.5")}
    write(shelf / "ball_1.5.zip", zipped(files))
    client = launch(shelf, game=game)
    titles = ("Install Ball", "Switch to Ball Update v1.5", "Switch to Ball")
    for name, title in zip(("ball", "update", "ball"), titles, strict=True):
        visit(page, client, page_of(client, f"{name}.agents"))
        press(page, "Install")
        expect(dialog.get_by_role("heading")).to_have_text(title)
        agree(page, "Install")


def test_the_hyphen_card_has_one_winner(page, launch, game):
    write(game / "My Agents" / "my-ball.agents", toy())
    write(game / "My Agents" / "my-kite.agents", toy(name="Kite", species=101))
    visit(page, launch(game=game), "/game")
    winner = page.locator(".clash .winner b").inner_text()
    expect(page.locator(".clash")).to_contain_text(f"loads only {winner}")
    expect(page.locator(".clash")).not_to_contain_text("no fixed winner")


def test_a_plan_that_is_refused_can_be_made_again(page, dialog, launch, run, shelf, game, tmp_path):
    write(shelf / "ball.agents", toy())
    client = launch(shelf, game=game)
    visit(page, client, client.card("Ball"))
    press(page, "Install")
    expect(dialog.get_by_role("button", name="Plan again")).to_be_hidden()
    expect(dialog).to_be_visible()
    run("install", write(tmp_path / "kite.agents", toy(name="Kite", species=101)), "--game", game)
    press(dialog, "Install")
    expect(dialog.get_by_role("alert")).to_be_visible()
    expect(dialog.get_by_role("button", name="Install")).to_be_hidden()
    press(dialog, "Plan again")
    agree(page, "Install")
    assert (game / BALL).is_file()


def test_uninstalling_everything_says_what_stays_and_can_be_undone(
    page, dialog, launch, run, shelf, game
):
    write(game / BALL, toy())
    write(game / "My Agents" / "drum.agents", toy(name="Drum", species=102))
    before = snapshot(game)
    write(shelf / "ball.agents", toy(version=2))
    write(shelf / "kite.agents", toy(name="Kite", species=101))
    run("install", shelf, "--game", game)
    installed = snapshot(game)
    visit(page, launch(game=game), "/game")
    press(page, "Uninstall everything")
    expect(dialog).to_contain_text("did not install stays: drum.agents")
    agree(page, "Uninstall")
    expect(page.get_by_role("status")).to_contain_text("leaves the earlier ball.agents")
    assert snapshot(game) == before
    press(page, "Undo")
    agree(page, "Undo")
    assert snapshot(game) == installed


def test_a_comparison_from_the_newer_version_opens_in_plain_words(page, launch, shelf):
    old, new = two_game_ball("inst"), two_game_ball("slow", games=["DSAG"])
    write(shelf / "ball.zip", zipped({"ball.agents": old, "readme.txt": "The first."}))
    write(shelf / "ball_1.3.zip", zipped({"balls.agents": new, "readme.txt": "<b>Now</b> slower."}))
    client = launch(shelf)
    visit(page, client, page_of(client, "balls.agents"))
    expect(page.locator(".readme pre")).to_have_text("<b>Now</b> slower.")
    follow(page, page.get_by_role("link", name="Compare"))
    expect(page.locator(".version").last).to_contain_text(re.compile("Newer.*ball_1.3.zip", re.S))
    expect(page.locator(".gist li").first).to_have_text("no longer works in Creatures 3")
    expect(page.locator(".changes h2")).to_contain_text(["In Docking Station", "In Creatures 3"])
    expect(page.locator(".readme pre")).to_have_text(["The first.", "<b>Now</b> slower."])


def test_a_findings_place_opens_its_tab_at_the_line_with_no_authors_advice(
    page, launch, shelf, tmp_path
):
    script = "inst\n" * 80 + 'new: simp 2 21 900 "ball" 1 0 500\nbhvr 1\nscrp 2 21 900 9\nendm\n'
    file = write(shelf / "ball.agents", two_game_ball(script))
    (fault,) = (f for f in check_addon(open_addon(file)) if f.rule == "behaviour-unscripted")
    client = launch(shelf, game=make_practice_game(tmp_path / "ship", Game.C3).root)
    visit(page, client, client.card("Ball"))
    expect(page.locator(".tabs [aria-current]")).to_contain_text("Ball (C3)")
    finding = page.locator(".remark", has_text=fault.message)
    follow(page, finding.get_by_role("link").first)
    expect(page.locator(".tabs [aria-current]")).not_to_contain_text("(C3)")
    expect(page.locator("#place")).to_be_in_viewport()
    expect(page.locator("#place")).to_contain_text("bhvr 1")
    expect(page.locator("main")).not_to_contain_text(fault.remedy, ignore_case=True)


def test_a_folder_with_two_games_offers_each(page, dialog, launch, tmp_path):
    for kind in (Game.C3, Game.DS):
        make_practice_game(tmp_path / "Exodus" / kind.profile.title, kind)
    visit(page, launch(), "/game")
    press(page, "Browse to my game")
    dialog.get_by_label("Folder").fill(str(tmp_path / "Exodus"))
    press(dialog, "Use this folder")
    press(dialog, "Use Creatures 3")
    expect(page.locator(".tabs [aria-current]")).to_contain_text("Creatures 3")


def test_a_game_that_has_gone_missing_is_found_again_or_forgotten(page, launch, game, tmp_path):
    first = launch()
    first.act("/game", path=str(game))
    away = shutil.move(game, tmp_path / "away")
    visit(page, first, "/game")
    expect(page.get_by_role("heading", name="This game cannot be found")).to_be_visible()

    second, third = launch(), launch()
    visit(page, second, "/game")
    expect(page.get_by_text("Docking Station cannot be found")).to_be_visible()
    shutil.move(away, game)
    press(page, "Look again")
    expect(page.get_by_text("All is well")).to_be_visible()
    visit(page, third, "/game")
    press(page, "Forget it")
    expect(page.get_by_text("cannot be found")).to_be_hidden()
    assert launch().studio.home.browsed == []
