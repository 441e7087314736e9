import os
import queue
import subprocess
import sys
import threading
import webbrowser
from contextlib import ExitStack, nullcontext

import httpx
import pytest

from cobsmith.errors import CobsmithError
from cobsmith.launcher import launch as launching
from cobsmith.launcher.launch import launch
from cobsmith.studio import server
from cobsmith.studio.running import Door, door_record, first_studio, record_file, recorded_door
from tests.support.live_fixtures import closed_port  # noqa: F401
from tests.support.studio_samples import toy

WEB = {"trust_env": False, "timeout": 90}


def quit_studio(address):
    return httpx.post(address.replace("/?", "/quit?"), **WEB).json()


@pytest.fixture
def opened(monkeypatch):
    """Gives the next address that the browser is sent to."""
    addresses = queue.SimpleQueue()
    monkeypatch.setattr(webbrowser, "open", lambda address: addresses.put(address) or True)
    return lambda: addresses.get(timeout=90)


@pytest.fixture
def double_click(opened, monkeypatch):
    monkeypatch.setattr(server, "until_interrupted", nullcontext)  # Only a main thread has signals.
    threads = []

    def start(*paths):
        threads.append(threading.Thread(target=launch, args=[list(paths)], daemon=True))
        threads[-1].start()
        return threads[-1]

    yield start
    if door := recorded_door():
        quit_studio(door.address)
    for thread in threads:
        thread.join(90)


def test_quit_ends_the_launch_and_leaves_no_record(double_click, opened):
    studio = double_click()
    assert quit_studio(opened()) == {"drafts": []}
    studio.join(90)
    assert not studio.is_alive()
    assert not record_file().exists()


def test_launches_at_once_share_one_studio(double_click, opened):
    for _ in range(4):
        double_click()
    (address,) = {opened() for _ in range(4)}
    assert "Welcome" in httpx.get(address, **WEB).text


def test_a_second_launch_hands_over_its_files(double_click, opened, tmp_path, monkeypatch):
    toy("Ball").save(tmp_path / "bäll.agents")
    double_click()
    address = opened()
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    monkeypatch.chdir(tmp_path)
    launch([tmp_path.joinpath("bäll.agents").relative_to(tmp_path)])
    assert opened() == address
    while httpx.get(address.replace("/?", "/scan?"), **WEB).json()["running"]:
        pass
    assert "Ball" in httpx.get(address, **WEB).text


def test_a_launch_straight_after_quit_gets_a_new_studio(double_click, opened):
    double_click()
    quit_studio(first := opened())
    double_click()
    assert (second := opened()) != first
    assert httpx.get(second, **WEB).status_code == 200


@pytest.mark.parametrize("record", [door_record(Door(1, "old")), b"", b'{"format": 99}'])
def test_a_record_that_a_crash_left_is_passed_over(double_click, opened, record):
    record_file().parent.mkdir(parents=True)
    record_file().write_bytes(record)
    double_click()
    assert httpx.get(opened(), **WEB).status_code == 200


def test_a_studio_that_does_not_answer_is_named(opened, monkeypatch, closed_port):  # noqa: F811
    monkeypatch.setattr(launching, "PATIENCE_SECONDS", 0.2)
    with first_studio() as announce:
        announce(Door(closed_port, "token"))
        with pytest.raises(CobsmithError, match="running already, but does not answer"):
            launch([])


def test_a_studio_from_a_terminal_is_opened_until_it_is_killed(double_click, opened, tmp_path):
    command = [sys.executable, "-m", "cobsmith", "studio", "--no-browser"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, env=environment, **pipes))
        stack.callback(process.kill)
        address = process.stdout.readline().decode().strip()
        launch([])
        assert opened() == address
    assert recorded_door().address == address
    double_click()
    assert opened() != address


def test_with_no_browser_the_address_is_shown(double_click, monkeypatch):
    alerts = queue.SimpleQueue()
    monkeypatch.setattr(webbrowser, "open", lambda address: False)
    monkeypatch.setattr(launching, "alert", lambda title, text: alerts.put(text))
    double_click()
    assert alerts.get(timeout=90).endswith(recorded_door().address)
