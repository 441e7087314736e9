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
from cobsmith.library import schema

_WAIT_SECONDS = 30
_REMEDIES = {
    sqlite3.SQLITE_BUSY: "another program is writing to it: try again when that is done",
    sqlite3.SQLITE_CANTOPEN: "--index must name a file, in a folder that you can write to",
    sqlite3.SQLITE_READONLY: "copy it to a folder that you can write to",
    sqlite3.SQLITE_NOTADB: "name another file with --index",
    sqlite3.SQLITE_CORRUPT: "delete it and add your folders again; it holds nothing of its own",
    sqlite3.SQLITE_FULL: "make room on the disk, then run the command again",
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


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def existing(chosen: Path | None) -> Path:
    path = index_path(chosen)
    if not path.exists():
        raise CobsmithError(
            "there is no library here yet",
            Location(str(path)),
            "start one with: cobsmith library add FOLDER",
        )
    return path


def stored_path(path: Path) -> bytes:
    return os.fsencode(path)


def loaded_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        opened = sqlite3.connect(path.absolute(), timeout=_WAIT_SECONDS, isolation_level=None)
        with closing(opened) as connection:
            with located(str(path)):
                if not schema.is_current(connection):
                    _bring_up_to_date(connection)
            yield connection
    except sqlite3.Error as error:
        remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        raise CobsmithError(
            f"the library cannot be used: {error}", Location(str(path)), remedy
        ) from error


def _bring_up_to_date(connection: sqlite3.Connection) -> None:
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # SQLite will not wait for this lock. Its holder is making the same, lasting, change.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
    with transaction(connection):
        schema.upgrade(connection)
