"""Giving the same `lineage` to the entries that are one thing, so that no page has to compare.

Add-ons share a lineage when claims/versions.py calls them versions or copies. The loose files of a
zip or folder share one, and so do those of an identical zip or folder. A new entry has no lineage,
and deleting an entry dissolves its lineage; every write ends with `regroup`, which fills the gaps.
"""

import sqlite3
from collections.abc import Iterable

from cobsmith.claims.records import ClaimKind, Summary
from cobsmith.claims.versions import lineages, plain_names
from cobsmith.library.records import ListingKind, fingerprint
from cobsmith.library.summaries import unpacked

_UNGROUPED = """SELECT position, kind, container, coalesce(digest, title || ' ' || description),
    deflated_json FROM entries LEFT JOIN summaries ON entry = position WHERE lineage IS NULL"""
_SUMMARIES = """SELECT position, deflated_json FROM entries JOIN summaries ON entry = position
    WHERE lineage = ?"""
_LOOSE_FILES = """SELECT position, name FROM entries JOIN lineage_keys ON entry = position
    WHERE container = ? AND kind = 'file'"""
_NAMESAKES = """SELECT DISTINCT lineage FROM lineage_keys JOIN entries ON position = entry
    WHERE name = ? AND lineage IS NOT NULL"""


def members(connection: sqlite3.Connection, lineage: str) -> list[int]:
    rows = connection.execute("SELECT position FROM entries WHERE lineage = ?", (lineage,))
    return [position for (position,) in rows]


def regroup(connection: sqlite3.Connection) -> None:
    """Give a lineage to each entry that lacks one, within the caller's transaction.

    A summary from an earlier release will do, so that an old library is grouped as it opens.
    """
    addons: dict[int, Summary] = {}
    containers = set()
    for position, kind, container, identity, deflated in connection.execute(_UNGROUPED).fetchall():
        summary = unpacked(deflated) if deflated else None
        if kind == ListingKind.FILE:
            _store_keys(connection, position, [f"{identity} {summary.digest if summary else ''}"])
            containers.add(container)
        elif summary and any(claim.kind is not ClaimKind.FILE_STEM for claim in summary.claims):
            _store_keys(connection, position, _keys(summary))
            addons[position] = summary
        else:
            _assign(connection, [position], fingerprint(identity))
    for container in containers:
        files = dict(connection.execute(_LOOSE_FILES, (container,)))
        _assign(connection, files, fingerprint("\n".join(sorted(files.values()))))
    _group_addons(connection, addons)


def _group_addons(connection: sqlite3.Connection, addons: dict[int, Summary]) -> None:
    """Only namesakes are compared, together with the rest of their lineages."""
    keys = {key for summary in addons.values() for key in _keys(summary)}
    touched = {lineage for key in keys for (lineage,) in connection.execute(_NAMESAKES, (key,))}
    for lineage in touched:
        addons |= {
            at: unpacked(stored) for at, stored in connection.execute(_SUMMARIES, (lineage,))
        }
    positions = list(addons)
    for indexes in lineages(list(addons.values())):
        group = [positions[index] for index in indexes]
        _assign(connection, group, str(min(group)))


def _keys(summary: Summary) -> set[str]:
    """Two versions or copies of an add-on always share a key."""
    return {summary.digest, *plain_names(summary)}


def _store_keys(connection: sqlite3.Connection, position: int, keys: Iterable[str]) -> None:
    rows = ((key, position) for key in keys)
    connection.executemany("INSERT OR IGNORE INTO lineage_keys VALUES (?, ?)", rows)


def _assign(connection: sqlite3.Connection, positions: Iterable[int], lineage: str) -> None:
    connection.executemany(
        "UPDATE entries SET lineage = ?1 WHERE position = ?2 AND lineage IS NOT ?1",
        ((lineage, position) for position in positions),
    )
