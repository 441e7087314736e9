import socket
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from cobsmith.game.detect.host import Host
from cobsmith.game.live import connect as routes
from tests.support.engine import Engine, Server, cpx, tcp
from tests.support.ole import ComError, Ole


@pytest.fixture
def closed_port():
    """A loopback port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(autouse=True)
def no_real_game(monkeypatch, closed_port):
    """No test may reach a game that is running on this computer."""
    monkeypatch.setattr(routes, "TCP_PORT", closed_port)
    monkeypatch.setattr(routes, "CPX_PORT", closed_port)
    monkeypatch.delenv("CPX_HOST", raising=False)
    monkeypatch.delenv("CPX_PORT", raising=False)


@pytest.fixture
def windows(host, monkeypatch):
    monkeypatch.setattr(Host, "current", lambda: replace(host, platform="win32"))


@pytest.fixture
def engine():
    return Engine()


@pytest.fixture
def listen():
    servers = []

    def start(serve):
        servers.append(Server(serve))
        return servers[-1]

    yield start
    for server in servers:
        server.close()
        assert not server.breaches


@pytest.fixture
def over_tcp(engine, listen):
    return ["--port", listen(tcp(engine)).port]


@pytest.fixture(params=["tcp", "cpx", "cpx before a Linux engine"])
def route(request, engine, listen):
    """The options for each kind of server in turn."""
    if request.param == "tcp":
        return ["--port", listen(tcp(engine)).port]
    server = listen(cpx(engine, reports_errors=request.param == "cpx"))
    return ["--via", "cpx", "--port", server.port]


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
