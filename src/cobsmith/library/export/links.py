"""The address of each download, for a collection that is published as it lies on disk."""

import os
import re
import sqlite3
from collections.abc import Callable
from urllib.parse import quote

from cobsmith.errors import CobsmithError
from cobsmith.library.listings import file_at, position_of
from cobsmith.library.records import Listing

Linker = Callable[[Listing], str | None]

_OTHER_SCHEME = re.compile(r"(?!(?:https?|ftp|file)://)[^/?#]*:", re.IGNORECASE)


def no_link(_: Listing) -> None:
    return None


def linker(connection: sqlite3.Connection, base: str) -> Linker:
    """A link is `base`, then the public path of the file on disk: for a member, of its zip."""
    base = base.strip() or "."
    if _OTHER_SCHEME.match(base):
        remedy = "give an address such as https://example.org/files/, or a relative one such as ../"
        raise CobsmithError(f"{base} is not a web address", remedy=remedy)
    start = base if base.endswith(("/", "=")) else f"{base}/"

    def link(listing: Listing) -> str:
        # The name on disk, since a listing's text has lost any bytes that are not Unicode.
        file = file_at(connection, position_of(connection, listing.id, None))
        depth = listing.public_download.count("/") + 1
        return start + quote(os.fsencode("/".join(file.parts[1:][-depth:])))

    return link
