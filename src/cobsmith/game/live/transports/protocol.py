"""The header and requests of the Windows engine's shared memory, which CPX carries over TCP."""

import struct
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.errors import CobsmithError
from cobsmith.game.live.transports.base import Reply, Request, wire_text

MAGIC = b"c2e@"
HEADER = struct.Struct("<4sIiII4x")
LENGTH = struct.Struct("<I")
LENGTH_OFFSET = 12


class SharedHeader(NamedTuple):
    process_id: int
    result: int
    length: int
    """Of the data, with its final NUL."""
    capacity: int


def read_header(data: bytes) -> SharedHeader | None:
    """None if this is not the engine's header."""
    if len(data) != HEADER.size or not data.startswith(MAGIC):
        return None
    return SharedHeader(*HEADER.unpack(data)[1:])


def write_request(request: Request, capacity: int) -> bytes:
    verb = f"scrp {request.event}" if request.event else "execute"
    data = wire_text(f"{verb}\n{request.code}") + b"\0"
    if len(data) > capacity:
        raise CobsmithError(
            f"the script is {len(data):,} bytes, and the game takes only {capacity:,} at once",
            remedy="split it into several",
        )
    return data


def read_reply(header: SharedHeader, data: bytes) -> Reply:
    return Reply(codepage.decode(data.removesuffix(b"\0")), failed=header.result != 0)
