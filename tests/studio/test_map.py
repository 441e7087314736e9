"""The map of metarooms in the studio."""

from playwright.sync_api import expect

from tests.support.browser import visit
from tests.support.rules import toy
from tests.support.studio_client import page_of


def cave(name="cave", numbers="200 5000 800 600"):
    return toy(name, install=f'setv va00 addm {numbers} "{name}"', files={f"{name}.blk": b""})


def test_the_map_has_the_games_rooms_and_those_of_its_addons(launch, shelf, game):
    cave("<i>den", "60000 0 800 600").save(game / "My Agents" / "den.agents")
    client = launch(shelf, game=game)
    assert 'href="/map"' in client.get("/game").text
    text = client.read("/map")
    assert "<i>den den.agents Off the map 60000, 0 800 x 600" in text
    assert "Norn Meso" in text
    assert "Norn Vivarium" not in text


def test_a_size_that_is_no_size_or_fits_nowhere(launch, shelf):
    client = launch(shelf)
    assert '"large" is not a size' in client.read("/map", free="large")
    assert "needs mapd 10000 19100" in client.read("/map", free="9000 × 9000")


def test_from_an_addons_page_to_a_free_place(page, launch, shelf):
    cave().save(shelf / "cave.agents")
    client = launch(shelf)
    visit(page, client, page_of(client, "cave.agents"))
    page.get_by_role("link", name="See the map").click()
    page.get_by_label("Find space for a room of").fill("4000x2000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Free").first).to_contain_text("1100, 4700")
    expect(page.get_by_role("row", name="cave")).to_contain_text("200, 5000")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="this add-on").click()
    expect(page.get_by_role("heading", name="Metarooms")).to_be_visible()
