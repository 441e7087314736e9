"""A relay to test against, a stand-in for the game, and things for it to send."""

import asyncio
import itertools
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import asynccontextmanager, closing, contextmanager, suppress

from cobsmith.formats.compression import Compression
from cobsmith.formats.netbabel import to_client, to_server
from cobsmith.formats.netbabel.circuits import AcceptCircuit, OpenCircuit
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.netbabel.users import NOBODY, UserId
from cobsmith.formats.pray import Block, read_pray
from cobsmith.formats.tags import TagLists, read_tags, write_tags
from cobsmith.warp.address import Address
from cobsmith.warp.creatures import as_outgoing
from cobsmith.warp.limits import MESSAGE_LIMITS
from cobsmith.warp.relay.server import STORE_NAME, running_relay
from cobsmith.warp.relay.settings import RelayLimits, RelaySettings
from tests.support.creatures import creature_file, file_of

QUICK = {"hash_cost": 1, "address_connections": 1000, "address_attempts": 1000}
COBSMITH = [sys.executable, "-m", "cobsmith"]


class SkippingClock:
    skipped = 0

    def __call__(self):
        return time.monotonic() + self.skipped


async def pass_time_until(awaitable, seconds):
    """Put the loop's clock forward, `seconds` at a time, until `awaitable` is done."""
    task = asyncio.ensure_future(awaitable)
    while not task.done():
        asyncio.get_running_loop().time.skipped += seconds
        await asyncio.wait([task], timeout=0.01)
    return task.result()


def letter(subject="Hi", text="", block_id="MESG", name="m1", **tags):
    strings = [("Subject", subject), ("Message", text), *tags.items()]
    content = write_tags(TagLists(strings=strings))
    return file_of([Block.create(block_id, name, content, Compression.NONE)])


def traveller(**options):
    return as_outgoing(creature_file(**options), UserId(1, 1), MESSAGE_LIMITS)


def heavy_traveller(padding):
    """A sound creature that takes `padding` more bytes on the wire."""
    blocks = read_pray(traveller()).blocks
    return file_of(
        Block.create(b.id, b.name, b.read() + bytes(padding), Compression.NONE)
        if b.id == "GENE"
        else b
        for b in blocks
    )


def tags_of(pray):
    tags = read_tags(read_pray(pray).blocks[-1].read())
    return dict(tags.integers + tags.strings)


def substance_of(pray):
    """A creature's history, body, genomes and photos."""
    blocks = read_pray(pray).blocks
    return [(block.id, block.read()) for block in blocks if block.id not in ("DSEX", "warp")]


def prays_in(packets):
    return [p for p in packets if isinstance(p, Message) and isinstance(p.content, bytes)]


def subjects_in(packets):
    return [tags_of(message.content).get("Subject") for message in prays_in(packets)]


def writs_in(packets, channel):
    messages = (p for p in packets if isinstance(p, Message) and isinstance(p.content, Writ))
    return [message for message in messages if message.content.channel == channel]


def notices_in(packets):
    return [message.content.first for message in writs_in(packets, "system_message")]


def spooled(folder):
    """How many messages another process would find in the store."""
    with closing(sqlite3.connect(folder / STORE_NAME)) as database:
        return database.execute("SELECT count(*) FROM spool").fetchone()[0]


class Game:
    """Speaks the protocol packet by packet, and does nothing unasked."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.decoder = to_client.ToClientDecoder()
        self.tickets = itertools.count(100)
        self.id = self.server = NOBODY

    def bytes_of(self, packet):
        return to_server.encode_to_server(packet, self.server, self.id)

    def write(self, packet):
        self.writer.write(self.bytes_of(packet))

    def send(self, recipient, content, claiming=None):
        self.write(to_server.Send(recipient, Message(claiming or self.id, content)))

    async def read(self):
        """None once the connection has ended."""
        while (packet := self.decoder.next_packet()) is None:
            data = b""
            with suppress(ConnectionError):
                data = await self.reader.read(1 << 16)
            if not data:
                return None
            self.decoder.feed(data)
        return packet

    async def read_until(self, kind):
        while not isinstance(packet := await self.read(), kind):
            assert packet is not None, "the connection ended"
        return packet

    async def read_to_end(self):
        packets = []
        while (packet := await self.read()) is not None:
            packets.append(packet)
        return packets

    async def log_in(self, name, password="pw"):
        self.write(to_server.Login(7, name, password))
        reply = await self.read()
        self.server, self.id = reply.server, reply.user
        return reply

    def pose(self, kind, *fields):
        question = kind(next(self.tickets), *fields)
        self.decoder.expect(question)
        self.write(question)

    async def ask(self, kind, *fields):
        self.pose(kind, *fields)
        return await self.read_until(to_client.Reply)

    async def sync(self):
        """All that the relay has for this client so far."""
        self.pose(to_server.AskStatistics)
        packets = []
        while not isinstance(packet := await self.read(), to_client.Statistics):
            assert packet is not None, "the connection ended"
            packets.append(packet)
        return packets

    async def collect(self):
        """Like `sync`, and the pings are answered."""
        packets = await self.sync()
        for ping in packets:
            if isinstance(ping, OpenCircuit):
                self.write(AcceptCircuit(ping.opener, ping.number))
        return packets + await self.sync()

    async def leave(self):
        """Returns once the relay has noticed."""
        self.writer.write_eof()
        await self.read_to_end()

    def vanish(self):
        self.writer.transport.abort()


class Lan:
    """The games that a test has connected to one relay."""

    def __init__(self, address):
        self.address = address
        self.games = []

    async def dial(self, receive_buffer=None):
        line = socket.socket()
        line.setblocking(False)
        if receive_buffer:
            line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        await asyncio.get_running_loop().sock_connect(line, tuple(self.address))
        self.games.append(game := Game(*await asyncio.open_connection(sock=line)))
        return game

    async def join(self, name, password="pw", **options):
        game = await self.dial(**options)
        assert (await game.log_in(name, password)).result == 0
        return game

    async def players(self, *names):
        return [await self.join(name) for name in names]

    async def register(self, name):
        game = await self.join(name)
        await game.leave()
        return game.id

    async def result_of(self, name, password):
        game = await self.dial()
        result = (await game.log_in(name, password)).result
        await (game.read_to_end() if result else game.leave())
        return result

    def close(self):
        for game in self.games:
            game.vanish()


async def can_write_to_each_other(sender, recipient):
    sender.send(recipient.id, letter("still here"))
    refusals = notices_in(await sender.sync())
    return not refusals and subjects_in(await recipient.collect()) == ["still here"]


@asynccontextmanager
async def relay(folder, sign_up=True, **limits):
    limits = RelayLimits(**QUICK | limits)
    settings = RelaySettings(data=folder, port=0, sign_up=sign_up, limits=limits)
    async with running_relay(settings) as address:
        with closing(Lan(address)) as lan:
            yield lan


@contextmanager
def started(*arguments):
    """A cobsmith process, which is killed at the end if it still runs."""
    # On Windows, only a process in a group of its own can be sent Ctrl+Break.
    flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    command = [*COBSMITH, *map(str, arguments)]
    with subprocess.Popen(command, creationflags=flags, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def relay_process(folder, *arguments, port=0):
    limits = [f"--limit={name.replace('_', '-')}={value}" for name, value in QUICK.items()]
    with started("warp", "serve", "--port", port, "--data", folder, *limits, *arguments) as process:
        line = process.stdout.readline()
        assert line.startswith("Listening on "), process.stderr.read()
        process.address = Address.parse(line.split()[-1])
        yield process
