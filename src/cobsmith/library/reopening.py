"""From an entry of the index back to its add-on, without reading the rest of its zip."""

from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import attach_rcb, open_addon, parse_addon
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.names import split_suffix
from cobsmith.files.walk import Entry, Unreadable, disk_entry
from cobsmith.files.zips import members_of
from cobsmith.library.records import Listing, entry_id
from cobsmith.limits import Limits
from cobsmith.remedies import Means, by


def open_listing(listing: Listing, file: Path, limits: Limits) -> AddOn:
    """`file` is the one on disk that is, or holds, the add-on."""
    if not file.is_file():
        raise _gone(listing)
    if entry_id(file, str(file)) == listing.id:
        return open_addon(file, limits=limits)
    members = list(members_of(disk_entry(file, limits), limits))
    member = next((m for m in reversed(members) if entry_id(file, m.path) == listing.id), None)
    if member is None:
        raise _gone(listing)
    if isinstance(member, Unreadable):
        raise member.error
    addon = parse_addon(member.open(), member.path, limits)
    rcb_path = f"{member.folder}{split_suffix(member.name)[0]}.rcb".lower()
    rcb = next((m for m in reversed(members) if m.path.lower() == rcb_path), None)
    if isinstance(rcb, Entry) and addon.takes_rcb:
        attach_rcb(addon, rcb.open(), rcb.path)
    return addon


def _gone(listing: Listing) -> CobsmithError:
    return CobsmithError(
        "this is no longer there",
        Location(listing.path),
        by(Means.LIBRARY_UPDATE, "bring the library up to date"),
    )
