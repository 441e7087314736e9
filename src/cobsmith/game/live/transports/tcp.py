"""The TCP port of the Linux engine and of openc2e, and the socket that CPX uses too.

A connection has one deadline for all of it, so that a trickle cannot hold us for ever.
"""

import re
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from cobsmith import codepage
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.errors import CobsmithError
from cobsmith.game.live.transports.base import (
    MAGIC,
    GameAbsentError,
    GameSilentError,
    Reply,
    Request,
    timed_out,
    wire_text,
)
from cobsmith.limits import MIB
from cobsmith.profiles.games import Variant
from cobsmith.remedies import Means, by
from cobsmith.sourcetext import SourceText

LONGEST_REPLY = 16 * MIB
_PIECE = 1 << 16
_WIDTH = 200
_MEANS_MORE_AT_LINE_START = ("*", "scrp", "iscr", "rscr", "endm")


class GameSocket:
    def __init__(self, link: socket.socket, deadline: float) -> None:
        self._link = link
        self._deadline = deadline

    def write(self, data: bytes) -> None:
        self._arm()
        self._link.sendall(data)

    def read(self, size: int) -> bytes:
        """Fewer than `size` bytes only if the other end has closed."""
        data = bytearray()
        while len(data) < size:
            self._arm()
            if not (piece := self._link.recv(min(size - len(data), _PIECE))):
                break
            data += piece
        return bytes(data)

    def _arm(self) -> None:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        self._link.settimeout(left)


@dataclass(frozen=True)
class SocketRoute:
    protocol: ClassVar[str]

    host: str
    port: int
    timeout: float

    def __str__(self) -> str:
        return f"{self.protocol} at {self.host}:{self.port}"

    @contextmanager
    def connect(self) -> Iterator[GameSocket]:
        deadline = time.monotonic() + self.timeout
        try:
            link = socket.create_connection((self.host, self.port), self.timeout)
        except (OSError, ValueError) as error:
            raise GameAbsentError(f"{self}: {_cause(error)}") from None
        try:
            with link:
                yield GameSocket(link, deadline)
        except TimeoutError:
            raise timed_out(self, self.timeout) from None
        except OSError as error:
            raise self.broken(f"the connection broke: {_cause(error)}") from None

    def broken(self, cause: str) -> GameSilentError:
        return GameSilentError(
            f"{self}: {cause}", remedy="see whether the game is still running, and on this port"
        )


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionRefusedError):
        return "nothing is listening"
    if isinstance(error, socket.gaierror | ValueError):
        return "there is no such host"
    return str(getattr(error, "strerror", None) or error).lower()


class TcpTransport(SocketRoute):
    protocol = "TCP"

    def send(self, request: Request) -> Reply:
        lines = list(_folded(request.code))
        if request.event:
            lines = [f"scrp {request.event}", *lines, "endm"]
        # The game is frozen until it has the whole request, so it goes in one write.
        data = wire_text("\n".join([*lines, "rscr\n"]))
        with self.connect() as connection:
            connection.write(data)
            start = connection.read(len(MAGIC))
            if start == MAGIC:
                remedy = by(Means.CPX, "connect to it as a CPX server")
                raise CobsmithError(f"{self}: this is a CPX server", remedy=remedy)
            reply = start + connection.read(LONGEST_REPLY)
        if len(reply) > LONGEST_REPLY:
            raise self.broken(f"the reply is over {LONGEST_REPLY:,} bytes")
        return Reply(codepage.decode(reply).rstrip("\0"))


def _folded(code: str) -> Iterator[str]:
    """Short lines that the engine will join into the same code. Strings are never broken."""
    code = code.replace("\n", " ")
    tokens = Tokens(SourceText(code), Variant.DS, stored=False)
    within_tokens = {offset for token in tokens for offset in range(token.start + 1, token.end)}
    breaks = [word.start() for word in re.finditer(r"\S+", code)]
    breaks = [offset for offset in breaks if offset not in within_tokens]
    start = 0
    for here, following in pairwise([*breaks, len(code)]):
        full = following - start > _WIDTH and here > start
        if full and not code.startswith(_MEANS_MORE_AT_LINE_START, here):
            yield code[start:here].rstrip()
            start = here
    yield code[start:]
