"""What the ways of reaching a running game share.

Each transport sends a script and gets the reply. Shared memory and CPX also have their header and
their form of request in common, since CPX carries the Windows engine's shared memory over TCP.
"""

import struct
from typing import NamedTuple, Protocol

from cobsmith import codepage
from cobsmith.caos.classifier import ScriptKey
from cobsmith.errors import CobsmithError, FormatError
from cobsmith.remedies import Means, by, either

MAGIC = b"c2e@"
HEADER = struct.Struct("<4sIiII4x")
LENGTH = struct.Struct("<I")
LENGTH_OFFSET = 12


class Request(NamedTuple):
    """One script. In Creatures 1 and 2 it is always whole, in stored form, and has no `event`."""

    code: str
    event: ScriptKey | None = None
    """If given, `code` is stored as this event script and not run."""
    scheduled: bool = False
    """Creatures 1 and 2: run it among the world's other scripts, and expect no output."""


class Reply(NamedTuple):
    text: str
    failed: bool = False
    """Whether the route reported an error. Not every route can."""


class Transport(Protocol):
    """`str()` of a transport names the route for people, as in `TCP at 127.0.0.1:20001`."""

    def send(self, request: Request) -> Reply:
        """Raises `GameAbsentError` or `GameSilentError`, within the time limit."""


class GameAbsentError(CobsmithError):
    """No game is on this route, so nothing was sent."""


class GameSilentError(CobsmithError):
    """Something is on this route, but gave no whole answer. The script may have run."""


def timed_out(route: object, seconds: float) -> GameSilentError:
    wait = by(Means.TIMEOUT, "wait longer")
    return GameSilentError(
        f"the game did not answer within {seconds:g} s over {route}",
        remedy=either("see whether it is showing a dialog or loading a world", wait),
    )


def wire_text(code: str) -> bytes:
    if "\0" in code:
        raise FormatError("the script has a NUL character, which the game would take for its end")
    return codepage.encode(code, "the script")


class SharedHeader(NamedTuple):
    process_id: int
    result: int
    length: int
    """The length of the data, with its final NUL."""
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
