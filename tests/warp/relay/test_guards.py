"""Each guard stops its hazard, and leaves the other users alone."""

import asyncio
import hashlib
import struct
import threading

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel import to_client as down
from cobsmith.formats.netbabel import to_server as up
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.pray import Block, read_pray
from cobsmith.limits import MIB
from cobsmith.warp.relay import post
from cobsmith.warp.relay.doorkeeper import Doorkeeper, Throttle, origin_of
from cobsmith.warp.relay.settings import RelayLimits
from cobsmith.warp.relay.spool import Spool
from tests.support.creatures import file_of, without
from tests.support.warp_hazards import HAZARDS
from tests.support.warp_peers import (
    can_write_to_each_other,
    heavy_traveller,
    letter,
    notices_in,
    pass_time_until,
    prays_in,
    relay,
    spooled,
    subjects_in,
    substance_of,
    tags_of,
    traveller,
    writs_in,
)


@pytest.mark.parametrize("block_id", ["MESG", "CHAT", "REQU"])
async def test_a_forged_sender_is_replaced(tmp_path, block_id):
    async with relay(tmp_path) as lan:
        eve, ann, bob = await lan.players("eve", "ann", "bob")
        true_id, eve.id = eve.id, ann.id
        forged = {"Sender UserID": str(ann.id), "Sender Nickname": "ann"}
        eve.send(bob.id, letter(block_id=block_id, **forged))
        await eve.sync()
        (message,) = prays_in(await bob.collect())
        tags = tags_of(message.content)
        assert message.sender == true_id
        assert (tags["Sender UserID"], tags["Sender Nickname"]) == (str(true_id), "eve")
        assert await can_write_to_each_other(ann, bob)


@pytest.mark.parametrize(
    "writ",
    [
        Writ("system_message", 2469, "boo", ""),
        Writ("System_Message\0", 2468, "boo", ""),
        Writ("add_to_contact_book", 2468, "9+1", ""),
        Writ("toy", 1),
    ],
)
async def test_writs_that_users_may_not_send(tmp_path, writ):
    async with relay(tmp_path, contacts=0) as lan:
        eve, bob = await lan.players("eve", "bob")
        eve.send(bob.id, writ, claiming=bob.id)
        assert notices_in(await eve.sync())[0].startswith("Not delivered")
        assert await bob.sync() == []


async def test_a_writ_cannot_claim_to_be_from_its_recipient(tmp_path):
    async with relay(tmp_path) as lan:
        eve, bob = await lan.players("eve", "bob")
        eve.send(bob.id, Writ("toy", 2468), claiming=bob.id)
        await eve.sync()
        assert [message.sender for message in writs_in(await bob.sync(), "toy")] == [eve.id]


async def test_no_hazard_reaches_its_target(tmp_path):
    async with relay(tmp_path, contacts=0) as lan:
        eve, ann, bob = await lan.players("eve", "ann", "bob")
        for make, complaint in HAZARDS.values():
            eve.send(bob.id, make())
            (notice,) = notices_in(await eve.collect())
            assert complaint in notice
        assert await bob.sync() == []
        assert await can_write_to_each_other(ann, bob)


async def test_a_faulty_creature_goes_back_without_what_was_smuggled(tmp_path):
    blocks = without(read_pray(traveller()).blocks, "GENE")
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        ann.send(bob.id, file_of([Block.create("FILE", "x.c16", b"x"), *blocks]))
        (returned,) = prays_in(await ann.sync())
    assert [block.id for block in read_pray(returned.content).blocks] == [b.id for b in blocks]
    assert tags_of(returned.content)["Pray Extra reject"] == 4


@pytest.mark.parametrize(
    "data",
    [
        struct.pack("<8I", 9, 0, 0, 0, 0, 0, 16 * MIB + 1, 0),
        struct.pack("<8I", 0x321, 0, 0, 0, 0, 1, 0xFFFF_FFFF, 0),
        struct.pack("<8I", 0x77, 0, 0, 0, 0, 0, 0, 0),
        struct.pack("<19I", 9, 0, 0, 0, 0, 0, 36, 0, 2, 1, 9999, *[0] * 8),
    ],
    ids=["oversize message", "oversize history", "unknown type", "lengths that disagree"],
)
async def test_a_bad_packet_ends_only_its_own_connection(tmp_path, data):
    async with relay(tmp_path) as lan:
        eve, ann, bob = await lan.players("eve", "ann", "bob")
        eve.writer.write(data)
        await eve.read_to_end()
        assert await can_write_to_each_other(ann, bob)


async def test_the_size_of_a_message_can_be_set(tmp_path):
    async with relay(tmp_path, message_bytes=1000) as lan:
        eve, ann, bob = await lan.players("eve", "ann", "bob")
        eve.send(bob.id, letter(text="x" * 1000))
        await eve.read_to_end()
        assert await can_write_to_each_other(ann, bob)


async def test_a_half_sent_message_holds_up_nobody_and_times_out(tmp_path):
    async with relay(tmp_path) as lan:
        eve, ann, bob = await lan.players("eve", "ann", "bob")
        eve.writer.write(eve.bytes_of(up.Send(bob.id, Message(eve.id, letter())))[:-1])
        assert await can_write_to_each_other(ann, bob)
        await pass_time_until(eve.read_to_end(), 100)
        assert await can_write_to_each_other(ann, bob)


@pytest.mark.parametrize("data", [b"", b"\x25\0\0\0"], ids=["nothing", "the start of a login"])
async def test_a_connection_that_never_logs_in_times_out(tmp_path, data):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        eve = await lan.dial()
        eve.writer.write(data)
        assert await pass_time_until(eve.read_to_end(), 10) == []
        assert await can_write_to_each_other(ann, bob)


async def test_half_sent_messages_share_one_budget(tmp_path):
    async with relay(tmp_path, message_bytes=MIB, incoming_bytes=MIB + 100_000) as lan:
        ann, bob, *hogs = await lan.players("ann", "bob", "eve1", "eve2")
        for hog in hogs:
            hog.writer.write(struct.pack("<8I", 9, 0, 0, 0, 0, 0, MIB, 0) + bytes(MIB - 1))
        endings = [asyncio.create_task(hog.read_to_end()) for hog in hogs]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        assert await can_write_to_each_other(ann, bob)
        assert sum(ending.done() for ending in endings) == 1


async def test_handled_messages_give_their_budget_back(tmp_path):
    async with relay(tmp_path, message_bytes=MIB, incoming_bytes=MIB + 1) as lan:
        ann, bob = await lan.players("ann", "bob")
        for sender in (ann, bob, ann, bob):
            sender.send(bob.id, letter(text="x" * 900_000))
            assert not notices_in(await sender.sync())


async def test_large_messages_take_turns_and_small_ones_pass(tmp_path, monkeypatch):
    vet, release, vetting = post.vet, threading.Event(), asyncio.Queue()
    loop = asyncio.get_running_loop()

    def held_up(pray, sender, limits):
        if sender.nickname.startswith("big"):
            loop.call_soon_threadsafe(vetting.put_nowait, sender.nickname)
            release.wait()
        return vet(pray, sender, limits)

    monkeypatch.setattr(post, "vet", held_up)
    # The one being handled must not count against those that wait.
    async with relay(tmp_path, incoming_bytes=2 * MIB) as lan:
        ann, bob, cy, *big = await lan.players("ann", "bob", "cy", "big1", "big2", "big3")
        try:
            big[0].send(cy.id, letter("0", "x" * 2_000_000))
            await vetting.get()
            for number in (1, 2):
                big[number].send(cy.id, letter(str(number), "x" * 600_000))
            for _ in range(5):
                assert await can_write_to_each_other(ann, bob)
            assert vetting.empty()
        finally:
            release.set()
        await asyncio.gather(*(game.sync() for game in big))
        assert sorted(subjects_in(await cy.collect())) == ["0", "1", "2"]


async def test_a_failed_accept_does_not_end_the_listening(tmp_path, monkeypatch):
    loop, failures = asyncio.get_running_loop(), [ConnectionResetError(), OSError(24, "no files")]
    accept = loop.sock_accept

    async def unreliable(listener):
        if failures:
            raise failures.pop()
        return await accept(listener)

    monkeypatch.setattr(loop, "sock_accept", unreliable)
    async with relay(tmp_path) as lan:
        assert await can_write_to_each_other(*await lan.players("ann", "bob"))
    assert not failures


async def test_a_reader_that_stalls_is_dropped_and_loses_nothing(tmp_path):
    subjects = [str(number) for number in range(12)]
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        slow = await lan.join("slow", receive_buffer=4096)
        slow.writer.transport.pause_reading()
        for subject in subjects:
            ann.send(slow.id, letter(subject, "x" * MIB))
        assert await can_write_to_each_other(ann, bob)
        ann.write(up.Watch(slow.id))
        assert (await ann.read_until(down.Presence)).online
        assert not (await pass_time_until(ann.read_until(down.Presence), 30)).online
        assert subjects_in(await (await lan.join("slow")).collect()) == subjects


async def test_a_reader_that_stalls_is_given_only_part_of_a_large_message(tmp_path, monkeypatch):
    fetched, piece = [], Spool.read_part

    async def counted(*arguments):
        fetched.append(await piece(*arguments))
        return fetched[-1]

    monkeypatch.setattr(Spool, "read_part", counted)
    creature = heavy_traveller(12 * MIB)
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        slow = await lan.join("slow", receive_buffer=65536)
        slow.writer.transport.pause_reading()
        ann.send(slow.id, creature)
        assert await can_write_to_each_other(ann, bob)
        assert 0 < sum(map(len, fetched)) < len(creature)
        slow.writer.transport.resume_reading()
        (arrived,) = prays_in(await slow.collect())
    assert substance_of(arrived.content) == substance_of(creature)


async def test_chat_cannot_pile_up_behind_a_slow_reader(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        slow = await lan.join("slow", receive_buffer=65536)
        slow.writer.transport.pause_reading()
        for _ in range(40):
            ann.send(slow.id, letter("chat", "x" * (MIB // 2), "CHAT"))
        ann.send(slow.id, letter("mail"))
        assert await can_write_to_each_other(ann, bob)
        slow.writer.transport.resume_reading()
        *chat, mail = subjects_in(await slow.collect())
    assert 0 < len(chat) < 40
    assert mail == "mail"


async def test_questions_asked_faster_than_they_are_read_are_all_answered(tmp_path):
    async with relay(tmp_path, queue_bytes=64) as lan:
        ann = await lan.join("ann")
        for _ in range(1000):
            ann.pose(up.AskRandomUser)
        assert len(await ann.sync()) == 1000


async def test_repeated_wrong_passwords_lock_out_only_that_guess(tmp_path, monkeypatch):
    async with relay(tmp_path, wrong_passwords=3, lockout_seconds=10_000) as lan:
        ann, bob = await lan.players("ann", "bob")
        assert [await lan.result_of("ann", guess) for guess in "abc"] == [3, 3, 3]
        with monkeypatch.context() as patch:
            patch.delattr(hashlib, "scrypt")  # Further guesses must cost nothing.
            assert [await lan.result_of("ANN", guess) for guess in ("d", "pw")] == [3, 3]
        assert await lan.result_of("cy", "pw") == 0
        assert await can_write_to_each_other(ann, bob)


async def test_a_right_password_clears_the_count(tmp_path):
    async with relay(tmp_path, wrong_passwords=2) as lan:
        results = [await lan.result_of("ann", guess) for guess in ("pw", "a", "pw", "b", "pw")]
    assert results == [0, 3, 0, 3, 0]


async def test_only_so_many_passwords_are_hashed_at_once(tmp_path, monkeypatch):
    scrypt, release, threads = hashlib.scrypt, threading.Event(), set()

    def held_up(*arguments, **options):
        threads.add(threading.get_ident())
        release.wait()
        return scrypt(*arguments, **options)

    async with relay(tmp_path, hashes=3) as lan:
        ann, bob = await lan.players("ann", "bob")
        monkeypatch.setattr(hashlib, "scrypt", held_up)
        try:
            games = [await lan.dial() for _ in range(12)]
            logins = asyncio.gather(*(game.log_in(f"u{n}") for n, game in enumerate(games)))
            assert await can_write_to_each_other(ann, bob)
            assert not logins.done()
        finally:
            release.set()
        assert [reply.result for reply in await logins] == [0] * 12
    assert 1 <= len(threads) <= 3


async def test_many_clients_leave_at_once(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        crowd = await lan.players(*(f"u{number}" for number in range(40)))
        for watcher in (ann, *crowd):
            for watched in crowd:
                watcher.write(up.Watch(watched.id))
            await watcher.sync()
        for game in crowd:
            game.vanish()
        gone = [await ann.read_until(down.Presence) for _ in crowd]
        assert {(p.user.id, p.online) for p in gone} == {(game.id, False) for game in crowd}
        assert (await ann.ask(up.AskStatistics)).users_online == 2
        assert await can_write_to_each_other(ann, bob)


async def test_watches_are_bounded(tmp_path):
    async with relay(tmp_path, watches=1) as lan:
        ann, bob, cy = await lan.players("ann", "bob", "cy")
        ann.write(up.Watch(bob.id))
        ann.write(up.Watch(cy.id))
        await ann.sync()
        await cy.leave()
        await bob.leave()
        assert [presence.user.id for presence in await ann.sync()] == [bob.id]


@pytest.mark.parametrize("limit", ["connections", "address_connections", "address_attempts"])
async def test_too_many_connections_are_told_that_the_server_is_full(tmp_path, limit):
    async with relay(tmp_path, **{limit: 2}, attempt_seconds=10_000) as lan:
        ann, bob = await lan.players("ann", "bob")
        assert await (await lan.dial()).read_to_end() == [down.LoginReply(0, 12)]
        assert await can_write_to_each_other(ann, bob)


async def test_accounts_are_bounded(tmp_path):
    async with relay(tmp_path, accounts=1) as lan:
        assert [await lan.result_of(name, "pw") for name in ("ann", "bob", "ann")] == [0, 12, 0]


@pytest.mark.parametrize(
    "quota",
    [
        {"spool_messages": 1},
        {"spool_bytes": 60_000},
        {"sender_messages": 1},
        {"sender_bytes": 60_000},
    ],
    ids=str,
)
async def test_a_full_spool_turns_mail_away_until_it_is_emptied(tmp_path, quota):
    async with relay(tmp_path, **quota) as lan:
        eve, ann, bob, away = await lan.players("eve", "ann", "bob", "away")
        for subject in ("fits", "does not"):
            eve.send(away.id, letter(subject, "x" * 50_000))
        assert len(notices_in(await eve.sync())) == 1
        assert await can_write_to_each_other(ann, bob)
        assert subjects_in(await away.collect()) == ["fits"]
        eve.send(away.id, letter("fits again", "x" * 50_000))
        assert not notices_in(await eve.sync())


async def test_a_full_store_turns_mail_away(tmp_path):
    async with relay(tmp_path, store_bytes=MIB) as lan:
        eve, ann, bob = await lan.players("eve", "ann", "bob")
        eve.send(bob.id, letter(text="x" * MIB))
        assert notices_in(await eve.sync()) == ["Not delivered: the relay's store is full"]
        assert await can_write_to_each_other(ann, bob)


async def test_with_no_room_a_creature_goes_back_and_then_is_not_confirmed(tmp_path):
    creature = traveller()
    async with relay(tmp_path, spool_messages=0) as lan:
        ann, bob = await lan.players("ann", "bob")
        for _ in range(16):
            ann.send(bob.id, creature)
        assert len(prays_in(await ann.sync())) == 16
        ann.send(bob.id, creature)
        ann.pose(up.AskStatistics)
        assert await ann.read_to_end() == []
        assert spooled(tmp_path) == 16
        assert not prays_in(await bob.sync())


def test_one_address_cannot_keep_out_another():
    doorkeeper = Doorkeeper(RelayLimits(address_connections=1, address_attempts=2))
    assert [doorkeeper.enter(origin) for origin in "aab"] == [None, "address-connections", None]
    doorkeeper.leave("a")
    assert doorkeeper.enter("a") is None
    doorkeeper.leave("a")
    assert [doorkeeper.enter(origin) for origin in "ac"] == ["address-attempts", None]


def test_what_counts_as_one_address():
    assert origin_of("2001:db8::1") == origin_of("2001:db8::2%eth0") != origin_of("2001:db8:1::1")
    assert origin_of("::ffff:192.0.2.1") == origin_of("192.0.2.1")


def test_a_throttle_lets_go_with_time_and_forgets():
    now = 0
    throttle = Throttle(2, 60, lambda: now)
    assert [throttle.allow(key) for key in "aaab"] == [True, True, False, True]
    now = 59
    assert not throttle.allow("a")
    now = 60
    assert throttle.allow("a")
    assert len(throttle) == 1


@pytest.mark.parametrize("limits", [{"hashes": 0}, {"hash_cost": 21}])
def test_limits_that_cannot_work_are_refused(limits):
    with pytest.raises(CobsmithError, match="the limit"):
        RelayLimits(**limits)
