"""The species numbers that nothing in the library creates, scripts or looks for."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cobsmith.claims.records import ClaimKind
from cobsmith.errors import CobsmithError
from cobsmith.library.summaries import key_range
from cobsmith.profiles.games import Game

# The games' own objects crowd the low numbers, and few collections include their scripts.
_FIRST_WORTH_OFFERING = 1000
# The last two games take larger numbers, but add-ons keep to 16 bits by custom.
_LAST_WORTH_OFFERING = 65_535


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
