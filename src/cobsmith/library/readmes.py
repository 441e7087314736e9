"""The texts that come with add-ons: storing them, and telling which are about an add-on.

A text belongs to an add-on that it is named for. A general text, which is any text in a zip or a
"readme" on disk, belongs to all the add-ons around it, if they are few. Any other text on disk may
be private, since people keep add-ons among their own files.
"""

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.claims.versions import plain_name
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.library.records import Listing, Readme, container_of

_README = re.compile(r"read[ ._-]?me", re.IGNORECASE)
_SUFFIXES = (".txt", ".md", ".nfo", ".diz")
_SEPARATOR = re.compile(f"[/{re.escape(os.sep)}]")
_LONGEST_TEXT = 30_000
_CUT_SHORT = "\n\n[The rest is in the file.]"
_FEW_ADDONS = 8
_MOST_READMES = 4

_UNDER = "container = ?1 AND path >= ?2 AND path < ?2 || char(0x10FFFF)"
_TEXTS = "SELECT readmes.rowid, path, (SELECT path FROM files WHERE id = file) FROM readmes"


class StoredReadme(NamedTuple):
    container: str
    path: str
    subject: str
    is_general: bool
    text: str


def is_readme_name(name: str) -> bool:
    return suffix_of(name) in _SUFFIXES or _README.fullmatch(name.removesuffix(".1st")) is not None


def stored_readme(path: str, download: str, text: str) -> StoredReadme:
    """`download` is the file on disk that is, or holds, the readme at `path`."""
    container, name = container_of(path, download), _SEPARATOR.split(path)[-1]
    subject = _subject(name)
    is_general = (
        path != download
        or _README.search(name) is not None
        or subject == plain_name(Path(container).name)
    )
    text = "\n".join(line.rstrip() for line in text.replace("\x1a", "").splitlines()).strip("\n")
    if len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + _CUT_SHORT
    return StoredReadme(container, path, subject, is_general, text)


def insert(connection: sqlite3.Connection, file: int, readmes: Iterable[StoredReadme]) -> None:
    rows = ((file, *readme) for readme in readmes)
    connection.executemany("INSERT INTO readmes VALUES (?, ?, ?, ?, ?, ?)", rows)


def readmes_of(
    connection: sqlite3.Connection, listing: Listing, within: Sequence[Path] | None
) -> list[Readme]:
    """The readmes that are named for the add-on, and then the general ones, nearest first."""
    places = None if within is None else [place.resolve() for place in within]
    names: dict[str, str] = {}
    for row, path, file in (*_named_for(connection, listing), *_general(connection, listing)):
        if places is None or any(map(Path(os.fsdecode(file)).is_relative_to, places)):
            found = connection.execute("SELECT text FROM readmes WHERE rowid = ?", (row,))
            names.setdefault(found.fetchone()[0], _SEPARATOR.split(path)[-1])
            if len(names) == _MOST_READMES:
                break
    return [Readme(name, text) for text, name in names.items()]


def _named_for(connection: sqlite3.Connection, listing: Listing) -> list[tuple[int, str, bytes]]:
    subjects = {_subject(listing.file_name), plain_name(listing.title)} - {""}
    statement = f"{_TEXTS} WHERE container = ? AND subject = ?"
    rows = (connection.execute(statement, (listing.container, each)) for each in subjects)
    return _its_own(connection, listing, (row for found in rows for row in found))


def _general(connection: sqlite3.Connection, listing: Listing) -> list[tuple[int, str, bytes]]:
    for folder in _folders(listing):
        if _addons_under(connection, listing.container, folder) <= _FEW_ADDONS:
            statement = f"{_TEXTS} WHERE {_UNDER} AND is_general"
            rows = connection.execute(statement, (listing.container, folder))
            return _its_own(connection, listing, rows)
    return []


def _its_own(
    connection: sqlite3.Connection, listing: Listing, rows: Iterable[tuple[int, str, bytes]]
) -> list[tuple[int, str, bytes]]:
    """Without the readmes that lie in another add-on's folder, and with the nearest first."""
    ranked = []
    for row in rows:
        name = _SEPARATOR.split(row[1])[-1]
        folder = row[1].removesuffix(name)
        is_above = listing.path.startswith(folder)
        if is_above or not _addons_under(connection, listing.container, folder):
            nearness = -len(folder) if is_above else len(folder)
            ranked.append((nearness, not _README.search(name), row[1], row))
    return [row for *_, row in sorted(ranked)]


def _folders(listing: Listing) -> Iterator[str]:
    """The beginnings of its path that end in a separator, from its container inwards."""
    for separator in _SEPARATOR.finditer(listing.path, len(listing.container) - 1):
        yield listing.path[: separator.end()]


def _addons_under(connection: sqlite3.Connection, container: str, folder: str) -> int:
    """Counting stops once they are more than a few."""
    statement = f"SELECT 1 FROM entries WHERE {_UNDER} AND digest IS NOT NULL LIMIT ?3"
    return len(connection.execute(statement, (container, folder, _FEW_ADDONS + 1)).fetchall())


def _subject(file_name: str) -> str:
    return plain_name(_README.sub("", split_suffix(file_name)[0]))
