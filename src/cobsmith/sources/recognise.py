"""Telling the source languages apart, and from everything else, by content."""

import re
from enum import Enum

COB_HEADER = re.compile(r"(?im)^[ \t]*\*++[ \t]*caos2cob\b(?:[ \t]*(?P<game>c[12])\b)?")

_DIRECTIVE = r"(?im)^[^\S\n]*\*#[^\S\n]*"
_PRAY_HEADER = re.compile(r"(?im)^[ \t]*\*++[ \t]*caos2pray\b")
_COB_DIRECTIVE = re.compile(rf"{_DIRECTIVE}(c[12][ -]?name|cob[ -]?(file|name))\b")
_PRAY_DIRECTIVE = re.compile(
    rf"{_DIRECTIVE}((c3|ds)[ -]?name\b|\w{{4}}-name\b|pray[ _-]?file\b|desc\s*="
    r"|(attach|depend|inline|link|join)\s.*\.\w)"
)
_BLOCK = re.compile(r'(?im)(^|["\d)])[ \t]*(group|inline)\s+(archive\s+)?\S{4}\s*["“]')
_LANGUAGE = re.compile(r'(?im)^[ \t]*["“][a-z]{2}-[a-z]{2}["”]')
_FIRST_CODE = re.compile(r"(?m)^[ \t]*([^\s*#])")


class Language(Enum):
    PRAY_SOURCE = "PRAY source"
    CAOS2PRAY = "CAOS2Pray"
    CAOS2COB = "CAOS2Cob"


def language_of(text: str) -> Language | None:
    """None for plain CAOS, a catalogue, a readme and so on."""
    text = text.replace("\r", "\n")
    first = _FIRST_CODE.search(text)
    # No CAOS starts so, whatever its comments say.
    if first and first[1] in '"“(' and (_BLOCK.search(text) or _LANGUAGE.search(text)):
        return Language.PRAY_SOURCE
    cob, pray = COB_HEADER.search(text), _PRAY_HEADER.search(text)
    # Only the first is a header. The other is a comment that mentions the sister format.
    if cob and pray and pray.start() < cob.start():
        cob = None
    if cob or _COB_DIRECTIVE.search(text):
        return Language.CAOS2COB
    if pray or _PRAY_DIRECTIVE.search(text):
        return Language.CAOS2PRAY
    return Language.PRAY_SOURCE if _BLOCK.search(text) else None


def is_c2_listing(text: str) -> bool:
    """pycreaturestools lists a C2 COB in what only looks like PRAY source."""
    return '"Quantity Remaining"' in text and "group agnt" in text
