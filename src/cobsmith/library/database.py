"""The index's tables, and opening it.

Every call has a connection of its own, so threads share nothing. With SQLite's write-ahead log,
a reader sees the last commit and never waits for a writer.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, located
from cobsmith.files.home import data_folder
from cobsmith.files.names import name_key
from cobsmith.files.sqlite import explaining_errors, migrate
from cobsmith.library.records import container_of
from cobsmith.remedies import Means, by, either

_APPLICATION_ID = int.from_bytes(b"CoBl")

_VERSION_1 = (
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY,
        path BLOB NOT NULL UNIQUE,  -- Absolute. Not text, since a name need not be valid Unicode.
        root BLOB NOT NULL,  -- What the user added: the file itself, or a folder above it.
        stamp TEXT NOT NULL  -- While this stays the same, the file is not read again.
    )""",
    """CREATE TABLE entries (
        position INTEGER PRIMARY KEY,  -- In the order of the titles.
        file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        id TEXT NOT NULL UNIQUE,
        path TEXT NOT NULL,
        public_path TEXT NOT NULL,
        download TEXT NOT NULL,
        kind TEXT NOT NULL,
        format TEXT,
        title TEXT NOT NULL,
        author TEXT NOT NULL,
        description TEXT NOT NULL,
        size INTEGER NOT NULL,
        digest TEXT,
        errors INTEGER NOT NULL,
        warnings INTEGER NOT NULL,
        has_preview INTEGER NOT NULL,
        lists TEXT NOT NULL  -- JSON: games, names, classifiers and files.
    )""",
    "CREATE INDEX entries_by_file ON entries (file)",
    """CREATE TABLE previews (
        entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
        png BLOB NOT NULL
    )""",
    """CREATE TABLE summaries (
        entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
        version INTEGER NOT NULL,
        generation INTEGER NOT NULL,
        deflated_json BLOB NOT NULL
    )""",
    """CREATE TABLE claims (
        key TEXT NOT NULL,
        entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
        PRIMARY KEY (key, entry)
    ) WITHOUT ROWID""",
    "CREATE INDEX claims_by_entry ON claims (entry)",
    """CREATE VIRTUAL TABLE search USING fts5 (
        terms, tokenize = "ascii tokenchars '.'", detail = none, columnsize = 0
    )""",
    """CREATE TRIGGER forget_terms AFTER DELETE ON entries BEGIN
        DELETE FROM search WHERE rowid = old.position;
    END""",
)
# Version 1 only lower-cased the name in a file's key.
_VERSION_2 = (
    """UPDATE OR REPLACE claims SET key = 'file:' || name_key(substr(key, 6))
    WHERE key GLOB 'file:*' AND substr(key, 6) != name_key(substr(key, 6))""",
)
_VERSION_3 = (
    "ALTER TABLE entries ADD COLUMN container TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE entries ADD COLUMN modified INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE entries ADD COLUMN lineage TEXT",  # NULL until lineages.py has grouped the entry.
    "UPDATE entries SET container = container_of(path, download)",
    "CREATE INDEX entries_by_container ON entries (container)",
    "CREATE INDEX addons_by_path ON entries (container, path) WHERE digest IS NOT NULL",
    "CREATE INDEX entries_by_lineage ON entries (lineage)",
    """CREATE TRIGGER dissolve_lineage AFTER DELETE ON entries BEGIN
        UPDATE entries SET lineage = NULL WHERE lineage = old.lineage;
    END""",
    """CREATE TABLE lineage_keys (
        name TEXT NOT NULL,
        entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
        PRIMARY KEY (name, entry)
    ) WITHOUT ROWID""",
    "CREATE INDEX lineage_keys_by_entry ON lineage_keys (entry)",
    """CREATE TABLE readmes (
        file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        container TEXT NOT NULL,
        path TEXT NOT NULL,
        subject TEXT NOT NULL,  -- The plain name of the add-on that it is named for.
        is_general INTEGER NOT NULL,  -- Whether it may be about any add-on beside it.
        text TEXT NOT NULL
    )""",
    "CREATE INDEX readmes_by_file ON readmes (file)",
    "CREATE INDEX readmes_by_path ON readmes (container, path)",
    "CREATE INDEX readmes_by_subject ON readmes (container, subject)",
    "UPDATE files SET stamp = ''",  # The next `add` reads the readmes, needs and dates.
)
STEPS = (_VERSION_1, _VERSION_2, _VERSION_3)
"""files/sqlite.py says how to change the tables."""

_WAIT_SECONDS = 30
_ELSEWHERE = by(Means.LIBRARY_FILE, "name another file")
_START_AGAIN = "delete it and add your folders again; it holds nothing of its own"
_REMEDIES = {
    sqlite3.SQLITE_CANTOPEN: by(
        Means.LIBRARY_FILE, "name a file in a folder that you can write to"
    ),
    sqlite3.SQLITE_NOTADB: either(_ELSEWHERE, f"if it was a library, {_START_AGAIN}"),
    sqlite3.SQLITE_CORRUPT: _START_AGAIN,
    # Damage can also show as a missing column, or as rows that contradict each other.
    sqlite3.SQLITE_ERROR: f"it may be damaged: {_START_AGAIN}",
    sqlite3.SQLITE_CONSTRAINT: f"it may be damaged: {_START_AGAIN}",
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


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    with explaining_errors(path, "library", _REMEDIES):
        opened = sqlite3.connect(path.absolute(), timeout=_WAIT_SECONDS, isolation_level=None)
        with closing(opened) as connection:
            connection.create_function("name_key", 1, name_key, deterministic=True)
            connection.create_function("container_of", 2, container_of, deterministic=True)
            with located(str(path)):
                migrate(
                    connection,
                    _APPLICATION_ID,
                    STEPS,
                    what="library",
                    elsewhere=_ELSEWHERE,
                    derive=_regroup,
                )
            yield connection


def _regroup(connection: sqlite3.Connection) -> None:
    from cobsmith.library.lineages import regroup  # A search does not need the claims.

    regroup(connection)
