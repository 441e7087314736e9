"""One client's socket: whole packets in, bytes out, and a deadline on each.

This is a `Protocol` and not a stream because a stream throws away what it has buffered when the
connection resets. A game that sends a creature and quits must still have that creature handled.
"""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.framing import KIB
from cobsmith.formats.netbabel.to_server import ToServer, ToServerDecoder
from cobsmith.warp.relay.settings import RelayLimits

_READ_AHEAD = 64 * KIB
# Several times a real creature.
_LARGE = 512 * KIB
_LAST_READ = 4 * _LARGE
_WRITE_STEP = 64 * KIB


class Intake:
    """Bounds the memory that large packets take. Packets of ordinary size pass it by.

    Large packets are handled one at a time, since each is copied several times. Waiting packets,
    whole or not, share a budget. When it is overdrawn, the client with the largest is dropped.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._waiting: dict[Link, int] = {}
        self.turn = asyncio.Lock()

    def record(self, link: "Link", buffered: int) -> None:
        if buffered <= _LARGE:
            self._waiting.pop(link, None)
            return
        self._waiting[link] = buffered
        if len(self._waiting) > 1 and sum(self._waiting.values()) > self._limit:
            largest = max(self._waiting, key=self._waiting.__getitem__)
            largest.drop("too much is being received at once")


class Link(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(
        self, limits: RelayLimits, intake: Intake, on_connect: Callable[["Link"], None]
    ) -> None:
        self._limits = limits
        self._intake = intake
        self._on_connect = on_connect
        self._decoder = ToServerDecoder(limits)
        self._arrived = asyncio.Event()
        self._writable = asyncio.Event()
        self._writable.set()
        self._input_ended = self._lost = self._has_turn = False
        self.address = ""
        self.bytes_sent = self.bytes_received = 0
        self.end_reason: str | None = None
        """Why the relay cut the connection, if it did."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if peer := transport.get_extra_info("peername"):
            self.address = peer[0]
        self._on_connect(self)

    def data_received(self, data: bytes) -> None:
        self.bytes_received += len(data)
        self._decoder.feed(data)
        self._arrived.set()
        if self._decoder.buffered > _READ_AHEAD:
            self._transport.pause_reading()
        self._intake.record(self, self._decoder.buffered)

    def eof_received(self) -> bool:
        self._input_ended = True
        self._arrived.set()
        return True  # The client may still be waiting for replies.

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost = True
        if not self._input_ended:
            self._read_what_is_left()
        self.eof_received()
        self._writable.set()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    async def read(self, seconds: float | None = None) -> ToServer | None:
        """The next packet, or None when there will be no more.

        It must be whole within `seconds`, or else within the limit that starts at its first byte.
        Other clients may be waiting until `packet_handled` is called.
        """
        loop = asyncio.get_running_loop()
        deadline = None if seconds is None else loop.time() + seconds
        while (packet := await self._next_packet()) is None and not self._input_ended:
            if deadline is None and self._decoder.buffered:
                deadline = loop.time() + self._limits.packet_seconds
            self._arrived.clear()
            self._transport.resume_reading()
            try:
                async with asyncio.timeout_at(deadline):
                    await self._arrived.wait()
            except TimeoutError:
                raise CobsmithError("a packet took too long to arrive") from None
        return packet

    async def write(self, data: bytes) -> bool:
        """Send at the client's pace. False if it has gone, or has stopped reading."""
        for start in range(0, len(data), _WRITE_STEP):
            if self._transport.is_closing():
                break
            part = data[start : start + _WRITE_STEP]
            self._transport.write(part)
            self.bytes_sent += len(part)
            try:
                async with asyncio.timeout(self._limits.stall_seconds):
                    await self._writable.wait()
            except TimeoutError:
                self.cut("the client stopped reading")
        return not self._transport.is_closing()

    def cut(self, reason: str) -> None:
        """End the connection now. Packets that arrived whole can still be read."""
        self.end_reason = self.end_reason or reason
        self._abort()

    def drop(self, reason: str) -> None:
        """End the connection now, and forget what has not been read."""
        self.cut(reason)
        self._discard_buffer()

    def hang_up(self, last_words: bytes = b"") -> None:
        """Like `cut`, but what has been written gets some time to leave."""
        if self._transport.is_closing():
            return
        self._transport.write(last_words)
        self._transport.close()
        if self._transport.get_write_buffer_size():
            asyncio.get_running_loop().call_later(self._limits.stall_seconds, self._abort)

    def packet_handled(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._intake.turn.release()

    def release(self) -> None:
        """Give back this client's share of the intake, once nothing more will be read."""
        self.packet_handled()
        self._discard_buffer()

    async def _next_packet(self) -> ToServer | None:
        if self._decoder.buffered > _LARGE:
            self._has_turn = await self._intake.turn.acquire()
        packet = None
        try:
            packet = self._decoder.next_packet()
        finally:
            self._intake.record(self, self._decoder.buffered)
            if packet is None:
                self.packet_handled()
        return packet

    def _read_what_is_left(self) -> None:
        """POSIX only: there, what a client sent before a reset can be read until the close."""
        if os.name == "posix":
            with suppress(OSError):
                descriptor = self._transport.get_extra_info("socket").fileno()
                self._decoder.feed(os.read(descriptor, _LAST_READ))
                self._intake.record(self, self._decoder.buffered)

    def _discard_buffer(self) -> None:
        self._input_ended = True
        self._decoder.discard()
        self._intake.record(self, 0)

    def _abort(self) -> None:
        if not self._lost:
            self._transport.abort()
