"""Nothing confirmed is lost, whenever the relay dies or a connection breaks."""

import asyncio
import itertools
import os
import shutil
import sqlite3
import threading
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel import to_server as up
from cobsmith.formats.netbabel.circuits import AcceptCircuit, OpenCircuit
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.netbabel.to_client import Presence
from cobsmith.formats.netbabel.users import UserId
from cobsmith.warp import client
from cobsmith.warp.client import connect
from cobsmith.warp.connection import WarpError
from cobsmith.warp.relay import database, link, post, spool
from cobsmith.warp.relay.server import STORE_NAME
from tests.support.warp_peers import (
    Lan,
    can_write_to_each_other,
    letter,
    prays_in,
    relay,
    relay_process,
    spooled,
    subjects_in,
    substance_of,
    traveller,
)

SAMPLES = Path(__file__).parents[1] / "samples"

# How many copies may be waiting for the recipient if everything stops after each step.
STEPS = {
    "half sent": {0},
    "sent": {0, 1},
    "confirmed": {1},
    "recipient online": {1},
    "delivered": {1},
    "pinged": {1},
    "answered": {0, 1},
    "answer confirmed": {0},
}


async def deliver_until(last_step, lan):
    async def steps():
        await lan.register("bob")
        ann = await lan.join("ann")
        data = ann.bytes_of(up.Send(UserId(1, 1), Message(ann.id, traveller())))
        ann.writer.write(data[:500])
        yield "half sent"
        ann.writer.write(data[500:])
        yield "sent"
        await ann.sync()
        yield "confirmed"
        bob = await lan.join("bob")
        yield "recipient online"
        while not prays_in([await bob.read()]):
            pass
        yield "delivered"
        ping = await bob.read_until(OpenCircuit)
        yield "pinged"
        bob.write(AcceptCircuit(ping.opener, ping.number))
        yield "answered"
        await bob.sync()
        yield "answer confirmed"

    async for step in steps():
        if step == last_step:
            return


async def check_what_waits(lan, step):
    waiting = prays_in(await (await lan.join("bob")).collect())
    assert len(waiting) in STEPS[step]
    assert all(substance_of(copy.content) == substance_of(traveller()) for copy in waiting)


@pytest.mark.parametrize("step", STEPS)
async def test_the_relay_is_killed(tmp_path, step):
    with relay_process(tmp_path) as process, closing(Lan(process.address)) as lan:
        await deliver_until(step, lan)
        process.kill()
        process.wait()
    async with relay(tmp_path) as lan:
        await check_what_waits(lan, step)


@pytest.mark.parametrize("step", STEPS)
async def test_the_connections_drop(tmp_path, step):
    async with relay(tmp_path) as lan:
        await deliver_until(step, lan)
        lan.close()
        await check_what_waits(lan, step)


async def test_the_relay_is_killed_in_full_flow(tmp_path):
    confirmed, enough = [], asyncio.Event()

    async def pour(address, name, recipient):
        async with connect(address, name, "pw") as sender:
            with pytest.raises(WarpError):
                for number in itertools.count():
                    await sender.mail(recipient, f"{name} {number}", "")
                    confirmed.append(f"{name} {number}")
                    if len(confirmed) >= 100:
                        enough.set()

    with relay_process(tmp_path) as process, closing(Lan(process.address)) as lan:
        bob = await lan.register("bob")
        async with asyncio.TaskGroup() as senders:
            for name in "abcde":
                senders.create_task(pour(str(lan.address), name, bob))
            await enough.wait()
            process.kill()
    async with relay(tmp_path) as lan:
        assert set(subjects_in(await (await lan.join("bob")).collect())) >= set(confirmed)


@asynccontextmanager
async def line_that_breaks(address, after):
    """A way to the relay that fails once `after` bytes have passed, counting both directions."""
    left, tasks = after, []

    async def copy(source, target, ends):
        nonlocal left
        with suppress(ConnectionError):
            while left > 0 and (data := await source.read(left)):
                target.write(data[: max(left, 0)])
                left -= len(data)
        for end in ends:
            end.close()

    async def serve(reader, writer):
        tasks.append(asyncio.current_task())
        relay_reader, relay_writer = await asyncio.open_connection(*address)
        ends = writer, relay_writer
        await asyncio.gather(copy(reader, relay_writer, ends), copy(relay_reader, writer, ends))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        await asyncio.gather(*tasks)


async def test_a_senders_line_breaks_at_any_point(tmp_path):
    async with relay(tmp_path, wrong_passwords=1000, hashes=1) as lan:
        bob = await lan.join("bob")
        for after in itertools.count(0, 23):
            async with line_that_breaks(lan.address, after) as line:
                with suppress(WarpError):
                    async with connect(line, "ann", "pw") as ann:
                        await ann.mail(bob.id, str(after), "")
                    break
        assert after > 500
        assert str(after) in subjects_in(await bob.collect())


async def test_a_receivers_line_breaks_at_any_point(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "_LULL_SECONDS", 0)
    async with relay(tmp_path, wrong_passwords=1000, hashes=1) as lan:
        ann, bob = await lan.join("ann"), await lan.register("bob")
        for after in range(0, 1000, 23):
            ann.send(bob, letter(str(after)))
            await ann.sync()
            saved = []
            async with line_that_breaks(lan.address, after) as line:
                with suppress(WarpError):
                    async with connect(line, "bob", "pw") as receiver:
                        async for delivery in receiver.receive():
                            saved.append(delivery.title)
                            delivery.acknowledge()
            waiting = subjects_in(await (await lan.join("bob")).collect())
            assert str(after) in saved + waiting
        assert (saved, waiting) == ([str(after)], [])


async def test_a_message_is_committed_before_the_next_packet_is_answered(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        for sent in range(1, 11):
            ann.send(bob.id, letter())
            await ann.sync()
            assert spooled(tmp_path) == sent


async def test_a_game_that_sends_and_quits_at_once_loses_nothing(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        for number in range(20):
            ann.send(bob.id, letter(str(number)))
        await ann.leave()
        assert subjects_in(await bob.collect()) == [str(number) for number in range(20)]


@pytest.mark.skipif(os.name != "posix", reason="Windows discards unread data at a reset")
async def test_what_was_unread_when_a_reply_failed_is_still_stored(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "_READ_AHEAD", 0)
    vet, vetting, gone = post.vet, threading.Event(), threading.Event()

    def held_up(*arguments):
        vetting.set()
        gone.wait()
        return vet(*arguments)

    monkeypatch.setattr(post, "vet", held_up)
    async with relay(tmp_path) as lan:
        ann, bob, cy = await lan.players("ann", "bob", "cy")
        bob.write(up.Watch(ann.id))
        await asyncio.gather(ann.sync(), bob.sync())
        try:
            ann.send(cy.id, letter("read"))
            await asyncio.to_thread(vetting.wait)
            ann.send(cy.id, letter("unread"))
            ann.vanish()
            for _ in range(5):  # Writing to ann is how the relay learns that she has gone.
                bob.send(ann.id, Writ("toy", 2468))
                await bob.sync()
        finally:
            gone.set()
        await bob.read_until(Presence)
        assert subjects_in(await cy.collect()) == ["read", "unread"]


async def test_a_ping_is_about_one_message_and_one_connection(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        ann.send(bob.id, letter("first"))
        ann.send(bob.id, letter("second"))
        first, second = await bob.read_until(OpenCircuit), await bob.read_until(OpenCircuit)
        ann.write(AcceptCircuit(first.opener, first.number))
        for _ in range(2):
            bob.write(AcceptCircuit(second.opener, second.number))
        await asyncio.gather(ann.sync(), bob.sync())
        assert subjects_in(await (await lan.join("bob")).sync()) == ["first"]


async def test_messages_around_the_size_of_a_page_arrive_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "_PAGE_BYTES", 300)
    texts = ["x" * size for size in (*range(50, 80), *range(350, 380))]
    async with relay(tmp_path) as lan:
        ann, bob = await lan.join("ann"), await lan.register("bob")
        for text in texts:
            ann.send(bob, letter(text))
        await ann.sync()
        packets = await (await lan.join("bob")).collect()
    assert {300, 301, 600, 601} <= {len(message.content) for message in prays_in(packets)}
    assert (subjects_in(packets), spooled(tmp_path)) == (texts, 0)


async def test_a_message_that_goes_in_mid_delivery_ends_that_connection(tmp_path, monkeypatch):
    piece = spool.Spool.read_part

    async def taken_meanwhile(self, number, start):
        if start:
            await self.remove(number)
        return await piece(self, number, start)

    monkeypatch.setattr(spool.Spool, "read_part", taken_meanwhile)
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        ann.send(bob.id, letter(text="x" * 200_000))
        assert not prays_in(await bob.read_to_end())
        assert await can_write_to_each_other(ann, await lan.join("bob"))


async def test_what_the_disk_refuses_is_not_confirmed(tmp_path, monkeypatch):
    def disk_full(*_, **__):
        raise sqlite3.OperationalError("database or disk is full")

    async with relay(tmp_path) as lan:
        bob, cy = await lan.players("bob", "cy")
        await asyncio.gather(bob.sync(), cy.sync())
        async with connect(str(lan.address), "ann", "pw") as ann:
            with monkeypatch.context() as patch, pytest.raises(WarpError, match="not confirmed"):
                patch.setattr(spool, "_insert", disk_full)
                await ann.mail(bob.id, "Hi", "")
        assert await can_write_to_each_other(cy, bob)


async def test_a_version_1_store_still_opens(tmp_path):
    """The sample stands for the stores in use. It must never be made again."""
    shutil.copy(SAMPLES / "relay-v1.sqlite", tmp_path / STORE_NAME)
    async with relay(tmp_path) as lan:
        assert await lan.result_of("ann", "wrong") == 3
        ann, bob = await lan.join("ann", "first"), await lan.join("bob", "sécond")
        assert (ann.id, bob.id, await lan.register("cy")) == ((1, 1), (2, 1), (3, 1))
        packets = await bob.collect()
        assert (subjects_in(packets), prays_in(packets)[0].sender) == (["From version 1"], ann.id)
        assert await can_write_to_each_other(ann, bob)


async def test_an_older_store_gets_the_steps_that_it_lacks(tmp_path, monkeypatch):
    step = ("ALTER TABLE accounts ADD COLUMN motto", "UPDATE accounts SET motto = upper(nickname)")
    monkeypatch.setattr(database, "STEPS", (*database.STEPS, step))
    shutil.copy(SAMPLES / "relay-v1.sqlite", tmp_path / STORE_NAME)
    async with relay(tmp_path) as lan:
        bob = await lan.join("bob", "sécond")
        assert subjects_in(await bob.collect()) == ["From version 1"]
    with closing(sqlite3.connect(tmp_path / STORE_NAME)) as store:
        assert store.execute("SELECT motto FROM accounts").fetchall() == [("ANN",), ("BOB",)]


async def refusal_of_store(folder):
    before = (folder / STORE_NAME).read_bytes()
    with pytest.raises(CobsmithError) as caught:
        async with relay(folder):
            pass
    assert (folder / STORE_NAME).read_bytes() == before
    return str(caught.value)


async def test_a_newer_store_is_refused_and_left_alone(tmp_path):
    shutil.copy(SAMPLES / "relay-v1.sqlite", tmp_path / STORE_NAME)
    with closing(sqlite3.connect(tmp_path / STORE_NAME)) as store:
        store.execute(f"PRAGMA user_version = {len(database.STEPS) + 1}")
    assert "version 2, from a newer cobsmith" in await refusal_of_store(tmp_path)


async def test_another_file_under_the_stores_name_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / STORE_NAME)) as store:
        store.execute("CREATE TABLE recipes (name)")
    assert "not a cobsmith relay store" in await refusal_of_store(tmp_path)
    (tmp_path / STORE_NAME).write_bytes(b"shopping list" * 100)
    assert "cannot be used" in await refusal_of_store(tmp_path)


async def test_two_relays_cannot_share_a_store(tmp_path):
    async with relay(tmp_path):
        with pytest.raises(CobsmithError, match="another relay"):
            async with relay(tmp_path):
                pass


async def test_no_password_is_stored_and_the_cost_can_change(tmp_path):
    async with relay(tmp_path, hash_cost=4) as lan:
        await lan.players("ann")
        await lan.join("bob", "correct horse")
    stored = (tmp_path / STORE_NAME).read_bytes()
    assert b"correct horse" not in stored
    assert b"scrypt$16$" in stored
    async with relay(tmp_path, hash_cost=5) as lan:
        assert await lan.result_of("bob", "correct horse") == 0
