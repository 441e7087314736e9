"""The stored summaries, by which `check` and the search for versions see the collection."""

import json
import sqlite3
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from cobsmith.claims.records import SUMMARY_VERSION, Claim, ClaimKind, Standing, Summary, key
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Game


class Packed(NamedTuple):
    """A summary as it is stored. Workers pack it, to spare the one process that writes."""

    generation: int
    deflated_json: bytes
    keys: list[str]


def packed(summary: Summary) -> Packed:
    deflated = zlib.compress(json.dumps(summary, separators=(",", ":")).encode())
    return Packed(summary.generation, deflated, sorted(set(map(_stored_key, summary.keys))))


def unpacked(deflated: bytes) -> Summary:
    path, file_name, standing, generation, digest, rows = json.loads(zlib.decompress(deflated))
    claims = tuple(
        Claim(ClaimKind(kind), name, Location(*at), game and Game(game), *rest)
        for kind, name, at, game, *rest in rows
    )
    return Summary(path, file_name, Standing(standing), generation, digest, claims)


def insert(connection: sqlite3.Connection, position: int, summary: Packed) -> None:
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


def _summary_at(connection: sqlite3.Connection, position: int) -> Summary | None:
    statement = "SELECT version, deflated_json FROM summaries WHERE entry = ?"
    row = connection.execute(statement, (position,)).fetchone()
    if row is None:
        return None
    if row[0] != SUMMARY_VERSION:
        raise CobsmithError(
            "the library was filled by another version of cobsmith",
            remedy="bring it up to date with: cobsmith library add",
        )
    return unpacked(row[1])


def summaries_at(connection: sqlite3.Connection, positions: Iterable[int]) -> dict[int, Summary]:
    found = ((position, _summary_at(connection, position)) for position in sorted(positions))
    return {position: summary for position, summary in found if summary is not None}


def _stored_key(claimed: str) -> str:
    return claimed.encode("utf-8", "replace").decode()
