"""The one layout of CAOS. Only spaces and tabs change, so every word stays on its line.

A text is taken as words and comments with a gap before each. A gap that holds a line end gives the
indentation, which comes from the tree. Any other gap is the spacing within a line.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from cobsmith.caos.commands import Nesting
from cobsmith.caos.engine_loader import LONGEST_LINE
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import Command, Error, Program, ScriptSlice
from cobsmith.sourcetext import LINE_END

BLANKS = " \t"
_INDENT = "  "
_DEEPEST = 20
_CONTINUATION = 2
"""Levels for the further lines of a command. With 1, a long condition would look like its body."""
_LINE_AND_END = re.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")
_IN_BYTE_STRING = re.compile(r"(\*[^\r\n]*)|[\[\]]|[^\s\[\]]+")


class Spacing(Enum):
    """What may be done to the gaps between the words of a line."""

    FREE = auto()
    """The later games ignore them."""
    KEPT = auto()
    """The first two games step over exactly one character, so every blank counts."""
    FLATTENED = auto()
    """CAOS2Cob stores one separator however many were typed. `anim[12]` must still get no space."""


class _Piece(NamedTuple):
    start: int
    end: int
    is_comment: bool = False


def lay_out(program: Program, spacing: Spacing) -> str:
    text, previous = program.text, _Piece(0, 0)
    parts: list[str] = []
    for piece, depth in _indented(program):
        gap, word = text[previous.end : piece.start], text[piece.start : piece.end]
        if not parts or LINE_END.search(gap):
            gap = _across_lines(gap, depth if word else 0)
        elif piece.is_comment or not word:
            gap = gap.rstrip(BLANKS) + (" " if word else "")
        else:
            gap = _within_line(gap, spacing, hugs=parts[-1] == "[" or word == "]")
        parts += [gap, word.rstrip(BLANKS) if piece.is_comment else word]
        previous = piece
    return _sparing_fragile_lines(text, "".join(parts))


def indentation(depth: int) -> str:
    return _INDENT * min(depth, _DEEPEST)


def depths(program: Program) -> Iterator[tuple[Command | Error, int]]:
    """Each statement in the order of the text, with the number of blocks and markers around it."""
    for part in program.parts:
        if not isinstance(part, ScriptSlice):
            yield part, 0
            continue
        if part.header:
            yield part.header, 0
        for statement, blocks in part.nested():
            yield statement, len(blocks) + (part.header is not None)
        if part.closer:
            yield part.closer, 0


def _indented(program: Program) -> Iterator[tuple[_Piece, int]]:
    """Each piece with its depth, should it start a line. An empty piece ends the text."""
    own, above = _statement_depths(program)
    comments: list[_Piece] = []
    continued = 0
    for piece in sorted(_pieces(program)):
        if piece.is_comment:
            comments.append(piece)
            continue
        yield from ((comment, above.get(piece.start, continued)) for comment in comments)
        comments.clear()
        yield piece, own.get(piece.start, continued)
        if piece.start in own:
            continued = own[piece.start] + _CONTINUATION


def _statement_depths(program: Program) -> tuple[dict[int, int], dict[int, int]]:
    """By offset, the depth of each statement and the depth of the comments above it.

    A comment goes with the next statement, unless it is the last or the only thing in its block.
    """
    own, above = {}, {}
    inside, is_empty = 0, False
    for statement, depth in depths(program):
        nesting = statement.signature.nesting if isinstance(statement, Command) else None
        is_last = nesting is Nesting.CLOSE or (nesting is Nesting.CONTINUE and is_empty)
        own[statement.start], above[statement.start] = depth, inside if is_last else depth
        is_empty = nesting in (Nesting.OPEN, Nesting.CONTINUE)
        inside = depth + is_empty
    above[len(program.text)] = inside
    return own, above


def _pieces(program: Program) -> Iterator[_Piece]:
    text, has_byte_strings = program.text, not program.variant.is_classic
    for token in Tokens(program.source, program.variant, stored=False):
        if has_byte_strings and token.kind is TokenKind.BRACKETS:
            inner = _IN_BYTE_STRING.finditer(text, token.start, token.end)
            yield from (_Piece(*found.span(), is_comment=bool(found[1])) for found in inner)
        else:
            yield _Piece(token.start, token.end)
    yield from (_Piece(*comment, is_comment=True) for comment in program.comments)
    yield _Piece(len(text), len(text))


def _across_lines(gap: str, depth: int) -> str:
    """In the first two games a gap can hold commas, and the blanks next to a comma count."""
    gap = re.sub(r"(?<![ \t])[ \t]++(?=[\r\n])", "", gap)
    last_line = max(gap.rfind("\n"), gap.rfind("\r")) + 1
    return gap[:last_line] + indentation(depth) + gap[last_line:].lstrip(BLANKS)


def _within_line(gap: str, spacing: Spacing, *, hugs: bool) -> str:
    if spacing is Spacing.FREE:
        return gap.strip(BLANKS) or ("" if hugs else " ")
    if spacing is Spacing.KEPT or not gap:
        return gap
    return re.sub("[ \t]", "", gap) or " "


def _sparing_fragile_lines(text: str, laid_out: str) -> str:
    lines = zip(_LINE_AND_END.findall(text), _LINE_AND_END.findall(laid_out), strict=False)
    return "".join(old if _is_fragile(old) or _is_fragile(new) else new for old, new in lines)


def _is_fragile(line: str) -> bool:
    """Whether the loader's buffer ends in this line, where one blank more or less moves the cut."""
    return len(line.encode(errors="replace")) >= LONGEST_LINE
