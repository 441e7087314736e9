"""Running SQLite off the event loop, with many clients' changes sharing one commit.

Jobs that arrive while a commit is under way form the next transaction, so the cost of syncing the
disk is paid once for all of them. No caller hears of its result before that is durable.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar, cast

from cobsmith.warp.relay.schema import open_database, unreadable

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]


@dataclass
class _Batch:
    jobs: list[Job[object]] = field(default_factory=list)
    results: asyncio.Future[list[object]] = field(default_factory=asyncio.Future)


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection = open_database(path)
        self._thread = ThreadPoolExecutor(1, "store")
        self._next: _Batch | None = None
        self._committing: asyncio.Task[None] | None = None

    async def run(self, job: Job[T]) -> T:
        """Run `job` after all earlier ones, and return once what it did is on disk."""
        batch = self._next = self._next or _Batch()
        place = len(batch.jobs)
        batch.jobs.append(job)
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_batches())
        try:
            return cast(T, (await asyncio.shield(batch.results))[place])
        except sqlite3.Error as error:
            raise unreadable(self._path, error) from None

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
        self._connection.execute("BEGIN IMMEDIATE")
        try:
            results = [job(self._connection) for job in jobs]
            self._connection.execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):  # After a full disk, SQLite has rolled back already.
                self._connection.execute("ROLLBACK")
            raise
        return results
