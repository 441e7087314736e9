"""`cobsmith warp`, as a user runs it."""

import asyncio
import json
import logging
import os
import signal
import socket
import sys
import threading
from dataclasses import fields
from pathlib import Path

import click
import pytest

from cobsmith.cli.commands import warp as commands
from cobsmith.operations.warp import client as operations
from cobsmith.operations.warp import serve
from cobsmith.operations.warp.serve import describe
from cobsmith.warp import client
from cobsmith.warp.address import Address
from cobsmith.warp.relay.settings import RelayLimits, RelaySettings
from tests.support.corpus import corpus_files
from tests.support.creatures import blocks_of, creature_file, file_of, without
from tests.support.natsue import natsue, writ
from tests.support.warp_hazards import HAZARDS
from tests.support.warp_peers import (
    letter,
    relay,
    relay_process,
    spooled,
    started,
    substance_of,
    tags_of,
)

STOP_SIGNALS = [signal.CTRL_BREAK_EVENT] if os.name == "nt" else [signal.SIGINT, signal.SIGTERM]


@pytest.fixture(autouse=True)
def password(private_home, monkeypatch):
    monkeypatch.setenv("COBSMITH_WARP_PASSWORD", "pw")
    monkeypatch.setattr(client, "_LULL_SECONDS", 0)


@pytest.fixture
def warp(run):
    """Runs a client command in a thread, while the test's own loop is the server."""

    def invoke(server, user, *arguments, **options):
        words = ["warp", *arguments, "--server", server.address, "--user", user]
        return asyncio.to_thread(run, *words, **options)

    return invoke


@pytest.fixture
def pippin(tmp_path):
    path = tmp_path / "pippin.ds.creature"
    path.write_bytes(creature_file())
    return path


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def follower(server, folder):
    return started("warp", "receive", folder, "--follow", "--server", server, "--user", "bob")


async def check_a_journey(creature, online, folder, warp):
    original, inbox = creature.read_bytes(), folder / "in"
    async with relay(folder) as lan:
        bob = await lan.register("bob")
        if online:
            with follower(lan.address, inbox) as process:
                assert "receiving as bob" in await asyncio.to_thread(process.stderr.readline)
                sent = await warp(lan, "ann", "send", creature, "--to", bob)
                line = await asyncio.to_thread(process.stdout.readline)
        else:
            sent = await warp(lan, "ann", "send", creature, "--to", bob)
            line = (await warp(lan, "bob", "receive", inbox)).stdout
    (arrived,) = inbox.iterdir()
    assert ("offline" not in sent.stdout) == online
    assert line.startswith(f"{arrived}: creature ")
    assert (arrived.suffix, "-" in arrived.name) == (".warp", False)
    assert substance_of(arrived.read_bytes()) == substance_of(original)
    assert creature.read_bytes() == original


@pytest.mark.parametrize("online", [True, False], ids=["online", "offline"])
async def test_a_creature_arrives_unchanged(pippin, online, tmp_path, warp):
    await check_a_journey(pippin, online, tmp_path, warp)


@pytest.mark.parametrize("online", [True, False], ids=["online", "offline"])
@pytest.mark.parametrize("path", corpus_files("creatures/*.ds.creature"))
async def test_a_real_creature_arrives_unchanged(path, online, tmp_path, warp):
    await check_a_journey(path, online, tmp_path, warp)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_mail_from_standard_input_however_it_was_saved(tmp_path, warp, encoding):
    async with relay(tmp_path) as lan:
        bob, text = await lan.register("bob"), "Café\r\nat “six”\r\n".encode(encoding)
        await warp(lan, "ann", "mail", "--to", bob, "--subject", "Tea", input=text)
        first = await warp(lan, "bob", "receive", tmp_path / "in")
        second = await warp(lan, "bob", "receive", tmp_path / "in")
    (mail,) = (tmp_path / "in").iterdir()
    assert tags_of(mail.read_bytes())["Message"] == "Café\nat “six”"
    assert first.stdout == f'{mail}: mail "Tea" from ann (2+1)\n'
    assert (second.stdout, second.stderr) == ("", "Nothing is waiting.\n")


async def test_who(tmp_path, warp):
    async with relay(tmp_path) as lan:
        await lan.join("Bob")
        assert (await warp(lan, "ann", "who")).stdout == "2+1  ann (you)\n1+1  Bob\n"
        assert json.loads((await warp(lan, "ann", "who", "--json")).stdout) == {
            "you": {"id": "2+1", "nickname": "ann"},
            "online": [{"id": "1+1", "nickname": "Bob"}],
        }


async def test_only_receive_takes_what_is_waiting(tmp_path, warp, pippin):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.register("ann"), await lan.register("bob")
        await warp(lan, "bob", "send", pippin, "--to", ann)
        await warp(lan, "ann", "who")
        await warp(lan, "ann", "mail", "--to", bob, "--message", "Hi")
        await warp(lan, "ann", "send", pippin, "--to", bob)
    assert spooled(tmp_path) == 3


async def test_a_ping_is_answered_only_with_the_file_on_disk(tmp_path, warp):
    async with natsue() as server:
        ann, bob = server.account("ann"), server.account("bob")
        for subject in "abc":
            server.route(ann, bob, letter(subject))
        spare = []
        server.on_answer = lambda: spare.append(len(list(tmp_path.glob("*.warp"))) - server.answers)
        await warp(server, "bob", "receive", tmp_path)
    assert len(spare) == 3
    assert min(spare) >= 1


async def test_a_file_that_cannot_be_written_stays_on_the_server(tmp_path, warp, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(operations, "write_file", disk_full)
    async with natsue() as server:
        ann, bob = server.account("ann"), server.account("bob")
        server.route(ann, bob, letter())
        result = await warp(server, "bob", "receive", tmp_path, status=2)
    assert "No space left" in result.stderr
    assert (server.answers, len(server.spool[bob])) == (0, 1)


async def test_a_second_delivery_adds_no_file_and_replaces_none(tmp_path, warp):
    async with natsue() as server:

        async def deliver():
            await server.settled()
            server.route(server.account("ann"), server.account("bob"), letter())
            return await warp(server, "bob", "receive", tmp_path)

        await deliver()
        assert (await deliver()).stdout.endswith("(again)\n")
        (first,) = tmp_path.iterdir()
        first.write_bytes(b"edited")
        await deliver()
    assert (first.read_bytes(), len(list(tmp_path.iterdir()))) == (b"edited", 2)


async def test_what_fails_vetting_is_set_aside_and_no_text_is_an_escape(tmp_path, warp):
    async with natsue() as server:
        eve, bob = server.account("eve\x1b[2J"), server.account("bob")
        server.spool[bob] = [(eve, HAZARDS["FILE"][0]()), (eve, letter("\x1b]0;title\a"))]
        result = await warp(server, "bob", "receive", tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".refused", ".warp"]
    assert 'the FILE block "ball.c16" may not be sent' in result.stderr
    assert "\\x1b[2J" in result.stdout
    assert "\x1b" not in result.output


async def test_a_mail_that_natsue_refuses_is_no_success_and_the_next_is(warp):
    async with natsue() as server:
        bob, server.refusal = server.account("bob"), "Too rude"
        mail = ["mail", "--to", bob, "--subject", "Hi", "--message", "there"]
        result = await warp(server, "ann", *mail, status=2)
        assert "the server refused the mail: Too rude" in result.stderr
        assert not result.stdout
        await server.settled()
        server.refusal = None
        # The first refusal is delivered again at this login.
        assert (await warp(server, "ann", *mail)).stdout.startswith('Sent mail "Hi"')
    assert len(server.spool[bob]) == 1


async def test_natsue_is_no_player_and_its_notices_keep_their_lines(warp):
    async with natsue() as server:
        server.greeting = writ(
            server.account("ann"), "system_message", 2469, "Welcome\r\nBe kind\n"
        )
        result = await warp(server, "ann", "who")
    assert "System" not in result.stdout
    notes = [line.partition("note: ")[2] for line in result.stderr.splitlines()]
    assert notes[:-1] == ["Welcome", "Be kind"]


async def test_a_creature_that_natsue_sends_back_is_no_success(warp, pippin, tmp_path):
    async with natsue() as server:
        result = await warp(server, "ann", "send", pippin, "--to", server.account("bob"), status=2)
        await server.settled()
        shown = (await warp(server, "ann", "receive", tmp_path / "in")).stdout
    assert "sent the creature back" in result.stderr
    bob = f"bob ({server.account('bob')})"
    assert shown.endswith(f'creature "Pippin", returned: {bob} was offline, or it was refused\n')
    assert pippin.read_bytes() == creature_file()


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: creature_file("EXPC"), "from Creatures 3"),
        (lambda: file_of(without(blocks_of(), "GENE")), "incomplete"),
        (lambda: b"", "not an exported creature"),
    ],
)
def test_a_file_is_judged_before_any_connection(run, tmp_path, closed_port, make, complaint):
    (path := tmp_path / "x.creature").write_bytes(make())
    login = ["--server", closed_port, "--user", "ann"]
    stderr = run("warp", "send", path, "--to", "1+1", *login, status=2).stderr
    assert stderr.startswith(f"{path}: error: ")
    assert complaint in stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["who"], "cannot connect"),
        (["receive", "in", "--follow"], "cannot connect"),
        (["mail", "--to", "bob", "--message", "Hi"], "not a user id"),
        (["mail", "--to", "1+1", "--message", "Ж"], "Windows-1252"),
        (["mail", "--to", "1+1"], "the mail is empty"),
        (["who", "--password", "pw"], "No such option"),
    ],
)
def test_mistakes(run, closed_port, tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    login = ["--server", closed_port, "--user", "ann"]
    assert complaint in run("warp", *arguments, *login, status=2).stderr


def test_there_is_no_default_server(run):
    assert "--server" in run("warp", "who", "--user", "ann", status=2).stderr


def test_without_a_terminal_nothing_prompts(run, closed_port, monkeypatch):
    monkeypatch.delenv("COBSMITH_WARP_PASSWORD")
    result = run("warp", "who", "--server", closed_port, "--user", "ann", input="pw\n", status=2)
    assert "COBSMITH_WARP_PASSWORD" in result.stderr
    assert "in clear" in result.stderr


def test_on_a_terminal_the_password_is_asked_for_unseen(monkeypatch, capsys):
    monkeypatch.delenv("COBSMITH_WARP_PASSWORD")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(click, "prompt", lambda _, hide_input, err: "typed" if hide_input else "")
    assert commands._password("ann", Address("localhost", 1)) == "typed"
    assert "in clear" in capsys.readouterr().err


@pytest.mark.parametrize("stop", STOP_SIGNALS, ids=str)
def test_serve_starts_with_one_command_and_stops_cleanly(private_home, stop):
    with started("warp", "serve", "--port", 0) as process:
        lines = [process.stdout.readline().strip() for _ in range(4)]
        address = Address.parse(lines[0].split()[-1])
        with socket.create_connection(address):
            process.send_signal(stop)
            assert process.wait() == 0
        assert process.stderr.read().endswith("Stopped.\n")
    assert address.host == "127.0.0.1"
    assert lines[2:] == ['"Override Server" 127.0.0.1', f'"Override Port" {address.port}']
    assert [path.name for path in (private_home / "relay").glob("*.sqlite*")] == ["relay.sqlite"]


def test_serve_takes_its_settings_and_keeps_a_log(run, tmp_path):
    with relay_process(tmp_path, "--no-sign-up") as process:
        run("warp", "who", "--server", process.address, "--user", "ann", status=2)
    assert "ann has no account" in (tmp_path / "relay.log").read_text(encoding="utf-8")


def test_serve_names_what_stops_it(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "--port" in run("warp", "serve", "--port", port, status=2).stderr
    assert "hashes must be over 0" in run("warp", "serve", "--limit", "hashes=0", status=2).stderr
    (file := tmp_path / "file").touch()
    assert "not a folder" in run("warp", "serve", "--data", file, status=2).stderr


def test_a_relay_on_every_address_gives_players_its_name():
    listening = describe(Address("0.0.0.0", 5))
    assert not listening.loopback
    assert listening.config_lines[0] == f'"Override Server" {socket.gethostname()}'


def test_following_outlasts_a_restart_of_the_relay_and_stops_cleanly(run, tmp_path):
    data, inbox = tmp_path / "data", tmp_path / "in"
    with relay_process(data) as first, follower(first.address, inbox) as following:
        assert "receiving as bob" in following.stderr.readline()
        first.kill()
        first.wait()
        assert "trying again" in following.stderr.readline()
        with relay_process(data, port=first.address.port):
            login = ["--server", first.address, "--user", "ann"]
            run("warp", "mail", "--to", "1+1", "--subject", "Back", *login)
            assert 'mail "Back"' in following.stdout.readline()
            following.send_signal(STOP_SIGNALS[0])
            assert following.wait() == 0


def test_the_manual_lists_every_limit():
    manual = (Path(__file__).parents[2] / "docs" / "warp.md").read_text(encoding="utf-8")
    names = [field.name.replace("_", "-") for field in fields(RelayLimits)]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_a_paused_terminal_does_not_hold_up_the_relay(tmp_path):
    resumed, shown = threading.Event(), []

    def terminal(line):
        assert threading.current_thread() is not threading.main_thread()
        resumed.wait()
        shown.append(line.split()[-1])

    def chatter(_):
        for number in range(1500):
            logging.getLogger("cobsmith.warp.relay").info("event %d", number)
        resumed.set()
        signal.raise_signal(signal.SIGINT)

    serve.serve(RelaySettings(data=tmp_path, port=0), chatter, terminal)
    assert shown == [str(number) for number in range(1000)]
    assert len((tmp_path / serve.LOG_NAME).read_text("utf-8").splitlines()) == 1500
