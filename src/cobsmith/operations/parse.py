"""CAOS as plain records for Python programs. The tree stays internal, and so free to change."""

import re
from dataclasses import dataclass
from functools import reduce

from cobsmith.caos.classifier import ScriptKey
from cobsmith.caos.commands import ArgumentType
from cobsmith.caos.detect import detect_variant
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import Argument, Call, Comparison, Condition, Token
from cobsmith.errors import SourceError
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game, game_named

_NAMES = (ArgumentType.TOKEN, ArgumentType.LABEL, ArgumentType.PICTURE)


@dataclass(frozen=True, slots=True)
class CaosCall:
    """A command, a value, a variable or an operator, with its arguments."""

    name: str
    arguments: tuple["int | float | str | bytes | CaosCall", ...]
    line: int


@dataclass(frozen=True, slots=True)
class CaosScript:
    role: str
    """`event`, `install` or `remove`."""
    event: ScriptKey | None
    commands: tuple[CaosCall, ...]
    """In the order of the text, however deep in blocks, and without the script's markers."""


def parse_caos(
    text: str, game: Game | str | None = None, *, limits: Limits = DEFAULT_LIMITS
) -> list[CaosScript]:
    """The scripts of a text. Raises a `SourceError` with every syntax error.

    Without `game`, the game is the one that finds the fewest mistakes.
    """
    text = code_in(text)
    named = game_named(game)
    variant = named.variant if named else detect_variant(text, limits=limits)
    program = parse(text, variant, limits)
    if program.errors:
        raise SourceError([program.diagnostic(error) for error in program.errors])
    return [
        CaosScript(script.role.value, script.key, tuple(map(_call, script.commands)))
        for script in program.scripts
    ]


def code_in(text: object) -> str:
    """The text that a Python program passes, less any byte order mark."""
    if not isinstance(text, str):
        kind = type(text).__name__
        raise TypeError(f"CAOS is given as a str, not {kind}: pass the text, as from read_text()")
    return text.removeprefix("\ufeff")


def _call(call: Call) -> CaosCall:
    # C2's `ssfc` has more arguments than parameters.
    types = dict(enumerate(call.signature.grammar))
    arguments = (_value(each, types.get(index)) for index, each in enumerate(call.arguments))
    return CaosCall(call.name, tuple(arguments), call.position.line)


def _value(node: Argument, wanted: ArgumentType | None) -> int | float | str | bytes | CaosCall:
    match node:
        case Token() if wanted in _NAMES:
            return node.text  # A sprite may be called 1234.
        case Token(kind=TokenKind.BRACKETS) if wanted is ArgumentType.BYTES:
            numbers = re.sub(r"\*.*", "", str(node.value)).split()
            return bytes(int(number[-3:]) for number in numbers)
        case Token():
            return node.value
        case Call():
            return _call(node)
        case Comparison():
            return _comparison(node)
        case Condition():
            first, *others = map(_comparison, node.comparisons)
            return reduce(_joined, zip(node.joiners, others, strict=True), first)


def _comparison(node: Comparison) -> CaosCall:
    sides = (_value(node.left, None), _value(node.right, None))
    return CaosCall(node.operator, sides, node.position.line)


def _joined(left: CaosCall, following: tuple[str, CaosCall]) -> CaosCall:
    joiner, right = following
    return CaosCall(joiner, (left, right), left.line)
