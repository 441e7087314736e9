"""Virtual circuits, whose three packets are alike in both directions.

They were meant as tunnels between players. What is left of them in use is the ping: a server
opens a circuit after a delivery, and takes the client's acceptance as a receipt.
"""

import struct
from dataclasses import dataclass

from cobsmith.formats.binary import Reader
from cobsmith.formats.netbabel.framing import (
    HEADER_SIZE,
    Header,
    PacketLimits,
    PacketType,
    check_size,
)
from cobsmith.formats.netbabel.users import NOBODY, UserId, read_id, write_id

CIRCUIT_TYPES = (PacketType.OPEN_CIRCUIT, PacketType.ACCEPT_CIRCUIT, PacketType.CIRCUIT_DATA)
GREATEST_CIRCUIT_NUMBER = 0xFFFF

_TARGET_SIZE = 12
_AFTER_TARGET = struct.pack("<I", 2)
_ACCEPTED = struct.pack("<I", 14)


@dataclass(frozen=True)
class OpenCircuit:
    opener: UserId
    number: int
    target: UserId = NOBODY


@dataclass(frozen=True)
class AcceptCircuit:
    opener: UserId
    opener_number: int
    accepter_number: int = 1


@dataclass(frozen=True)
class CircuitData:
    sender: UserId
    receiver_number: int
    sender_number: int
    target: UserId
    data: bytes


Circuit = OpenCircuit | AcceptCircuit | CircuitData


def circuit_size(header: Header, limits: PacketLimits) -> int:
    if header.type == PacketType.ACCEPT_CIRCUIT:
        return HEADER_SIZE + len(_ACCEPTED)
    if header.type == PacketType.OPEN_CIRCUIT:
        return HEADER_SIZE + _TARGET_SIZE
    data_size = check_size("circuit data", header.tail_size, limits.writ_bytes)
    return HEADER_SIZE + _TARGET_SIZE + data_size


def read_circuit(header: Header, body: Reader) -> Circuit:
    upper, lower = divmod(header.extra, 1 << 16)
    if header.type == PacketType.ACCEPT_CIRCUIT:
        return AcceptCircuit(header.user, upper, lower)
    target = read_id(body, "the circuit's target")
    if header.type == PacketType.OPEN_CIRCUIT:
        return OpenCircuit(header.user, lower, target)
    body.take(len(_AFTER_TARGET), "the circuit's constant")
    return CircuitData(header.user, upper, lower, target, body.rest())


def write_circuit(packet: Circuit, server: UserId) -> bytes:
    match packet:
        case OpenCircuit(opener, number, target):
            header = Header(PacketType.OPEN_CIRCUIT, server, opener, extra=number)
            return header.pack() + write_id(target) + _AFTER_TARGET
        case AcceptCircuit(opener, upper, lower):
            header = Header(PacketType.ACCEPT_CIRCUIT, server, opener, extra=upper << 16 | lower)
            return header.pack() + _ACCEPTED
        case CircuitData(sender, upper, lower, target, data):
            header = Header(PacketType.CIRCUIT_DATA, server, sender, extra=upper << 16 | lower)
            return header.before(data, write_id(target) + _AFTER_TARGET)
