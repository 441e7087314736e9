"""Judging a token that stands where the grammar wants a literal of some type."""

import re
from functools import lru_cache

from cobsmith.caos.commands import ArgumentType, NameRole, Signature, table_for
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.lexer import name_at
from cobsmith.caos.syntax.tree import Token, TokenKind
from cobsmith.diagnostics import did_you_mean, listing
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
    too_long = token.text[0] == "%" and len(token.text) > 32
    if too_long or not -(2**31) <= int(token.value) < 2**32:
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
    if not token.source.text[token.start - 1].isspace():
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


_ROLE_NAMES = {
    NameRole.COMMAND: "a command",
    NameRole.VALUE: "a value",
    NameRole.VARIABLE: "a variable",
}
_VARIABLES = {
    Variant.C1: "use var0 to var9, or obv0 to obv2",
    Variant.C2: "use va00 to va99, or ov00 to ov99",
}
_FROM_OTHER_LANGUAGES = {
    "if": "doif",
    "endif": "endi",
    "elseif": "elif",
    "end": "endm",
    "return": "retn",
    "until": "untl",
}
_LOOKALIKES = {
    "“”„": 'use the straight quote " instead of curly ones',
    "‘’": "use the straight quote ' instead of curly ones",
    "\xa0": "it holds a no-break space; use an ordinary one",
    "–—−": "use a plain - instead of the dash",
}


def signature_at(
    tokens: list[Token], index: int, role: NameRole, variant: Variant
) -> Signature | None:
    vocabulary = table_for(variant)[role]
    return vocabulary.signatures.get(name_at(tokens, index, vocabulary.prefixes))


def explain_name(
    tokens: list[Token], index: int, role: NameRole, variant: Variant, *, suggest: bool
) -> Problem:
    """The problem with the word at `index`, which `variant` lacks in this role."""
    token = tokens[index]
    for other_role in reversed(NameRole):
        if signature := signature_at(tokens, index, other_role, variant):
            return _wrong_role(token, signature.name, role, other_role, variant)
    found = {v: s for v in Variant if (s := signature_at(tokens, index, role, v))}
    if found:
        return wrong_game(token, next(iter(found.values())).name, variant, list(found))
    name = name_at(tokens, index, table_for(variant)[role].prefixes)[:40]
    remedy = _advice(name, variant) or (_nearest(name, role, variant) if suggest else None)
    return token.problem(ProblemKind.UNKNOWN_NAME, f'"{name}" is not {_ROLE_NAMES[role]}', remedy)


def wrong_game(token: Token, name: str, variant: Variant, owners: list[Variant]) -> Problem:
    # Few people have the children's games, so they are named only when nothing else has the word.
    titles = [owner.title_of_game for owner in owners if owner is not Variant.CV]
    games = listing(titles or [Variant.CV.title_of_game])
    message = f'{variant.title_of_game} has no "{name}"; it belongs to {games}'
    return token.problem(ProblemKind.WRONG_GAME, message, _advice(name, variant))


def _wrong_role(
    token: Token, name: str, wanted: NameRole, actual: NameRole, variant: Variant
) -> Problem:
    remedy = None
    if wanted is NameRole.COMMAND and actual is NameRole.VARIABLE:
        remedy = f'to assign to it, write "setv {name}"'
    elif wanted is NameRole.VARIABLE and name in table_for(variant)[NameRole.COMMAND].signatures:
        remedy = f'in {variant.title_of_game} "{name}" is a command of its own, without "setv"'
    elif wanted is NameRole.COMMAND:
        remedy = "see whether the command before it has too many arguments"
    message = f'"{name}" is {_ROLE_NAMES[actual]}, but {_ROLE_NAMES[wanted]} is needed here'
    return token.problem(ProblemKind.WRONG_ROLE, message, remedy)


def _advice(name: str, variant: Variant) -> str | None:
    """A remedy for the mistakes that are more than a slip of the finger."""
    for characters, remedy in _LOOKALIKES.items():
        if any(character in name for character in characters):
            return remedy
    if re.fullmatch(r"(var?|obv|ov|mv)\d+", name):
        return _VARIABLES.get(variant, "use va00 to va99, ov00 to ov99, or mv00 to mv99")
    if name.startswith("*"):
        return "the game knows no comments, so a COB may not hold any"
    if name.startswith(("//", "/*", "#", ";")):
        return "a comment starts with *"
    if variant.is_classic and name in ("elif", "elseif"):
        return 'write "else", and a "doif" inside it'
    meant = _FROM_OTHER_LANGUAGES.get(name)
    return meant and f'did you mean "{meant}"?'


@lru_cache(maxsize=1024)
def _nearest(name: str, role: NameRole, variant: Variant) -> str | None:
    names = table_for(variant)[role].signatures
    # Among four-letter words many are one letter apart, so swapped letters are the better guess.
    swapped = [other for other in names if sorted(other) == sorted(name)]
    return did_you_mean(name, swapped) or did_you_mean(name, names)
