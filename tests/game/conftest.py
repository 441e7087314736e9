import pytest

from cobsmith.game.host import Host


@pytest.fixture(autouse=True)
def host(tmp_path, monkeypatch):
    """An empty computer, so that no test meets the real games of whoever runs it."""
    root = tmp_path.resolve() / "computer"
    home = root / "home"
    home.mkdir(parents=True)
    pretend = Host(platform="linux", home=home, documents=home / "Documents", system_root=root)
    monkeypatch.setattr(Host, "current", lambda: pretend)
    return pretend
