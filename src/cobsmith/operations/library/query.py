"""Looking things up in the library. Safe from any thread, and while an `add` is running.

Where `within` is given, nothing outside those folders or files is found, not even by its id.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cobsmith.errors import CobsmithError
from cobsmith.library import listings, species
from cobsmith.library.database import index_path, reading
from cobsmith.library.duplicates import Duplicates, find_duplicates
from cobsmith.library.records import Listing, Page, Query
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game

if TYPE_CHECKING:
    from cobsmith.addon.addon import AddOn

_Places = Sequence[Path] | None


def search(
    query: Query, *, size: int | None = None, after: str | None = None, index: Path | None = None
) -> Page:
    """Up to `size` matches, or all. `after` is the `next` of the page before."""
    with reading(index) as connection:
        return listings.page(connection, query, size, after)


def browse(
    query: Query, *, size: int = 48, after: str | None = None, index: Path | None = None
) -> Page:
    """As `search`, for a gallery: a library that has not been started is merely empty."""
    if not index_path(index).exists():
        return Page([])
    return search(query, size=size, after=after, index=index)


def look_up(listing_id: str, *, within: _Places = None, index: Path | None = None) -> Listing:
    with reading(index) as connection:
        return listings.listing_at(connection, listings.position_of(connection, listing_id, within))


def preview(listing_id: str, *, within: _Places = None, index: Path | None = None) -> bytes | None:
    """A PNG of at most 256 pixels a side, if the add-on has a picture."""
    with reading(index) as connection:
        return listings.preview_at(connection, listings.position_of(connection, listing_id, within))


def other_versions(
    listing_id: str, *, within: _Places = None, index: Path | None = None
) -> list[Listing]:
    """Identical copies are among them, and have the same `digest`."""
    from cobsmith.library.duplicates import versions_of

    with reading(index) as connection:
        return versions_of(connection, listings.position_of(connection, listing_id, within), within)


def reopen(
    listing_id: str,
    *,
    within: _Places = None,
    index: Path | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> "AddOn":
    """The add-on as it is on disk now, with its RCB, from however deep in a zip."""
    from cobsmith.library.reopening import open_listing

    with reading(index) as connection:
        position = listings.position_of(connection, listing_id, within)
        listing = listings.listing_at(connection, position)
        file = listings.file_at(connection, position)
    return open_listing(listing, file, limits)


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
