"""How a launch finds the studio that is already running.

The first studio holds a lock for as long as it lives, and the system frees that lock however the
studio ends. The lock alone says whether a studio is running. The record beside it only says where,
so a record that a crash left behind misleads nobody.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import write_file
from cobsmith.files.home import data_folder

LOOPBACK = "127.0.0.1"
_FORMAT = 1


class Door(NamedTuple):
    """Where a studio listens, and the token that its guard asks for."""

    port: int
    token: str

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"


def record_file() -> Path:
    return data_folder() / "studio" / "Running" / "door.json"


@contextmanager
def first_studio() -> Iterator[Callable[[Door], None] | None]:
    """Gives the function that records this studio's door, or None if another studio is running."""
    record = record_file()
    # The token opens the user's files, so nobody else may look into this folder.
    record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(record.with_name("lock"))
    with suppress(Timeout):
        lock.acquire(blocking=False)
    if not lock.is_locked:
        yield None
        return
    try:
        _forget(record)
        yield lambda door: write_file(record, door_record(door))
    finally:
        _forget(record)
        lock.release()


def _forget(record: Path) -> None:
    with suppress(OSError):  # Windows refuses while another launch is reading it.
        record.unlink()


def recorded_door() -> Door | None:
    """None while the running studio is still starting, or has begun to stop."""
    try:
        return read_door(record_file().read_bytes())
    except OSError:
        return None


def door_record(door: Door) -> bytes:
    return json.dumps({"format": _FORMAT, **door._asdict()}).encode()


def read_door(record: bytes) -> Door | None:
    """None for a damaged record."""
    try:
        fields = json.loads(record)
    except (ValueError, RecursionError):
        return None
    match fields:
        case {"format": int(number)} if number > _FORMAT:
            message = f"the running studio's record is in format {number}, from a newer cobsmith"
            remedy = "start that version, or choose Quit on its page"
            raise CobsmithError(message, Location(str(record_file())), remedy)
        case {"port": int(port), "token": str(token)}:
            if 0 < port < 1 << 16 and re.fullmatch(r"[\w-]+", token, re.ASCII):
                return Door(port, token)
    return None
