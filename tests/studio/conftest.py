import threading
from contextlib import ExitStack

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from cobsmith.studio.server import open_studio
from tests.support.browser import PATIENCE_MS, chromium
from tests.support.live_fixtures import closed_port, engine, listen, no_real_game  # noqa: F401
from tests.support.studio_client import Client


@pytest.fixture
def launch():
    """Start a real studio on a free loopback port, and give a client once its scan has ended."""
    with ExitStack() as stack:

        def start(*paths, game=None, **options):
            server = stack.enter_context(open_studio(list(paths), game, **options))
            thread = threading.Thread(target=server.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(server.stop)
            server.studio.scanner.wait()
            client = Client(server)
            stack.callback(client.close)
            return client

        yield start


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "shelf").mkdir()
    return tmp_path / "shelf"


@pytest.fixture
def game(tmp_path):
    return make_practice_game(tmp_path / "game", Game.DS).root


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright is open, no other test can run an event loop."""
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser, launch):
    """A page that must end with nothing in its console. It closes before its studio does."""
    context, complaints = browser.new_context(reduced_motion="reduce"), []
    context.set_default_timeout(PATIENCE_MS)
    opened = context.new_page()
    opened.on("console", lambda m: m.type == "error" and complaints.append((m.text, m.location)))
    opened.on("pageerror", lambda error: complaints.append(error.message))
    yield opened
    seen = list(complaints)
    context.close()
    assert seen == []
