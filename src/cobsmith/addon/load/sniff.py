"""Telling what a file is from its first bytes: an add-on, or something else in its place."""

import re
from enum import Enum

from cobsmith.files.walk import is_zip
from cobsmith.remedies import Means, by


class FileType(Enum):
    """The value follows "it is" in a message."""

    PRAY = "a PRAY file"
    COB1 = "perhaps a C1 COB"  # It has no signature, and SPR files start in the same way.
    COB2 = "a C2 COB"
    COMPRESSED_COB2 = "a compressed C2 COB"
    COMPRESSED = "a gzip or zlib stream"
    UNKNOWN = "of no known type"

    ZIP = "a zip archive"
    RAR = "a RAR archive"
    SEVEN_ZIP = "a 7-Zip archive"
    STUFFIT = "a StuffIt archive"
    ZIP_BASED = "a document or a program"
    PROGRAM = "a Windows program"
    PICTURE = "a picture"
    SOUND = "a sound"
    PDF = "a PDF document"
    GENOME = "a genome"
    HTML = "an HTML page"
    TEXT = "text"
    EMPTY = "empty"
    BLANK = "blank at its start"
    MAC_COB = "perhaps a big-endian COB from a Mac, a form that has never been described"


ARCHIVES = (FileType.ZIP, FileType.RAR, FileType.SEVEN_ZIP, FileType.STUFFIT)

FOREIGN: dict[FileType, str | None] = {
    **dict.fromkeys(ARCHIVES, "extract it first"),
    FileType.ZIP: "unzip it, or install it as it is",
    FileType.PROGRAM: "if it is a self-extracting archive, open it with 7-Zip",
    FileType.PICTURE: by(Means.CONVERT, "make a sprite"),
    FileType.HTML: "the site sent a web page instead of the file: download it again",
    FileType.TEXT: "if it is an add-on's source, build it first",
    FileType.EMPTY: "download it again",
    FileType.BLANK: "the download did not finish: download it again",
    **dict.fromkeys(
        (FileType.ZIP_BASED, FileType.SOUND, FileType.PDF, FileType.GENOME, FileType.MAC_COB)
    ),
}
"""The types that open neither as an add-on nor as a sprite, each with a remedy if there is any."""

_SIGNATURES: dict[FileType, bytes | tuple[bytes, ...]] = {
    FileType.PRAY: b"PRAY",
    FileType.COB2: b"cob2",
    FileType.ZIP_BASED: (b"PK\x03\x04", b"PK\x05\x06"),
    FileType.RAR: b"Rar!",
    FileType.SEVEN_ZIP: b"7z\xbc\xaf",
    FileType.STUFFIT: (b"SIT!", b"StuffIt"),
    FileType.PROGRAM: b"MZ",
    FileType.PICTURE: (b"\x89PNG", b"GIF8", b"\xff\xd8\xff"),
    FileType.SOUND: b"RIFF",
    FileType.PDF: b"%PDF",
    FileType.GENOME: (b"dna3", b"dna2", b"gene"),
}
_HTML_STARTS = (b"<!doctype html", b"<head", b"<body", b"<?xml", b"<title", b"<!--")
_CONTROL_BYTE = rb"[\x00-\x08\x0b\x0c\x0e-\x1f]"


def sniff(head: bytes, name: str = "") -> FileType:
    """`head` is the first `HEAD_SIZE` bytes. `name` only tells a zip from a document like .docx."""
    if not head:
        return FileType.EMPTY
    if is_zip(name, head):
        return FileType.ZIP
    for file_type, signatures in _SIGNATURES.items():
        if head.startswith(signatures):
            return file_type
    # A C1 COB starts with the number of its records, in two bytes.
    if head == b"\0\0" or (head[0] > 0 and head[1:2] == b"\0"):
        return FileType.COB1
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if text.startswith(_HTML_STARTS) or b"<html" in text:
        return FileType.HTML
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or not re.search(_CONTROL_BYTE, head):
        return FileType.TEXT
    if not any(head):
        return FileType.BLANK
    if head.startswith(b"\0\1"):
        return FileType.MAC_COB
    return _compressed_type(head)


def _compressed_type(head: bytes) -> FileType:
    from cobsmith.formats.wrapper import peek, wrapper_kind  # A PRAY file does not wait for it.

    if kind := wrapper_kind(head):
        return FileType.COMPRESSED_COB2 if peek(head, kind, 4) == b"cob2" else FileType.COMPRESSED
    return FileType.UNKNOWN
