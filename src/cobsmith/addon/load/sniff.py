"""Telling what a file is from its first bytes: an add-on, or something else in its place.

Every command and the studio take their answer, and their words for it, from here.
"""

import re
from enum import Enum

from cobsmith.files.names import suffix_of
from cobsmith.files.walk import HEAD_SIZE, is_zip
from cobsmith.remedies import Means, by

_EXTRACT = "extract it first"


class FileType(Enum):
    """Each row: what follows "it is" in a message, what to do about such a file, its signatures."""

    PRAY = "a PRAY file", None, b"PRAY"
    COB1 = "perhaps a C1 COB", None  # It has no signature, and SPR files start in the same way.
    COB2 = "a C2 COB", None, b"cob2"
    COMPRESSED_COB2 = "a compressed C2 COB", None
    COMPRESSED = "a gzip or zlib stream", None
    UNKNOWN = "of no known type", None

    ZIP = "a zip archive", "unzip it, or install it as it is"
    ZIP_BASED = "a document or a program", None, b"PK\x03\x04", b"PK\x05\x06"
    RAR = "a RAR archive", _EXTRACT, b"Rar!"
    SEVEN_ZIP = "a 7-Zip archive", _EXTRACT, b"7z\xbc\xaf"
    STUFFIT = "a StuffIt archive", _EXTRACT, b"SIT!", b"StuffIt"
    CABINET = "a cabinet archive", _EXTRACT, b"MSCF\0"
    BZIP2 = "a bzip2 archive", _EXTRACT, b"BZh91AY"
    XZ = "an xz archive", _EXTRACT, b"\xfd7zXZ"
    BINHEX = "a BinHex archive", _EXTRACT, b"(This file must be converted with BinHex"
    TAR = "a tar archive", _EXTRACT
    ACE = "an ACE archive", _EXTRACT
    LHA = "an LHA archive", _EXTRACT
    PROGRAM = "a Windows program", "if it is a self-extracting archive, open it with 7-Zip"
    UNIX_PROGRAM = "a program", None, b"\x7fELF", b"#!/", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
    PICTURE = "a picture", by(Means.CONVERT, "make a sprite"), b"\x89PNG", b"GIF8", b"\xff\xd8\xff"
    SOUND = "a sound", None, b"RIFF"
    PDF = "a PDF document", None, b"%PDF"
    GENOME = "a genome", None
    GENOME_NOTES = "a genome's notes", None
    CLASSIC_CREATURE = "a creature exported from Creatures 1 or 2", "import it in the game"
    HTML = "an HTML page", "the site sent a web page instead of the file: download it again"
    TEXT = "text", "if it is an add-on's source, build it first"
    EMPTY = "empty", "download it again"
    BLANK = "blank at its start", "the download did not finish: download it again"
    MAC_COB = "perhaps a big-endian COB from a Mac, a form that has never been described", None

    def __init__(self, description: str, remedy: str | None, *signatures: bytes) -> None:
        self.description, self.remedy, self.signatures = description, remedy, signatures


OTHER_ARCHIVES = {file_type for file_type in FileType if file_type.remedy == _EXTRACT}
"""The archives that cobsmith does not open."""
PROGRAMS = {FileType.PROGRAM, FileType.UNIX_PROGRAM}
COMPRESSED = {FileType.COMPRESSED, FileType.COMPRESSED_COB2}
OPENABLE = {FileType.PRAY, FileType.COB1, FileType.COB2, FileType.UNKNOWN, *COMPRESSED}
"""The types that may turn out to be an add-on or a sprite."""

# Signatures that text can have too, or that are not at the start, with their offsets.
_BINARY_SIGNATURES = (
    (FileType.PROGRAM, 0, (b"MZ",)),
    (FileType.GENOME, 0, (b"dna3", b"dna2", b"gene")),
    (FileType.CLASSIC_CREATURE, 4, (b"\x08\0Creature",)),  # The class's name, as MFC stores it.
    (FileType.TAR, 257, (b"ustar",)),
    (FileType.ACE, 7, (b"**ACE**",)),
    (FileType.LHA, 2, (b"-lh0-", b"-lh1-", b"-lh5-", b"-lh6-", b"-lh7-", b"-lhd-")),
)
_HTML_STARTS = (b"<!doctype html", b"<head", b"<body", b"<?xml", b"<title", b"<!--")
_CONTROL_BYTE = rb"[\x00-\x08\x0b\x0c\x0e-\x1f]"


def sniff(head: bytes, name: str = "") -> FileType:
    """`head` is the first `HEAD_SIZE` bytes. `name` counts only where they do not tell."""
    if not head:
        return FileType.EMPTY
    if is_zip(name, head):
        return FileType.ZIP
    if file_type := _by_signature(head):
        return file_type
    # A C1 COB starts with the number of its records, in two bytes. Notes start with a version.
    if head == b"\0\0" or (head[0] > 0 and head[1:2] == b"\0"):
        return FileType.GENOME_NOTES if suffix_of(name) == ".gno" else FileType.COB1
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if text.startswith(_HTML_STARTS) or b"<html" in text:
        return FileType.HTML
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or not re.search(_CONTROL_BYTE, head):
        return FileType.TEXT
    if not any(head):
        return FileType.BLANK
    if head.startswith(b"\0\1"):
        return FileType.MAC_COB
    if head.startswith(b"\xff\xff") and suffix_of(name) == ".exp":
        return FileType.CLASSIC_CREATURE
    return _by_inflating(head)


def _by_signature(head: bytes) -> FileType | None:
    for file_type in FileType:
        if head.startswith(file_type.signatures):
            return file_type
    if not head.isascii() or re.search(_CONTROL_BYTE, head):
        for file_type, offset, signatures in _BINARY_SIGNATURES:
            if head.startswith(signatures, offset):
                return file_type
    return None


def _by_inflating(head: bytes) -> FileType:
    from cobsmith.formats.wrapper import peek, wrapper_kind  # A PRAY file does not wait for it.

    if not (kind := wrapper_kind(head)):
        return FileType.UNKNOWN
    inside = _by_signature(peek(head, kind, HEAD_SIZE))
    if inside is FileType.TAR:
        return inside
    return FileType.COMPRESSED_COB2 if inside is FileType.COB2 else FileType.COMPRESSED


PRAY_SUFFIXES = frozenset(
    {".agent", ".agents", ".blueprint", ".creature", ".creatures", ".family", ".warp"}
)

ADDON_SUFFIXES = PRAY_SUFFIXES | {".cob", ".rcb"}

TEXT_SUFFIXES = (".catalogue", ".cos", ".txt", ".att")
"""Of the packed files that are shown and compared as text."""
_ARCHIVE_SUFFIXES = frozenset(
    {".zip", ".rar", ".7z", ".sit", ".sitx", ".cab", ".ace", ".arj", ".lzh", ".lha", ".tar", ".tgz"}
    | {".gz", ".bz2", ".xz", ".zst", ".hqx", ".dmg", ".iso", ".msi"}
)
_FAILED_DOWNLOADS = {FileType.HTML, FileType.EMPTY, FileType.BLANK}


def why_passed_over(file_type: FileType, name: str) -> tuple[str, str | None] | None:
    """The reason and the remedy, for a file that is no add-on or zip but may hide an add-on.

    None for what nobody would miss among add-ons, such as a readme, a picture or a DLL.
    """
    suffix = suffix_of(name)
    is_program = file_type is FileType.PROGRAM and suffix != ".dll"
    if is_program or file_type in OTHER_ARCHIVES or file_type is FileType.CLASSIC_CREATURE:
        return f"it is {file_type.description}", file_type.remedy
    if suffix not in _ARCHIVE_SUFFIXES:
        return None
    if file_type in _FAILED_DOWNLOADS:
        return f"it is {file_type.description}", file_type.remedy
    if file_type in OPENABLE:
        return "it is an archive that cobsmith does not read, or a part of an archive", _EXTRACT
    return f"it is {file_type.description}, and not an archive", "download it again"
