"""Telling the source languages apart, and from everything else, by content."""

import re
from enum import Enum
from pathlib import Path

from cobsmith import codepage
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Entry, disk_entry
from cobsmith.limits import Limits

SOURCE_SUFFIXES = (".txt", ".ps", ".pray", ".cos")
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
# Of CAOS or a catalogue: a string, a C1 or C2 text in brackets, or a comment.
_QUOTED_OR_COMMENT = re.compile(r'(")(?:[^"\\\n]|\\.)*+"?|\[[^\[\]\n]*+\]|[*#].*')


class Language(Enum):
    PRAY_SOURCE = "PRAY source"
    CAOS2PRAY = "CAOS2Pray"
    CAOS2COB = "CAOS2Cob"


def is_source_file(path: Path, limits: Limits) -> bool:
    try:
        return is_source(disk_entry(path, limits), limits)
    except (CobsmithError, OSError):
        return False


def is_source(entry: Entry, limits: Limits) -> bool:
    try:
        if entry.size > limits.tag_bytes:
            return False
        # A stray NUL must not let a script with directives pass for a plain script.
        if suffix_of(entry.name) != ".cos" and not codepage.is_text(entry.head()):
            return False
        return language_of(codepage.decode_saved(entry.read())) is not None
    except (CobsmithError, OSError):
        return False


def language_of(text: str) -> Language | None:
    """None for plain CAOS, a catalogue, a readme and so on."""
    text = text.replace("\r", "\n")
    # Most texts are plain CAOS, and a search for a word is far quicker than for a pattern.
    folded = text.casefold()
    has_header, has_directive = "caos2" in folded, "*#" in text
    has_block = ("group" in folded or "inline" in folded) and _BLOCK.search(text)
    first = _FIRST_CODE.search(text)
    # CAOS never starts with a quote or a parenthesis, so directives in comments do not count.
    if first and first[1] in '"“(' and (has_block or _LANGUAGE.search(text)):
        return Language.PRAY_SOURCE
    cob, pray = (each.search(text) if has_header else None for each in (COB_HEADER, _PRAY_HEADER))
    # Only the first is a header. The other is a comment that mentions the sister format.
    if cob and pray and pray.start() < cob.start():
        cob = None
    if cob or (has_directive and _COB_DIRECTIVE.search(text)):
        return Language.CAOS2COB
    if pray or (has_directive and _PRAY_DIRECTIVE.search(text)):
        return Language.CAOS2PRAY
    # A script may write PRAY source out, so a block counts only outside strings and comments.
    if has_block and _BLOCK.search(_QUOTED_OR_COMMENT.sub(r"\1\1", text)):
        return Language.PRAY_SOURCE
    return None


def is_c2_listing(text: str) -> bool:
    """pycreaturestools lists a C2 COB in what only looks like PRAY source."""
    return '"Quantity Remaining"' in text and "group agnt" in text
