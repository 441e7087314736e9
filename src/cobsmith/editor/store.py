"""The file in which one draft lasts: an SQLite database of its steps.

Each change is one transaction, so a kill leaves the draft as it was before the change or after it.
The bytes of a step are kept in pieces that it shares with its neighbours, so typing in a large
add-on writes little.
"""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from operator import index
from pathlib import Path
from typing import NamedTuple

from cobsmith.editor.state import Standing, State
from cobsmith.errors import CobsmithError, located
from cobsmith.files.digests import digest_of
from cobsmith.files.sqlite import decoding, explaining_errors, migrate, transaction
from cobsmith.profiles.games import Game

MOST_STEPS = 200

_APPLICATION_ID = int.from_bytes(b"cobD")
_VERSIONS = [
    (
        """CREATE TABLE draft (
            revision INTEGER NOT NULL,
            step INTEGER NOT NULL,
            changed_at REAL NOT NULL,
            standing TEXT NOT NULL
        )""",
        """CREATE TABLE steps (
            number INTEGER PRIMARY KEY,
            edit TEXT NOT NULL,
            form TEXT NOT NULL,
            contents TEXT NOT NULL
        )""",
        "CREATE TABLE pieces (digest TEXT PRIMARY KEY, content BLOB NOT NULL)",
    )
]
_LATEST_TIME = 2**34
_PIECE_BYTES = 32 * 1024
_DROP_UNUSED_PIECES = """
    DELETE FROM pieces WHERE digest NOT IN (
        SELECT atom FROM steps, json_tree(steps.contents) WHERE atom IS NOT NULL
    )"""


class StaleError(CobsmithError):
    """An edit was made to a revision that is no longer the draft's."""

    def __init__(self) -> None:
        super().__init__("this draft has been changed in another tab")


class Head(NamedTuple):
    """Where a draft stands. It can be read without the add-on."""

    revision: int
    """Rises with every change, an undo included."""
    step: int
    changed_at: float
    standing: Standing

    @property
    def changed(self) -> datetime:
        return datetime.fromtimestamp(self.changed_at).astimezone()


class Deed(NamedTuple):
    """The edit that led to a step."""

    words: str
    """As in "typing in Script 1"."""
    agent: str = ""
    """The id of the agent that it was made to."""
    field: str = ""
    """What was typed in, if it was typing."""


class DraftStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._pieces: list[list[_Piece]] = []

    @contextmanager
    def _opened(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
        with (
            explaining_errors(self.path, "draft", {}),
            located(str(self.path)),
            closing(sqlite3.connect(address, uri=True, isolation_level=None)) as database,
        ):
            migrate(database, _APPLICATION_ID, _VERSIONS, what="draft", elsewhere="move it away")
            yield database

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """For code that makes sense of stored values, which may have been damaged."""
        with explaining_errors(self.path, "draft", {}), located(str(self.path)), decoding():
            yield

    def head(self) -> Head | None:
        """None if the studio was killed before the first step was written."""
        with self._opened() as database, decoding():
            row = database.execute("SELECT * FROM draft").fetchone()
            return _head_from(*row) if row else None

    def deed(self, step: int) -> Deed | None:
        with self._opened() as database, decoding():
            row = database.execute("SELECT edit FROM steps WHERE number = ?", [step]).fetchone()
            return Deed(**json.loads(row[0])) if row else None

    def state(self, step: int) -> State:
        with self._opened() as database, decoding():
            query = "SELECT form, contents FROM steps WHERE number = ?"
            form, contents = map(json.loads, database.execute(query, [step]).fetchone())
            self._pieces = [[_piece(database, each) for each in digests] for digests in contents]
        return State(form, [b"".join(piece.content for piece in each) for each in self._pieces])

    def write(
        self, revision: int, step: int, standing: Standing, new: tuple[Deed, State] | None = None
    ) -> Head:
        """Go on from `revision` to `step`. A `new` step there replaces the steps from there on."""
        head = Head(revision + 1, step, time.time(), standing)
        with self._opened(create=revision == 0) as database, transaction(database):
            if (database.execute("SELECT revision FROM draft").fetchone() or [0])[0] != revision:
                raise StaleError  # Another studio has this draft open too.
            database.execute("DELETE FROM draft")
            row = [*head[:3], json.dumps(standing._asdict())]
            database.execute("INSERT INTO draft VALUES (?, ?, ?, ?)", row)
            if new:
                self._add(database, step, *new)
        return head

    def _add(self, database: sqlite3.Connection, step: int, deed: Deed, state: State) -> None:
        earlier = [*self._pieces, *[[]] * len(state.contents)]
        self._pieces = [_cut(*pair) for pair in zip(state.contents, earlier, strict=False)]
        for pieces in self._pieces:
            database.executemany("INSERT OR IGNORE INTO pieces VALUES (?, ?)", pieces)
        contents = [[piece.digest for piece in pieces] for pieces in self._pieces]
        row = [step, *map(json.dumps, (deed._asdict(), state.form, contents))]
        kept = [step - MOST_STEPS, step - 1]
        database.execute("DELETE FROM steps WHERE number NOT BETWEEN ? AND ?", kept)
        database.execute("INSERT INTO steps VALUES (?, ?, ?, ?)", row)
        database.execute(_DROP_UNUSED_PIECES)

    def delete(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            self.path.with_name(self.path.name + suffix).unlink(missing_ok=True)


class _Piece(NamedTuple):
    digest: str
    content: bytes


def _head_from(revision: int, step: int, changed_at: float, stored: str) -> Head:
    """A damaged draft must not keep the others from being listed."""
    standing = Standing(**json.loads(stored))
    if not 0 <= changed_at < _LATEST_TIME or not set(standing.games) <= set(Game):
        raise ValueError(stored)
    return Head(index(revision), index(step), changed_at, standing)


def _piece(database: sqlite3.Connection, digest: str) -> _Piece:
    (content,) = database.execute(
        "SELECT content FROM pieces WHERE digest = ?", [digest]
    ).fetchone()
    if digest_of(content) != digest:  # Otherwise the damage would be saved over a good file.
        raise ValueError(digest)
    return _Piece(digest, content)


def _cut(content: bytes, earlier: Sequence[_Piece]) -> list[_Piece]:
    """`content` in pieces. It starts and ends with as many of the `earlier` pieces as fit."""
    start, end = 0, len(content)
    head: list[_Piece] = []
    tail: list[_Piece] = []
    for piece in earlier:
        if not content.startswith(piece.content, start):
            break
        head.append(piece)
        start += len(piece.content)
    for piece in reversed(earlier[len(head) :]):
        if not content.endswith(piece.content, start, end):
            break
        tail.append(piece)
        end -= len(piece.content)
    middle = (content[at : min(at + _PIECE_BYTES, end)] for at in range(start, end, _PIECE_BYTES))
    return [*head, *(_Piece(digest_of(each), each) for each in middle), *reversed(tail)]
