"""Judging a token that stands where the grammar wants a literal of some type."""

import re

from cobsmith.caos.commands import ArgumentType
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import Token
from cobsmith.profiles.games import Variant

ACCEPTED_KINDS = {
    ArgumentType.NUMBER: {TokenKind.INTEGER, TokenKind.FLOAT},
    ArgumentType.STRING: {TokenKind.STRING},
    ArgumentType.AGENT: set(),
    ArgumentType.ANY: {TokenKind.INTEGER, TokenKind.FLOAT, TokenKind.STRING},
    ArgumentType.VARIABLE: set(),
    ArgumentType.LABEL: {TokenKind.WORD},
    ArgumentType.BYTES: {TokenKind.BRACKETS},
}
# Quotes are let through so that the message can say what to write instead.
ACCEPTED_CLASSIC_KINDS = {
    **ACCEPTED_KINDS,
    ArgumentType.LABEL: {TokenKind.WORD, TokenKind.INTEGER},
    ArgumentType.TOKEN: {TokenKind.WORD, TokenKind.INTEGER, TokenKind.FLOAT, TokenKind.STRING},
    ArgumentType.TEXT: {TokenKind.BRACKETS, TokenKind.STRING},
    ArgumentType.ANIMATION: {TokenKind.BRACKETS},
    ArgumentType.PICTURE: {TokenKind.PICTURE},
}

_LONGEST_STRING = 511
_MOST_BINARY_DIGITS = 31
_LONGEST_C1_ANIMATION = 31
_SOUND_PART_OF_STRING = re.compile(r""""(?:[^"\\\x00-\x1f]|\\[nrt0"'\\])*+""")


def literal_problem(token: Token, wanted: ArgumentType, variant: Variant) -> Problem | None:
    """What is wrong with `token`, which is of one of the kinds accepted for `wanted`."""
    if token.kind is TokenKind.BRACKETS and not token.text.endswith("]"):
        return token.problem(ProblemKind.LITERAL, "this [ is never closed", "add a ]")
    if variant.is_classic:
        return _classic_problem(token, wanted, variant)
    if token.kind is TokenKind.INTEGER:
        return _integer_problem(token)
    if token.kind is TokenKind.STRING:
        return _string_problem(token)
    return _bytes_problem(token) if token.kind is TokenKind.BRACKETS else None


def _integer_problem(token: Token) -> Problem | None:
    if len(token.text) < 10:
        return None
    if token.text[0] == "%" and len(token.text) - 1 > _MOST_BINARY_DIGITS:
        message = f"the game reads at most {_MOST_BINARY_DIGITS} digits of a binary number"
        return token.problem(ProblemKind.LITERAL, message, "write it in decimal")
    if not -(2**31) <= int(token.value) < 2**32:
        return token.problem(ProblemKind.LITERAL, "this number does not fit in 32 bits")
    return None


def _string_problem(token: Token) -> Problem | None:
    sound = _SOUND_PART_OF_STRING.match(token.text)
    length = sound.end() if sound else 0
    rest, start = token.text[length:], token.start + length
    if not rest:
        remedy = 'end it with a " on the same line'
        return token.problem(ProblemKind.LITERAL, "this string is never closed", remedy)
    if rest[0] == "\\":
        message = f"{rest[:2]} is not an escape that the game knows"
        return Problem(ProblemKind.LITERAL, message, start, start + 2, "write a backslash as \\\\")
    if rest != '"':
        message = "a string may not hold a tab or another control character"
        return Problem(ProblemKind.LITERAL, message, start, start + 1, "write a tab as \\t")
    if length > _LONGEST_STRING and len(str(token.value)) > _LONGEST_STRING:
        message = f"the game has room for only {_LONGEST_STRING} characters in a string"
        return token.problem(ProblemKind.LITERAL, message, 'build it in pieces with "adds"')
    return None


def _bytes_problem(token: Token) -> Problem | None:
    if not token.trivia:
        before = token.source.text[max(0, token.start - 4) : token.start]
        if before.isalpha():
            message = f'the game reads "{before}[" as one word'
            return token.problem(ProblemKind.LITERAL, message, "put a space before the [")
    for found in re.finditer(r"\*.*|([^\s\[\]]+)", token.text):
        word = found[1]
        if word and not (re.fullmatch("0*[0-9]{1,3}", word) and int(word[-3:]) < 256):
            start, end = token.start + found.start(), token.start + found.end()
            kind = ProblemKind.LITERAL if word.lstrip("-").isdigit() else ProblemKind.FOREIGN_SYNTAX
            remedy = "write numbers from 0 to 255 with spaces between, as in [0 1 2 255]"
            return Problem(kind, f"{word[:20]} is not a byte", start, end, remedy)
    return None


def _classic_problem(token: Token, wanted: ArgumentType, variant: Variant) -> Problem | None:
    game = variant.title_of_game
    if token.kind is TokenKind.STRING:
        instead = f"[{token.value}]" if wanted is ArgumentType.TEXT else token.value
        message = f"{game} has no quoted strings"
        return token.problem(ProblemKind.FOREIGN_SYNTAX, message, f"write {instead}")
    if wanted in (ArgumentType.TOKEN, ArgumentType.LABEL) and len(token.text) != 4:
        message = f'in {game} a name has exactly four characters, and "{token.text}" does not'
        return token.problem(ProblemKind.LITERAL, message)
    if wanted is ArgumentType.NUMBER and token.kind is TokenKind.FLOAT:
        return token.problem(ProblemKind.FOREIGN_SYNTAX, f"{game} has only whole numbers")
    if wanted is ArgumentType.ANIMATION:
        return _animation_problem(token, variant)
    return _integer_problem(token) if wanted is ArgumentType.NUMBER else None


def _animation_problem(token: Token, variant: Variant) -> Problem | None:
    frames = str(token.value)
    if " " in frames:
        message = f"an animation has no spaces in {variant.title_of_game}"
        return token.problem(ProblemKind.FOREIGN_SYNTAX, message, "write it as in [0123R]")
    if variant is Variant.C1 and len(frames) > _LONGEST_C1_ANIMATION:
        message = f"the game has room for only {_LONGEST_C1_ANIMATION} characters in an animation"
        return token.problem(ProblemKind.LITERAL, message)
    return None
