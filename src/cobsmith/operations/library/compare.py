"""What comparing the library's entries shows: copies, versions and unused species numbers.

These operations read the stored summaries, which a search does not need to import.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.errors import CobsmithError
from cobsmith.library import listings, species
from cobsmith.library.database import reading
from cobsmith.library.duplicates import Duplicates, find_duplicates, versions_of
from cobsmith.library.records import Listing
from cobsmith.profiles.games import Game


def other_versions(
    listing_id: str, *, within: Sequence[Path] | None = None, index: Path | None = None
) -> list[Listing]:
    """Identical copies are among the versions, and have the same `digest`."""
    with reading(index) as connection:
        return versions_of(connection, listings.position_of(connection, listing_id, within), within)


class FreeSpecies(NamedTuple):
    gaps: list[species.Gap]
    used: int
    """How many species are taken, in or out of the range that was searched."""


def duplicates(*, within: Sequence[Path] | None = None, index: Path | None = None) -> Duplicates:
    with reading(index) as connection:
        return find_duplicates(connection, within)


def free(
    game: Game,
    group: Sequence[int] = (),
    *,
    first: int | None = None,
    length: int = 1,
    index: Path | None = None,
) -> FreeSpecies:
    """The runs of at least `length` unused species, from `first` on.

    `group` is a family and a genus, a family alone, or empty for species that no family uses.
    """
    profile, last = game.profile, species.last_species(game)
    if any(part > profile.largest_genus for part in group):
        raise CobsmithError(f"{profile.title} has no family or genus over {profile.largest_genus}")
    first = first or species.first_species(game)
    if first > last:
        raise CobsmithError(f"the last species to offer for {profile.title} is {last}")
    with reading(index) as connection:
        used = species.used_species(connection, game, group)
    gaps = [gap for gap in species.gaps(used, first, last) if gap.length >= length]
    return FreeSpecies(gaps, len(used))
