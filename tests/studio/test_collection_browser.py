"""The collection in real Chromium: drops, cards, searching, and the way back."""

import pytest
from playwright.sync_api import expect

from cobsmith.addon.load.open import open_addon
from cobsmith.limits import Limits
from cobsmith.studio.routes import collection
from tests.support.browser import drop, follow, open_card, press
from tests.support.creatures import creature_file
from tests.support.library import toy, zipped

BALL, KITE = toy("Ball").to_bytes(), toy("Kite", number=1).to_bytes()
BREED = {"a04q.att": b"1 2", "b04q.att": b"3 4"}


@pytest.fixture
def titles(page):
    return page.locator(".card h2")


def row(page, name):
    return page.locator(".outcomes li", has_text=name)


def test_each_file_of_a_mixed_drop_is_answered(page, launch, titles):
    page.goto(launch(limits=Limits(file_bytes=5000)).address)
    files = {"big.zip": bytes(6000), "ball.agents": BALL, "notes.txt": b"Milk"}
    drop(page, files | {"empty.zip": zipped({}), "toys.rar": b"Rar!\x1a"})
    expect(row(page, "ball.agents")).to_contain_text("Added")
    expect(row(page, "big.zip")).to_contain_text("Refused")
    expect(row(page, "notes.txt")).to_contain_text("Not used")
    expect(row(page, "empty.zip")).to_contain_text("Not used")
    expect(row(page, "toys.rar")).to_contain_text("Extract it first")
    press(row(page, "toys.rar"), "Remove toys.rar")
    expect(titles).to_have_text(["Ball"])
    press(page, "Dismiss")
    follow(page, page.get_by_role("link", name="Dropped files"))
    press(page, "Remove notes.txt")
    expect(page.locator(".outcomes b")).to_have_text(["empty.zip", "ball.agents"])


def test_an_addon_is_removed_alone_from_its_card_or_its_page(page, launch, titles):
    client, dialog = launch(), page.get_by_role("dialog")
    client.drop({"ball.agents": BALL, "kite.agents": KITE})
    page.goto(client.address)
    press(page, "Remove Ball")
    press(dialog, "Remove")
    expect(titles).to_have_text(["Kite"])
    press(page, "Undo")
    expect(titles).to_have_text(["Ball", "Kite"])
    open_card(page, "Kite")
    press(page, "Remove")
    press(dialog, "Remove")
    expect(titles).to_have_text(["Ball"])


def test_copies_and_versions_share_a_card(page, launch, shelf, titles):
    (shelf / "ball.agents").write_bytes(BALL)
    page.goto(launch(shelf).address)
    drop(page, {"ball.zip": zipped({"ball.agents": BALL})})
    expect(row(page, "ball.zip")).to_contain_text("Already here")
    drop(page, {"ball_1.1.zip": zipped({"ball.agents": toy("Ball", version=2).to_bytes()})})
    expect(row(page, "ball_1.1.zip")).to_contain_text("the newest of your versions")
    expect(titles).to_have_text(["Ball"])
    expect(page.locator(".card .where")).to_have_text("ball_1.1.zip")
    page.get_by_text("2 versions").click()
    follow(page, page.locator(".versions a").last)
    expect(page.get_by_role("heading", name="Ball", level=1)).to_be_visible()


def test_search_finds_loose_files_breeds_and_part_of_a_class_number(page, launch, shelf, titles):
    toy("Ball", species=4711).save(shelf / "ball.agents")
    (shelf / "fallow.zip").write_bytes(zipped(BREED))
    page.goto(launch(shelf).address)
    for text, title in (
        ("b04q", "b04q.att"),
        ("4711", "Ball"),
        ("norn q", "fallow.zip"),
        ("2 21", "Ball"),
    ):
        page.get_by_role("searchbox").fill(text)
        expect(titles).to_have_text([title])


def test_a_parents_link_finds_the_parent(page, launch, shelf, titles):
    (shelf / "pip.creature").write_bytes(creature_file(name="Pip"))
    mother = open_addon(shelf / "pip.creature").creatures[0].parents.mother
    (shelf / "mum.creature").write_bytes(creature_file(name="Mum", moniker=mother))
    page.goto(launch(shelf).address)
    open_card(page, "Pip")
    follow(page, page.get_by_role("link", name=mother))
    expect(titles).to_have_text(["Mum"])


def test_a_moved_folder_is_found_again(page, launch, shelf, titles):
    toy("Ball").save(shelf / "ball.agents")
    client, dialog = launch(shelf), page.get_by_role("dialog")
    moved = shelf.rename(shelf.with_name("attic"))
    page.goto(client.address)
    expect(page.get_by_role("alert")).to_contain_text("shelf has been moved")
    press(page, "Find it")
    dialog.get_by_label("Folder").fill(str(moved.parent))
    press(dialog, "Go")
    press(dialog, "attic")
    expect(dialog.get_by_label("Folder")).to_have_value(str(moved))
    press(dialog, "Use this folder")
    expect(titles).to_have_text(["Ball"])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_back_returns_to_the_same_place(page, launch, shelf, titles, monkeypatch):
    monkeypatch.setattr(collection, "PAGE_SIZE", 8)
    for number in range(10, 36):
        toy(f"Toy {number}", number=number).save(shelf / f"{number}.agents")
    page.goto(launch(shelf).address)
    with page.expect_response("**/?q=toy"):
        page.get_by_role("searchbox").fill("toy")
    expect(page.locator("[data-more][href*='q=toy']")).to_be_visible()
    for shown in (16, 24):
        page.get_by_role("link", name="Show more").click()
        expect(titles).to_have_count(shown)
    card = page.locator(".card", has_text="Toy 30")
    card.evaluate("card => card.scrollIntoView({block: 'center'})")
    place = page.evaluate("scrollY")
    open_card(page, "Toy 30")
    page.go_back()
    expect(titles).to_have_count(24)
    expect(card).to_be_in_viewport()
    assert page.evaluate("scrollY") == pytest.approx(place, abs=2)
    expect(page.get_by_role("searchbox")).to_have_value("toy")
