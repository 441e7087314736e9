"""Looking things up in the library. Safe from any thread, and while an `add` is running.

Where `within` is given, nothing outside those folders or files is found, not even by its id.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cobsmith.library import listings
from cobsmith.library.database import index_path, reading
from cobsmith.library.records import Listing, Page, Query, Readme
from cobsmith.library.suppliers import with_suppliers
from cobsmith.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:
    from cobsmith.addon.addon import AddOn

_Places = Sequence[Path] | None


def search(
    query: Query, *, size: int | None = None, after: str | None = None, index: Path | None = None
) -> Page:
    """Up to `size` matches, or all. `after` is the `next` of the page before."""
    with reading(index) as connection:
        page = listings.page(connection, query, size, after)
        return page._replace(listings=with_suppliers(connection, page.listings, query.within))


def browse(
    query: Query, *, size: int = 48, after: str | None = None, index: Path | None = None
) -> Page:
    """As `search`, for a gallery: a library that has not been started is merely empty."""
    if not index_path(index).exists():
        return Page([])
    return search(query, size=size, after=after, index=index)


def look_up(listing_id: str, *, within: _Places = None, index: Path | None = None) -> Listing:
    with reading(index) as connection:
        found = listings.listing_at(
            connection, listings.position_of(connection, listing_id, within)
        )
        return with_suppliers(connection, [found], within)[0]


def readmes(listing_id: str, *, within: _Places = None, index: Path | None = None) -> list[Readme]:
    """The texts that came with an add-on or a loose file, the likeliest first."""
    from cobsmith.library.readmes import readmes_of  # A search does not need the claims.

    with reading(index) as connection:
        found = listings.listing_at(
            connection, listings.position_of(connection, listing_id, within)
        )
        return readmes_of(connection, found, within)


def contents(files: Iterable[Path], *, index: Path | None = None) -> dict[Path, list[Listing]]:
    """The entries of each of these files that has been read. The paths are resolved."""
    if not index_path(index).exists():
        return {}
    with reading(index) as connection:
        found = ((file, listings.listings_in(connection, file)) for file in files)
        return {file: entries for file, entries in found if entries is not None}


def preview(listing_id: str, *, within: _Places = None, index: Path | None = None) -> bytes | None:
    """A PNG of at most 256 pixels a side, if the add-on has a picture."""
    with reading(index) as connection:
        return listings.preview_at(connection, listings.position_of(connection, listing_id, within))


def reopen(
    listing_id: str,
    *,
    within: _Places = None,
    index: Path | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> "AddOn":
    """The add-on as it is on disk now, with its RCB, from however deep in a zip."""
    from cobsmith.library.index.update import zip_encoding_of
    from cobsmith.library.reopening import open_listing  # A search needs no container.

    with reading(index) as connection:
        position = listings.position_of(connection, listing_id, within)
        listing = listings.listing_at(connection, position)
        file = listings.file_at(connection, position)
        encoding = zip_encoding_of(connection, file)
    return open_listing(listing, file, replace(limits, zip_encoding=encoding))
