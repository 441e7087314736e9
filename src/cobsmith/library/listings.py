"""Listings as rows of the `entries` table: writing them, and reading them a page at a time.

FTS5 gives matches only in the order of their row numbers, and sorting them would cost time for
every match. So a row's number, its position, is made from the start of its title.
"""

import json
import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.errors import CobsmithError
from cobsmith.files.sqlite import decoding
from cobsmith.library.records import Listing, ListingKind, Need, NeedKind, Page, Query
from cobsmith.library.terms import expressions, fold, places_expression
from cobsmith.profiles.games import Game

_LISTS = ("games", "names", "classifiers", "files", "needs")
_PLAIN = tuple(name for name in Listing._fields if name not in _LISTS)
_COLUMNS = ", ".join([*_PLAIN, "lists"])

# 36 ** 8 titles, with room for 2 ** 21 entries under each, fit SQLite's 63 bits.
_TITLE_LETTERS = 8
_SAME_TITLE_BITS = 21


class Match(NamedTuple):
    tier: int
    """Which of the query's `expressions` found it."""
    position: int
    listing: Listing
    lineage: str

    @property
    def cursor(self) -> str:
        return f"{self.tier}-{self.position}"


def insert(connection: sqlite3.Connection, listing: Listing, file: int) -> int:
    """Add the listing's row, and return its position."""
    letters = re.sub("[^0-9a-z]", "", fold(listing.title)) or "z" * _TITLE_LETTERS
    first = int(letters[:_TITLE_LETTERS].ljust(_TITLE_LETTERS, "0"), 36) << _SAME_TITLE_BITS
    (last,) = connection.execute(
        "SELECT max(position) FROM entries WHERE position >= ? AND position < ?",
        (first, first + (1 << _SAME_TITLE_BITS)),
    ).fetchone()
    position: int = (last or first) + 1
    lists = json.dumps({name: getattr(listing, name) for name in _LISTS})
    values = [position, file, *(getattr(listing, name) for name in _PLAIN), lists]
    marks = ", ".join("?" * len(values))
    connection.execute(f"INSERT INTO entries (position, file, {_COLUMNS}) VALUES ({marks})", values)
    return position


def page(connection: sqlite3.Connection, query: Query, size: int | None, after: str | None) -> Page:
    """Up to `size` matches, or all of them, from where an earlier page's `next` points."""
    found = matches(connection, expressions(query), *parse_cursor(after))
    taken = list(islice(found, size))
    more = taken and next(found, None) is not None
    in_order = sorted(taken, key=lambda match: (match.tier, by_title(match.listing)))
    return Page([match.listing for match in in_order], taken[-1].cursor if more else None)


def listing_at(connection: sqlite3.Connection, position: int) -> Listing:
    row = connection.execute(f"SELECT {_COLUMNS} FROM entries WHERE position = ?", (position,))
    return _listing(row.fetchone())


def listings_in(connection: sqlite3.Connection, file: Path) -> list[Listing] | None:
    """The entries that one file on disk is, or holds. None if the file has not been read."""
    for row in connection.execute("SELECT id FROM files WHERE path = ?", (os.fsencode(file),)):
        rows = connection.execute(f"SELECT {_COLUMNS} FROM entries WHERE file = ?", row)
        return sorted(map(_listing, rows), key=by_title)
    return None


def preview_at(connection: sqlite3.Connection, position: int) -> bytes | None:
    row = connection.execute("SELECT png FROM previews WHERE entry = ?", (position,)).fetchone()
    return None if row is None else bytes(row[0])


def file_at(connection: sqlite3.Connection, position: int) -> Path:
    """The file on disk that is, or holds, an entry."""
    rows = connection.execute(
        "SELECT files.path FROM entries JOIN files ON files.id = file WHERE position = ?",
        (position,),
    )
    return Path(os.fsdecode(rows.fetchone()[0]))


def position_of(
    connection: sqlite3.Connection, entry_id: str, within: Sequence[Path] | None
) -> int:
    found = None
    if re.fullmatch("[0-9a-f]+", entry_id):
        rows = connection.execute("SELECT position FROM entries WHERE id = ?", (entry_id,))
        found = rows.fetchone()
    if found is None or not lies_within(connection, found[0], within):
        raise CobsmithError(
            "the library holds no such add-on", remedy="it may have moved: search for it again"
        )
    return int(found[0])


def lies_within(
    connection: sqlite3.Connection, position: int, within: Sequence[Path] | None
) -> bool:
    if not within:
        return within is None
    rows = connection.execute(
        "SELECT rowid FROM search WHERE search MATCH ? AND rowid = ?",
        (places_expression(within), position),
    )
    return rows.fetchone() is not None


def matches(
    connection: sqlite3.Connection, tiers: list[str], first_tier: int, after: int
) -> Iterator[Match]:
    for tier, expression in list(enumerate(tiers))[first_tier:]:
        for position, lineage, *row in connection.execute(
            f"SELECT position, lineage, {_COLUMNS} FROM search CROSS JOIN entries "
            "ON position = search.rowid WHERE search MATCH ? AND search.rowid > ? "
            "ORDER BY search.rowid",
            (expression, after if tier == first_tier else 0),
        ):
            yield Match(tier, position, _listing(row), lineage)


def parse_cursor(cursor: str | None) -> tuple[int, int]:
    found = re.fullmatch("([0-9])-([0-9]{1,19})", cursor or "0-0")
    if found is None or int(found[2]) >> 63:
        raise CobsmithError(
            "this is not a place in the library", remedy="start from the first page"
        )
    return int(found[1]), int(found[2])


def by_title(listing: Listing) -> tuple[str, str]:
    return re.sub(r"[\W_]", "", fold(listing.title)), listing.path


@decoding()
def _listing(row: Sequence[Any]) -> Listing:
    fields, lists = dict(zip(_PLAIN, row[:-1], strict=True)), json.loads(row[-1])
    fields.update(kind=ListingKind(fields["kind"]), has_preview=bool(fields["has_preview"]))
    return Listing(
        **fields,
        games=tuple(map(Game, lists["games"])),
        names=tuple(lists["names"]),
        classifiers=tuple(Classifier(*parts) for parts in lists["classifiers"]),
        files=tuple(lists["files"]),
        needs=tuple(
            Need(NeedKind(kind), name, tuple(keys))
            for kind, name, keys, _ in lists.get("needs", ())
        ),
    )
