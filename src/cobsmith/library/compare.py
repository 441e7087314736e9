"""Comparing entries: identical copies, versions of one add-on, and unused species numbers."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.claims.records import ClaimKind
from cobsmith.claims.versions import newest_first
from cobsmith.errors import CobsmithError
from cobsmith.library.lineages import members
from cobsmith.library.listings import lies_within, listing_at
from cobsmith.library.records import Listing, ListingKind, VersionGroup
from cobsmith.library.summaries import key_range
from cobsmith.profiles.games import Game
from cobsmith.profiles.stock import Stock

_REPEATED = """SELECT position FROM entries WHERE digest IN
    (SELECT digest FROM entries GROUP BY digest HAVING count(digest) > 1)"""
_REVISED = "SELECT lineage FROM entries GROUP BY lineage HAVING count(DISTINCT digest) > 1"
_OTHER_CONTAINERS = """SELECT min(position) FROM entries WHERE lineage = ? AND container != ?
    GROUP BY container"""
# The games' own objects crowd the low numbers, and the list of stock content is partial.
_FIRST_WORTH_OFFERING = 1000


class Duplicates(NamedTuple):
    copies: list[list[Listing]]
    """Each group holds files with the same bytes."""
    versions: list[list[Listing]]
    """Each group holds versions of one add-on, newest first, of which at least two differ."""

    @property
    def spare_bytes(self) -> int:
        """The unzipped size of every copy after the first in its group."""
        return sum(listing.size for group in self.copies for listing in group[1:])


def find_duplicates(connection: sqlite3.Connection, within: Sequence[Path] | None) -> Duplicates:
    copies = defaultdict(list)
    repeated = (position for (position,) in connection.execute(_REPEATED))
    for listing in _listings(connection, _inside(connection, repeated, within)):
        copies[listing.digest].append(listing)
    lineages = (lineage for (lineage,) in connection.execute(_REVISED))
    groups = (_versions(connection, lineage, within) for lineage in lineages)
    return Duplicates(
        _by_title(group for group in copies.values() if len(group) > 1),
        _by_title(group.listings for group in groups if len(group.versions) > 1),
    )


def versions_of(
    connection: sqlite3.Connection, position: int, within: Sequence[Path] | None
) -> VersionGroup:
    """The versions and copies of an entry, itself included.

    A loose file stands for its zip or folder, so its copies are one file from each.
    """
    row = connection.execute("SELECT lineage FROM entries WHERE position = ?", (position,))
    lineage, listing = row.fetchone()[0], listing_at(connection, position)
    if listing.kind is not ListingKind.FILE:
        return _versions(connection, lineage, within)
    rows = connection.execute(_OTHER_CONTAINERS, (lineage, listing.container))
    copies = _inside(connection, (other for (other,) in rows), within)
    return VersionGroup([[listing, *_listings(connection, copies)]])


def _versions(
    connection: sqlite3.Connection, lineage: str, within: Sequence[Path] | None
) -> VersionGroup:
    positions = _inside(connection, members(connection, lineage), within)
    return VersionGroup(newest_first(_listings(connection, positions)))


def _inside(
    connection: sqlite3.Connection, positions: Iterable[int], within: Sequence[Path] | None
) -> list[int]:
    return [position for position in positions if lies_within(connection, position, within)]


def _listings(connection: sqlite3.Connection, positions: Iterable[int]) -> list[Listing]:
    found = (listing_at(connection, position) for position in positions)
    return sorted(found, key=lambda listing: listing.path)


def _by_title(groups: Iterable[list[Listing]]) -> list[list[Listing]]:
    return sorted(groups, key=lambda group: (group[0].title.casefold(), group[0].path))


class Gap(NamedTuple):
    first: int
    last: int

    @property
    def length(self) -> int:
        return self.last - self.first + 1


class FreeSpecies(NamedTuple):
    gaps: list[Gap]
    used: int
    """How many species the library's entries use, in or out of the range that was searched."""


def free_species(
    connection: sqlite3.Connection, game: Game, group: Sequence[int], first: int | None, length: int
) -> FreeSpecies:
    profile = game.profile
    if any(part > profile.largest_genus for part in group):
        raise CobsmithError(f"{profile.title} has no family or genus over {profile.largest_genus}")
    last = profile.largest_species
    first = first or (_FIRST_WORTH_OFFERING if last > _FIRST_WORTH_OFFERING else 1)
    if first > last:
        raise CobsmithError(f"the last species to offer for {profile.title} is {last}")
    used = _used_species(connection, game, group)
    gaps = _gaps(used | Stock((game,)).species(group), first, last)
    return FreeSpecies([gap for gap in gaps if gap.length >= length], len(used))


def _used_species(connection: sqlite3.Connection, game: Game, group: Sequence[int]) -> set[int]:
    start, used = "".join(f"{part} " for part in group), set()
    for kind in (ClaimKind.OBJECT, ClaimKind.SCRIPT, ClaimKind.MENTION):
        rows = connection.execute(
            "SELECT DISTINCT key FROM claims JOIN summaries USING (entry) "
            "WHERE key BETWEEN ? AND ? AND generation = ?",
            (*key_range(kind, start), game.profile.generation),
        )
        used |= {int(key.split()[2]) for (key,) in rows}
    return used - {0}


def _gaps(used: Iterable[int], first: int, last: int) -> Iterator[Gap]:
    for taken in [*sorted(number for number in used if first <= number <= last), last + 1]:
        if taken > first:
            yield Gap(first, taken - 1)
        first = taken + 1
