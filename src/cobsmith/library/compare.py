"""Comparing entries: identical copies, versions of one add-on, and unused species numbers.

Only entries that share a digest or an agent's name are compared with each other.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.claims.records import ClaimKind
from cobsmith.claims.versions import same_addon, version_groups
from cobsmith.errors import CobsmithError
from cobsmith.library.listings import lies_within, listing_at
from cobsmith.library.records import Listing
from cobsmith.library.summaries import holders, key_range, summaries_at
from cobsmith.profiles.games import Game

_REPEATED = """SELECT position FROM entries WHERE digest IN
    (SELECT digest FROM entries GROUP BY digest HAVING count(digest) > 1)"""
_NAMESAKES = """SELECT DISTINCT entry FROM claims WHERE key IN
    (SELECT key FROM claims WHERE key BETWEEN ? AND ? GROUP BY key HAVING count(*) > 1)"""
# The games' own objects crowd the low numbers, and few collections include their scripts.
_FIRST_WORTH_OFFERING = 1000
# The last two games take larger numbers, but add-ons keep to 16 bits by custom.
_LAST_WORTH_OFFERING = 65_535


class Duplicates(NamedTuple):
    copies: list[list[Listing]]
    """Each group holds files with the same bytes."""
    versions: list[list[Listing]]
    """Each group holds versions of one add-on, of which at least two differ."""

    @property
    def spare_bytes(self) -> int:
        """The unzipped size of every copy after the first in its group."""
        return sum(listing.size for group in self.copies for listing in group[1:])


def find_duplicates(connection: sqlite3.Connection, within: Sequence[Path] | None) -> Duplicates:
    copies = defaultdict(list)
    repeated = (position for (position,) in connection.execute(_REPEATED))
    for listing in _listings(connection, _inside(connection, repeated, within)):
        copies[listing.digest].append(listing)
    rows = connection.execute(_NAMESAKES, key_range(ClaimKind.AGENT))
    namesakes = _inside(connection, (position for (position,) in rows), within)
    versions = (_listings(connection, group) for group in _versions(connection, namesakes))
    return Duplicates(
        _by_title(group for group in copies.values() if len(group) > 1),
        _by_title(group for group in versions if len({listing.digest for listing in group}) > 1),
    )


def versions_of(
    connection: sqlite3.Connection, position: int, within: Sequence[Path] | None
) -> list[Listing]:
    """The other versions and copies of one entry."""
    own = summaries_at(connection, [position]).get(position)
    if own is None:
        return []
    namesakes = holders(connection, {claim.key for claim in own.of(ClaimKind.AGENT)}) - {position}
    others = summaries_at(connection, _inside(connection, namesakes, within))
    return _listings(connection, (at for at, other in others.items() if same_addon(own, other)))


def _versions(connection: sqlite3.Connection, positions: Iterable[int]) -> Iterator[list[int]]:
    summaries = summaries_at(connection, positions)
    position_by_path = {summary.path: position for position, summary in summaries.items()}
    for group in version_groups(summaries.values()):
        yield [position_by_path[summary.path] for summary in group]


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
    """How many species are taken, in or out of the range that was searched."""


def free_species(
    connection: sqlite3.Connection, game: Game, group: Sequence[int], first: int | None, length: int
) -> FreeSpecies:
    profile = game.profile
    if any(part > profile.largest_genus for part in group):
        raise CobsmithError(f"{profile.title} has no family or genus over {profile.largest_genus}")
    last = min(profile.largest_species, _LAST_WORTH_OFFERING)
    first = first or (_FIRST_WORTH_OFFERING if last > _FIRST_WORTH_OFFERING else 1)
    if first > last:
        raise CobsmithError(f"the last species to offer for {profile.title} is {last}")
    used = _used_species(connection, game, group)
    return FreeSpecies([gap for gap in _gaps(used, first, last) if gap.length >= length], len(used))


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
