"""A script as lines of classed pieces, for showing it in colour. Joined again they are the text."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Call, Command, Program, Token, TokenKind
from cobsmith.errors import LimitError
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import LINE_END


class Style(StrEnum):
    PLAIN = "plain"
    FLOW = "flow"
    """A command that opens, divides or closes a block."""
    COMMAND = "command"
    VALUE = "value"
    NUMBER = "number"
    STRING = "string"
    COMMENT = "comment"


class StyledText(NamedTuple):
    style: Style
    text: str


class _Mark(NamedTuple):
    start: int
    end: int
    style: Style


_LITERALS = {
    TokenKind.INTEGER: Style.NUMBER,
    TokenKind.FLOAT: Style.NUMBER,
    TokenKind.STRING: Style.STRING,
    TokenKind.BRACKETS: Style.STRING,
    TokenKind.PICTURE: Style.STRING,
}


def highlight(
    text: str, variant: Variant, limits: Limits = DEFAULT_LIMITS
) -> list[list[StyledText]]:
    """What cannot be parsed is plain."""
    try:
        marks = sorted(_marks(parse(text, variant, limits)))
    except LimitError:
        marks = []
    lines: list[list[StyledText]] = [[]]
    for style, stretch in _stretches(text, marks):
        for number, piece in enumerate(LINE_END.split(stretch)):
            if number:
                lines.append([])
            if piece:
                lines[-1].append(StyledText(style, piece))
    return lines


def _stretches(text: str, marks: list[_Mark]) -> Iterator[StyledText]:
    done = 0
    for start, end, style in marks:
        if start >= done:
            yield StyledText(Style.PLAIN, text[done:start])
            yield StyledText(style, text[start:end])
            done = end
    yield StyledText(Style.PLAIN, text[done:])


def _marks(program: Program) -> Iterator[_Mark]:
    yield from (_Mark(comment.start, comment.end, Style.COMMENT) for comment in program.comments)
    for leaf in program.leaves():
        style = _LITERALS.get(leaf.kind) if isinstance(leaf, Token) else None
        if isinstance(leaf, Command):
            style = Style.FLOW if leaf.signature.block else Style.COMMAND
        elif isinstance(leaf, Call):
            style = Style.VALUE
        if style:
            yield _Mark(leaf.start, leaf.start + len(leaf.text), style)
