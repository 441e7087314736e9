"""The packed message that one user sends another: a whole PRAY file, or a writ."""

import struct
from dataclasses import dataclass, field

from cobsmith.errors import FormatError
from cobsmith.formats.binary import Reader, Writer
from cobsmith.formats.netbabel.framing import PacketLimits, check_size
from cobsmith.formats.netbabel.users import UserId, wire_id

WritValue = int | float | str | None

_HEAD = struct.Struct("<9I")
_INNER_HEAD_SIZE = 12
_FLOAT = struct.Struct("<f")
_PRAY, _WRIT = range(2)
_INTEGER, _REAL, _TEXT, _NULL = range(4)


@dataclass(frozen=True)
class Writ:
    """Runs script `number` on the agents that listen to `channel`."""

    channel: str
    number: int
    first: WritValue = None
    second: WritValue = None


@dataclass(frozen=True)
class Message:
    sender: UserId
    content: bytes | Writ = field(repr=False)
    """The bytes are a PRAY file."""


def read_message(reader: Reader, limits: PacketLimits) -> Message:
    """The message that fills the rest of a packet."""
    present = reader.remaining
    head = reader.take(_HEAD.size, "the message's header")
    whole, hid, uid, inner, extra, _, _, kind, _ = _HEAD.unpack(head)
    size = inner - _INNER_HEAD_SIZE
    if whole != present or _HEAD.size + size + extra != present:
        raise FormatError(f"the lengths in a message of {present:,} bytes contradict each other")
    content = reader.take(size, "the message's body")
    if kind == _PRAY:
        return Message(wire_id(uid, hid), content)
    if kind == _WRIT:
        check_size("a writ", size, limits.writ_bytes)
        return Message(wire_id(uid, hid), _read_writ(Reader(content)))
    raise FormatError(f"{kind} is not a kind of message")


def write_message(message: Message) -> bytes:
    content = message.content
    kind, body = (_WRIT, _write_writ(content)) if isinstance(content, Writ) else (_PRAY, content)
    return message_head(message.sender, len(body), kind) + body


def message_head(sender: UserId, size: int, kind: int = _PRAY) -> bytes:
    """What comes before a body of `size` bytes."""
    whole, inner = _HEAD.size + size, _INNER_HEAD_SIZE + size
    return _HEAD.pack(whole, sender.hid, sender.uid, inner, 0, 1, _INNER_HEAD_SIZE, kind, 0)


def _read_writ(reader: Reader) -> Writ:
    channel, number = reader.sized_text("the writ's channel"), reader.i32("the writ's number")
    return Writ(channel, number, _read_value(reader), _read_value(reader))


def _write_writ(writ: Writ) -> bytes:
    writer = Writer()
    writer.sized_text(writ.channel, "the writ's channel")
    writer.i32(writ.number, "the writ's number")
    _write_value(writer, writ.first)
    _write_value(writer, writ.second)
    return writer.getvalue()


def _read_value(reader: Reader) -> WritValue:
    kind = reader.u32("the type of a writ's value")
    if kind == _INTEGER:
        return reader.i32("a writ's value")
    if kind == _REAL:
        return float(_FLOAT.unpack(reader.take(_FLOAT.size, "a writ's value"))[0])
    if kind == _TEXT:
        return reader.sized_text("a writ's value")
    if kind == _NULL:
        return None
    raise FormatError(f"{kind} is not a type of value in a writ")


def _write_value(writer: Writer, value: WritValue) -> None:
    match value:
        case int():
            writer.u32(_INTEGER, "a type")
            writer.i32(value, "a writ's value")
        case float():
            writer.u32(_REAL, "a type")
            writer.raw(_FLOAT.pack(value))
        case str():
            writer.u32(_TEXT, "a type")
            writer.sized_text(value, "a writ's value")
        case None:
            writer.u32(_NULL, "a type")
