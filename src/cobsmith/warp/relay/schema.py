"""The relay's SQLite file: its tables, and bringing an older file up to date.

`PRAGMA user_version` counts the steps that a file has had. A released step never changes: a new
version appends one. AUTOINCREMENT matters in both tables. Worlds remember user ids for ever, and a
late answer to a ping must not delete a newer message that took over an id.
"""

import sqlite3
from contextlib import ExitStack
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError

_APPLICATION_ID = int.from_bytes(b"Warp", "big")
_ELSEWHERE = "restore it from a backup, or choose another folder with --data"

_STEPS = (
    """
    CREATE TABLE accounts (
        uid INTEGER PRIMARY KEY AUTOINCREMENT,
        nickname TEXT NOT NULL UNIQUE COLLATE NOCASE,
        password_hash TEXT NOT NULL,
        last_login REAL NOT NULL,
        -- What the spool holds for this account and from it, kept by the triggers.
        messages_for INTEGER NOT NULL DEFAULT 0,
        bytes_for INTEGER NOT NULL DEFAULT 0,
        messages_from INTEGER NOT NULL DEFAULT 0,
        bytes_from INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE spool (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        recipient INTEGER NOT NULL REFERENCES accounts,
        -- Whose quota it counts against: nobody's for a creature on its way back.
        charged_to INTEGER REFERENCES accounts,
        sender_uid INTEGER NOT NULL,
        sender_hid INTEGER NOT NULL,
        stored_at REAL NOT NULL,
        pray BLOB NOT NULL
    );
    CREATE INDEX spool_by_recipient ON spool (recipient, id);
    CREATE TRIGGER spooled AFTER INSERT ON spool BEGIN
        UPDATE accounts
        SET messages_for = messages_for + 1, bytes_for = bytes_for + length(new.pray)
        WHERE uid = new.recipient;
        UPDATE accounts
        SET messages_from = messages_from + 1, bytes_from = bytes_from + length(new.pray)
        WHERE uid = new.charged_to;
    END;
    CREATE TRIGGER delivered AFTER DELETE ON spool BEGIN
        UPDATE accounts
        SET messages_for = messages_for - 1, bytes_for = bytes_for - length(old.pray)
        WHERE uid = old.recipient;
        UPDATE accounts
        SET messages_from = messages_from - 1, bytes_from = bytes_from - length(old.pray)
        WHERE uid = old.charged_to;
    END;
    """,
)
VERSION = len(_STEPS)


def open_database(path: Path) -> sqlite3.Connection:
    """A connection whose commits survive a power cut. A file that is refused is left as it is."""
    try:
        with ExitStack() as on_failure:
            database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            on_failure.callback(database.close)
            version = _usable_version(database, path)
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = FULL")
            database.execute("PRAGMA fullfsync = ON")  # On macOS a plain sync is not one.
            for number, step in enumerate(_STEPS[version:], version + 1):
                database.executescript(
                    f"BEGIN; {step} PRAGMA application_id = {_APPLICATION_ID};"
                    f"PRAGMA user_version = {number}; COMMIT;"
                )
            on_failure.pop_all()
    except sqlite3.Error as error:
        raise unreadable(path, error) from None
    return database


def unreadable(path: Path, error: sqlite3.Error) -> CobsmithError:
    message = f"the relay's store cannot be used: {error}"
    return CobsmithError(message, Location(str(path)), _ELSEWHERE)


def _usable_version(database: sqlite3.Connection, path: Path) -> int:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    empty = not version and not database.execute("SELECT 1 FROM sqlite_master").fetchone()
    if application != _APPLICATION_ID and not empty:
        raise CobsmithError("this is not the store of a relay", Location(str(path)), _ELSEWHERE)
    if version > VERSION:
        raise CobsmithError(
            f"a newer cobsmith wrote this store: it has version {version}, "
            f"and this one reads up to version {VERSION}",
            Location(str(path)),
            "upgrade cobsmith, or choose another folder with --data",
        )
    return int(version)
