"""A server with the habits of Natsue. It packs its own bytes, so it shares no mistake of the codec.

Replies have type 0 and the login reply no ticket. Ids are large, with junk in the HID's upper half.
Everyone hears of every login. Mail waits, chat is dropped, and a creature that is not acknowledged
goes back. Only mail has its sender tags corrected, and nothing is vetted. `!System` is online,
keeps the creatures that it is sent, and answers a refused mail with a mail of its own.
"""

import asyncio
import itertools
import random
import struct
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from cobsmith.formats.netbabel.users import UserId
from cobsmith.formats.pray import read_pray
from cobsmith.formats.tags import read_tags, write_tags
from tests.support.creatures import file_of
from tests.support.warp_peers import letter

SYSTEM = UserId(1, 2)
JUNK = 0xCCCC_0000


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


def text(value):
    return words(len(value)) + value.encode("cp1252")


def delivery(sender, body, kind=0):
    size = 36 + len(body)
    packed = words(size, sender.hid | JUNK, sender.uid, 12 + len(body), 0, 1, 12, kind, 0)
    return words(9, 0, 0, 0, 0, 0, size, 0) + packed + body


def writ(player, channel, number, value):
    return delivery(player, text(channel) + words(number, 2) + text(value) + words(3), kind=1)


def retagged(pray, integers=(), strings=()):
    *others, last = read_pray(pray).blocks
    tags = read_tags(last.read())
    tags.integers += integers
    tags.strings += strings
    return file_of([*others, last.with_content(write_tags(tags))])


@dataclass
class Visitor:
    id: UserId
    writer: asyncio.StreamWriter
    unanswered: dict = field(default_factory=dict)


class Natsue:
    def __init__(self):
        self.names = {SYSTEM: "!System"}
        self.passwords = {}
        self.online = {}
        self.spool = defaultdict(list)
        self.hidden = set()
        """Users whom the random draw never picks."""
        self.refusal = None
        """If set, the reason for which every mail and creature is refused."""
        self.kept = []
        self.greeting = b""
        self.on_answer = lambda: None
        self.answers = 0
        self.returns_late = False
        self.ignores_questions = False
        self.visits = []
        self._numbers = itertools.count(300)
        self._random = random.Random(1)

    def account(self, name, password="pw"):
        if name not in self.passwords:
            self.passwords[name] = password
            self.names[UserId(self._random.randrange(1 << 30, 1 << 31), 1)] = name
        return next(user for user, known in self.names.items() if known == name)

    async def settled(self):
        """Waits until everyone has left."""
        await asyncio.gather(*self.visits)

    async def keep_alive(self, user):
        while True:
            self.online[user].writer.write(words(0x20, *[0] * 7))
            await asyncio.sleep(5)

    def route(self, sender, recipient, pray):
        block_id = read_pray(pray).blocks[-1].id
        if block_id == "MESG":
            true = [("Sender UserID", str(sender)), ("Sender Nickname", self.names[sender])]
            pray = retagged(pray, strings=true)
        if self.refusal and block_id == "MESG":
            subject = dict(read_tags(read_pray(pray).blocks[-1].read()).strings)["Subject"]
            bounce = letter(f"ERR: {subject}", Message=self.refusal)
            self._soon(self._post, SYSTEM, sender, bounce)
        elif recipient == SYSTEM:
            self.kept.append(pray)
        elif (visitor := self.online.get(recipient)) and not self.refusal:
            self._deliver(visitor, sender, pray, ping=block_id not in ("CHAT", "REQU"))
        elif block_id == "warp":
            self._soon(self._undelivered, sender, recipient, pray)
        elif block_id == "MESG":
            self._post(sender, recipient, pray)

    def _soon(self, action, *arguments):
        if self.returns_late:
            asyncio.get_running_loop().call_later(0.05, action, *arguments)
        else:
            action(*arguments)

    def _post(self, sender, recipient, pray):
        if visitor := self.online.get(recipient):
            self._deliver(visitor, sender, pray)
        else:
            self.spool[recipient].append((sender, pray))

    def _undelivered(self, sender, recipient, pray):
        if b"warp" in pray and not dict(self._root_tags(pray)).get("Pray Extra reject"):
            marks = [("Pray Extra reject", 4), ("Pray Extra foe", 0)]
            pray = retagged(pray, marks, [("Last Network User", str(recipient))])
            self._post(recipient, sender, pray)
        else:
            self.spool[recipient].append((sender, pray))

    @staticmethod
    def _root_tags(pray):
        return read_tags(read_pray(pray).blocks[-1].read()).integers

    def _deliver(self, visitor, sender, pray, ping=True):
        visitor.writer.write(delivery(sender, pray))
        if ping:
            visitor.unanswered[number := next(self._numbers)] = sender, pray
            visitor.writer.write(words(0x1E, *SYSTEM, *SYSTEM, 0, 0, number, 0, 0, 0))

    def _record(self, user):
        name = self.names[user].encode()
        return words(24 + len(name), user.uid, user.hid | JUNK, 0, 0, len(name)) + name

    def _tell_everyone(self, number, user):
        record = self._record(user)
        for visitor in self.online.values():
            visitor.writer.write(words(number, 0, 0, 0, 0, 0, len(record), 0) + record)

    async def serve(self, reader, writer):
        self.visits.append(asyncio.current_task())
        visitor = await self._log_in(reader, writer)
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while visitor:
                await self._handle(visitor, reader)
        writer.close()
        if visitor:
            del self.online[visitor.id]
            self._tell_everyone(0x0E, visitor.id)
            for sender, pray in visitor.unanswered.values():
                self._undelivered(sender, visitor.id, pray)

    async def _log_in(self, reader, writer):
        login = struct.unpack("<13I", await reader.readexactly(52))
        assert (login[0], *login[8:11]) == (0x25, 1, 2, 0)
        name, password, _ = (await reader.readexactly(sum(login[11:]))).decode().split("\0")
        user = self.account(name.lower(), password)
        if self.passwords[name.lower()] != password:
            writer.write(words(0x030A, *[0] * 10, 12, 0, 0, 0))
            return None
        writer.write(words(0x0A, *SYSTEM, user.uid, user.hid | JUNK, *[0] * 6, 12, 0, 0, 0))
        writer.write(writ(user, "natsue_version", 2468, "test"))
        writer.write(writ(user, "add_to_contact_book", 2468, str(SYSTEM)))
        writer.write(words(0x20, *[0] * 7) + self.greeting)
        visitor = self.online[user] = Visitor(user, writer)
        self._tell_everyone(0x0D, user)
        for sender, pray in self.spool.pop(user, []):
            self._deliver(visitor, sender, pray)
        return visitor

    async def _handle(self, visitor, reader):
        number, *server, uid, hid, ticket, size, extra = struct.unpack(
            "<8I", await reader.readexactly(32)
        )
        assert tuple(server) == SYSTEM
        if number == 0x09:
            data = await reader.readexactly(8 + size)
            self.route(visitor.id, UserId(*struct.unpack_from("<2I", data)), data[44:])
        elif number == 0x14:
            await reader.readexactly(4)
            self.on_answer()
            self.answers += 1
            del visitor.unanswered[extra >> 16]
            visitor.writer.write(words(0x20, 0, 0, *SYSTEM, 0, 0, 0))
        elif not self.ignores_questions:
            visitor.writer.write(self._reply(number, UserId(uid, hid), ticket))

    def _reply(self, number, user, ticket):
        if number == 0x0F:
            record = self._record(user) if user in self.names else b""
            return words(0, 0, 0, 0, 0, ticket, len(record), 0) + record
        if number == 0x13:
            return words(0, 0, 0, 0, 0, ticket, 0, user in self.online or user == SYSTEM)
        assert number == 0x221
        chosen = self._random.choice(sorted({SYSTEM, *self.online} - self.hidden))
        return words(0, 0, 0, *chosen, ticket, 0, 1)


@asynccontextmanager
async def natsue():
    imitation = Natsue()
    async with await asyncio.start_server(imitation.serve, "127.0.0.1", 0) as server:
        imitation.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield imitation
        await imitation.settled()
