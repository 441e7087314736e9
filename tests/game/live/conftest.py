import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from cobsmith.game.detect.host import Host
from tests.support.live_fixtures import closed_port, engine, listen, no_real_game, over_tcp, route  # noqa: F401
from tests.support.ole import ComError, Ole


@pytest.fixture
def windows(host, monkeypatch):
    monkeypatch.setattr(Host, "current", lambda: replace(host, platform="win32"))


@pytest.fixture
def cos(tmp_path):
    def write(text, name="toy.cos"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def ole(monkeypatch, windows):
    fake = Ole()
    com = SimpleNamespace(
        CoInitialize=lambda: setattr(fake.apartment, "open", True),
        CoUninitialize=lambda: setattr(fake.apartment, "open", False),
        com_error=ComError,
        VT_BYREF=0x4000,
        VT_BSTR=8,
    )
    client = SimpleNamespace(
        GetObject=lambda _: SimpleNamespace(ExecQuery=fake.query),
        dynamic=SimpleNamespace(Dispatch=fake.dispatch),
        VARIANT=lambda kind, value: SimpleNamespace(kind=kind, value=value),
    )
    monkeypatch.setitem(sys.modules, "pythoncom", com)
    monkeypatch.setitem(sys.modules, "win32com.client", client)
    return fake
