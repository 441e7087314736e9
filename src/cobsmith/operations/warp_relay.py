"""Running a relay until it is told to stop."""

import asyncio
import ipaddress
import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from logging.handlers import RotatingFileHandler
from pathlib import Path

from cobsmith.codepage import printable
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.limits import MIB
from cobsmith.warp.address import Address
from cobsmith.warp.relay.server import running_relay
from cobsmith.warp.relay.settings import RelaySettings
from cobsmith.warp.stopping import stop_requests

LOG_NAME = "relay.log"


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
    if settings.data.exists() and not settings.data.is_dir():
        raise CobsmithError("this is a file, not a folder", Location(str(settings.data)))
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
    def __init__(self, on_event: Callable[[str], None]) -> None:
        super().__init__()
        self._on_event = on_event

    def emit(self, record: logging.LogRecord) -> None:
        self._on_event(self.format(record))


@contextmanager
def _logging_to(path: Path, on_event: Callable[[str], None] | None) -> Iterator[None]:
    handlers: list[logging.Handler] = [
        RotatingFileHandler(path, maxBytes=4 * MIB, backupCount=1, encoding="utf-8", delay=True)
    ]
    if on_event is not None:
        handlers.append(_Forwarder(on_event))
    logger = logging.getLogger("cobsmith.warp.relay")
    level = logger.level
    logger.setLevel(logging.INFO)
    for handler in handlers:
        handler.setFormatter(_OneLineEach("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        logger.addHandler(handler)
    try:
        yield
    finally:
        logger.setLevel(level)
        for handler in handlers:
            logger.removeHandler(handler)
            handler.close()
