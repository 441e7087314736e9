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
_DROP = """([target, files]) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    }
    const drop = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
    document.querySelector(target).dispatchEvent(drop);
}"""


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


def drop(page, files, onto="main"):
    page.evaluate(_DROP, [onto, [[name, list(content)] for name, content in files.items()]])


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def agree(page, verb):
    press(page.get_by_role("dialog"), verb)
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def follow(page, control):
    """Click, and wait until the next page's scripts have run."""
    with page.expect_event("load"):
        control.click()


def go_by(page, name):
    follow(page, page.get_by_role("button", name=name, exact=True))


def open_card(page, title):
    follow(page, page.locator(".card", has_text=title))


def visit(page, client, address):
    page.goto(client.address)
    page.goto(str(client.base_url.join(address)))
