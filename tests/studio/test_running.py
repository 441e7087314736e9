import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from cobsmith.errors import CobsmithError
from cobsmith.studio import server
from cobsmith.studio.running import Door, first_studio, read_door, record_file
from tests.support.browser import press, visit
from tests.support.player import needs_unix

SAMPLE = Path(__file__).parent / "samples/door-1/door.json"


def test_the_first_format_is_read():
    assert read_door(SAMPLE.read_bytes()) == Door(50123, "sample_token-of-a-stopped-studio")


def test_a_later_format_is_refused_by_name():
    with pytest.raises(CobsmithError, match="a newer cobsmith"):
        read_door(b'{"format": 2}')


@pytest.mark.parametrize(
    "record",
    [b"", b"[]", b"\xff", b'{"port": 0, "token": "a"}', b'{"port": 80, "token": "a b"}'],
)
def test_a_damaged_record_leads_nowhere(record):
    assert read_door(record) is None


@needs_unix
def test_no_other_user_can_read_the_token():
    with first_studio() as announce:
        announce(Door(1, "secret"))
        assert record_file().parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("address", ["/quit", "/launch"])
def test_the_guard_covers_quit_and_a_second_launch(launch, address):
    client = launch()
    stranger = {"Origin": f"http://127.0.0.1:{client.base_url.port + 1}"}
    assert client.post(address, headers=stranger).status_code == 403
    assert httpx.post(client.base_url.join(address), trust_env=False).status_code == 403
    assert client.get("/running").json() == {"running": True}


def test_quit_lets_another_tabs_work_finish(launch, monkeypatch):
    monkeypatch.setattr(server, "_SECONDS_TO_FINISH", 0)
    client, begun, may_end = launch(), threading.Event(), threading.Event()
    monkeypatch.setattr(client.studio.dropped, "dismiss", lambda: (begun.set(), may_end.wait(90)))
    with ThreadPoolExecutor() as tabs:
        work = tabs.submit(client.post, "/scan/dismiss")
        assert begun.wait(90)
        client.act("/quit")
        with pytest.raises(TimeoutError):
            work.result(0.5)
        may_end.set()
        assert work.result().status_code == 200


def test_a_first_launch_asks_for_the_game_or_names_it(launch, game):
    assert "Where is your game?" in launch().read("/")
    shown = launch(game=game).read("/")
    assert "Your game is Docking Station" in shown
    assert "choose Install" in shown


@pytest.fixture
def tab(browser, launch):
    """Opens tabs that may log a refused connection, as tabs do once their studio has stopped."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(90_000)
    context.on("weberror", lambda error: faults.append(error.error.message))

    def open_tab(client, address):
        visit(page := context.new_page(), client, address)
        return page

    yield open_tab
    context.close()
    assert faults == []


def test_quit_keeps_the_last_typing_and_tells_every_tab(launch, tab):
    client = launch()
    draft = client.act("/drafts", name="<b>Kite", game="ds")["go"]
    other, editor = tab(client, "/"), tab(client, draft)
    editor.get_by_label("Description").first.fill("The very last words")
    press(editor, "Quit")
    for page in (editor, other):
        expect(page.locator("#stopped")).to_contain_text('"<b>Kite" is not saved')
        expect(page.get_by_role("heading", name="The studio has stopped")).to_be_visible()
        expect(page.locator("main")).to_be_hidden()
    assert "The very last words" in launch().get(draft).text


def test_a_tab_that_finds_its_studio_gone_keeps_unsent_text_in_view(launch, tab):
    client = launch()
    editor = tab(client, client.act("/drafts", name="Kite", game="ds")["go"])
    editor.route("**/*", lambda route: route.abort())
    description = editor.get_by_label("Description").first
    description.fill("Never sent")
    editor.evaluate("dispatchEvent(new Event('focus'))")
    expect(editor.get_by_text("Copy that text")).to_be_visible()
    expect(description).to_be_visible()
    editor.unroute("**/*")
    editor.evaluate("dispatchEvent(new Event('focus'))")
    expect(editor.locator("#stopped")).to_be_hidden()
