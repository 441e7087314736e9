"""Fixtures that put a mock engine in place of a running game. A conftest.py imports them."""

import socket

import pytest

from cobsmith.game.live import connect
from tests.support.engine import Engine, Server, cpx, tcp


@pytest.fixture
def closed_port():
    """A loopback port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(autouse=True)
def no_real_game(monkeypatch, closed_port):
    """No test may reach a game that is running on this computer."""
    monkeypatch.setattr(connect, "TCP_PORT", closed_port)
    monkeypatch.setattr(connect, "CPX_PORT", closed_port)
    monkeypatch.delenv("CPX_HOST", raising=False)
    monkeypatch.delenv("CPX_PORT", raising=False)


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
