"""From an entry of the index back to its add-on, without reading the rest of its zip."""

from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import DiskFile
from cobsmith.addon.load.open import open_addon
from cobsmith.addon.load.scan import entries_of, open_entry
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.walk import Unreadable
from cobsmith.library.records import Listing, entry_id
from cobsmith.limits import Limits
from cobsmith.remedies import Means, by


def open_listing(listing: Listing, file: Path, limits: Limits) -> AddOn:
    """`file` is the one on disk that is, or holds, the add-on."""
    if not file.is_file():
        raise _gone(listing)
    if entry_id(file, str(file)) == listing.id:
        return open_addon(file, limits=limits)
    # Of two members with one name, the index holds the last.
    for member, rcb in reversed(entries_of(DiskFile(file), limits)):
        if entry_id(file, member.path) == listing.id:
            if isinstance(member, Unreadable):
                raise member.error
            return open_entry(member, rcb, limits)
    raise _gone(listing)


def _gone(listing: Listing) -> CobsmithError:
    return CobsmithError(
        "this is no longer there",
        Location(listing.path),
        by(Means.LIBRARY_UPDATE, "bring the library up to date"),
    )
