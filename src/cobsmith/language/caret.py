"""What is being typed at the caret, worked out from the few lines before it.

The text before the caret's word is parsed alone. Its last command is then short of an argument, or
it is not, and that tells what the word must be.
"""

from typing import NamedTuple

from cobsmith.caos.commands import table_for
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import Command, Token
from cobsmith.language.document import Document
from cobsmith.language.seats import Seat, free_seat
from cobsmith.sourcetext import SourceText

_LOOK_BACK = 200
"""In characters. A command may run over several lines, but is hardly ever this long."""
_CLOSERS = {TokenKind.STRING: '"', TokenKind.BRACKETS: "]"}


class Caret(NamedTuple):
    start: int
    """Of the word, or of the name of several words, that the caret is at the end of."""
    typed: str
    """From `start` to the caret. A string's opening quote is not part of it."""
    closer: str
    """Inside a string or square brackets, the character that would end it."""
    seat: Seat | None
    """None where a command can start."""
    previous: Command | None
    """The command that the word would belong to, or the whole command before it on its line."""


def caret_at(document: Document, offset: int) -> Caret | None:
    """None in a comment."""
    line_start = document.line_start(offset)
    line = document.text[line_start:offset]
    tokens = Tokens(SourceText(line), document.variant, stored=False)
    if tokens.comments:
        return None
    words = list(tokens)
    last = words.pop() if words and words[-1].end == len(line) else None
    closer = _closer_missing(last) if last else ""
    start = last.start if last else len(line)
    start = line_start + (start if closer else _start_of_name(document, line, words, start))

    # Whole lines, unless one is very long, as a stored Creatures 1 script is.
    first = max(document.line_start(max(0, start - _LOOK_BACK)), start - 10 * _LOOK_BACK)
    before = document.text[first:start]
    program = document.parse(before)
    previous = program.commands[-1] if program.commands else None
    if previous and previous.end < len(before) - len(program.trailing):
        previous = None  # Something that could not be read lies between.
    seat = free_seat(previous) if previous else None
    if previous and not seat and first + previous.end <= line_start:
        previous = None
    start += bool(closer)
    return Caret(start, document.text[start:offset], closer, seat, previous)


def _closer_missing(token: Token) -> str:
    closer = _CLOSERS.get(token.kind, "")
    return closer if len(token.text) == 1 or not token.text.endswith(closer) else ""


def _start_of_name(document: Document, line: str, words: list[Token], start: int) -> int:
    """Where `new: si` starts, given where `si` does."""
    vocabularies = table_for(document.variant).values()
    for taken in (words[-2:], words[-1:]) if words else ():
        name = " ".join(line[taken[0].start : start].lower().split())
        if any(name in vocabulary.prefixes for vocabulary in vocabularies):
            return taken[0].start
    return start
