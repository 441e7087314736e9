"""The relay's SQLite store, run off the event loop, with many clients' changes sharing one commit.

Jobs that arrive while a commit is under way form the next transaction, so the cost of syncing the
disk is paid once for all of them. No caller hears of its result before that is durable.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from cobsmith.errors import located
from cobsmith.files.sqlite import explaining_errors, migrate, transaction, use_write_ahead_log
from cobsmith.remedies import Means, by, either

_APPLICATION_ID = int.from_bytes(b"Warp")

# AUTOINCREMENT matters in both tables. Worlds remember user ids for ever, and a late answer to a
# ping must not delete a newer message that took over an id.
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
STEPS = (_VERSION_1,)
"""files/sqlite.py says how to change the tables."""


T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

ELSEWHERE = by(Means.RELAY_FOLDER, "choose another folder")

_WHAT = "relay store"
_RESTORE = either("restore it from a backup", ELSEWHERE)
_REMEDIES = {
    sqlite3.SQLITE_CANTOPEN: ELSEWHERE,
    sqlite3.SQLITE_IOERR: _RESTORE,
    sqlite3.SQLITE_NOTADB: _RESTORE,
    sqlite3.SQLITE_CORRUPT: _RESTORE,
}


@dataclass
class _Batch:
    jobs: list[Job[object]] = field(default_factory=list)
    results: asyncio.Future[list[object]] = field(default_factory=asyncio.Future)


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection = _connect(path)
        self._thread = ThreadPoolExecutor(1, "store")
        self._next: _Batch | None = None
        self._committing: asyncio.Task[None] | None = None

    async def run(self, job: Job[T]) -> T:
        """Run `job` after all earlier jobs, and return once what it did is on disk."""
        batch = self._next = self._next or _Batch()
        place = len(batch.jobs)
        batch.jobs.append(job)
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_batches())
        with explaining_errors(self._path, _WHAT, _REMEDIES):
            return cast(T, (await asyncio.shield(batch.results))[place])

    async def execute(self, statement: str, *values: object) -> list[Any]:
        """Run one statement as a job, and return its rows."""
        return await self.run(lambda connection: connection.execute(statement, values).fetchall())

    async def close(self) -> None:
        if self._committing is not None:
            await self._committing
        self._thread.shutdown()
        self._connection.close()

    async def _commit_batches(self) -> None:
        loop = asyncio.get_running_loop()
        while batch := self._next:
            self._next = None
            try:
                results = await loop.run_in_executor(self._thread, self._transact, batch.jobs)
            except Exception as error:
                batch.results.set_exception(error)
            else:
                batch.results.set_result(results)

    def _transact(self, jobs: list[Job[object]]) -> list[object]:
        with transaction(self._connection):
            return [job(self._connection) for job in jobs]


def _connect(path: Path) -> sqlite3.Connection:
    """A connection whose commits survive a power cut."""
    with explaining_errors(path, _WHAT, _REMEDIES), located(str(path)), ExitStack() as on_failure:
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        on_failure.callback(connection.close)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS a plain sync is not durable.
        migrate(connection, _APPLICATION_ID, STEPS, what=_WHAT, elsewhere=ELSEWHERE)
        use_write_ahead_log(connection)  # A store restored from a backup may be in another mode.
        on_failure.pop_all()
    return connection
