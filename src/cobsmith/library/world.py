"""The library as other files that an add-on is checked against."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cobsmith.claims.records import Summary, World
from cobsmith.library.database import reading
from cobsmith.library.summaries import holders, summaries_at
from cobsmith.profiles.games import Game


class _LibraryWorld:
    games: frozenset[Game] = frozenset()
    """The library is not a game: a file that it lacks may still be at hand."""
    has_stock = False

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def holding(self, keys: Collection[str]) -> Iterable[Summary]:
        return summaries_at(self._connection, holders(self._connection, keys)).values()


@contextmanager
def library_world(index: Path | None = None) -> Iterator[World]:
    """For use by the thread that opened it."""
    with reading(index) as connection:
        yield _LibraryWorld(connection)
