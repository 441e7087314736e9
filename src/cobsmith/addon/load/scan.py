"""Finding the add-ons among files, folders and zips. One bad file never hides the rest.

Listing and reading are separate steps, so that a caller can count the files, skip unchanged ones
or share them out among processes.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import DiskFile, list_files
from cobsmith.addon.load.open import ADDON_SUFFIXES, attach_rcb, parse_addon
from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.files.walk import Entry, Unreadable, disk_entry, is_zip
from cobsmith.limits import DEFAULT_LIMITS, Limits


class Found(NamedTuple):
    entry: Entry
    addon: AddOn | None
    """None for any other file. An RCB comes on its own (`is_remover`) and within its COB."""


def scan(paths: Iterable[Path], limits: Limits = DEFAULT_LIMITS) -> Iterator[Found | Unreadable]:
    for file in list_files(paths):
        yield from [file] if isinstance(file, Unreadable) else scan_file(file, limits)


def scan_file(file: DiskFile, limits: Limits = DEFAULT_LIMITS) -> Iterator[Found | Unreadable]:
    """The file itself, or everything in it if it is a zip."""
    try:
        entry = disk_entry(file.path, limits)
        rcb = disk_entry(file.rcb, limits) if file.rcb else None
        zipped = is_zip(entry.name, entry.head())
    except (CobsmithError, OSError) as error:
        yield Unreadable(str(file.path), as_error(error, str(file.path)))
        return
    yield from _scan_zip(entry, limits) if zipped else [_identify(entry, rcb, limits)]


def _scan_zip(archive: Entry, limits: Limits) -> Iterator[Found | Unreadable]:
    from cobsmith.files.zips import members_of

    members = list(members_of(archive, limits))
    by_path = {entry.path.lower(): entry for entry in members if isinstance(entry, Entry)}
    for member in members:
        if isinstance(member, Unreadable):
            yield member
        else:
            rcb = by_path.get(f"{member.folder}{split_suffix(member.name)[0]}.rcb".lower())
            yield _identify(member, rcb, limits)


def _identify(entry: Entry, rcb: Entry | None, limits: Limits) -> Found | Unreadable:
    expected = suffix_of(entry.name.lower().removesuffix(".gz")) in ADDON_SUFFIXES
    try:
        head = entry.head()
        expected = expected or (head.startswith((b"PRAY", b"cob2")) and b"\0" in head)
        if not expected and not _might_be_cob(head):
            return Found(entry, None)
        addon = parse_addon(entry.open(), entry.path, limits)
        if rcb is not None and addon.takes_rcb:
            attach_rcb(addon, rcb.open(), rcb.path)
    except (CobsmithError, OSError) as error:
        if expected or isinstance(error, OSError):
            return Unreadable(entry.path, as_error(error, entry.path))
        return Found(entry, None)
    # With no signature and no extension to go by, only a COB with no oddity is believed.
    return Found(entry, addon if expected or not addon.warnings else None)


def _might_be_cob(head: bytes) -> bool:
    from cobsmith.formats.wrapper import peek, wrapper_kind

    if kind := wrapper_kind(head):
        return peek(head, kind, 4) == b"cob2"
    return head.startswith(b"\1\0")
