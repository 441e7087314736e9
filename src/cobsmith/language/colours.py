"""What each word of a script is, for an editor to colour.

A word such as `pose` is both a command and a value, so no pattern of an editor's own can tell.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from cobsmith.caos.commands import ArgumentType
from cobsmith.caos.syntax.tree import Call, Command, Condition, Token, TokenKind, Variable
from cobsmith.language.document import Document
from cobsmith.language.seats import Seat, seated


class WordKind(StrEnum):
    FLOW = "flow"
    COMMAND = "command"
    VALUE = "value"
    VARIABLE = "variable"
    LABEL = "label"
    OPERATOR = "operator"
    NUMBER = "number"
    STRING = "string"
    COMMENT = "comment"
    DIRECTIVE = "directive"


class Word(NamedTuple):
    start: int
    end: int
    kind: WordKind


_JUMPS = ("gsub", "goto", "stop")


def words(document: Document) -> list[Word]:
    """In the order of the text. What cannot be parsed is left out."""
    found = [word for command in document.program.commands for word in _words_of(command)]
    for start, end in document.program.comments:
        is_directive = document.text.startswith("*#", start)
        found.append(Word(start, end, WordKind.DIRECTIVE if is_directive else WordKind.COMMENT))
    return sorted(found)


def _words_of(command: Command) -> Iterator[Word]:
    steers = command.signature.block or command.name in _JUMPS
    yield _word(command, WordKind.FLOW if steers else WordKind.COMMAND)
    yield from (_word(node, _kind(node, seat)) for node, seat in seated(command))
    parts = (command.condition or Condition([])).arguments
    yield from (_word(part, WordKind.OPERATOR) for part in parts if isinstance(part, Token))


def _word(node: Call | Token, kind: WordKind) -> Word:
    return Word(node.start, node.start + len(node.text), kind)


def _kind(node: Call | Token, seat: Seat) -> WordKind:
    if isinstance(node, Call):
        return WordKind.VARIABLE if isinstance(node, Variable) else WordKind.VALUE
    if seat.is_operator:
        return WordKind.OPERATOR
    if seat.grammar is ArgumentType.LABEL:
        return WordKind.LABEL
    return WordKind.NUMBER if node.kind in (TokenKind.INTEGER, TokenKind.FLOAT) else WordKind.STRING
