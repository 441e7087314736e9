"""Clash cards and batches in real Chromium: keeping one, keeping both, and leaving some out."""

import threading

import pytest
from playwright.sync_api import expect

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from cobsmith.studio.orders import InstallOrder
from tests.support.browser import agree, drop, press, visit
from tests.support.player import Player, sprite, toy, write, zipped
from tests.support.rivals import CLASHES, CLASSIC_CLASHES, assert_each_has_its_own, rival
from tests.support.studio_client import page_of
from tests.support.studio_samples import snapshot


@pytest.fixture
def dialog(page):
    return page.get_by_role("dialog")


@pytest.fixture
def player(run, game, shelf):
    return Player(run, game, shelf)


def agents_in(game):
    return sorted(path.stem for path in game.glob("My Agents/*.agents"))


def keep(scope, file):
    press(scope.locator(".clash .sides li", has_text=file).first, "Keep this one")


@pytest.mark.parametrize("kind", [Game.C1, Game.DS])
def test_keep_both_changes_the_newcomer(page, dialog, launch, run, shelf, tmp_path, kind):
    player = Player(run, make_practice_game(tmp_path / "game", kind).root, shelf)
    mix, suffix = (CLASSIC_CLASHES, ".cob") if kind.is_classic else (CLASHES, ".agents")
    player.install("kite.zip", rival(kind, 0, mix))
    player.download("drum.zip", rival(kind, 1, mix))
    client = launch(shelf, game=player.root)
    visit(page, client, page_of(client, f"drum{suffix}"))
    press(page, "Install")
    expect(dialog.locator(".clash").first).to_be_visible()
    both = dialog.get_by_role("button", name="Keep both", exact=True)
    expect(both).to_have_count(dialog.locator(".clash").count())
    both.first.click()
    expect(dialog.locator(".moves")).to_contain_text(f"drum{suffix} classifier 2 13 100 becomes")
    expect(dialog.locator(".clash")).to_have_count(0)
    agree(page, "Install")
    expect(page.get_by_text(f"Installed in {kind.profile.title}")).to_be_visible()
    assert_each_has_its_own(player, kind)


def test_the_player_changes_their_mind_and_picks_the_installed_side(page, dialog, launch, player):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    files = rival(Game.DS, 1, CLASHES)
    client = launch(player.download("drum.zip", files).parent, game=player.root)
    visit(page, client, client.card("Drum"))
    press(page, "Install")
    keep(dialog, "kite.agents")
    expect(dialog).to_contain_text("There is nothing to do")
    press(dialog, "Start again")
    keep(dialog, "drum.agents")
    expect(dialog.get_by_role("heading")).to_have_text("Uninstall Kite, install Drum")
    press(dialog, "Start again")
    card = dialog.locator(".clash").first
    card.get_by_label("by changing").select_option(label="kite.agents (installed)")
    press(card, "Keep both")
    expect(dialog).to_contain_text("kite.agents may be in a saved world already")
    agree(page, "Install")
    assert player.read("My Agents/drum.agents") == files["drum.agents"]
    assert_each_has_its_own(player, Game.DS)


def test_my_game_keeps_one_or_both(page, dialog, launch, player):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    player.install("drum.zip", rival(Game.DS, 1, CLASHES), "--force")
    clashing = snapshot(player.root)
    visit(page, launch(game=player.root), "/game")
    keep(page, "kite.agents")
    agree(page, "Uninstall")
    assert agents_in(player.root) == ["kite"]
    press(page, "Undo")
    agree(page, "Undo")
    assert snapshot(player.root) == clashing

    card = page.locator(".clash").first
    press(card, "Keep both")
    expect(dialog.get_by_role("heading")).to_have_text("Settle Drum")
    press(dialog, "Cancel")
    card.get_by_label("by changing").select_option(label="kite.agents")
    press(card, "Keep both")
    expect(dialog.get_by_role("heading")).to_have_text("Settle Kite")
    agree(page, "Settle")
    expect(page.get_by_text("All is well")).to_be_visible()
    assert_each_has_its_own(player, Game.DS)


def test_a_refusal_gives_its_reason_and_line_and_the_other_side_moves(page, dialog, launch, player):
    player.install("kite.zip", rival(Game.DS, 0, ["tag"]))
    computed = rival(Game.DS, 1, ["tag"], code="sets ov02 read ov03 0")
    client = launch(player.download("drum.zip", computed).parent, game=player.root)
    visit(page, client, client.card("Drum"))
    press(page, "Install")
    press(dialog, "Keep both")
    refusal = dialog.locator(".remark", has_text="cannot be changed")
    expect(refusal).to_contain_text("a catalogue tag is worked out here")
    expect(refusal).to_contain_text("line 6")
    dialog.get_by_label("by changing").select_option(label="kite.agents (installed)")
    press(dialog, "Keep both")
    expect(refusal).to_have_count(0)
    agree(page, "Install")
    assert agents_in(player.root) == ["drum", "kite"]


def test_each_card_of_a_switch_keeps_one_side_or_changes_either(page, dialog, launch, player):
    player.install("kite.zip", rival(Game.DS, 0, CLASHES))
    player.install("drum.zip", rival(Game.DS, 1))
    player.run("sets", "save", "Both")
    player.run("disable", "Kite")
    player.install("drum.zip", rival(Game.DS, 1, CLASHES, version=2))
    kite = player.read("My Agents/Disabled by cobsmith/kite.agents")
    visit(page, launch(game=player.root), "/game")
    press(page, "Enable kite.agents")
    keep(dialog, "drum.agents")
    expect(dialog).to_contain_text("There is nothing to do")
    press(dialog, "Start again")
    keep(dialog, "kite.agents")
    expect(dialog.get_by_role("heading")).to_have_text("Disable Drum, enable Kite")
    agree(page, "Enable")
    assert agents_in(player.root) == ["kite"]
    press(page, "Undo")
    agree(page, "Undo")

    press(page, "Use Both")
    card = dialog.locator(".clash").first
    card.get_by_label("by changing").select_option(label="drum.agents (enabled)")
    press(card, "Keep both")
    agree(page, "Switch")
    assert player.read("My Agents/kite.agents") == kite
    assert_each_has_its_own(player, Game.DS, versions=(1, 2))


def test_a_slow_decision_shows_its_progress_in_the_dialog(
    page, dialog, launch, player, monkeypatch
):
    for number in range(2):
        player.download(f"{number}.zip", rival(Game.DS, number, ["classifier"]))
    seen, plan = threading.Event(), InstallOrder.plan

    def slowly(order, limits, progress):
        if order.decisions.skip_refused:
            progress(3, 10)
            seen.wait(90)
        return plan(order, limits, progress)

    monkeypatch.setattr(InstallOrder, "plan", slowly)
    page.goto(launch(player.root.with_name("shelf"), game=player.root).address)
    page.get_by_label("Select Kite").check()
    press(page, "Select all shown")
    press(page, "Install these")
    press(dialog, "Leave out what is refused")
    try:
        expect(dialog.get_by_role("progressbar")).to_have_js_property("position", 0.3)
    finally:
        seen.set()
    expect(dialog).to_contain_text("1 of 2 chosen")
    expect(dialog).not_to_contain_text("-clash")
    press(dialog, "Keep both everywhere")
    expect(dialog).to_contain_text("2 of 2 chosen")


def test_a_selection_is_installed_and_outlasts_a_search(page, dialog, launch, shelf, game):
    pack = {f"{name}.agents": toy(name=name, species=n) for n, name in enumerate(["Ball", "Kite"])}
    write(shelf / "pack.zip", zipped(pack))
    write(shelf / "Drum.agents", toy(name="Drum", species=102))
    write(shelf / "Yoyo.agents", toy(name="Yoyo", species=103))
    write(shelf / "fern.zip", zipped({"a00z.s16": sprite(), "b00z.s16": sprite()}))
    page.goto(launch(shelf, game=game).address)
    for name in ("Ball", "fern.zip"):
        page.get_by_label(f"Select {name}").check()
    page.get_by_role("searchbox").fill("Drum")
    expect(page.locator(".card")).to_have_count(1)
    press(page, "Select all shown")
    expect(page.locator("#selection")).to_contain_text("3 selected")
    press(page, "Install these")
    expect(dialog).to_contain_text("3 of 3 chosen")
    agree(page, "Install")
    assert agents_in(game) == ["Ball", "Drum"]
    assert (game / "Images" / "b00z.s16").is_file()
    expect(page.locator("#selection")).to_be_hidden()


def test_one_bad_download_does_not_block_a_drop(page, dialog, launch, game):
    page.goto(launch(game=game).address)
    files = rival(Game.DS, 0, CLASHES) | rival(Game.DS, 1, CLASHES)
    files["ball.agents"], files["yoyo.agents"] = toy(species=7), toy(name="Yoyo", species=8)
    files["old.cob"], files["cut.agents"] = toy(Game.C2, "Old"), toy(name="Cut", species=9)[:200]
    drop(page, {f"{name}.zip": zipped({name: content}) for name, content in files.items()})
    press(page.locator(".drop"), "Install all")
    press(dialog, "Leave out what is refused")
    expect(dialog).to_contain_text("3 of 6 chosen")
    expect(dialog.locator(".wanted li", has_text="old.cob")).to_contain_text("for Creatures 2")

    dialog.get_by_role("checkbox", name="yoyo.agents").uncheck()
    expect(dialog.get_by_role("button", name="Install", exact=True)).to_be_hidden()
    dialog.get_by_role("checkbox", name="kite.agents.zip/").check()
    press(dialog, "Update the plan")
    press(dialog, "Keep both everywhere")
    agree(page, "Install")
    assert agents_in(game) == ["ball", "drum", "kite"]
