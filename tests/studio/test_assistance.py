"""Completion and help in the editor's script boxes: the route, and then real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import visit
from tests.support.studio_client import words
from tests.support.studio_samples import sprite, toy

HOSTILE_TAG = "<img src=x> é"


@pytest.fixture
def draft(launch, shelf):
    """A client, and the address of a draft that is open in its studio."""
    addon = toy("Ball")
    addon.add_asset("bällchen.c16", sprite("ball.c16", 3))
    addon.add_asset("ball.catalogue", f'TAG "{HOSTILE_TAG}" "<b>"'.encode("cp1252"))
    addon.save(shelf / "ball.agents")
    client = launch(shelf)
    return client, client.edit(client.card("Ball"))


def test_the_route_answers_for_unstored_text_and_changes_nothing(draft):
    client, address = draft
    revision = client.get(f"{address}/revision").json()

    def ask(before, after=""):
        return client.act(
            f"{address}/assist", shown="", before=before, after=after, completing=True
        )

    assert "mouseable (2)" in words(ask("* 😀\nattr 1", "95")["help"])
    assert "is at least" in ask("doif ov00 >", "= 1")["help"]
    reply = ask('outs "😀" gall "bä')
    assert (reply["typed"], words(reply["completions"])) == ("bä", "bällchen bällchen.c16")
    for reply in (ask('outs read "<'), ask('outs read "<', f'{HOSTILE_TAG[1:]}" 0')):
        assert HOSTILE_TAG in words(reply["completions"])
        assert "<img" not in reply["completions"] + reply["help"]
    assert client.get(f"{address}/revision").json() == revision


@pytest.fixture
def box(page, draft):
    visit(page, *draft)
    area = page.get_by_label("Script 1", exact=True)
    area.fill("* Café 😀😀\n")
    return area


def test_by_keyboard(page, box):
    options, keys = page.get_by_role("listbox").get_by_role("option"), page.keyboard
    keys.type('outs "😀" mesg w')
    expect(options.locator("b")).to_have_text(["mesg writ", "mesg wrt+"])
    keys.press("ArrowUp")
    expect(box).to_have_attribute("aria-activedescendant", options.last.get_attribute("id"))
    keys.press("Enter")
    expect(box).to_have_value('* Café 😀😀\nouts "😀" mesg wrt+')
    expect(options).to_have_count(0)

    # Enter takes no entry that was not chosen, and Tab takes the first however fast it comes.
    keys.type(" ownr 9 0 0 0\nsto")
    expect(options.first).to_contain_text("stop")
    keys.press("Enter")
    keys.type("s")
    expect(options.first).to_be_visible()
    keys.type("lo")
    keys.press("Tab")
    expect(box).to_have_value('* Café 😀😀\nouts "😀" mesg wrt+ ownr 9 0 0 0\nsto\nslow')

    keys.type(" stim writ from ")
    keys.press("Control+Space")
    expect(page.get_by_role("option", selected=True)).to_contain_text("0 disappointment")
    expect(page.locator(".word-help mark")).to_have_text("stimulus:int")
    keys.press("Escape")
    expect(options).to_have_count(0)
    keys.press("Tab")
    expect(box).not_to_be_focused()


def test_by_mouse(page, box):
    page.keyboard.type("gall ")
    page.get_by_role("button", name="Complete").click()
    with page.expect_response(
        lambda r: r.url.endswith("/type") and "llchen" in r.request.post_data
    ):
        page.get_by_role("listbox").get_by_text("bällchen", exact=True).click()
    expect(box).to_have_value('* Café 😀😀\ngall "bällchen"')
    expect(box).to_be_focused()


def test_help_follows_the_caret_and_is_spoken_on_request(page, box):
    box.fill('outs "😀😀😀😀😀😀" attr 195\ngall "bällchen"')
    page.keyboard.press("ArrowLeft")
    expect(box).to_have_accessible_description(re.compile("3 frames"))
    number = page.locator(".colours code", has_text="195").bounding_box()
    page.mouse.click(number["x"] + number["width"] - 8, number["y"] + 5)
    expect(box).to_have_accessible_description(re.compile(r"suffer physics \(128\)"))
    page.keyboard.press("F1")
    expect(page.locator(".unseen[aria-live]")).to_contain_text("mouseable")
