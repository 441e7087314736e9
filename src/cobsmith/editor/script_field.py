"""Text between an add-on and a form, such that what was not changed goes back as it was.

A form has only LF line ends and real characters. An add-on may have CR LF, or UTF-8 in a format
that is meant to be Windows-1252. A C1 or C2 script is one line.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from cobsmith import codepage
from cobsmith.addon.script import Anchor, Script, anchor_lines
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.format import to_stored
from cobsmith.diagnostics import NOWHERE
from cobsmith.errors import FormatError
from cobsmith.profiles.games import Variant
from cobsmith.project.classic_scripts import Piece, split_scripts
from cobsmith.sourcetext import LINE_END

_MARKER = re.compile(r"(?m)^[ \t]*(scrp|iscr|rscr)\b")


def shown(stored: str) -> str:
    return LINE_END.sub("\n", codepage.readable(stored))


def stored_like(original: str, typed: str) -> str:
    """`typed`, with the line ends and the encoding that `original` has."""
    if typed == shown(original):
        return original
    if found := LINE_END.search(original):
        typed = typed.replace("\n", found[0])
    is_utf8 = codepage.readable(original) != original
    return codepage.decode(typed.encode(errors="replace")) if is_utf8 else typed


@dataclass
class ScriptField:
    """One text area of code. In C1 and C2, what is typed into it may be several scripts."""

    typed: str = ""
    pieces: Sequence[Piece] = ()
    original: Script | None = None

    @classmethod
    def of(cls, script: Script | None) -> "ScriptField":
        if script is None:
            return cls()
        return cls(shown(script.source), [Piece(script.role, script.text)], script)

    def retyped(self, typed: str, variant: Variant) -> "ScriptField":
        if self.original and typed == shown(self.original.source):
            return ScriptField.of(self.original)
        text = stored_like(self.original.source if self.original else "", typed)
        if not variant.is_classic:
            codepage.encode(text, "the script")
            pieces = [Piece(ScriptRole.FILE, text)] if text.strip() else []
        else:
            pieces = _classic_pieces(text)
            for piece in pieces:
                codepage.encode(piece.stored, "the script")
        return ScriptField(typed, pieces, self.original)


def _classic_pieces(text: str) -> list[Piece]:
    stored, markers = to_stored(text), _MARKER.findall(text)
    is_event = stored.startswith("scrp")
    # One script is taken whole: it may have subroutines after its `endm`.
    if markers != ["scrp"] * is_event:
        return list(split_scripts(text, NOWHERE))
    role = ScriptRole.EVENT if is_event else ScriptRole.INSTALL
    return [Piece(role, stored, anchor_lines(stored, text, NOWHERE))] if stored else []


def refuse_removers(box: ScriptField) -> None:
    if any(piece.role is ScriptRole.REMOVE and piece.anchors for piece in box.pieces):
        raise FormatError('this game has no "rscr" section', remedy="move that code to the remover")


def typed_line(script: Script, line: int, anchors: Sequence[Anchor]) -> int:
    """Where a line of `script.source` was typed."""
    if not anchors:
        return line
    own = anchor_lines(script.text, script.source, NOWHERE)
    offset = next((anchor.offset for anchor in own if anchor.at.line == line), 0)
    index = bisect_right(anchors, offset, key=lambda anchor: anchor.offset)
    return anchors[max(0, index - 1)].at.line or 1
