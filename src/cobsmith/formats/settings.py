"""The syntax of `machine.cfg`, `user.cfg` and `language.cfg`: a key and a value on each line.

Players edit these files by hand. A line that the engine would reject is reported, and read as it
was evidently meant where that is plain, so one slip does not hide the whole installation.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.sourcetext import LINE_END

_WORD = r'"(?:[^"\\]|\\.)*+"|[^\s"]\S*+'
_ENTRY = re.compile(rf"({_WORD})\s*+({_WORD})\s*+(?:#.*)?")
# A Windows path typed with single backslashes, the last of which swallows the closing quote.
_UNCLOSED_PATH = re.compile(rf'({_WORD})\s*+("[^"]*\\")\s*+(?:#.*)?')
_WELL_ESCAPED = re.compile(r'(?:[^\\]|\\[nrt"\\])*+')
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_ESCAPED = str.maketrans({character: "\\" + letter for letter, character in _ESCAPES.items()})


class Settings(NamedTuple):
    values: dict[str, str]
    """Keys are case-sensitive. Of a repeated key, the last value."""
    warnings: list[Diagnostic]

    def number(self, key: str) -> int | None:
        """The value of `key`, if it is a whole number."""
        value = self.values.get(key, "").strip()
        return int(value) if re.fullmatch(r"-?[0-9]{1,9}", value) else None


def parse_settings(data: bytes) -> Settings:
    settings = Settings({}, [])
    for number, line in enumerate(LINE_END.split(codepage.decode_saved(data)), start=1):
        line = line.strip().strip("\x1a")
        if line and not line.startswith("#"):
            _read_entry(line, Location(line=number), settings)
    return settings


def write_settings(values: Mapping[str, str]) -> bytes:
    """As the engine writes them: sorted, and all in quotes."""
    lines = (
        f'"{key.translate(_ESCAPED)}" "{value.translate(_ESCAPED)}"\n'
        for key, value in sorted(values.items())
    )
    return codepage.encode("".join(lines), "a setting")


def _read_entry(line: str, at: Location, settings: Settings) -> None:
    entry = _ENTRY.fullmatch(line) or _UNCLOSED_PATH.fullmatch(line)
    if entry is None:
        settings.warnings.append(
            Diagnostic(
                "the game cannot read this line, which is not one key and one value",
                at,
                "put double quotes around a key or value that has spaces in it",
            )
        )
        return
    key, value = entry.groups()
    if not (_is_well_escaped(key) and _is_well_escaped(value)):
        settings.warnings.append(
            Diagnostic("the game cannot read a lone backslash in quotes", at, "type each one twice")
        )
    settings.values[_unquote(key)] = _unquote(value)


def _is_well_escaped(word: str) -> bool:
    return not word.startswith('"') or _WELL_ESCAPED.fullmatch(word[1:-1]) is not None


def _unquote(word: str) -> str:
    if not word.startswith('"'):
        return word
    if not _is_well_escaped(word):
        return word[1:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES[escape[1]], word[1:-1])
