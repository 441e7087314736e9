import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from cobsmith.cli.main import cli
from cobsmith.game.detect.host import Host

# Seeded, and never timed: a test gives the same answer on every machine.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep every test away from the data and settings of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("COBSMITH_HOME", str(home))
    for name in ("COBSMITH_LIMITS", "COBSMITH_WARP_PASSWORD", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture(autouse=True)
def host(tmp_path_factory, monkeypatch):
    """An empty computer, so that no test meets the real games of whoever runs it."""
    root = tmp_path_factory.mktemp("computer").resolve()
    home = root / "home"
    home.mkdir()
    pretend = Host(platform="linux", home=home, documents=home / "Documents", system_root=root)
    monkeypatch.setattr(Host, "current", lambda: pretend)
    return pretend


@pytest.fixture
def run():
    """Run the command in this process and check its exit status. A traceback fails the test."""

    def invoke(*arguments, status=0, input=None):  # noqa: A002
        words = [os.fspath(a) if isinstance(a, os.PathLike) else str(a) for a in arguments]
        result = CliRunner().invoke(cli, words, input=input, catch_exceptions=False)
        assert status is None or result.exit_code == status, result.output
        return result

    return invoke
