"""Text as the games store it, as editors save it, and as a terminal may safely show it.

The games treat text as raw bytes and draw it in Windows-1252. `decode` and `encode` map each of
the 256 bytes to one character and back, so any stored text survives as a `str`.
"""

import codecs
import math
import re
import unicodedata
from typing import NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError

# Windows-1252 leaves five bytes undefined. Like Windows itself, map them to themselves.
_CHARACTERS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_BYTES = codecs.charmap_build(_CHARACTERS)

# In order of preference. Python's cp1252 refuses the five undefined bytes, which Latin-1 takes.
_NARROW = ["utf_8", "cp1252", "latin_1"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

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

    Some authors saved UTF-8, and Windows-1252 text is almost never valid UTF-8 by accident.
    """
    if text.isascii():
        return text
    try:
        return encode(text).decode(encoding)
    except (FormatError, UnicodeError):
        return text


class SavedText(NamedTuple):
    """The text of a file, and how an editor saved it."""

    text: str
    """Without a byte order mark. Line ends are left alone."""
    encoding: str
    """`cp1252` for the games' code page, or a codec such as `utf_8` or `utf_16_be`."""
    has_mark: bool

    def encode(self, text: str) -> bytes:
        """Other text, saved in the same way."""
        mark = "\ufeff" if self.has_mark else ""
        if self.encoding == "cp1252":
            return mark.encode() + encode(text)
        return (mark + text).encode(self.encoding)


def read_saved(data: bytes) -> SavedText:
    """Read a text file that was saved as UTF-8, UTF-16, UTF-32 or Windows-1252."""
    from charset_normalizer import from_bytes

    # CAOS looks like noise to a detector that expects prose, so no reading is refused as noisy.
    matches = from_bytes(
        data, cp_isolation=_NARROW + _WIDE, threshold=math.inf, preemptive_behaviour=False
    )
    # A reading in Windows-1252 can be filed under a UTF-16 match with the same hash.
    readings = [reading for match in matches for reading in (match, *match.submatch)]
    best = min(readings, key=lambda reading: _preference(reading.encoding, str(reading)))
    if data.startswith(_WIDE_MARKS) and not best.bom:
        message = "the file starts as UTF-16 or UTF-32 text, but is cut short or damaged"
        raise FormatError(message, remedy="save it again as UTF-8")
    encoding = best.encoding
    if encoding in ("cp1252", "latin_1"):
        # An editor that knows only Windows-1252 keeps the mark of UTF-8, as three characters.
        body = data.removeprefix(codecs.BOM_UTF8)
        return SavedText(decode(body), "cp1252", has_mark=len(body) < len(data))
    if encoding in ("utf_16", "utf_32"):
        encoding += "_le" if data.startswith(codecs.BOM_UTF16_LE) else "_be"
    return SavedText(str(best).lstrip("\ufeff"), encoding, best.bom)


def _preference(encoding: str, text: str) -> int:
    """Lower is better, and a tie keeps the detector's order.

    That order alone takes a script with "5€" in UTF-8 for Windows-1252, and a short script with a
    Shift JIS comment for UTF-16. Both would be garbled in silence.
    """
    return _NARROW.index(encoding) if encoding in _NARROW and "\0" not in text else len(_NARROW)


def decode_saved(data: bytes) -> str:
    """The text of a file, however an editor saved it."""
    return read_saved(data).text


def is_text(head: bytes) -> bool:
    """Whether the first bytes of a file are text. They may end in the middle of a character."""
    try:
        saved = read_saved(head)
    except FormatError:
        return True  # It has a byte order mark.
    if "\0" in saved.text:
        return False
    # Almost any bytes are valid UTF-16, mostly as Chinese. Scripts and sources are mostly ASCII.
    plain = re.findall(r"[\t\n\r -~]", saved.text)
    return saved.has_mark or b"\0" not in head or len(plain) > len(saved.text) / 2


def printable(text: str) -> str:
    """One line of a stranger's text, with anything that could drive a terminal spelt out."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def check_encoding(name: str) -> None:
    """Raise unless `name` is a text encoding that Python knows."""
    try:
        "".encode(name)
    except (LookupError, ValueError):
        remedy = "Japanese add-ons use cp932"
        raise CobsmithError(f'"{name}" is not a text encoding', remedy=remedy) from None
