"""Finding the entries that hold what an add-on needs."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from cobsmith.library.listings import by_title, lies_within, listing_at
from cobsmith.library.records import Listing, Need, NeedKind

_MOST_SUPPLIERS = 5
# A loose sound does not tell its generation. Of a lineage, the latest file is named.
_HOLDERS = """SELECT position, lineage, container = :container AS is_beside
    FROM claims JOIN entries ON position = claims.entry JOIN summaries USING (entry)
    WHERE key = :key AND generation IN (0, :generation) AND id != :id
    ORDER BY is_beside DESC, modified DESC, path"""


def with_suppliers(
    connection: sqlite3.Connection, listings: Iterable[Listing], within: Sequence[Path] | None
) -> list[Listing]:
    """The listings, with the `suppliers` of their needs filled in."""

    def supplied(listing: Listing, need: Need) -> Need:
        found = islice(_suppliers(connection, listing, need, within), _MOST_SUPPLIERS)
        return need._replace(suppliers=tuple(sorted(found, key=by_title)))

    return [
        listing._replace(needs=tuple(supplied(listing, need) for need in listing.needs))
        for listing in listings
    ]


def _suppliers(
    connection: sqlite3.Connection, listing: Listing, need: Need, within: Sequence[Path] | None
) -> Iterator[Listing]:
    """One entry of each lineage. A loose file that came with the add-on is the only supplier."""
    generation = listing.games[0].profile.generation if listing.games else 0
    asked = {"container": listing.container, "generation": generation, "id": listing.id}
    seen = set()
    for key in need.keys:
        for position, lineage, is_beside in connection.execute(_HOLDERS, asked | {"key": key}):
            if lineage not in seen and lies_within(connection, position, within):
                seen.add(lineage)
                yield (supplier := listing_at(connection, position))
                if is_beside and not supplier.kind.is_addon and need.kind is not NeedKind.BREED:
                    return
