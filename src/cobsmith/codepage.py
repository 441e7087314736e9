"""Text as the games store it, as editors save it, and as a terminal may safely show it.

The games treat text as raw bytes and draw it in Windows-1252. `decode` and `encode` map each of
the 256 bytes to one character and back, so any stored text survives as a `str`.
"""

import codecs
import re

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError

# Windows-1252 leaves five bytes undefined. Like Windows itself, map those to themselves.
_CHARACTERS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_BYTES = codecs.charmap_build(_CHARACTERS)

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

# Controls, line separators, the marks that reorder text, and undecodable bytes of file names.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def decode(data: bytes) -> str:
    """Stored bytes as text. Never fails."""
    return codecs.charmap_decode(data, "strict", _CHARACTERS)[0]


def encode(text: str, what: str = "the text") -> bytes:
    """Text as stored bytes. `what` names the text in the error."""
    try:
        return codecs.charmap_encode(text, "strict", _BYTES)[0]
    except UnicodeEncodeError as error:
        import unicodedata

        # macOS spells é as an e and an accent, in file names and in text copied from them.
        if (composed := unicodedata.normalize("NFC", text)) != text:
            return encode(composed, what)
        character = text[error.start]
        raise FormatError(
            f"{what} has the character {character} (U+{ord(character):04X}), "
            "which the games' code page, Windows-1252, lacks",
            remedy="replace it with a Western European character",
        ) from None


def encode_lines(text: str) -> bytes:
    """Like `encode`, for a text file: the error gives the line."""
    if text.isascii():
        return text.encode()
    encoded = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            encoded.append(encode(line, "this line"))
        except FormatError as error:
            error.diagnostics[0] = error.diagnostics[0]._replace(
                at=Location(line=number), excerpt=line
            )
            raise
    return b"\n".join(encoded)


def readable(text: str, encoding: str = "utf-8") -> str:
    """Stored text as its author meant it, if its bytes are valid in `encoding`. For display only.

    Some authors saved UTF-8, which Western text is almost never valid as by accident.
    """
    if text.isascii():
        return text
    try:
        return encode(text).decode(encoding)
    except (FormatError, UnicodeError):
        return text


def decode_saved(data: bytes) -> str:
    """A text file however an editor saved it: UTF-8, UTF-16, UTF-32 or Windows-1252.

    A byte order mark is dropped. Line ends are left alone.
    """
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    encoding = encoding or _unmarked_utf16(data)
    try:
        return data.decode(encoding or "utf-8").lstrip("\ufeff")
    except UnicodeDecodeError as error:
        if encoding is None:
            return decode(data.removeprefix(codecs.BOM_UTF8))
        raise FormatError(
            f"the file starts as {encoding.upper()} text but is not valid in it",
            Location(offset=error.start),
            remedy="save it again as UTF-8",
        ) from None


def _unmarked_utf16(data: bytes) -> str | None:
    head = data[:256]
    if len(head) < 4 or len(data) % 2:
        return None
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) < len(head) * 0.4 or min(even, odd) > len(head) * 0.05:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def printable(text: str) -> str:
    """One line of a stranger's text, with anything that could drive a terminal spelt out."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def check_encoding(name: str) -> None:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        remedy = "Japanese add-ons use cp932"
        raise CobsmithError(f'"{name}" is not a text encoding', remedy=remedy) from None
