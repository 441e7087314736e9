"""What each word of a script is, for the studio and for editors to colour.

A word such as `pose` is both a command and a value, so only the parser can tell.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from cobsmith.caos.commands import ArgumentType
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.pieces import JOINERS, OPERATORS, TokenKind
from cobsmith.caos.syntax.tree import Command, Leaf, Program, Token, Variable
from cobsmith.errors import LimitError
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import LINE_END

_JUMPS = ("gsub", "goto", "stop")


class Style(StrEnum):
    PLAIN = "plain"
    FLOW = "flow"
    """A command that opens, divides or closes a block, or that jumps."""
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
    style: Style


class StyledText(NamedTuple):
    style: Style
    text: str


def styled_words(program: Program) -> list[Word]:
    """In the order of the text. What cannot be parsed is left out."""
    words = [
        Word(leaf.start, leaf.start + len(leaf.text), _style(leaf, command))
        for command in program.commands
        for leaf in command.leaves()
    ]
    for start, end in program.comments:
        is_directive = program.text.startswith("*#", start)
        words.append(Word(start, end, Style.DIRECTIVE if is_directive else Style.COMMENT))
    return sorted(words)


def _style(leaf: Leaf, command: Command) -> Style:
    if leaf is command:
        return Style.FLOW if command.signature.block or command.name in _JUMPS else Style.COMMAND
    if not isinstance(leaf, Token):
        return Style.VARIABLE if isinstance(leaf, Variable) else Style.VALUE
    if ArgumentType.LABEL in command.signature.grammar:
        return Style.LABEL
    if command.condition and leaf.text.lower() in (*OPERATORS, *JOINERS):
        return Style.OPERATOR
    return Style.NUMBER if leaf.kind in (TokenKind.INTEGER, TokenKind.FLOAT) else Style.STRING


def highlight(
    text: str, variant: Variant, limits: Limits = DEFAULT_LIMITS
) -> list[list[StyledText]]:
    """The lines, in pieces that add up to the text. What cannot be parsed is plain."""
    try:
        words = styled_words(parse(text, variant, limits))
    except LimitError:
        words = []
    lines: list[list[StyledText]] = [[]]
    for style, stretch in _stretches(text, words):
        for number, piece in enumerate(LINE_END.split(stretch)):
            if number:
                lines.append([])
            if piece:
                lines[-1].append(StyledText(style, piece))
    return lines


def _stretches(text: str, words: list[Word]) -> Iterator[StyledText]:
    done = 0
    for start, end, style in words:
        if start >= done:
            yield StyledText(Style.PLAIN, text[done:start])
            yield StyledText(style, text[start:end])
            done = end
    yield StyledText(Style.PLAIN, text[done:])
