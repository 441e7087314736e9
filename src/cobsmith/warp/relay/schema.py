"""The tables of the relay's store. files/sqlite.py says how to change them.

AUTOINCREMENT matters in both tables. Worlds remember user ids for ever, and a late answer to a ping
must not delete a newer message that took over an id.
"""

from cobsmith.files.sqlite import Step

APPLICATION_ID = int.from_bytes(b"Warp")

_VERSION_1 = (
    """CREATE TABLE accounts (
        uid INTEGER PRIMARY KEY AUTOINCREMENT,
        nickname TEXT NOT NULL UNIQUE COLLATE NOCASE,
        password_hash TEXT NOT NULL,
        last_login REAL NOT NULL,
        -- What the spool holds for this account and from it, kept by the triggers.
        messages_for INTEGER NOT NULL DEFAULT 0,
        bytes_for INTEGER NOT NULL DEFAULT 0,
        messages_from INTEGER NOT NULL DEFAULT 0,
        bytes_from INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE spool (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        recipient INTEGER NOT NULL REFERENCES accounts,
        -- Whose quota it counts against: nobody's for a creature on its way back.
        charged_to INTEGER REFERENCES accounts,
        sender_uid INTEGER NOT NULL,
        sender_hid INTEGER NOT NULL,
        stored_at REAL NOT NULL,
        pray BLOB NOT NULL
    )""",
    "CREATE INDEX spool_by_recipient ON spool (recipient, id)",
    """CREATE TRIGGER spooled AFTER INSERT ON spool BEGIN
        UPDATE accounts
        SET messages_for = messages_for + 1, bytes_for = bytes_for + length(new.pray)
        WHERE uid = new.recipient;
        UPDATE accounts
        SET messages_from = messages_from + 1, bytes_from = bytes_from + length(new.pray)
        WHERE uid = new.charged_to;
    END""",
    """CREATE TRIGGER delivered AFTER DELETE ON spool BEGIN
        UPDATE accounts
        SET messages_for = messages_for - 1, bytes_for = bytes_for - length(old.pray)
        WHERE uid = old.recipient;
        UPDATE accounts
        SET messages_from = messages_from - 1, bytes_from = bytes_from - length(old.pray)
        WHERE uid = old.charged_to;
    END""",
)
STEPS: tuple[Step, ...] = (_VERSION_1,)
