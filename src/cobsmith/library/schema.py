"""The tables of the index. files/sqlite.py says how to change them."""

from cobsmith.files.sqlite import Step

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
STEPS: tuple[Step, ...] = (_VERSION_1,)
