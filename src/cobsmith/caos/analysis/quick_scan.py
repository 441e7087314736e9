"""A few facts about a text, found by regular expressions in place of the parser.

Listing an add-on, or reading a game's Bootstrap folder, must not wait for a parse that takes many
times as long (the `caos` benchmark measures it). No other module may scan CAOS so, and
tests/caos/analysis/test_quick_scan.py holds every answer here to the parser's.
"""

import re

from cobsmith.caos.classifier import Classifier, ScriptKey, number_as_c1_reads
from cobsmith.profiles.games import Variant

# The later games' loader sees a marker only in lower case, at the start of a line.
_HEADERS = r"(?m)^[ \t]*(?:(?P<stop>rscr)\b|(?P<scrp>scrp)" + r"([ \t]+-?[0-9]{1,10})" * 4 + ")"
_CLASSIC_HEADERS = (
    r"(?i)\[[^\]\r\n]*\]?|(?<![^\s,])(?:dde:[ \t,]+scrp"
    r"|(?:snd[celq]|plds|tokn|gsub|subr|new:[ \t,]+[^\s,]+)[ \t,]+[^\s,]+"  # Any token may follow.
    r"|(?P<stop>endm)(?![^\s,])|(?P<scrp>scrp)" + r"([\s,]+-?[0-9]{1,10})" * 4 + ")"
)
_CHARACTER_OR_COMMENT = r"'(?:\\.|[^\\\n])'|\*[^\r\n]*"
_IN_QUOTES = r'(?:\\.|[^"\\\r\n])*+'
_THREE = r"[\s,]+([0-9]{1,10})" * 3 + r"(?![0-9.])"
_CREATIONS = rf'(?i){_CHARACTER_OR_COMMENT}|"{_IN_QUOTES}"?|new:\s+(?:simp|comp|vhcl){_THREE}'
_METAROOMS = (
    rf'(?i){_CHARACTER_OR_COMMENT}|"{_IN_QUOTES}"?|(?<!\S)addm'
    + r"\s+(-?[0-9]{1,10})" * 4
    + r"(?![0-9.])"
)
_CLASSIC_CREATIONS = r"(?i)\[[^\]]*\]?|setv[ ,](?:cls2" + _THREE + r"|clas[ ,]([0-9]{1,10}))"


def script_keys(text: str, variant: Variant) -> list[ScriptKey]:
    """The keys of the event scripts that the game sees in `text`, as an add-on stores it."""
    read = number_as_c1_reads if variant is Variant.C1 else _as_written
    keys = []
    for found in re.finditer(_CLASSIC_HEADERS if variant.is_classic else _HEADERS, text):
        if found["scrp"]:
            keys.append(ScriptKey(*map(read, found.groups()[2:])))
        # In a stored script, `scrp` takes all that follows as its body, and `endm` is the end.
        if found["stop"] or (found["scrp"] and variant.is_classic):
            break
    return keys


def _as_written(field: str) -> int:
    return int(field.replace(",", " ").strip())  # `int` takes fewer characters for spaces.


def created_classifiers(text: str, variant: Variant) -> list[Classifier]:
    """The classifiers that `text`, as an add-on stores it, creates, without repeats."""
    created: dict[Classifier, None] = {}
    for found in re.finditer(_CLASSIC_CREATIONS if variant.is_classic else _CREATIONS, text):
        numbers = [int(group) for group in found.groups() if group]
        if numbers:
            created[Classifier(*numbers) if numbers[1:] else Classifier.unpack(numbers[0])] = None
    return list(created)


def metarooms(text: str) -> list[tuple[int, ...]]:
    """The x, y, width and height of each metaroom that code for the later games writes out."""
    return [tuple(map(int, numbers)) for numbers in re.findall(_METAROOMS, text) if numbers[0]]


def strings(text: str) -> list[str]:
    """The strings in code for the later games, without their quotes and with their escapes."""
    return list(filter(None, re.findall(f'{_CHARACTER_OR_COMMENT}|"({_IN_QUOTES})"?', text)))
