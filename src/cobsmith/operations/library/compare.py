"""What comparing the library's entries shows: copies, versions and unused species numbers.

These operations use the claims, which a search does not need to import.
"""

from collections.abc import Sequence
from pathlib import Path

from cobsmith.library import listings
from cobsmith.library.cards import CardPage, card_page
from cobsmith.library.compare import (
    Duplicates,
    FreeSpecies,
    find_duplicates,
    free_species,
    versions_of,
)
from cobsmith.library.database import index_path, reading
from cobsmith.library.records import Listing, Query, VersionGroup
from cobsmith.library.suppliers import with_suppliers
from cobsmith.profiles.games import Game


def other_versions(
    listing_id: str, *, within: Sequence[Path] | None = None, index: Path | None = None
) -> list[Listing]:
    """Newest first. Identical copies are among the versions, and have the same `digest`."""
    found = versions(listing_id, within=within, index=index).listings
    return [listing for listing in found if listing.id != listing_id]


def versions(
    listing_id: str, *, within: Sequence[Path] | None = None, index: Path | None = None
) -> VersionGroup:
    with reading(index) as connection:
        return versions_of(connection, listings.position_of(connection, listing_id, within), within)


def duplicates(*, within: Sequence[Path] | None = None, index: Path | None = None) -> Duplicates:
    with reading(index) as connection:
        found = find_duplicates(connection, within)
        return Duplicates(
            *([with_suppliers(connection, group, within) for group in groups] for groups in found)
        )


def gallery(
    query: Query, *, size: int = 48, after: str | None = None, index: Path | None = None
) -> CardPage:
    """What `search` finds, with a card for each add-on. A library not yet started is empty."""
    if not index_path(index).exists():
        return CardPage([])
    with reading(index) as connection:
        return card_page(connection, query, size, after)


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
