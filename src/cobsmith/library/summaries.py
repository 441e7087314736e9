"""The stored summaries, by which `check` and the search for versions see the library."""

import json
import sqlite3
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from cobsmith.claims.records import SUMMARY_VERSION, Claim, ClaimKind, Standing, Summary, key
from cobsmith.diagnostics import Location
from cobsmith.files.sqlite import decoding
from cobsmith.profiles.games import Game


class StoredSummary(NamedTuple):
    """A summary as it is stored. Workers prepare it, to spare the single writing process."""

    generation: int
    deflated_json: bytes
    keys: list[str]


def packed(summary: Summary) -> StoredSummary:
    deflated = zlib.compress(json.dumps(summary, separators=(",", ":")).encode())
    return StoredSummary(summary.generation, deflated, sorted(set(map(_stored_key, summary.keys))))


@decoding()
def unpacked(deflated: bytes) -> Summary:
    path, file_name, standing, generation, digest, rows = json.loads(zlib.decompress(deflated))
    claims = tuple(
        Claim(ClaimKind(kind), name, Location(*at), game and Game(game), *rest)
        for kind, name, at, game, *rest in rows
    )
    return Summary(path, file_name, Standing(standing), generation, digest, claims)


def insert(connection: sqlite3.Connection, position: int, summary: StoredSummary) -> None:
    connection.execute(
        "INSERT INTO summaries VALUES (?, ?, ?, ?)",
        (position, SUMMARY_VERSION, summary.generation, summary.deflated_json),
    )
    rows = ((claimed, position) for claimed in summary.keys)
    connection.executemany("INSERT INTO claims VALUES (?, ?)", rows)


def holders(connection: sqlite3.Connection, keys: Iterable[str]) -> set[int]:
    """The positions of the entries that claim any of these keys."""
    statement = "SELECT entry FROM claims WHERE key = ?"
    rows = (connection.execute(statement, (_stored_key(claimed),)) for claimed in keys)
    return {position for holding in rows for (position,) in holding}


def key_range(kind: ClaimKind, start: str = "") -> tuple[str, str]:
    """Bounds for the keys of one kind whose names begin with `start`."""
    first = key(kind, start)
    return first, first + chr(0x10FFFF)


def any_is_stale(connection: sqlite3.Connection) -> bool:
    """Whether another release, which may claim other things for a file, stored any summary."""
    rows = connection.execute("SELECT 1 FROM summaries WHERE version != ?", (SUMMARY_VERSION,))
    return rows.fetchone() is not None


def summary_at(connection: sqlite3.Connection, position: int) -> Summary | None:
    """None for an entry whose summary is stale, and for an unreadable entry."""
    statement = "SELECT deflated_json FROM summaries WHERE entry = ? AND version = ?"
    row = connection.execute(statement, (position, SUMMARY_VERSION)).fetchone()
    return None if row is None else unpacked(row[0])


def _stored_key(claimed: str) -> str:
    return claimed.encode("utf-8", "replace").decode()
