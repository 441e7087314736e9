import sys
import webbrowser

import httpx
import pytest

from cobsmith.launcher import alerts
from cobsmith.launcher import launch as launching
from cobsmith.launcher.main import main
from tests.support.player import needs_unix, write
from tests.support.studio_client import words


@pytest.fixture
def failure(monkeypatch):
    """Start the launcher where there is no terminal and no window, and give the browser's page."""

    def start(*arguments):
        pages = []

        def browse(address):
            assert httpx.get(address[:-1], trust_env=False).status_code == 404
            pages.append(httpx.get(address, trust_env=False).text)
            return True

        monkeypatch.setattr(webbrowser, "open", browse)
        monkeypatch.setattr(alerts, "_in_window", lambda title, text: False)
        monkeypatch.setattr(sys, "argv", ["cobsmith-studio", *arguments])
        monkeypatch.setattr(sys, "stderr", None)
        with pytest.raises(SystemExit, match="2"):
            main()
        (page,) = pages
        return words(page)

    return start


def test_a_name_is_shown_as_text(failure):
    assert "<b>toy: there is no such file or folder" in failure("<b>toy")


def test_later_settings_are_refused_with_the_remedy(failure, private_home):
    write(private_home / "studio" / "settings.json", b'{"format": 99}')
    assert "from a newer cobsmith (upgrade cobsmith)" in failure()


def test_a_data_folder_that_cannot_be_made_is_named(failure, private_home):
    write(private_home / "studio", b"a file")
    assert str(private_home / "studio") in failure()


def test_a_missing_library_is_named(failure, monkeypatch):
    monkeypatch.setitem(sys.modules, "cobsmith.studio.server", None)
    assert "could not be loaded: import of cobsmith.studio.server" in failure()


def test_a_fault_of_our_own_comes_with_its_traceback(failure, monkeypatch):
    monkeypatch.setattr(launching, "launch", lambda paths: 1 / 0)
    shown = failure()
    assert "Please report it" in shown
    assert "ZeroDivisionError" in shown


@needs_unix
@pytest.mark.parametrize(("status", "browsers"), [(0, 0), (1, 0), (255, 1)])
def test_a_window_is_preferred_if_it_works(tmp_path, monkeypatch, status, browsers):
    zenity, addresses = tmp_path / "zenity", []
    zenity.write_text(f'#!/bin/sh\necho "$@" >"$0.said"\nexit {status}\n', "ascii")
    zenity.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.setattr(webbrowser, "open", addresses.append)
    alerts.alert("Title", "<b>\x1b")
    assert "--no-markup --title=Title --text=<b>" in (tmp_path / "zenity.said").read_text("ascii")
    assert len(addresses) == browsers
