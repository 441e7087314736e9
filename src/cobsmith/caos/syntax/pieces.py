"""A token apart from its place: its kind, and what it stands for."""

import re
from enum import StrEnum

OPERATOR_WORDS = {"=": "eq", "<>": "ne", ">": "gt", "<": "lt", ">=": "ge", "<=": "le"}
BIT_TESTS = ("bt", "bf")
"""Only in the first two games."""
OPERATORS = {*OPERATOR_WORDS, *OPERATOR_WORDS.values(), *BIT_TESTS}
JOINERS = ("and", "or")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}


class TokenKind(StrEnum):
    WORD = "word"
    INTEGER = "integer"
    FLOAT = "float"
    STRING = "string"
    BRACKETS = "brackets"
    OPERATOR = "operator"
    PICTURE = "picture"
    END = "end"


_INTEGER = TokenKind.INTEGER


class Piece:
    """A token and the trivia before it, without a place. Equal tokens of a text share a piece."""

    __slots__ = ("integer", "kind", "text", "trivia")

    def __init__(self, trivia: str, text: str, kind: TokenKind) -> None:
        self.trivia = trivia
        self.text = text
        self.kind = kind
        self.integer = _integer(text) if kind is _INTEGER else None

    @property
    def value(self) -> int | float | str:
        return literal_value(self.text, self.kind)


def literal_value(text: str, kind: TokenKind) -> int | float | str:
    """What a token stands for, without quotes, escapes or brackets."""
    if kind is TokenKind.INTEGER:
        return _integer(text)
    if kind is TokenKind.FLOAT:
        return float(text)
    if kind is TokenKind.STRING:
        return _unescaped(text[1:].removesuffix('"'))
    return text[1:].removesuffix("]") if kind is TokenKind.BRACKETS else text


def _integer(text: str) -> int:
    if text[0] == "'":
        return ord(_unescaped(text[1:-1]))
    return int(text[1:], 2) if text[0] == "%" else int(text)


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
