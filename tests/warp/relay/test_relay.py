"""What an unmodified game needs from the relay."""

import struct

import pytest

from cobsmith.formats.netbabel import to_client as down
from cobsmith.formats.netbabel import to_server as up
from cobsmith.formats.netbabel.circuits import AcceptCircuit, CircuitData, OpenCircuit
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.formats.pray import read_pray
from tests.support import packets as examples
from tests.support.warp_peers import (
    letter,
    notices_in,
    pass_time_until,
    prays_in,
    relay,
    subjects_in,
    substance_of,
    tags_of,
    traveller,
    writs_in,
)

NO_ONE = UserId(999, 1)


async def test_the_login_reply_is_the_60_bytes_that_the_game_is_known_to_accept(tmp_path):
    async with relay(tmp_path) as lan:
        game = await lan.dial()
        game.writer.write(examples.LOGIN)
        reply = struct.unpack("<15I", await game.reader.readexactly(60))
    assert reply == (0x0A, 1, 2, 1, 1, 1, 0, 0, 0, 0, 0, 12, 0, 0, 0)


async def test_a_refusal_has_no_ids_and_ends_the_connection(tmp_path):
    async with relay(tmp_path) as lan:
        await lan.register("ann")
        game = await lan.dial()
        game.write(up.Login(1, "ann", "wrong"))
        assert struct.unpack("<15I", await game.reader.read())[:5] == (0x030A, 0, 0, 0, 0)


async def test_an_id_lasts_and_a_name_ignores_case(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.register("Ann"), await lan.register("bob")
    async with relay(tmp_path) as lan:
        game = await lan.join("aNN")
        assert game.id == ann != bob
        assert (await game.ask(up.LookUp, ann)).user == User(ann, "Ann")


@pytest.mark.parametrize("name", ["", "a" * 17, "a b", "!Relay", "é", "../x", "ann\n"])
async def test_names_that_are_not_allowed(tmp_path, name):
    async with relay(tmp_path) as lan:
        assert await lan.result_of(name, "pw") == 6


async def test_sign_up_can_be_closed(tmp_path):
    async with relay(tmp_path) as lan:
        await lan.register("ann")
    async with relay(tmp_path, sign_up=False) as lan:
        assert [await lan.result_of(name, "pw") for name in ("bob", "ann")] == [3, 0]


async def test_of_two_sign_ups_for_one_name_one_wins(tmp_path):
    async with relay(tmp_path) as lan:
        games = [await lan.dial(), await lan.dial()]
        for game, password in zip(games, "ab", strict=True):
            game.write(up.Login(1, "ann", password))
        assert sorted([(await game.read()).result for game in games]) == [0, 3]


async def test_every_ticket_is_answered(tmp_path):
    async with relay(tmp_path) as lan:
        ann = await lan.join("ann")
        assert (await ann.ask(up.AskRandomUser)).user is None
        bob, away = await lan.join("bob"), await lan.register("away")
        assert (await ann.ask(up.AskRandomUser)).user == bob.id
        assert (await ann.ask(up.LookUp, away)).user == User(away, "away")
        assert (await ann.ask(up.LookUp, NO_ONE)).user is None
        assert (await ann.ask(up.LookUp, ann.server)).user.nickname == "!Relay"
        answers = [(await ann.ask(up.AskOnline, user)).online for user in (bob.id, away, NO_ONE)]
        assert answers == [True, False, False]
        figures = await ann.ask(up.AskStatistics)
        assert figures.users_online == 2
        assert figures.bytes_received > 0
        assert isinstance(await ann.ask(up.UploadHistory, b"never read"), down.HistoryTaken)


async def test_presence(tmp_path):
    def changes(packets):
        return [(p.user.nickname, p.online) for p in packets if isinstance(p, down.Presence)]

    async with relay(tmp_path) as lan:
        ann, bob = await lan.join("ann"), await lan.register("bob")
        ann.write(up.Watch(bob))
        ann.write(up.Watch(NO_ONE))
        assert changes(await ann.sync()) == [("bob", False)]
        await lan.register("bob")
        await lan.register("unwatched")
        assert changes(await ann.sync()) == [("bob", True), ("bob", False)]
        ann.write(up.Unwatch(bob))
        await ann.sync()
        await lan.register("bob")
        assert changes(await ann.sync()) == []


async def test_the_latest_players_become_contacts_at_login(tmp_path):
    async with relay(tmp_path, contacts=2) as lan:
        bob, _, dee = [await lan.register(name) for name in ("bob", "cy", "dee")]
        await lan.register("bob")
    async with relay(tmp_path, contacts=2) as lan:
        ann = await lan.join("ann")
        assert writs_in(await ann.sync(), "add_to_contact_book") == [
            Message(ann.id, Writ("add_to_contact_book", 2468, str(user), "")) for user in (bob, dee)
        ]


async def test_the_worked_example_is_delivered_with_its_sender_added(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        ann.writer.write(examples.MAIL[:32] + struct.pack("<2I", *bob.id) + examples.MAIL[40:])
        await ann.sync()
        (mail,) = prays_in(await bob.sync())
    assert mail.sender == ann.id
    expected = {"Subject": "Hi", "Sender UserID": str(ann.id), "Sender Nickname": "ann"}
    assert tags_of(mail.content) == expected


async def test_mail_and_creatures_wait_and_chat_does_not(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.join("ann"), await lan.register("bob")
        chatter = [letter("chat", block_id="CHAT"), letter("chat", block_id="REQU")]
        for content in (letter("one"), *chatter, traveller(), Writ("toy", 2468), letter("two")):
            ann.send(bob, content)
        assert not notices_in(await ann.sync())
        packets = await (await lan.join("bob")).collect()
    assert subjects_in(packets) == ["one", None, "two"]
    assert substance_of(prays_in(packets)[1].content) == substance_of(traveller())
    assert not writs_in(packets, "toy")


async def test_chat_and_writs_reach_whoever_is_online_with_no_ping(tmp_path):
    async with relay(tmp_path) as lan:
        ann, bob = await lan.players("ann", "bob")
        name = f"{ann.id}20240101120000_chatmessage"
        ann.send(bob.id, letter(block_id="CHAT", name=name))
        ann.send(bob.id, Writ("toy", 2468, 1.5, "x"))
        await ann.sync()
        packets = await bob.sync()
    assert read_pray(prays_in(packets)[0].content).blocks[0].name == name
    assert writs_in(packets, "toy") == [Message(ann.id, Writ("toy", 2468, 1.5, "x"))]
    assert not any(isinstance(packet, OpenCircuit) for packet in packets)


async def test_an_answered_ping_is_closed(tmp_path):
    async with relay(tmp_path) as lan:
        ann = await lan.join("ann")
        ann.send(ann.id, letter())
        _, ping, close = await ann.collect()
    assert (ping.opener, close) == (ann.server, down.CloseCircuits(ann.server))
    assert ping.number


async def test_circuits_are_accepted_and_never_relayed(tmp_path):
    async with relay(tmp_path, contacts=0) as lan:
        ann, bob = await lan.players("ann", "bob")
        ann.write(OpenCircuit(ann.id, 5, bob.id))
        ann.write(CircuitData(ann.id, 1, 5, bob.id, b"data"))
        ann.write(AcceptCircuit(bob.id, 1))
        ann.write(up.AnnouncePort(80))
        assert await ann.sync() == [AcceptCircuit(ann.id, 5, 1)]
        assert await bob.sync() == []


async def test_a_creature_for_nobody_comes_back_even_if_its_sender_has_left(tmp_path):
    async with relay(tmp_path) as lan:
        ann = await lan.join("ann")
        ann.send(NO_ONE, traveller())
        await ann.leave()
        (returned,) = prays_in(await (await lan.join("ann")).sync())
    tags = tags_of(returned.content)
    assert returned.sender == NO_ONE
    assert (tags["Pray Extra reject"], tags["Pray Extra foe"]) == (4, 0)
    assert tags["Last Network User"] == "999+1"
    assert substance_of(returned.content) == substance_of(traveller())


async def test_a_new_login_evicts_the_old(tmp_path):
    async with relay(tmp_path) as lan:
        old, bob, new = await lan.players("ann", "bob", "ann")
        assert notices_in(await old.read_to_end()) == ["You have logged in from somewhere else."]
        bob.send(new.id, letter())
        assert (await bob.ask(up.AskOnline, new.id)).online
        assert subjects_in(await new.sync()) == ["Hi"]


async def test_a_quiet_client_is_kept_alive(tmp_path):
    async with relay(tmp_path) as lan:
        ann = await lan.join("ann")
        assert await pass_time_until(ann.read(), 1000) == down.CloseCircuits()
        assert (await ann.ask(up.AskOnline, ann.id)).online
