"""Working out which files must be read and which are gone, without opening a file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.load.companions import DiskFile, list_files
from cobsmith.claims.records import SUMMARY_VERSION
from cobsmith.diagnostics import Diagnostic
from cobsmith.files.walk import Unreadable
from cobsmith.library.database import loaded_path, stored_path
from cobsmith.version import __version__

# Another release may find more in a file, or other problems.
_READER = f"{__version__} {SUMMARY_VERSION}"


class PendingFile(NamedTuple):
    """A file that is new or has changed, and the added folder that it was found under."""

    file: DiskFile
    root: Path
    stamp: str
    """Taken before the file is read, so that a change in between is noticed next time."""


@dataclass
class IndexUpdate:
    pending: list[PendingFile] = field(default_factory=list)
    gone: list[bytes] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Diagnostic] = field(default_factory=list)


def plan_update(connection: sqlite3.Connection, roots: Sequence[Path], index: Path) -> IndexUpdate:
    """`roots` and `index` are resolved."""
    plan = IndexUpdate()
    # Closing a file drops the process's locks on it, so the index must never be indexed.
    own_files = {stored_path(index) + ending for ending in (b"", b"-wal", b"-shm", b"-journal")}
    for root in _outermost(roots):
        unseen = stamps_under(connection, root)
        for file in list_files([root]):
            if isinstance(file, Unreadable):
                plan.problems += file.error.diagnostics
                for hidden in stamps_under(connection, Path(file.path)):
                    unseen.pop(hidden, None)
            elif (path := stored_path(file.path)) not in own_files:
                stamp = " ".join(_stamp_parts(file))
                if unseen.pop(path, None) == stamp:
                    plan.unchanged += 1
                else:
                    plan.pending.append(PendingFile(file, root, stamp))
        plan.gone += unseen
    return plan


def stamps_under(connection: sqlite3.Connection, root: Path) -> dict[bytes, str]:
    """The indexed files that are `root` or lie below it."""
    itself = stored_path(root)
    folder = itself.rstrip(os.fsencode(os.sep))
    # Every path that starts with the folder and a separator sorts between these two.
    first, last = folder + bytes([ord(os.sep)]), folder + bytes([ord(os.sep) + 1])
    rows = connection.execute(
        "SELECT path, stamp FROM files WHERE path = ? OR (path >= ? AND path < ?)",
        (itself, first, last),
    )
    return dict(rows)


def known_roots(connection: sqlite3.Connection) -> list[Path]:
    """The folders and files that were added."""
    rows = connection.execute("SELECT DISTINCT root FROM files")
    return _outermost(loaded_path(root) for (root,) in rows)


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
