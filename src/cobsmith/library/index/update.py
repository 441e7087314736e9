"""Working out which files must be read and which are gone, and storing what was read.

Planning opens no file. A file's rows go in together, so it is indexed whole or not at all.
"""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.load.companions import DiskFile, list_files
from cobsmith.claims.records import SUMMARY_VERSION
from cobsmith.diagnostics import Diagnostic
from cobsmith.files.sqlite import transaction
from cobsmith.files.walk import Unreadable
from cobsmith.library import listings, readmes, summaries
from cobsmith.library.lineages import regroup
from cobsmith.library.records import Listing
from cobsmith.version import __version__

# Another release may find more in a file, or other problems.
_READER = f"{__version__} {SUMMARY_VERSION}"
_BEFORE_ENCODING = " names in "
_SECONDS_BETWEEN_COMMITS = 0.5
_MOST_FILES_IN_A_COMMIT = 500


class PendingFile(NamedTuple):
    """A file that is new or has changed, and the added folder that it was found under."""

    file: DiskFile
    root: Path
    stamp: str
    """Taken before the file is read, so that a change in between is noticed next time."""
    zip_encoding: str | None = None
    """What the user gave, now or earlier, for the names in a zip."""


@dataclass
class IndexUpdate:
    pending: list[PendingFile] = field(default_factory=list)
    gone: list[bytes] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Diagnostic] = field(default_factory=list)


def plan_update(
    connection: sqlite3.Connection,
    roots: Sequence[Path],
    index: Path,
    zip_encoding: str | None = None,
) -> IndexUpdate:
    """`roots` and `index` are resolved."""
    plan = IndexUpdate()
    # Closing a file drops the process's locks on it, so the index must never be indexed.
    own_files = {os.fsencode(index) + ending for ending in (b"", b"-wal", b"-shm", b"-journal")}
    for root in _outermost(roots):
        unseen = stamps_under(connection, root)
        for file in list_files([root]):
            if isinstance(file, Unreadable):
                plan.problems += file.error.diagnostics
                for hidden in stamps_under(connection, Path(file.path)):
                    unseen.pop(hidden, None)
            elif (path := os.fsencode(file.path)) not in own_files:
                stamp = " ".join(_stamp_parts(file))
                stored = unseen.pop(path, "")
                encoding = zip_encoding or _encoding_in(stored)
                if stored == _with_encoding(stamp, encoding):
                    plan.unchanged += 1
                else:
                    plan.pending.append(PendingFile(file, root, stamp, encoding))
        plan.gone += unseen
    return plan


def stamps_under(connection: sqlite3.Connection, root: Path) -> dict[bytes, str]:
    """The indexed files that are `root` or lie below it."""
    itself = os.fsencode(root)
    folder = itself.rstrip(os.fsencode(os.sep))
    # Every path that starts with the folder and a separator sorts between these two.
    first, last = folder + bytes([ord(os.sep)]), folder + bytes([ord(os.sep) + 1])
    rows = connection.execute(
        "SELECT path, stamp FROM files WHERE path = ? OR (path >= ? AND path < ?)",
        (itself, first, last),
    )
    return dict(rows)


def zip_encoding_of(connection: sqlite3.Connection, file: Path) -> str | None:
    """The encoding in which the names in an indexed zip were read, if the user gave it."""
    return _encoding_in(stamps_under(connection, file).get(os.fsencode(file), ""))


def _with_encoding(stamp: str, encoding: str | None) -> str:
    return f"{stamp}{_BEFORE_ENCODING}{encoding}" if encoding else stamp


def _encoding_in(stamp: str) -> str | None:
    return stamp.partition(_BEFORE_ENCODING)[2] or None


def known_roots(connection: sqlite3.Connection) -> list[Path]:
    """The folders and files that were added."""
    rows = connection.execute("SELECT DISTINCT root FROM files")
    return _outermost(Path(os.fsdecode(root)) for (root,) in rows)


def _outermost(roots: Iterable[Path]) -> list[Path]:
    distinct = set(roots)
    return sorted(root for root in distinct if distinct.isdisjoint(root.parents))


def _stamp_parts(file: DiskFile) -> Iterator[str]:
    yield _READER
    for path in filter(None, file):
        try:
            status = path.stat()
        except OSError:
            yield "?"  # Reading it will say what is wrong.
        else:
            yield f"{status.st_size}@{status.st_mtime_ns}"


class IndexedEntry(NamedTuple):
    listing: Listing
    terms: str
    summary: summaries.StoredSummary | None
    preview: bytes | None = None


class IndexedFile(NamedTuple):
    """All that was found in one file on disk."""

    pending: PendingFile
    entries: list[IndexedEntry]
    readmes: list[readmes.StoredReadme]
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
    _delete(connection, paths)
    regroup(connection)


def _delete(connection: sqlite3.Connection, paths: Iterable[bytes]) -> None:
    connection.executemany("DELETE FROM files WHERE path = ?", ((path,) for path in paths))


def _commit(connection: sqlite3.Connection, files: list[IndexedFile]) -> None:
    with transaction(connection):
        _delete(connection, (os.fsencode(indexed.pending.file.path) for indexed in files))
        terms = {}
        for pending, entries, texts, _ in files:
            stamp = _with_encoding(pending.stamp, pending.zip_encoding)
            file_id = connection.execute(
                "INSERT INTO files (path, root, stamp) VALUES (?, ?, ?)",
                (os.fsencode(pending.file.path), os.fsencode(pending.root), stamp),
            ).lastrowid
            readmes.insert(connection, file_id or 0, texts)
            terms.update(
                {_insert(connection, entry, file_id or 0): entry.terms for entry in entries}
            )
        # FTS5 starts a new segment whenever a row's number is lower than the one before.
        connection.executemany(
            "INSERT INTO search (rowid, terms) VALUES (?, ?)", sorted(terms.items())
        )
        regroup(connection)


def _insert(connection: sqlite3.Connection, entry: IndexedEntry, file: int) -> int:
    position = listings.insert(connection, entry.listing, file)
    if entry.summary is not None:
        summaries.insert(connection, position, entry.summary)
    if entry.preview is not None:
        connection.execute("INSERT INTO previews VALUES (?, ?)", (position, entry.preview))
    return position
