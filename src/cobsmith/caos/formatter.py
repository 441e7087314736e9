"""Formatting CAOS, with a proof that the result is the same program to its author and its game.

`layout.py` is written to be harmless, and this module does not take its word for that. It reads
the result again in each way that the text will be read, and gives up at any difference.
"""

from collections.abc import Iterator

from cobsmith.caos.engine_loader import load
from cobsmith.caos.layout import BLANKS, Spacing, lay_out
from cobsmith.caos.problems import ProblemKind
from cobsmith.caos.stored_form import flatten, to_stored
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.caos.syntax.tree import Program
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.errors import SourceError
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceText

_WITHOUT_BLANKS = str.maketrans("", "", BLANKS)
_END_OF_FILE = "\x1a"
"""Some old editors end a file with Ctrl-Z."""


def format_caos(
    text: str,
    variant: Variant,
    limits: Limits = DEFAULT_LIMITS,
    policy: Policy = Policy.TYPED,
    *,
    is_caos2cob: bool = False,
) -> str:
    """Raises `SourceError` for a syntax error, or if the game might run the result differently."""
    code = text.rstrip(_END_OF_FILE)
    spacing = Spacing.FREE
    if variant.is_classic:
        spacing = Spacing.FLATTENED if is_caos2cob else Spacing.KEPT
    program = parse(code, variant, limits, policy)
    # CAOS2Cob puts names into lower case.
    errors = [e for e in program.errors if not (is_caos2cob and e.kind is ProblemKind.LETTER_CASE)]
    if errors:
        raise SourceError([program.diagnostic(error) for error in errors])
    formatted = lay_out(program, spacing)
    if formatted != code:
        _prove(program, parse(formatted, variant, limits, policy), spacing, limits)
    return formatted + text[len(code) :]


def _prove(before: Program, after: Program, spacing: Spacing, limits: Limits) -> None:
    readings = zip(*(_readings(each, spacing, limits) for each in (before, after)), strict=True)
    if all(old == new for old, new in readings) and lay_out(after, spacing) == after.text:
        return
    message, remedy = "the game might run this script differently once it is formatted", None
    if "\r" in before.text.replace("\r\n", ""):
        message += ", because it takes no lone carriage return for the end of a line"
        remedy = "save it with Windows or Unix line ends"
    raise SourceError([Diagnostic(message, remedy=remedy, severity=Severity.ERROR)])


def _readings(program: Program, spacing: Spacing, limits: Limits) -> Iterator[object]:
    """All that formatting must leave as it is."""
    text, variant = program.text, program.variant
    yield text.translate(_WITHOUT_BLANKS)
    yield [text[start:end].rstrip(BLANKS) for start, end in program.comments]
    yield _words(text, variant)
    yield [(script.role, script.key, len(script.commands)) for script in program.scripts]
    if spacing is Spacing.KEPT:
        yield to_stored(text)
    elif spacing is Spacing.FLATTENED:
        yield flatten(text, variant, limits)
    else:
        loaded = load(text, variant)
        yield [(each.key, _words(each.code, variant)) for each in loaded.events + loaded.installs]


def _words(code: str, variant: Variant) -> list[str | list[str]]:
    return [
        str(token.value).split()
        if token.kind is TokenKind.BRACKETS and not variant.is_classic
        else token.text
        for token in Tokens(SourceText(code), variant, stored=False)
    ]
