"""Cutting CAOS2Pray's .cos files at `rscr`, and merging the parts of several files.

Markers are found by the CAOS lexer, so one inside a string, a comment or another word is none.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cobsmith.addon.script import Anchor
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.tree import Token, TokenKind
from cobsmith.formats.tokens import TypedText
from cobsmith.profiles.games import Variant
from cobsmith.sources.token import complain_of_characters, with_stand_ins

# The game gives up on a script at a longer line, even if that is a comment such as a description.
_OVERLONG_COMMENT = re.compile(r"(?m)^(?=[ \t]*\*)(.{1000}).{23,}$")


class Code(NamedTuple):
    text: str
    anchors: list[Anchor]


class CosFile:
    def __init__(self, source: TypedText) -> None:
        self.source = source
        self._tokens = list(Tokens(source, Variant.DS, stored=False))
        self._remover = next((token for token in self._tokens if _is(token, "rscr")), None)
        if not source.text.isascii():
            for token in self._tokens:
                complain_of_characters(source, token.start, token.end)

    @property
    def remover_start(self) -> int:
        return self._remover.start if self._remover else len(self.source.text)

    def script(self) -> Code:
        """Everything before `rscr`, comments included."""
        text = with_stand_ins(self.source.text[: self.remover_start])
        return Code(_OVERLONG_COMMENT.sub(r"\1", text), [Anchor(0, self.source.locate(0))])

    def remove_section(self) -> Code:
        """The code between `rscr` and `endm`, without comments."""
        tokens = [token for token in self._tokens if token.start > self.remover_start]
        length = next((n for n, t in enumerate(tokens) if _is(t, "endm")), len(tokens))
        lost = (t for t in tokens[length:] if t.kind is not TokenKind.END and not _is(t, "endm"))
        if first := next(lost, None):
            message = "the code from here on follows the remove script, and is left out"
            self.source.warn(first.start, message, 'move it above "rscr"')
        code = [t for t in tokens[:length] if t.kind is not TokenKind.END and not _is(t, "rscr")]
        merged = merge(self._lines(code))
        return merged._replace(text=merged.text.rstrip())

    def as_remover(self) -> Code:
        """A file that holds only a remove script. The word `rscr` would break that."""
        return self.remove_section() if self._remover else self.script()

    def _lines(self, tokens: list[Token]) -> Iterator[Code]:
        lines: dict[int | None, list[Token]] = {}
        for token in tokens:
            lines.setdefault(self.source.locate(token.start).line, []).append(token)
        text = self.source.text
        for number, line in enumerate(lines.values()):
            start = line[0].start
            line_start = text.rfind("\n", 0, start) + 1
            if number and text[line_start:start].isspace():
                start = line_start
            code = with_stand_ins(text[start : line[-1].end])
            yield Code(code, [Anchor(0, self.source.locate(start))])


def merge(parts: Iterable[Code]) -> Code:
    """The parts that hold anything, one after another, each starting a line."""
    pieces: list[str] = []
    anchors: list[Anchor] = []
    length = 0
    for text, own_anchors in parts:
        if not text.strip():
            continue
        if pieces and not pieces[-1].endswith("\n"):
            pieces.append("\n")
            length += 1
        anchors += [Anchor(length + offset, at) for offset, at in own_anchors]
        pieces.append(text)
        length += len(text)
    return Code("".join(pieces), anchors)


def _is(token: Token, marker: str) -> bool:
    return token.kind is TokenKind.WORD and token.text.partition("*")[0].lower() == marker
