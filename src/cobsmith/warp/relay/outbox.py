"""Everything on its way to one client, written by that client's own task.

Others only ever append, so nobody waits on somebody else's socket. Mail and creatures stay in the
spool: the queue holds just a reminder to fetch them. Each is followed by a ping, and is deleted
when that is answered.
"""

import asyncio
from collections import deque
from enum import Enum, auto

from cobsmith.formats.netbabel.circuits import GREATEST_CIRCUIT_NUMBER, OpenCircuit
from cobsmith.formats.netbabel.to_client import (
    CloseCircuits,
    ToClient,
    delivery_head,
    encode_to_client,
)
from cobsmith.formats.netbabel.users import User
from cobsmith.warp.relay.accounts import RELAY
from cobsmith.warp.relay.link import Link
from cobsmith.warp.relay.settings import RelayLimits
from cobsmith.warp.relay.spool import Spool, Spooled


class _Step(Enum):
    SEND_SPOOL = auto()
    STOP = auto()


class Outbox:
    def __init__(self, user: User, link: Link, spool: Spool, limits: RelayLimits) -> None:
        self.user = user
        self._link = link
        self._spool = spool
        self._limits = limits
        self._queue: deque[bytes | _Step] = deque()
        self._queued_bytes = 0
        self._filled = asyncio.Event()
        self._has_room = asyncio.Event()
        self._has_room.set()
        self._stopped = False
        self._last_spooled = 0
        self._last_ping = 0
        self._spooled_by_ping: dict[int, int] = {}

    def put(self, packet: ToClient) -> None:
        """Queue an answer to the client. `room` keeps it from asking faster than it reads."""
        self._append(encode_to_client(packet, RELAY.id))

    def offer(self, packet: ToClient) -> None:
        """Queue news from another client, unless this client is too far behind."""
        data = encode_to_client(packet, RELAY.id)
        if self._queued_bytes + len(data) <= self._limits.queue_bytes:
            self._append(data)

    def send_spool(self) -> None:
        if not self._queue or self._queue[-1] is not _Step.SEND_SPOOL:
            self._append(_Step.SEND_SPOOL)

    def finish(self) -> None:
        """Have `run` return once what is queued has gone."""
        self._append(_Step.STOP)

    async def room(self) -> None:
        await self._has_room.wait()

    async def ping_answered(self, number: int) -> None:
        spooled = self._spooled_by_ping.pop(number, None)
        if spooled is not None:
            await self._spool.remove(spooled)
            self.put(CloseCircuits(RELAY.id))

    async def run(self) -> None:
        try:
            while await self._send(await self._take()):
                pass
        finally:
            self._stopped = True
            self._queue.clear()
            self._has_room.set()

    def _append(self, item: bytes | _Step) -> None:
        if self._stopped:
            return
        self._queue.append(item)
        self._filled.set()
        if isinstance(item, bytes):
            self._queued_bytes += len(item)
            if self._queued_bytes > self._limits.queue_bytes:
                self._has_room.clear()

    async def _take(self) -> bytes | _Step:
        if not self._queue:
            self._filled.clear()
            try:
                async with asyncio.timeout(self._limits.keep_alive_seconds):
                    await self._filled.wait()
            except TimeoutError:
                return encode_to_client(CloseCircuits())
        if isinstance(self._queue[0], _Step):
            return self._queue.popleft()
        packets = []
        while self._queue and isinstance(packet := self._queue[0], bytes):
            packets.append(packet)
            self._queue.popleft()
            self._queued_bytes -= len(packet)
        if self._queued_bytes <= self._limits.queue_bytes:
            self._has_room.set()
        return b"".join(packets)

    async def _send(self, item: bytes | _Step) -> bool:
        """False when nothing more is to be sent."""
        if isinstance(item, _Step):
            return item is _Step.SEND_SPOOL and await self._send_spool()
        return await self._link.write(item)

    async def _send_spool(self) -> bool:
        while True:
            page = await self._spool.page(self.user.id, after=self._last_spooled)
            for spooled in page.messages:
                if not await self._deliver(spooled):
                    return False
            if page.last:
                return True

    async def _deliver(self, spooled: Spooled) -> bool:
        self._last_spooled = spooled.id
        data = delivery_head(spooled.sender, spooled.size) + spooled.content
        fetched = len(spooled.content)
        while fetched < spooled.size:
            if not await self._link.write(data):
                return False
            data = await self._spool.read_part(spooled.id, fetched)
            fetched += len(data)
        return await self._link.write(data + self._ping_about(spooled))

    def _ping_about(self, spooled: Spooled) -> bytes:
        number = self._last_ping = self._last_ping % GREATEST_CIRCUIT_NUMBER + 1
        if number in self._spooled_by_ping:
            return b""  # An answer would be ambiguous. The message comes again at the next login.
        self._spooled_by_ping[number] = spooled.id
        return encode_to_client(OpenCircuit(RELAY.id, number, self.user.id), RELAY.id)
