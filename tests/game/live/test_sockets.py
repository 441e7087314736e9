"""TCP and CPX over real loopback sockets, with servers that behave and servers that do not."""

import pytest

from cobsmith.caos.classifier import ScriptKey
from cobsmith.errors import CobsmithError
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.game.live import connect as routes_module
from cobsmith.game.live.address import GameAddress, Via
from cobsmith.game.live.connect import is_local, routes
from cobsmith.game.live.transports import tcp as tcp_module
from cobsmith.game.live.transports.base import GameAbsentError, GameSilentError, Reply, Request
from cobsmith.game.live.transports.cpx import CpxTransport
from cobsmith.game.live.transports.tcp import TcpTransport
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, offers
from tests.support.engine import cpx, header, read_cpx_request, read_tcp_request, tcp

KEY = ScriptKey(2, 21, 900, 1)
BOTH = pytest.mark.parametrize(("kind", "serve"), [(TcpTransport, tcp), (CpxTransport, cpx)])


def send(kind, server, request=Request("inst"), timeout=30):  # noqa: B008
    return kind("127.0.0.1", server.port, timeout).send(request)


@BOTH
def test_text_travels_as_windows_1252(kind, serve, engine, listen):
    assert send(kind, listen(serve(engine)), Request('outs "é€"')) == Reply("é€")


@BOTH
def test_storing_a_script(kind, serve, engine, listen):
    server = listen(serve(engine))
    stored = send(kind, server, Request("setv ov00 1", KEY))
    assert stored == Reply("OK" if kind is CpxTransport else "")
    assert "Invalid command" in send(kind, server, Request("oops", KEY)).text
    assert engine.scriptorium == {"2 21 900 1": "setv ov00 1"}


@pytest.mark.parametrize("word", ['"two  spaces rscr"', "rscrx", "endmx", "'\"'", "[1 2  3]"])
def test_long_code_is_folded_into_lines_that_mean_the_same(engine, listen, word):
    code = " ".join([f"sets va00 {word}"] * 400)
    send(TcpTransport, listen(tcp(engine)), Request(code, KEY))
    assert engine.scriptorium["2 21 900 1"] == code


def test_a_long_comment_is_folded_too(engine, listen):
    code = "inst * " + " ".join(["and so on"] * 400)
    send(TcpTransport, listen(tcp(engine)), Request(code, KEY))
    assert engine.scriptorium["2 21 900 1"] == code


@BOTH
def test_an_absent_game(kind, serve, closed_port):
    with pytest.raises(GameAbsentError, match=f"{closed_port}: nothing is listening"):
        kind("127.0.0.1", closed_port, 30).send(Request("inst"))


@BOTH
def test_a_silent_game(kind, serve, listen):
    with pytest.raises(GameSilentError, match=r"did not answer within 0\.05 s"):
        send(kind, listen(lambda link, server: server.closing.wait()), timeout=0.05)


def test_a_trickle_does_not_outlast_the_limit(listen):
    def trickle(link, server):
        while not server.closing.wait(0.01):
            link.sendall(b".")

    with pytest.raises(GameSilentError, match="did not answer"):
        send(TcpTransport, listen(trickle), timeout=0.1)


def test_an_endless_reply_is_cut_off(listen, monkeypatch):
    def flood(link, server):
        read_tcp_request(link, server)
        while True:
            link.sendall(b"x" * 1000)

    monkeypatch.setattr(tcp_module, "LONGEST_REPLY", 5000)
    with pytest.raises(GameSilentError, match="over 5,000 bytes"):
        send(TcpTransport, listen(flood))


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (b"", GameSilentError, "closed without an answer"),
        (b"x" * 24, GameSilentError, "no CPX server"),
        (header(0, 9) + b"half", GameSilentError, "cut short"),
        (header(0, 2**32 - 1), GameSilentError, "the reply is over"),
        (header(1, 18) + b"caosprox: no game\0", GameAbsentError, "caosprox: no game"),
    ],
)
def test_cpx_failures(listen, answer, error, words):
    def serve(link, server):
        read_cpx_request(link)
        link.sendall(answer)

    with pytest.raises(error, match=words):
        send(CpxTransport, listen(serve))


def test_cpx_sends_nothing_that_does_not_fit(engine, listen):
    with pytest.raises(CobsmithError, match="takes only 10 at once"):
        send(CpxTransport, listen(cpx(engine, capacity=10)))
    assert not engine.log


def test_a_cpx_server_is_recognised_over_tcp(listen):
    def greet(link, server):
        link.sendall(header())
        read_tcp_request(link, server)

    with pytest.raises(CobsmithError, match="this is a CPX server") as caught:
        send(TcpTransport, listen(greet))
    assert offers(caught.value.diagnostics[0].remedy, Means.CPX)


def test_a_server_that_only_hangs_up_is_no_success(run, cos, listen):
    result = run("inject", cos("inst"), "--port", listen(read_tcp_request).port, status=2)
    assert "closed without an answer" in result.stderr


@pytest.fixture
def listed(monkeypatch):
    """The routes that would be tried, with made-up defaults. None is connected to."""
    monkeypatch.setattr(routes_module, "TCP_PORT", 1)
    monkeypatch.setattr(routes_module, "CPX_PORT", 2)

    def names(games=(Game.DS, Game.C3), installation=None, **address):
        return list(map(str, routes(GameAddress(**address), games, installation)))

    return names


def test_the_usual_routes_are_on_loopback(listed):
    assert listed() == ["TCP at 127.0.0.1:1", "CPX at 127.0.0.1:2"]
    assert listed(port=7) == ["TCP at 127.0.0.1:7"]
    assert listed(host="den") == ["TCP at den:1", "CPX at den:2"]
    assert listed([Game.C1]) == ["TCP at 127.0.0.1:1"]


def test_the_usual_routes_on_windows(listed, windows):
    memories = ['the shared memory of "Docking Station"', 'the shared memory of "Creatures 3"']
    assert listed() == [*memories, "CPX at 127.0.0.1:2"]
    assert listed([Game.C2]) == ["OLE (SFC2.OLE)"]


def test_ports_that_the_game_noted_come_first(listed, host, tmp_path):
    game = make_practice_game(tmp_path / "game", Game.DS)
    (game.home / "port").write_text("11")
    (game.home / "user.cfg").write_text("Port 13\n")
    (host.home / ".creaturesengine").mkdir()
    (host.home / ".creaturesengine/port").write_text("12")
    ports = [name.rpartition(":")[2] for name in listed(installation=game, via=Via.TCP)]
    assert ports == ["11", "12", "13"]
    (game.home / "port").write_text("99999")
    assert listed(installation=game, via=Via.TCP)[0].endswith(":12")


def test_the_cpx_variables_are_obeyed(listed, monkeypatch):
    monkeypatch.setenv("CPX_HOST", "den")
    monkeypatch.setenv("CPX_PORT", "5")
    assert listed() == ["CPX at den:5"]
    monkeypatch.setenv("CPX_PORT", "five")
    with pytest.raises(CobsmithError, match="CPX_PORT"):
        listed()


@pytest.mark.parametrize(
    ("game", "address", "words"),
    [
        (Game.DS, {"via": Via.MEMORY}, "only on Windows"),
        (Game.C1, {"via": Via.OLE}, "only on Windows"),
        (Game.DS, {"via": Via.OLE}, "cannot be reached"),
        (Game.C2, {"via": Via.CPX}, "cannot be reached"),
        (Game.DS, {"via": Via.MEMORY, "port": 1}, "no host or port"),
    ],
)
def test_routes_that_cannot_be(listed, game, address, words):
    with pytest.raises(CobsmithError, match=words):
        listed([game], **address)


def test_only_loopback_shares_our_folders():
    hosts = ["127.0.0.1", "LocalHost", "::1", "den"]
    assert [is_local(TcpTransport(host, 1, 1)) for host in hosts] == [True, True, True, False]


def test_a_stale_port_is_passed_over(run, cos, engine, listen, host, monkeypatch, closed_port):
    (host.home / ".creaturesengine").mkdir()
    (host.home / ".creaturesengine/port").write_text(str(closed_port))
    monkeypatch.setattr(routes_module, "CPX_PORT", listen(cpx(engine)).port)
    assert "over CPX" in run("inject", cos("inst")).stdout
