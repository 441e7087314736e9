"""Real Chromium for the tests that need one. `COBSMITH_REQUIRE_BROWSER` forbids skipping them."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

# Generous, because the tests share a few cores. Every wait ends as soon as its condition holds.
PATIENCE_MS = 90_000

_PROGRAMS = ("chromium", "chromium-browser")
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-sandbox",
]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("COBSMITH_REQUIRE_BROWSER") else pytest.skip
        give_up("the browser tests need Chromium, which is not on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()
