"""Opening the index.

Every call has a connection of its own, so threads share nothing. With SQLite's write-ahead log,
a reader sees the last commit and never waits for a writer.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, located
from cobsmith.files.home import data_folder
from cobsmith.files.sqlite import explaining_errors, migrate
from cobsmith.library.schema import APPLICATION_ID, STEPS
from cobsmith.remedies import Means, by

_WAIT_SECONDS = 30
_ELSEWHERE = by(Means.LIBRARY_FILE, "name another file")
_REMEDIES = {
    sqlite3.SQLITE_CANTOPEN: by(
        Means.LIBRARY_FILE, "name a file in a folder that you can write to"
    ),
    sqlite3.SQLITE_NOTADB: _ELSEWHERE,
    sqlite3.SQLITE_CORRUPT: "delete it and add your folders again; it holds nothing of its own",
}


def index_path(chosen: Path | None) -> Path:
    return chosen or data_folder() / "library.sqlite3"


@contextmanager
def reading(chosen: Path | None) -> Iterator[sqlite3.Connection]:
    """One unchanging view of an index that must exist."""
    with _connection(existing(chosen)) as connection:
        connection.execute("BEGIN")
        yield connection


@contextmanager
def writing(chosen: Path | None) -> Iterator[sqlite3.Connection]:
    """The index, made if need be. Changes belong in a `transaction`."""
    path = index_path(chosen)
    path.parent.mkdir(parents=True, exist_ok=True)
    with _connection(path) as connection:
        connection.execute("PRAGMA foreign_keys = ON")
        # A power cut may cost the last commits, which the next `add` repeats, but never the index.
        connection.execute("PRAGMA synchronous = NORMAL")
        yield connection


def existing(chosen: Path | None) -> Path:
    path = index_path(chosen)
    if not path.exists():
        remedy = by(Means.LIBRARY_ADD, "start one")
        raise CobsmithError("there is no library here yet", Location(str(path)), remedy)
    return path


def stored_path(path: Path) -> bytes:
    return os.fsencode(path)


def loaded_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    with explaining_errors(path, "library", _REMEDIES):
        opened = sqlite3.connect(path.absolute(), timeout=_WAIT_SECONDS, isolation_level=None)
        with closing(opened) as connection:
            with located(str(path)):
                migrate(connection, APPLICATION_ID, STEPS, what="library", elsewhere=_ELSEWHERE)
            yield connection
