"""A .cos file for C1 or C2 as the scripts that a COB stores, each on one line."""

import re
from collections.abc import Iterator, Sequence

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.stored_form import flatten, to_stored
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import ScriptSlice, Token
from cobsmith.errors import located
from cobsmith.formats.typed_text import TypedText, with_stand_ins
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceMap, TextEdit

_REST_OF_BRACKETS = re.compile(r"[^\[\]]*+\]")


def read_scripts(
    source: TypedText, variant: Variant, limits: Limits
) -> Iterator[tuple[ScriptSlice, SourceMap]]:
    """Each script with its stored form, less its `endm`. An event script keeps its header."""
    with located(source.file):
        limits.check("text_bytes", len(source.text), "the script's length")
        tokens = list(Tokens(source, variant, stored=False))
        typed = SourceMap.of(source).edited(filter(None, map(_rejoined, tokens)))
        program = parse(typed.text, variant, limits)
    if not source.text.isascii():
        for token in tokens:
            source.complain_of_characters(token.start, token.end)
    for script in program.scripts:
        start = script.start if script.role is ScriptRole.EVENT else script.body_start
        code = typed.part(start, script.body_end)
        yield script, code.respaced(with_stand_ins(flatten(code.text, variant, limits)), to_stored)


def _rejoined(token: Token) -> TextEdit | None:
    """pycreaturestools starts a new line at every comma, even inside brackets. This undoes that."""
    if token.kind is not TokenKind.BRACKETS or token.text.endswith("]"):
        return None
    if not (rest := _REST_OF_BRACKETS.match(token.source.text, token.end)):
        return None
    # The padding keeps the offsets of all that follows.
    return TextEdit(*rest.span(), re.sub(r"\n *", ",", rest[0]).ljust(len(rest[0]), "\n"))


def one_script(codes: Sequence[SourceMap]) -> SourceMap:
    """The codes as one script with one `endm`. The game would stop at an earlier `endm`."""
    parts = (part for code in codes for part in (code, "," if code.text else ""))
    return SourceMap.joined([*parts, "endm"])
