"""The tables of the index, and their version.

To change them, append a step to `STEPS`. Never edit one that has been released: an index is
brought up to date by the steps that it has not had.
"""

import sqlite3

from cobsmith.errors import CobsmithError

APPLICATION_ID = int.from_bytes(b"CoBl")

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
STEPS: tuple[tuple[str, ...], ...] = (_VERSION_1,)


def is_current(connection: sqlite3.Connection) -> bool:
    """False for an older or empty index. Refuses a newer one, and any other database."""
    return _version(connection) == len(STEPS)


def upgrade(connection: sqlite3.Connection) -> None:
    """Run the missing steps, within the caller's transaction."""
    for step in STEPS[_version(connection) :]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(STEPS)}")


def _version(connection: sqlite3.Connection) -> int:
    # One statement, so that an index which another process is creating is seen whole or not at all.
    application, version, has_tables = connection.execute(
        "SELECT application_id, user_version, EXISTS (SELECT * FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or has_tables):
        raise CobsmithError(
            "this database is not a cobsmith library", remedy="name another file with --index"
        )
    if version > len(STEPS):
        raise CobsmithError(
            f"this library is of version {version}, from a newer cobsmith; "
            f"this one reads up to version {len(STEPS)}",
            remedy="upgrade cobsmith, or start another library with --index",
        )
    return int(version)
