"""Writing to the index. A file's rows go in together, so it is indexed whole or not at all."""

import sqlite3
import time
from collections.abc import Iterable
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic
from cobsmith.files.sqlite import transaction
from cobsmith.library import listings, summaries
from cobsmith.library.database import stored_path
from cobsmith.library.index.update import PendingFile
from cobsmith.library.records import Listing

_SECONDS_BETWEEN_COMMITS = 0.5
_MOST_FILES_IN_A_COMMIT = 500


class IndexedEntry(NamedTuple):
    listing: Listing
    terms: str
    summary: summaries.StoredSummary | None
    preview: bytes | None = None


class IndexedFile(NamedTuple):
    """All that was found in one file on disk."""

    pending: PendingFile
    entries: list[IndexedEntry]
    problems: list[Diagnostic]


def store(connection: sqlite3.Connection, files: Iterable[IndexedFile]) -> None:
    """Commit the files as they come, so that even a kill loses only the last moments' work.

    They are gathered outside the transaction, which leaves the index free for other writers.
    """
    waiting: list[IndexedFile] = []
    due = time.monotonic() + _SECONDS_BETWEEN_COMMITS
    try:
        for indexed in files:
            waiting.append(indexed)
            if len(waiting) >= _MOST_FILES_IN_A_COMMIT or time.monotonic() >= due:
                batch, waiting = waiting, []
                _commit(connection, batch)
                due = time.monotonic() + _SECONDS_BETWEEN_COMMITS
    finally:
        if waiting:
            _commit(connection, waiting)


def forget(connection: sqlite3.Connection, paths: Iterable[bytes]) -> None:
    """Drop these files and all that was found in them, within the caller's transaction."""
    connection.executemany("DELETE FROM files WHERE path = ?", ((path,) for path in paths))


def _commit(connection: sqlite3.Connection, files: list[IndexedFile]) -> None:
    with transaction(connection):
        forget(connection, (stored_path(indexed.pending.file.path) for indexed in files))
        terms = {}
        for pending, entries, _ in files:
            file_id = connection.execute(
                "INSERT INTO files (path, root, stamp) VALUES (?, ?, ?)",
                (stored_path(pending.file.path), stored_path(pending.root), pending.stamp),
            ).lastrowid
            terms.update(
                {_insert(connection, entry, file_id or 0): entry.terms for entry in entries}
            )
        # FTS5 starts a new segment whenever a row's number is lower than the one before.
        connection.executemany(
            "INSERT INTO search (rowid, terms) VALUES (?, ?)", sorted(terms.items())
        )


def _insert(connection: sqlite3.Connection, entry: IndexedEntry, file: int) -> int:
    position = listings.insert(connection, entry.listing, file)
    if entry.summary is not None:
        summaries.insert(connection, position, entry.summary)
    if entry.preview is not None:
        connection.execute("INSERT INTO previews VALUES (?, ?)", (position, entry.preview))
    return position
