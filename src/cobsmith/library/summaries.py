"""The stored summaries, by which `check` and the search for versions see the library."""

import json
import sqlite3
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from cobsmith.claims.records import SUMMARY_VERSION, Claim, ClaimKind, Standing, Summary, key
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.sqlite import decoding
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by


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


def summaries_at(connection: sqlite3.Connection, positions: Iterable[int]) -> dict[int, Summary]:
    """The summaries of these entries, by position. An unreadable entry has no summary."""
    statement, found = "SELECT version, deflated_json FROM summaries WHERE entry = ?", {}
    for position in sorted(positions):
        for version, deflated in connection.execute(statement, (position,)):
            if version != SUMMARY_VERSION:
                remedy = by(Means.LIBRARY_UPDATE, "bring it up to date")
                message = "the library was filled by another version of cobsmith"
                raise CobsmithError(message, remedy=remedy)
            found[position] = unpacked(deflated)
    return found


def _stored_key(claimed: str) -> str:
    return claimed.encode("utf-8", "replace").decode()
