"""The words, numbers and quoted strings that catalogues and PRAY source are both made of.

The engine reads both with one lexer. Ours never stops: it notes a mistake, takes the likeliest
meaning and goes on, so that one run finds every mistake.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from cobsmith.diagnostics import Severity
from cobsmith.formats.typed_text import CURLY_QUOTES, TypedText, complain_of_quote

ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", "\\": "\\", '"': '"', "'": "'"}
LINE_COMMENT = r"[#*][^\r\n]*"

_GUESSES = 50
_NUMBER = re.compile(r"[-+]?[0-9]+")
_ON_ONE_LINE = re.compile(r'"((?:[^"\\\r\n]|\\[^\r\n])*+)"')
# A quote that ends its line closes a string. One with text after it opens the next.
_OVER_LINES = re.compile(r'"((?:[^"\\]|\\.)*+)"(?=[ \t]*(?:[\r\n]|\Z))', re.DOTALL)
_WRONGLY_QUOTED = re.compile(
    rf"""[{CURLY_QUOTES}]([^"{CURLY_QUOTES}\r\n]*+)["{CURLY_QUOTES}]"""
    r"""|['‘’]([^'‘’"\r\n]*+)['‘’]"""
)


class TextTokenKind(Enum):
    WORD = auto()
    NUMBER = auto()
    STRING = auto()
    END = auto()


class TextToken(NamedTuple):
    kind: TextTokenKind
    value: str
    """For a string: without its quotes, and with its escapes decoded."""
    start: int
    end: int


class Dialect(NamedTuple):
    gap: re.Pattern[str]
    """All that may lie between two tokens. It matches nothing where there is nothing."""
    word: re.Pattern[str]
    """It matches at any character that `gap` leaves, other than a straight quote."""
    oddity: Severity
    """How bad an unknown escape, or a line break in a string, is."""


class TokenReader:
    """The base of a parser that looks one token ahead."""

    def __init__(self, source: TypedText, dialect: Dialect) -> None:
        self._source = source
        self._tokens = _tokenize(source, dialect)
        self._last = self._next = next(self._tokens)

    def _advance(self) -> TextToken:
        self._last, self._next = self._next, next(self._tokens, self._next)
        return self._last

    def _skip_line(self, offset: int) -> None:
        """Skip the rest of a line that has a mistake, without reporting more mistakes."""
        end, said = self._source.line_end(offset), len(self._source.problems)
        while self._next.kind is not TextTokenKind.END and self._next.start < end:
            del self._source.problems[said:]
            self._advance()


def _tokenize(source: TypedText, dialect: Dialect) -> Iterator[TextToken]:
    """The last token is of the kind END."""
    text, end, unclosed = source.text, 0, 0
    while (start := _end_of(dialect.gap, text, end)) < len(text):
        if found := _ON_ONE_LINE.match(text, start):
            token = _string(source, found, dialect.oddity)
        elif text[start] == '"':
            # Each guess may search all the rest of the text, so only so many are made.
            guess = _guessed_string(source, start, dialect.oddity) if unclosed < _GUESSES else None
            unclosed += guess is None or "\n" not in guess.value
            token = guess or _unclosed_string(source, start)
        elif found := _WRONGLY_QUOTED.match(text, start):
            complain_of_quote(source, start)
            token = TextToken(TextTokenKind.STRING, found[1] or found[2] or "", start, found.end())
        else:
            word = text[start : _end_of(dialect.word, text, start)]
            kind = TextTokenKind.NUMBER if _NUMBER.fullmatch(word) else TextTokenKind.WORD
            token = TextToken(kind, word, start, start + len(word))
        yield token
        end = token.end
    yield TextToken(TextTokenKind.END, "", end, end)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _string(source: TypedText, found: re.Match[str], oddity: Severity) -> TextToken:
    return TextToken(TextTokenKind.STRING, _unescaped(source, found, oddity), *found.span())


def _guessed_string(source: TypedText, start: int, oddity: Severity) -> TextToken | None:
    """A string that is closed on a later line, or by a curly quote."""
    if found := _OVER_LINES.match(source.text, start):
        remedy = r"keep it on one line, and write \n for each line break"
        source.complain(start, "this text runs over more than one line", remedy, oddity)
        return _string(source, found, oddity)
    line = source.text[start : source.line_end(start)]
    if curly := re.search(f"[{CURLY_QUOTES}]", line):
        complain_of_quote(source, start + curly.start())
        return TextToken(TextTokenKind.STRING, line[1 : curly.start()], start, start + curly.end())
    return None


def _unclosed_string(source: TypedText, start: int) -> TextToken:
    line = source.text[start : source.line_end(start)]
    escaped = line.rstrip().endswith('\\"')
    remedy = r"write \\ for a backslash before the quote" if escaped else 'end it with "'
    source.complain(start, "this text has no closing quote", remedy)
    return TextToken(TextTokenKind.STRING, line[1:], start, start + len(line))


def _unescaped(source: TypedText, string: re.Match[str], oddity: Severity) -> str:
    def meaning(found: re.Match[str]) -> str:
        if found[1] is None:
            return "\n"
        if found[1] not in ESCAPES:
            offset = string.start(1) + found.start()
            remedy = r"write \\ for a backslash"
            source.complain(offset, f"{found[0]} is not an escape", remedy, oddity)
        return ESCAPES.get(found[1], found[1])

    return re.sub(r"\\(.)|\r\n?", meaning, string[1])


def quoted(value: str) -> str:
    """`value` as a string that every version of the engine reads back."""
    spelt = {meant: f"\\{letter}" for letter, meant in ESCAPES.items() if letter != "'"}
    return '"' + value.translate(str.maketrans(spelt)) + '"'
