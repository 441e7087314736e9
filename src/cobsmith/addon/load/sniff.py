"""Telling what a file is from its first bytes: an add-on, or something else in its place."""

import re
from enum import Enum

from cobsmith.files.walk import is_zip
from cobsmith.remedies import Means, by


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
    RAR = "a RAR archive", "extract it first", b"Rar!"
    SEVEN_ZIP = "a 7-Zip archive", "extract it first", b"7z\xbc\xaf"
    STUFFIT = "a StuffIt archive", "extract it first", b"SIT!", b"StuffIt"
    PROGRAM = "a Windows program", "if it is a self-extracting archive, open it with 7-Zip", b"MZ"
    PICTURE = "a picture", by(Means.CONVERT, "make a sprite"), b"\x89PNG", b"GIF8", b"\xff\xd8\xff"
    SOUND = "a sound", None, b"RIFF"
    PDF = "a PDF document", None, b"%PDF"
    GENOME = "a genome", None, b"dna3", b"dna2", b"gene"
    HTML = "an HTML page", "the site sent a web page instead of the file: download it again"
    TEXT = "text", "if it is an add-on's source, build it first"
    EMPTY = "empty", "download it again"
    BLANK = "blank at its start", "the download did not finish: download it again"
    MAC_COB = "perhaps a big-endian COB from a Mac, a form that has never been described", None

    def __init__(self, description: str, remedy: str | None, *signatures: bytes) -> None:
        self.description, self.remedy, self.signatures = description, remedy, signatures


ARCHIVES = {FileType.ZIP, FileType.RAR, FileType.SEVEN_ZIP, FileType.STUFFIT}
COMPRESSED = {FileType.COMPRESSED, FileType.COMPRESSED_COB2}
OPENABLE = {FileType.PRAY, FileType.COB1, FileType.COB2, FileType.UNKNOWN, *COMPRESSED}
"""The types that may turn out to be an add-on or a sprite."""

_HTML_STARTS = (b"<!doctype html", b"<head", b"<body", b"<?xml", b"<title", b"<!--")
_CONTROL_BYTE = rb"[\x00-\x08\x0b\x0c\x0e-\x1f]"


def sniff(head: bytes, name: str = "") -> FileType:
    """`head` is the first `HEAD_SIZE` bytes. `name` only tells a zip from a document like .docx."""
    if not head:
        return FileType.EMPTY
    if is_zip(name, head):
        return FileType.ZIP
    for file_type in FileType:
        if head.startswith(file_type.signatures):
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
    from cobsmith.formats.wrapper import peek, wrapper_kind  # A PRAY file does not wait for it.

    if kind := wrapper_kind(head):
        return FileType.COMPRESSED_COB2 if peek(head, kind, 4) == b"cob2" else FileType.COMPRESSED
    return FileType.UNKNOWN


PRAY_SUFFIXES = frozenset(
    {".agent", ".agents", ".blueprint", ".creature", ".creatures", ".family", ".warp"}
)

ADDON_SUFFIXES = PRAY_SUFFIXES | {".cob", ".rcb"}
