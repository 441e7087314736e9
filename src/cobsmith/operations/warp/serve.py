"""Running a relay until it is told to stop."""

import asyncio
import ipaddress
import logging
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from logging.handlers import RotatingFileHandler
from pathlib import Path

from cobsmith.codepage import printable
from cobsmith.files.atomic import refuse_file
from cobsmith.limits import MIB
from cobsmith.warp.address import Address
from cobsmith.warp.relay.server import running_relay
from cobsmith.warp.relay.settings import RelaySettings
from cobsmith.warp.stopping import stop_requests

LOG_NAME = "relay.log"

_MOST_LINES_WAITING = 1000


@dataclass(frozen=True)
class Listening:
    address: Address
    loopback: bool
    config_lines: list[str]
    """What a player adds to the game's `server.cfg`."""


def serve(
    settings: RelaySettings,
    on_listening: Callable[[Listening], None],
    on_event: Callable[[str], None] | None = None,
) -> None:
    """Returns after Ctrl+C or a request to terminate. `on_event` gets each line of the log."""
    refuse_file(settings.data)
    # It will hold password hashes and private mail.
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _logging_to(settings.data / LOG_NAME, on_event):
        asyncio.run(_serve(settings, on_listening))


async def _serve(settings: RelaySettings, on_listening: Callable[[Listening], None]) -> None:
    with stop_requests() as stop:
        async with running_relay(settings) as address:
            on_listening(describe(address))
            await stop.wait()


def describe(address: Address) -> Listening:
    ip = ipaddress.ip_address(address.host)
    host = socket.gethostname() if ip.is_unspecified else address.host
    lines = [f'"Override Server" {host}', f'"Override Port" {address.port}']
    return Listening(address, ip.is_loopback, lines)


class _OneLineEach(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return printable(super().formatMessage(record))


class _Forwarder(logging.Handler):
    """Forwards lines from a thread of its own, so that a paused terminal holds up no client.

    On Windows, selecting the lines for `server.cfg` is enough to pause it.
    """

    def __init__(self, on_event: Callable[[str], None]) -> None:
        super().__init__()
        self._on_event = on_event
        self._thread = ThreadPoolExecutor(1, "events")
        self._room = threading.Semaphore(_MOST_LINES_WAITING)

    def emit(self, record: logging.LogRecord) -> None:
        if self._room.acquire(blocking=False):  # The log file has what is left out here.
            shown = self._thread.submit(self._on_event, self.format(record))
            shown.add_done_callback(lambda _: self._room.release())

    def close(self) -> None:
        self._thread.shutdown()
        super().close()


@contextmanager
def _logging_to(path: Path, on_event: Callable[[str], None] | None) -> Iterator[None]:
    handlers: list[logging.Handler] = [
        RotatingFileHandler(path, maxBytes=4 * MIB, backupCount=1, encoding="utf-8", delay=True)
    ]
    if on_event is not None:
        handlers.append(_Forwarder(on_event))
    logger = logging.getLogger("cobsmith.warp.relay")
    with ExitStack() as restore:
        restore.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.INFO)
        for handler in handlers:
            handler.setFormatter(_OneLineEach("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
            logger.addHandler(restore.enter_context(closing(handler)))
            restore.callback(logger.removeHandler, handler)
        yield
