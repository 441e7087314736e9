"""Telling whether a download was mangled by a transfer in text mode."""

from enum import Enum

from cobsmith.spans import ByteSource, chunks


class TextModeDamage(Enum):
    SHRUNK = "a text-mode transfer has turned every CR LF into LF"
    GROWN = "a text-mode transfer has turned every LF into CR LF"


def text_mode_damage(data: ByteSource) -> TextModeDamage | None:
    """The mark that a text-mode transfer leaves on a file, if the file bears it.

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
