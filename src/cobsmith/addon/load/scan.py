"""Finding the add-ons among files, folders and zips. One bad file never hides the rest.

Listing and reading are separate steps, so that a caller can count the files, skip unchanged files
or share the files out among processes.

A file is `Found`, as an add-on or not, or it is `Unreadable`. A file that may hide an add-on from
us, such as a RAR archive, is `Unreadable` too, so that no caller can drop it in silence.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import DiskFile, list_files, rcb_name
from cobsmith.addon.load.open import attach_rcb, parse_addon
from cobsmith.addon.load.sniff import ADDON_SUFFIXES, FileType, sniff, why_passed_over
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError, PassedOverError, as_error
from cobsmith.files.names import name_key, suffix_of
from cobsmith.files.reading import open_bytes
from cobsmith.files.walk import Entry, Unreadable, disk_entry, is_zip, may_end_in_zip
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
    for entry, rcb in entries_of(file, limits):
        yield entry if isinstance(entry, Unreadable) else _identify(entry, rcb, limits)


def entries_of(file: DiskFile, limits: Limits) -> list[tuple[Entry | Unreadable, Entry | None]]:
    """The file, or the members of a zip, each with the RCB of its stem. Nothing is parsed."""
    try:
        entry = disk_entry(file.path, limits)
        if not is_archive(entry, limits):
            return [(entry, disk_entry(file.rcb, limits) if file.rcb else None)]
    except (CobsmithError, OSError) as error:
        return [(Unreadable(str(file.path), as_error(error, str(file.path))), None)]
    from cobsmith.files.zips import members_of  # zipfile is slow to import.

    members = list(members_of(entry, limits))
    by_path = {name_key(member.path): member for member in members if isinstance(member, Entry)}
    return [(member, by_path.get(name_key(rcb_name(member.path)))) for member in members]


def is_archive(entry: Entry, limits: Limits) -> bool:
    """Whether a file is read as a zip."""
    head = entry.head()
    if not is_zip(entry.name, head) and not may_end_in_zip(entry.name, head):
        return False
    from cobsmith.files.zips import holds_zip

    return holds_zip(entry, limits)


def why_no_addon(path: Path, limits: Limits = DEFAULT_LIMITS) -> Diagnostic:
    """What a file is, and what to do about it, when scanning it has given no add-on."""
    try:
        if not is_archive(disk_entry(path, limits), limits):
            parse_addon(open_bytes(path, limits), str(path), limits)
    except (CobsmithError, OSError) as error:
        cause = as_error(error, str(path)).diagnostics[0]
        return cause._replace(at=Location(str(path)))
    message = "there is no COB, RCB or PRAY file in here"
    return Diagnostic(message, Location(str(path)), severity=Severity.ERROR)


def open_entry(entry: Entry, rcb: Entry | None, limits: Limits) -> AddOn:
    addon = parse_addon(entry.open(), entry.path, limits)
    if rcb is not None and addon.takes_rcb:
        attach_rcb(addon, rcb.open(), rcb.path)
    return addon


def _identify(entry: Entry, rcb: Entry | None, limits: Limits) -> Found | Unreadable:
    expected = suffix_of(entry.name.lower().removesuffix(".gz")) in ADDON_SUFFIXES
    file_type = FileType.UNKNOWN
    try:
        head = entry.head()
        file_type = sniff(head, entry.name)
        # A readme may start with "PRAY", but has no NUL.
        expected = expected or (file_type in (FileType.PRAY, FileType.COB2) and b"\0" in head)
        if not (expected or file_type is FileType.COMPRESSED_COB2 or head.startswith(b"\1\0")):
            return _other_file(entry, file_type)
        addon = open_entry(entry, rcb, limits)
    except (CobsmithError, OSError) as error:
        if expected or isinstance(error, OSError):
            return Unreadable(entry.path, as_error(error, entry.path))
        return _other_file(entry, file_type)
    # With no signature and no extension to go by, only a COB with no oddity is believed.
    return Found(entry, addon) if expected or not addon.warnings else _other_file(entry, file_type)


def _other_file(entry: Entry, file_type: FileType) -> Found | Unreadable:
    if (why := why_passed_over(file_type, entry.name)) is None:
        return Found(entry, None)
    reason, remedy = why
    return Unreadable(entry.path, PassedOverError(reason, Location(entry.path), remedy))
