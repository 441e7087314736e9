"""Telling whether code for Creatures 3 or Docking Station ran, on routes that give no status.

The code is made to print one mark as it starts, and another wherever it can end. A reply that lacks
the second mark is an error, whatever its wording.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.game.live.engine_errors import is_error
from cobsmith.game.live.transports.base import Reply
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceText, TextEdit, apply_edits

_BEGUN = "<cobsmith>"
_ENDED = "</cobsmith>"
_OPENING = f'outs "{_BEGUN}"'
_CLOSING = f'outs "{_ENDED}"'
# Running into a subroutine stops a script too.
_ENDINGS = ("stop", "subr", "endm")
_BEFORE_A_LABEL = ("gsub", "subr", "goto")
_REDIRECTIONS = (("file", "oope"), ("file", "oclo"))


class MarkedCode(NamedTuple):
    text: str
    shows_end: bool
    """False for code that takes over the output, since the mark would go into its file."""

    def read(self, reply: Reply) -> Reply:
        """The reply without the marks, and failed unless they show that the code ran."""
        if self.shows_end:
            ran = reply.text.rstrip().endswith(_ENDED)
        else:
            ran = reply.text.startswith(_BEGUN) and not is_error(reply.text)
        text = reply.text
        for ours in (_OPENING, _CLOSING, _BEGUN, _ENDED):
            text = text.replace(ours, "")
        return Reply(text, failed=reply.failed or not ran)


def mark(code: str, variant: Variant) -> MarkedCode:
    """`code` is on one line, as the game's loader joins it."""
    tokens = Tokens(SourceText(code), variant, stored=False)
    words = [text.lower() for text in tokens.texts]
    if any(pair in _REDIRECTIONS for pair in pairwise(words)):
        return MarkedCode(f"{_OPENING} {code}", shows_end=False)
    # A comment hides the rest of the line.
    last = tokens.comments[0].start if tokens.comments else len(code)
    edits = [TextEdit(at, at, f"{_CLOSING} ") for at in _early_ends(words, tokens.starts)]
    edits.append(TextEdit(last, last, f" {_CLOSING} "))
    return MarkedCode(f"{_OPENING} {apply_edits(code, edits)}".rstrip(), shows_end=True)


def _early_ends(words: list[str], starts: Sequence[int]) -> Iterator[int]:
    for (before, word), start in zip(pairwise(["", *words]), starts, strict=True):
        if word in _ENDINGS and before not in _BEFORE_A_LABEL:
            yield start
