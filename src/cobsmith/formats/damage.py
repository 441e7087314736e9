"""Telling what went wrong with a download: what it really is, or how it was mangled."""

from enum import Enum

from cobsmith.remedies import Means, by
from cobsmith.spans import ByteSource, chunks

_IMPOSTORS = (
    ((b"PK\x03\x04", b"PK\x05\x06"), "a zip archive", "unzip it, or install it as it is"),
    ((b"Rar!",), "a RAR archive", "extract it first"),
    ((b"7z\xbc\xaf",), "a 7-Zip archive", "extract it first"),
    ((b"SIT!", b"StuffIt"), "a StuffIt archive", "extract it first"),
    ((b"MZ",), "a Windows program", "if it is a self-extracting archive, open it with 7-Zip"),
    ((b"\x89PNG", b"GIF8", b"\xff\xd8\xff"), "a picture", by(Means.CONVERT, "make a sprite")),
    ((b"RIFF",), "a sound", None),
    ((b"%PDF",), "a PDF document", None),
    ((b"dna3", b"dna2", b"gene"), "a genome", None),
)
_HTML_STARTS = (b"<!doctype html", b"<html", b"<head", b"<body", b"<?xml", b"<title", b"<!--")


class TextModeDamage(Enum):
    SHRUNK = "a text-mode transfer has turned every CR LF into LF"
    GROWN = "a text-mode transfer has turned every LF into CR LF"


def what_it_is(head: bytes) -> tuple[str, str | None] | None:
    """What a file that is no add-on seems to be, from its first bytes, and what to do about it."""
    if not head:
        return "empty", "download it again"
    for signatures, what, remedy in _IMPOSTORS:
        if head.startswith(signatures):
            return what, remedy
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if text.startswith(_HTML_STARTS) or b"<html" in text:
        return "an HTML page", "the site sent a web page instead of the file: download it again"
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or all(b >= 32 or b in b"\t\r\n" for b in head):
        return "text", "if it is an add-on's source, build it first"
    if not any(head):
        return "blank at its start", "the download did not finish: download it again"
    if head.startswith(b"\x00\x01"):
        return "perhaps a big-endian COB from a Mac, a form that has never been described", None
    return None


def text_mode_damage(data: ByteSource) -> TextModeDamage | None:
    """The mark that a text-mode transfer leaves on a file, if this one bears it.

    Scripts nearly always have CR LF somewhere, and binary data has a bare LF. A sound file can
    lack either by chance, so ask this only of a file that is known to be damaged.
    """
    line_feeds = pairs = 0
    previous = b""
    for piece in chunks(data):
        line_feeds += piece.count(b"\n")
        pairs += (previous + piece).count(b"\r\n")
        previous = piece[-1:]
        if 0 < pairs < line_feeds:
            return None
    if not line_feeds:
        return None
    return TextModeDamage.GROWN if pairs else TextModeDamage.SHRUNK
