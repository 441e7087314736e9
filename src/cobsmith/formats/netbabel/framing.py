"""The header that starts every packet, and cutting a stream of bytes into packets.

No field gives a packet's length: that follows from its type and direction. So each direction has
its own decoder, and nothing can be read past a packet of an unknown type.
"""

import struct
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

from cobsmith.errors import FormatError, LimitError
from cobsmith.formats.binary import Reader
from cobsmith.formats.netbabel.users import NOBODY, UserId, wire_id
from cobsmith.limits import MIB

DEFAULT_PORT = 49152
KIB = 1 << 10

_HEADER = struct.Struct("<8I")
HEADER_SIZE = _HEADER.size

PacketT = TypeVar("PacketT")


class PacketType(IntEnum):
    MESSAGE = 0x09
    LOGIN_REPLY = 0x0A
    ONLINE = 0x0D
    OFFLINE = 0x0E
    LOOK_UP = 0x0F
    WATCH = 0x10
    UNWATCH = 0x11
    ANNOUNCE_PORT = 0x12
    ASK_ONLINE = 0x13
    ACCEPT_CIRCUIT = 0x14
    STATISTICS = 0x18
    BARE_PRESENCE = 0x1D
    OPEN_CIRCUIT = 0x1E
    CIRCUIT_DATA = 0x1F
    CLOSE_CIRCUITS = 0x20
    LOGIN = 0x25
    MOVE_SERVER = 0x2A
    RANDOM_USER = 0x0221
    HISTORY = 0x0321


@dataclass(frozen=True, kw_only=True)
class PacketLimits:
    """The protocol bounds nothing. These are the bounds of Natsue, the community's server."""

    login_bytes: int = 4 * KIB
    """A name and a password together."""
    message_bytes: int = 16 * MIB
    """One mail, chat message or creature, as sent."""
    writ_bytes: int = 64 * KIB
    """One writ, or one packet of circuit data."""
    history_bytes: int = 64 * KIB
    """One upload of a creature's history."""


DEFAULT_PACKET_LIMITS = PacketLimits()


def check_size(what: str, size: int, limit: int) -> int:
    if size > limit:
        raise LimitError(f"{what} has {size:,} bytes, over the limit of {limit:,}")
    return size


class Header(NamedTuple):
    type: int
    server: UserId = NOBODY
    user: UserId = NOBODY
    ticket: int = 0
    tail_size: int = 0
    extra: int = 0
    """Its meaning depends on the type."""

    def pack(self) -> bytes:
        return _HEADER.pack(
            self.type, *self.server, *self.user, self.ticket, self.tail_size, self.extra
        )

    def before(self, tail: bytes, fixed: bytes = b"") -> bytes:
        """A whole packet: this header with the tail's size, any fixed fields, and the tail."""
        return self._replace(tail_size=len(tail)).pack() + fixed + tail


def unknown_type(number: int) -> FormatError:
    return FormatError(f"{number:#x} is not a type of NetBabel packet")


class Decoder(ABC, Generic[PacketT]):
    """Takes bytes in pieces of any size and gives back whole packets.

    A size is checked as soon as it is read, and memory is taken only for bytes that have come.
    """

    def __init__(self, limits: PacketLimits = DEFAULT_PACKET_LIMITS) -> None:
        self._limits = limits
        self._buffer = bytearray()

    @property
    def buffered(self) -> int:
        """How many bytes have been fed and not yet given back as packets."""
        return len(self._buffer)

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def discard(self) -> None:
        """Let go of the buffered bytes of a stream that will not be read any further."""
        self._buffer.clear()

    def next_packet(self) -> PacketT | None:
        """None if more bytes are needed. After an error the stream cannot be read further."""
        if self.buffered < HEADER_SIZE:
            return None
        number, *ids, ticket, tail_size, extra = _HEADER.unpack_from(self._buffer)
        header = Header(number, wire_id(*ids[:2]), wire_id(*ids[2:]), ticket, tail_size, extra)
        size = self._size(header)
        if self.buffered < size:
            return None
        body = Reader(bytes(memoryview(self._buffer)[HEADER_SIZE:size]), base=HEADER_SIZE)
        del self._buffer[:size]
        return self._parse(header, body)

    def _peek(self, offset: int) -> int:
        """A length field further into the packet, or 0 until it has come."""
        field = self._buffer[offset : offset + 4]
        return int.from_bytes(field, "little") if len(field) == 4 else 0

    @abstractmethod
    def _size(self, header: Header) -> int:
        """The size of the packet at the front, as far as the buffered bytes tell."""

    @abstractmethod
    def _parse(self, header: Header, body: Reader) -> PacketT: ...
