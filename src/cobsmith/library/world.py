"""The library as other files that an add-on is checked against.

A summary that another release stored is not trusted. Its file is read again, and nothing is
stored: `library add` is what changes the index.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cobsmith.addon.load.companions import DiskFile, find_rcb
from cobsmith.claims.records import Summary
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.files.names import suffix_of
from cobsmith.library.database import index_path, reading
from cobsmith.library.index.update import PendingFile, zip_encoding_of
from cobsmith.library.listings import file_at, listing_at
from cobsmith.library.summaries import any_is_stale, holders, summary_at, unpacked
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by


class LibraryWorld:
    games: frozenset[Game] = frozenset()
    """The library is not a game: a file that it lacks may still be at hand."""
    has_stock = False

    def __init__(self, connection: sqlite3.Connection, index: Path, limits: Limits) -> None:
        self._connection = connection
        self._index = index
        self._limits = limits
        self._read_again: dict[Path, dict[str, Summary]] = {}
        """For each file on disk, the summaries of its entries by their ids."""

    @property
    def warnings(self) -> list[Diagnostic]:
        """A stale entry is found only by its old keys, and only while its file is there."""
        if not any_is_stale(self._connection):
            return []
        message = "another version of cobsmith filled the library, so a clash may be missed"
        remedy = by(Means.LIBRARY_UPDATE, "bring it up to date")
        return [Diagnostic(message, Location(str(self._index)), remedy)]

    def holding(self, keys: Collection[str]) -> Iterable[Summary]:
        positions = sorted(holders(self._connection, keys))
        found = (summary_at(self._connection, at) or self._from_disk(at) for at in positions)
        return [summary for summary in found if summary]

    def _from_disk(self, position: int) -> Summary | None:
        file = file_at(self._connection, position)
        if file not in self._read_again:
            self._read_again[file] = self._read(file)
        return self._read_again[file].get(listing_at(self._connection, position).id)

    def _read(self, file: Path) -> dict[str, Summary]:
        from cobsmith.library.index.reader import read_file  # It loads numpy.

        on_disk = DiskFile(file, find_rcb(file) if suffix_of(file.name) == ".cob" else None)
        pending = PendingFile(on_disk, file, "", zip_encoding_of(self._connection, file))
        entries = read_file(self._limits, pending).entries
        return {e.listing.id: unpacked(e.summary.deflated_json) for e in entries if e.summary}


@contextmanager
def library_world(
    index: Path | None = None, limits: Limits = DEFAULT_LIMITS
) -> Iterator[LibraryWorld]:
    """For use by the thread that opened it."""
    with reading(index) as connection:
        yield LibraryWorld(connection, index_path(index), limits)
