"""Which event scripts a text installs, found without parsing it.

Listing an add-on needs only this, so it is kept apart from the parser and its table. The script
facts use it too, to tell the scripts that the game installs from those that it passes over.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.profiles.games import Variant

# The later games' loader sees a marker only in lower case, at the start of a line.
_MODERN = r"(?m)^[ \t]*(?:(?P<stop>rscr)\b|(?P<scrp>scrp)" + r"([ \t]+-?[0-9]{1,10})" * 4 + ")"
_CLASSIC = (
    r"(?i)\[[^\]\r\n]*\]?|(?<![^\s,])(?:\*[^\r\n]*|dde:[ \t,]+scrp"
    r"|(?:snd[celq]|plds|tokn|gsub|subr|new:[ \t,]+[^\s,]+)[ \t,]+[^\s,]+"  # Any token may follow.
    r"|(?P<stop>endm)(?![^\s,])|(?P<scrp>scrp)" + r"([\s,]+-?[0-9]{1,10})" * 4 + ")"
)


class Header(NamedTuple):
    key: ScriptKey
    start: int


def script_keys(text: str, variant: Variant) -> list[ScriptKey]:
    """The keys under which the game really installs the scripts in `text`, in order."""
    return [header.key for header in installed_headers(text, variant)]


def installed_headers(
    text: str, variant: Variant, *, stored: bool | None = None
) -> Iterator[Header]:
    stored = variant.is_classic and (looks_stored(text) if stored is None else stored)
    for found in re.finditer(_CLASSIC if variant.is_classic else _MODERN, text):
        if found["scrp"]:
            read = _as_c1_reads if stored and variant is Variant.C1 else _as_written
            yield Header(ScriptKey(*map(read, found.groups()[2:])), found.start("scrp"))
        # In a stored script, `scrp` takes all that follows as its body, and `endm` is the end.
        if (stored and found["scrp"]) or (found["stop"] and (stored or not variant.is_classic)):
            return


def looks_stored(text: str) -> bool:
    """Whether Creatures 1 or 2 code is in the one-line form that a COB holds."""
    code = text.strip()
    return "\n" not in code and "\r" not in code and not code.startswith("*")


def _as_written(field: str) -> int:
    return int(field.replace(",", " ").strip())  # `int` takes fewer characters for spaces.


def _as_c1_reads(field: str) -> int:
    """Creatures 1 skips one separator, and takes a second one for a digit: `  5` is 101."""
    if field[1] not in " ,":
        return _as_written(field)
    value = 0
    for character in field[1:]:
        value = (value * 10 + ord(character) - ord("0")) & 0xFF
    return value


_THREE = r"[\s,]+([0-9]{1,10})" * 3 + r"(?![0-9.])"
_NEW_MODERN = r'(?i)"(?:\\.|[^"\\\n])*+"?|\*[^\n]*|new:\s+(?:simp|comp|vhcl)' + _THREE
_NEW_CLASSIC = r"(?i)\[[^\]]*\]?|setv[ ,](?:cls2" + _THREE + r"|clas[ ,]([0-9]{1,10}))"


def created_classifiers(text: str, variant: Variant) -> list[Classifier]:
    """In order, each once. `text` is as an add-on stores it."""
    created: dict[Classifier, None] = {}
    for found in re.finditer(_NEW_CLASSIC if variant.is_classic else _NEW_MODERN, text):
        numbers = [int(group) for group in found.groups() if group]
        if numbers:
            created[Classifier(*numbers) if numbers[1:] else Classifier.unpack(numbers[0])] = None
    return list(created)
