"""The asyncio client, against the relay and against an imitation of Natsue."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.circuits import AcceptCircuit, OpenCircuit
from cobsmith.formats.pray import read_pray
from cobsmith.warp import client as client_module
from cobsmith.warp.address import Address
from cobsmith.warp.client import RefusedError, User, UserId, WarpError, connect
from cobsmith.warp.inbox import Inbox
from cobsmith.warp.limits import MESSAGE_LIMITS
from tests.support.creatures import creature_file
from tests.support.natsue import SYSTEM, natsue, words, writ
from tests.support.warp_hazards import HAZARDS
from tests.support.warp_peers import (
    letter,
    pass_time_until,
    relay,
    substance_of,
    tags_of,
    traveller,
)


@pytest.fixture(autouse=True)
def no_lull(monkeypatch):
    monkeypatch.setattr(client_module, "_LULL_SECONDS", 0)


@pytest.fixture(params=["relay", "natsue"])
def either_server(request, tmp_path):
    @asynccontextmanager
    async def start():
        async with relay(tmp_path) if request.param == "relay" else natsue() as server:
            yield str(server.address)

    return start


async def take_all(client, acknowledge=True):
    deliveries = []
    async for delivery in client.receive():
        deliveries.append(delivery)
        if acknowledge:
            delivery.acknowledge()
    return deliveries


async def test_a_creature_and_mail_go_from_one_client_to_another(either_server):
    async with (
        either_server() as server,
        connect(server, "ann", "pw") as ann,
        connect(server, "bob", "pw") as bob,
    ):
        await ann.send(bob.user.id, creature_file())
        await ann.mail(bob.user.id, "Café", "Two\nlines")
        creature, mail = await take_all(bob)
        assert await take_all(bob) == []
    assert (creature.kind, creature.title, creature.sender) == ("creature", "Pippin", ann.user)
    assert not creature.returned
    assert substance_of(creature.data) == substance_of(creature_file())
    assert (mail.kind, mail.title, tags_of(mail.data)["Message"]) == ("mail", "Café", "Two\nlines")


async def test_look_ups_and_who(either_server):
    async with either_server() as server, AsyncExitStack() as stack:
        names = ["ann", *(f"u{number:02}" for number in range(20))]
        ann, *others = [await stack.enter_async_context(connect(server, n, "pw")) for n in names]
        assert await ann.who() == [other.user for other in others]
        assert await ann.look_up(UserId(999, 1)) is None
        assert not await ann.is_online(UserId(999, 1))


async def test_a_wrong_password_and_an_unknown_recipient_are_refusals(either_server):
    async with either_server() as server:
        async with connect(server, "ann", "pw") as ann:
            with pytest.raises(RefusedError, match=r"no user 999\+1"):
                await ann.send(UserId(999, 1), creature_file())
        with pytest.raises(RefusedError, match="name or password"):
            async with connect(server, "ann", "wrong"):
                pass


async def test_tasks_can_share_a_client_and_its_mails_have_distinct_names(either_server):
    async with either_server() as server, connect(server, "ann", "pw") as ann:
        arrivals = ann.receive(follow=True)

        async def take(number):
            return [await anext(arrivals) for _ in range(number)]

        sends = (ann.mail(ann.user.id, "same", "") for _ in range(10))
        deliveries, *_ = await asyncio.gather(take(10), *sends)
    assert len({read_pray(delivery.data).blocks[0].name for delivery in deliveries}) == 10


async def test_the_relays_refusal_is_not_taken_for_a_confirmation(tmp_path):
    async with (
        relay(tmp_path, spool_messages=0) as lan,
        connect(str(lan.address), "ann", "pw") as ann,
    ):
        bob = await lan.register("bob")
        with pytest.raises(RefusedError, match="refused the mail: the relay holds too much"):
            await ann.mail(bob, "Hi", "")
        with pytest.raises(RefusedError, match="refused the creature"):
            await ann.send(bob, creature_file())


async def test_an_evicted_client_says_so(tmp_path):
    async with relay(tmp_path) as lan, connect(str(lan.address), "ann", "pw") as ann:
        await lan.join("ann")
        with pytest.raises(RefusedError, match="somewhere else"):
            await anext(ann.receive(follow=True))


@pytest.mark.parametrize("late", [False, True])
async def test_natsue_sends_back_a_creature_for_someone_offline(late, monkeypatch):
    monkeypatch.setattr(client_module, "_RETURN_SECONDS", 100)
    async with natsue() as server:
        server.returns_late = late
        async with connect(server.address, "ann", "pw") as ann:
            with pytest.raises(RefusedError, match="sent the creature back"):
                await ann.send(server.account("bob"), creature_file())
        await server.settled()
        async with connect(server.address, "ann", "pw") as ann:
            async with connect(server.address, "bob", "pw") as bob:
                await ann.send(bob.user.id, creature_file())  # The old return must not count.
                assert len(await take_all(bob)) == 1
            (returned,) = await take_all(ann)
    assert returned.returned
    assert substance_of(returned.data) == substance_of(creature_file())


async def test_a_creature_that_natsue_has_yet_to_send_back_is_not_confirmed(monkeypatch):
    monkeypatch.setattr(client_module, "_RETURN_SECONDS", 0)
    async with natsue() as server, connect(server.address, "ann", "pw") as ann:
        server._soon = lambda *_: None
        with pytest.raises(WarpError, match=r"not confirmed: .* is offline"):
            await ann.send(server.account("bob"), creature_file())


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("subject", ["Hi", ""])
async def test_natsue_refuses_by_sending_something_back(late, subject, monkeypatch):
    monkeypatch.setattr(client_module, "_LULL_SECONDS", 100)
    async with (
        natsue() as server,
        connect(server.address, "ann", "pw") as ann,
        connect(server.address, "bob", "pw") as bob,
    ):
        server.refusal, server.returns_late = "Not\nallowed", late
        with pytest.raises(RefusedError, match="refused the mail: Not allowed"):
            await ann.mail(bob.user.id, subject, "text")
        with pytest.raises(RefusedError, match=r"sent the creature back: .* refused it"):
            await ann.send(bob.user.id, creature_file())


@pytest.mark.parametrize(
    ("sender", "subject"), [("eve", "ERR: Hi"), (None, "ERR: Ho"), (None, "Hi")]
)
async def test_other_mail_is_no_refusal(sender, subject):
    async with natsue() as server, connect(server.address, "ann", "pw") as ann:
        origin = server.account(sender) if sender else SYSTEM
        server.route = lambda *_: server._post(origin, ann.user.id, letter(subject))
        await ann.mail(server.account("bob"), "Hi", "")
        assert [delivery.title for delivery in await take_all(ann)] == [subject]


async def test_a_creature_for_the_server_itself_is_kept():
    async with natsue() as server, connect(server.address, "ann", "pw") as ann:
        await ann.send(SYSTEM, creature_file())
    assert list(map(substance_of, server.kept)) == [substance_of(creature_file())]


async def test_what_is_not_acknowledged_stays_with_natsue_or_goes_back():
    async with natsue() as server:
        ann, bob = server.account("ann"), server.account("bob")
        server.route(ann, bob, letter())
        async with connect(server.address, "bob", "pw") as client:
            server.route(ann, bob, traveller())
            assert len(await take_all(client, acknowledge=False)) == 2
        await server.settled()
        assert (server.answers, len(server.spool[bob]), len(server.spool[ann])) == (0, 1, 1)
        async with connect(server.address, "bob", "pw") as client:
            assert len(await take_all(client)) == 1
        await server.settled()
        assert (server.answers, server.spool[bob]) == (1, [])


async def test_the_sender_of_chat_is_corrected_because_natsue_does_not():
    async with natsue() as server, connect(server.address, "bob", "pw") as bob:
        eve = server.account("eve")
        server.route(eve, bob.user.id, letter(block_id="CHAT", **{"Sender Nickname": "ann"}))
        (chat,) = await take_all(bob)
    assert (chat.kind, chat.sender) == ("chat", User(eve, "eve"))
    assert tags_of(chat.data)["Sender Nickname"] == "eve"


async def test_every_hazard_from_a_careless_server_is_refused():
    async with natsue() as server:
        eve, bob = server.account("eve"), server.account("bob")
        server.spool[bob] = [(eve, make()) for make, _ in HAZARDS.values()]
        async with connect(server.address, "bob", "pw") as client:
            assert [delivery.kind for delivery in await take_all(client)] == ["refused"] * len(
                HAZARDS
            )


async def test_who_adds_those_whom_natsue_mentions_but_never_draws():
    async with natsue() as server, connect(server.address, "ann", "pw") as ann:
        server.hidden.add(server.account("shy"))
        async with connect(server.address, "gone", "pw"):
            pass
        await server.visits[-1]
        async with connect(server.address, "shy", "pw"):
            assert [user.nickname for user in await ann.who()] == ["shy"]


async def test_notices_are_believed_only_under_our_own_id():
    notices = []
    async with natsue() as server:
        ann, eve = server.account("ann"), server.account("eve")
        server.greeting = b"".join(
            writ(user, "system_message", 2469, str(user)) for user in (eve, ann)
        )
        async with connect(server.address, "ann", "pw", on_notice=notices.append) as client:
            await client.is_online(eve)
    assert notices == [str(ann)]


async def test_keep_alives_are_no_answer():
    async with natsue() as server, connect(server.address, "ann", "pw") as ann:
        server.ignores_questions = True
        keep_alives = asyncio.create_task(server.keep_alive(ann.user.id))
        with pytest.raises(WarpError, match="stopped answering"):
            await pass_time_until(anext(ann.receive(follow=True)), 5)
        keep_alives.cancel()


@pytest.mark.parametrize(
    "nonsense",
    [words(9, 0, 0, 0, 0, 0, 0x7FFF_FFFF, 0), words(0x77, *[0] * 7)],
    ids=["huge", "type"],
)
async def test_nonsense_from_a_server_is_an_error(nonsense):
    async with natsue() as server:
        server.greeting = nonsense
        async with connect(server.address, "ann", "pw") as ann:
            with pytest.raises(WarpError, match="cannot read what the server sent"):
                await ann.who()


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (b"HTTP/1.1 400 Bad Request\r\nServer: web\r\n\r\n", "not a NetBabel packet"),
        (words(0x0C0A, *[0] * 10, 12, 0, 0, 0), "is full"),
        (words(0x010A, *[0] * 10, 12, 0, 0, 0), "logged in already"),
        (words(0x0A, *[0] * 10, 12, 0, 0, 0), "failed to log you in"),
        (b"\x0a", "the server closed it"),
    ],
)
async def test_logins_that_fail(answer, complaint):
    async def serve(reader, writer):
        await reader.readexactly(59)
        writer.write(answer)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        with pytest.raises(WarpError, match=complaint):
            async with connect(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", "ann", "pw"):
                pass


async def test_what_overflows_the_client_stays_on_the_server():
    limits = replace(MESSAGE_LIMITS, file_bytes=1000)
    async with natsue() as server:
        ann, bob = server.account("ann"), server.account("bob")
        server.spool[bob] = [(ann, letter(str(number))) for number in range(30)]
        taken = []
        async with connect(server.address, "bob", "pw", limits=limits) as client:
            await client.is_online(ann)
            with pytest.raises(WarpError, match="more arrived"):
                async for delivery in client.receive():
                    taken.append(delivery.title)
                    delivery.acknowledge()
            await client.is_online(ann)
    left = [tags_of(pray)["Subject"] for _, pray in server.spool[bob]]
    assert taken
    assert taken + left == [str(number) for number in range(30)]


def test_a_ping_waits_for_everything_before_it():
    answers = []
    inbox = Inbox(10_000, answers.append)
    inbox.ping(OpenCircuit(SYSTEM, 4))
    inbox.add(SYSTEM, b"a")
    inbox.add(SYSTEM, b"b")
    inbox.ping(OpenCircuit(SYSTEM, 5))
    inbox.ping(OpenCircuit(SYSTEM, 6))
    first, second = inbox.take(), inbox.take()
    inbox.acknowledge(second.number)
    assert answers == [AcceptCircuit(SYSTEM, 4)]
    inbox.acknowledge(first.number)
    assert answers == [AcceptCircuit(SYSTEM, number) for number in (4, 5, 6)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("host", ("host", 49152)), (" 10.0.0.2:5 ", ("10.0.0.2", 5)), ("[::1]:7", ("::1", 7))],
)
def test_addresses(text, expected):
    assert Address.parse(text) == expected == Address.parse(str(Address(*expected)))


@pytest.mark.parametrize("text", ["", ":1", "host:", "host:0", "host:65536", "http://host", "::1"])
def test_what_is_not_an_address(text):
    with pytest.raises(CobsmithError, match="not the address"):
        Address.parse(text)
