"""Cutting CAOS2Cob's .cos files into the scripts that a COB stores, each on one line."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cobsmith.addon.script import Anchor, anchor_lines
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.format import flatten
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Program, ScriptSlice
from cobsmith.errors import located
from cobsmith.formats.tokens import TypedText
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant
from cobsmith.sources.token import complain_of_characters, with_stand_ins

# pycreaturestools starts a new line at every comma, even one inside brackets.
_BROKEN_TEXT = re.compile(r"(?m)^([^*\[\n]*+)(\[[^\[\]\n]*+\n[^\[\]]*+\])")


class Piece(NamedTuple):
    """One script in stored form, less its `endm`. An event script keeps its header."""

    role: ScriptRole
    marked: bool
    code: str
    source: TypedText
    start: int
    typed: str
    """The text from `start` that it was made of."""


class Stored(NamedTuple):
    text: str
    anchors: list[Anchor]


def read_pieces(source: TypedText, variant: Variant, limits: Limits) -> Iterator[Piece]:
    with located(source.file):
        program = parse(_BROKEN_TEXT.sub(_mended, source.text), variant, limits)
    if program.text != source.text:
        problems, source = source.problems, TypedText(program.text, source.file)
        source.problems = problems
    for first, start, end in _scripts(program):
        typed = source.text[start:end]
        code = flatten(typed, variant, limits)
        if code != with_stand_ins(code):
            for line in re.compile(r"(?m)^[^*\n]+").finditer(typed):
                complain_of_characters(source, start + line.start(), start + line.end())
        yield Piece(
            first.role, first.header is not None, with_stand_ins(code), source, start, typed
        )


def _mended(found: re.Match[str]) -> str:
    """The lines that are saved go after the text, so that later ones keep their numbers."""
    return found[1] + re.sub(r"\n *", ",", found[2]) + "\n" * found[2].count("\n")


def _scripts(program: Program) -> Iterator[tuple[ScriptSlice, int, int]]:
    """Where each script lies. One that lacks its `endm` runs to the next."""
    scripts = program.scripts
    limits = [*(script.start for script in scripts[1:]), len(program.text)]
    for script, limit in zip(scripts, limits, strict=False):
        start = script.start if script.role is ScriptRole.EVENT else script.body_start
        yield script, start, script.closer.start if script.closer else limit


def join(pieces: Sequence[Piece]) -> Stored:
    """One script, with one `endm`. The game would stop at an earlier one."""
    text, anchors = "", []
    for piece in pieces:
        at = piece.source.locate(piece.start)
        own = anchor_lines(piece.code, piece.typed, at)
        anchors += [Anchor(len(text) + offset, place) for offset, place in own]
        text += f"{piece.code}," if piece.code else ""
    return Stored(f"{text}endm", anchors)
