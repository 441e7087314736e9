"""What comparing the library's entries shows: copies, versions and unused species numbers.

These operations read the stored summaries, which a search does not need to import.
"""

from collections.abc import Sequence
from pathlib import Path

from cobsmith.library import listings
from cobsmith.library.compare import (
    Duplicates,
    FreeSpecies,
    find_duplicates,
    free_species,
    versions_of,
)
from cobsmith.library.database import reading
from cobsmith.library.records import Listing
from cobsmith.profiles.games import Game


def other_versions(
    listing_id: str, *, within: Sequence[Path] | None = None, index: Path | None = None
) -> list[Listing]:
    """Identical copies are among the versions, and have the same `digest`."""
    with reading(index) as connection:
        return versions_of(connection, listings.position_of(connection, listing_id, within), within)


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
    with reading(index) as connection:
        return free_species(connection, game, group, first, length)
