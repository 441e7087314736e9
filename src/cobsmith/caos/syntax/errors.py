"""Saying why a name or an argument does not belong where it stands, and what was meant."""

import re
from collections.abc import Sequence
from functools import lru_cache

from cobsmith.caos.commands import ArgumentType, NameRole, Signature, table_for
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.tree import Call, Command, Node, Token
from cobsmith.diagnostics import did_you_mean, listing
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import advice_on_invisible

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
    "&&": "and",
    "||": "or",
}
_LOOKALIKES = {
    "“”„": 'use the straight quote " instead of curly ones',
    "‘’": "use the straight quote ' instead of curly ones",
    "–—−": "use a plain - instead of the dash",
}


def look_up(
    tokens: Tokens, index: int, role: NameRole, variant: Variant
) -> tuple[str, Signature | None]:
    """The name that starts at `index`, and its signature if `variant` has it in this role."""
    vocabulary = table_for(variant)[role]
    name = tokens.name_at(index, vocabulary.prefixes)
    return name, vocabulary.find(name)


def explain_name(
    tokens: Tokens, index: int, role: NameRole, variant: Variant, *, suggest: bool
) -> Problem:
    """The problem with the word at `index`, which `variant` lacks in this role."""
    token = tokens[index]
    for other_role in reversed(NameRole):
        name, signature = look_up(tokens, index, other_role, variant)
        if signature:
            return _wrong_role(token, name, role, other_role, variant)
    elsewhere = {other: look_up(tokens, index, role, other) for other in Variant}
    if owners := [other for other, (_, signature) in elsewhere.items() if signature]:
        return wrong_game(token, elsewhere[owners[0]][0], variant, owners)
    name = elsewhere[variant][0][:40]
    remedy = advice_on(name, variant) or (nearest_name(name, variant, role) if suggest else None)
    return token.problem(ProblemKind.UNKNOWN_NAME, f'"{name}" is not {_ROLE_NAMES[role]}', remedy)


def wrong_game(token: Token, name: str, variant: Variant, owners: list[Variant]) -> Problem:
    message, remedy = belongs_elsewhere(name, variant, owners), advice_on(name, variant)
    return token.problem(ProblemKind.WRONG_GAME, message, remedy)._replace(name=name)


def belongs_elsewhere(name: str, variant: Variant, owners: list[Variant]) -> str:
    # Few people have the children's games, so they are named only when nothing else has the word.
    titles = [owner.title_of_game for owner in owners if owner is not Variant.CV]
    games = listing(titles or [Variant.CV.title_of_game])
    return f'{variant.title_of_game} has no "{name}"; it belongs to {games}'


def _wrong_role(
    token: Token, name: str, wanted: NameRole, actual: NameRole, variant: Variant
) -> Problem:
    remedy = None
    if wanted is NameRole.COMMAND and actual is NameRole.VARIABLE:
        remedy = f'to assign to it, write "setv {name}"'
    elif wanted is NameRole.VARIABLE and table_for(variant)[NameRole.COMMAND].find(name):
        remedy = f'in {variant.title_of_game} "{name}" is a command of its own, without "setv"'
    elif wanted is NameRole.COMMAND:
        remedy = "see whether the command before it has too many arguments"
    message = f'"{name}" is {_ROLE_NAMES[actual]}, but {_ROLE_NAMES[wanted]} is needed here'
    return token.problem(ProblemKind.WRONG_ROLE, message, remedy)


def advice_on(name: str, variant: Variant) -> str | None:
    """A remedy for the mistakes that are more than a slip of the finger."""
    if invisible := advice_on_invisible(name):
        return invisible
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
    lacks_colon = f"{name}:" in table_for(variant)[NameRole.COMMAND].prefixes
    meant = f"{name}:" if lacks_colon else _FROM_OTHER_LANGUAGES.get(name)
    return meant and f'did you mean "{meant}"?'


@lru_cache(maxsize=1024)
def nearest_name(name: str, variant: Variant, *roles: NameRole) -> str | None:
    names = [other for role in roles for other in table_for(variant)[role].signatures]
    # Among four-letter words many are one letter apart, so swapped letters are the better guess.
    swapped = [other for other in names if sorted(other) == sorted(name)]
    return did_you_mean(name, swapped) or did_you_mean(name, names)


def surplus(token: Token, before: Sequence[Node]) -> Problem:
    """The problem with a literal that stands for a command. `before` is the previous statement."""
    remedy = None
    if before and isinstance(last := before[0], Command) and last.complete:
        remedy = f'"{last.name}" before it {_usage(last.signature)}'
    message = f"a command is needed here, not {token.text[:20]}"
    return token.problem(ProblemKind.ARGUMENTS, message, remedy)


def unsuitable(
    token: Token, given: str, owner: Call, wanted: ArgumentType, variant: Variant
) -> Problem:
    message = f'"{owner.name}" needs {wanted.phrase} here, not {given}'
    remedy = f"it {_usage(owner.signature)}"
    is_condition = ArgumentType.CONDITION in owner.signature.grammar
    if given == "=":
        remedy = 'write one "=", or "eq"' if is_condition else 'leave out the "="'
    elif owner.name in ("setv", "sets", "seta") and not variant.is_classic:
        remedy = '"setv" assigns a number, "sets" a string and "seta" an agent'
    elif is_condition:
        remedy = "both sides of a comparison must be of one type"
    return token.problem(ProblemKind.ARGUMENTS, message, remedy)


def perhaps_unquoted(problem: Problem, word: str) -> Problem:
    """For a word that stands where a string is needed."""
    if problem.kind is not ProblemKind.UNKNOWN_NAME or not re.fullmatch(r"[\w.-]{1,40}", word):
        return problem
    quoting = f'if it is meant as a string, write "{word}" with the quotes'
    return problem._replace(remedy=f"{quoting}; or {problem.remedy}" if problem.remedy else quoting)


def no_comparison(command: Command, found: Token | None) -> Problem:
    """`found` stands where the operator belongs. None if the condition just ends there."""
    message = f'the condition of "{command.name}" needs a comparison'
    if found is None:
        return command.problem(ProblemKind.ARGUMENTS, message, 'add one, such as "ne 0"')
    remedy = 'write "ne"' if found.text.startswith("!") else "use eq, ne, gt, lt, ge or le"
    return found.problem(ProblemKind.ARGUMENTS, f"{message} here", remedy)


def too_few(owner: Call, wanted: ArgumentType | None = None) -> Problem:
    message = f'"{owner.name}" has too few arguments'
    message += f": {wanted.phrase} is missing" if wanted else ""
    return owner.problem(ProblemKind.ARGUMENTS, message, f"it {_usage(owner.signature)}")


def _usage(signature: Signature) -> str:
    phrases = [wanted.phrase for wanted in signature.grammar]
    if len(phrases) < 2:
        return f"takes {phrases[0] if phrases else 'no arguments'}"
    names = [parameter.name for parameter in signature.parameters]
    are_numbers = set(signature.grammar) == {ArgumentType.NUMBER}
    total = f"takes {len(phrases)} {'numbers' if are_numbers else 'arguments'}"
    if all(names) and (are_numbers or len(names) > 2):
        return f"{total}: {', '.join(names)}"
    return total if are_numbers else f"takes {', '.join(phrases[:-1])} and {phrases[-1]}"
