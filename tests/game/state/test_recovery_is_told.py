"""A command that only means to read a game says so when it has recovered a change."""

import subprocess
import sys

import pytest

from cobsmith.game.live.address import GameAddress
from cobsmith.operations.inject import inject
from tests.support import live_agents
from tests.support.editions import snapshot
from tests.support.engine import tcp
from tests.support.live_fixtures import engine, listen  # noqa: F401
from tests.support.player import toy

KILLED_BEFORE_THE_LEDGER = """
import os
from cobsmith.__main__ import main
from cobsmith.game.ledger.store import Store
Store.write_ledger = lambda *_: os._exit(9)
main()
"""


@pytest.fixture
def download(player):
    """An add-on whose install was cut short."""
    path = player.download("ball.agents", toy())
    command = [sys.executable, "-c", KILLED_BEFORE_THE_LEDGER, "install", path]
    assert subprocess.run([*command, "--game", player.root]).returncode == 9
    return path


def test_check_says_so_once_and_recovers_nothing_if_it_fails(player, download):
    half_done = snapshot(player.root)
    player.run("check", download.with_name("absent.agents"), status=2)
    assert snapshot(player.root) == half_done
    assert "cut short" in player.run("check", download, "--json").stderr
    assert snapshot(player.root) != half_done
    assert not player.run("check", download).stderr


def test_so_does_an_injection_that_is_refused(player, download, engine, listen, tmp_path):  # noqa: F811
    needy = live_agents.saved(live_agents.toy(needs=["absent.wav"]), tmp_path)
    result = inject(needy, GameAddress(folder=player.root, port=listen(tcp(engine)).port))
    assert result.refusals
    assert "cut short" in result.warnings[0].message
