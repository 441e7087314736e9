"""One TCP connection with one deadline for all of it, so that a trickle cannot hold us for ever."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

from cobsmith.game.live.transport import GameAbsentError, GameSilentError, timed_out
from cobsmith.limits import MIB

LONGEST_REPLY = 16 * MIB
_PIECE = 1 << 16


class Connection:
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
    def connect(self) -> Iterator[Connection]:
        deadline = time.monotonic() + self.timeout
        try:
            link = socket.create_connection((self.host, self.port), self.timeout)
        except (OSError, ValueError) as error:
            raise GameAbsentError(f"{self}: {_cause(error)}") from None
        try:
            with link:
                yield Connection(link, deadline)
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
