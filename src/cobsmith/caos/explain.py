"""Saying why a name does not belong where it stands, and what was probably meant."""

import re
from functools import lru_cache

from cobsmith.caos.lexer import name_at
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax import Literal
from cobsmith.caos.table import Role, Signature, table_for
from cobsmith.caos.variant import Variant
from cobsmith.diagnostics import did_you_mean, listing

_ROLE_NAMES = {Role.COMMAND: "a command", Role.VALUE: "a value", Role.VARIABLE: "a variable"}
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
    tokens: list[Literal], index: int, role: Role, variant: Variant
) -> Signature | None:
    vocabulary = table_for(variant)[role]
    return vocabulary.signatures.get(name_at(tokens, index, vocabulary.prefixes))


def explain_name(
    tokens: list[Literal], index: int, role: Role, variant: Variant, *, suggest: bool
) -> Problem:
    """The problem with the word at `index`, which `variant` lacks in this role."""
    token = tokens[index]
    for other_role in reversed(Role):
        if signature := signature_at(tokens, index, other_role, variant):
            return _wrong_role(token, signature.name, role, other_role, variant)
    found = {v: s for v in Variant if (s := signature_at(tokens, index, role, v))}
    if found:
        return wrong_game(token, next(iter(found.values())).name, variant, list(found))
    name = name_at(tokens, index, table_for(variant)[role].prefixes)[:40]
    remedy = _advice(name, variant) or (_nearest(name, role, variant) if suggest else None)
    return token.problem(ProblemKind.UNKNOWN_NAME, f'"{name}" is not {_ROLE_NAMES[role]}', remedy)


def wrong_game(token: Literal, name: str, variant: Variant, owners: list[Variant]) -> Problem:
    # Few people have the children's games, so they are named only when nothing else has the word.
    titles = [owner.title_of_game for owner in owners if owner is not Variant.CV]
    games = listing(titles or [Variant.CV.title_of_game])
    message = f'{variant.title_of_game} has no "{name}"; it belongs to {games}'
    return token.problem(ProblemKind.WRONG_GAME, message, _advice(name, variant))


def _wrong_role(token: Literal, name: str, wanted: Role, actual: Role, variant: Variant) -> Problem:
    remedy = None
    if wanted is Role.COMMAND and actual is Role.VARIABLE:
        remedy = f'to assign to it, write "setv {name}"'
    elif wanted is Role.VARIABLE and name in table_for(variant)[Role.COMMAND].signatures:
        remedy = f'in {variant.title_of_game} "{name}" is a command of its own, without "setv"'
    elif wanted is Role.COMMAND:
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
def _nearest(name: str, role: Role, variant: Variant) -> str | None:
    names = table_for(variant)[role].signatures
    # Among four-letter words many are one letter apart, so swapped letters are the better guess.
    swapped = [other for other in names if sorted(other) == sorted(name)]
    return did_you_mean(name, swapped) or did_you_mean(name, names)
