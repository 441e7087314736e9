"""Help on a name of CAOS, as plain records for the terminal, the studio and other editors."""

import re
from typing import NamedTuple

from cobsmith.caos.commands import ArgumentType, NameRole, Parameter, Signature, table_for
from cobsmith.caos.legends import Legend, legends_of
from cobsmith.caos.needs import Need, Range, needs_of
from cobsmith.caos.syntax.errors import advice_on, belongs_elsewhere, nearest_name
from cobsmith.caos.syntax.pieces import OPERATOR_WORDS
from cobsmith.caos.syntax.tree import Call, Command, Variable
from cobsmith.diagnostics import listing
from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Variant
from cobsmith.remedies import Means, by

_KINDS = {NameRole.COMMAND: "command", NameRole.VALUE: "value", NameRole.VARIABLE: "variable"}
_UNDOCUMENTED = "No source says what it does."
_PLAIN_NEEDS = {
    "ownr": "OWNR, which install and remove code lack",
    "ownr-or-targ": "OWNR or TARG is not null",
    "blockable": "an event script, since install and remove code cannot wait",
    "input": "an open input stream",
    "output": "an open output stream",
}
_PART_NEEDS = {
    "": "TARG has the current part",
    "text": 'the current part was made by "pat: text" or "pat: fixd"',
    "edit": 'the current part was made by "pat: text"',
    "graph": 'the current part was made by "pat: grph"',
}
_STATES = {
    "": "is not null",
    "compound": "is a compound agent",
    "vehicle": "is a vehicle",
    "creature": "is a creature",
    "skeletal": "is a creature with limbs",
    "not-skeletal": "is not a creature with limbs",
    "targ": "is also TARG if it is a compound agent",
    "int": "holds a whole number",
    "num": "holds a number",
    "string": "holds a string",
    "nonzero": "is not 0",
    "nonempty": "is not empty",
}
_COMPARISONS = {
    "eq": "equals",
    "ne": "differs from",
    "gt": "is greater than",
    "lt": "is less than",
    "ge": "is at least",
    "le": "is at most",
}
_BIT_TESTS = {"bt": "has a bit in common with", "bf": "has no bit in common with"}
_JOINERS = {"and": "both sides hold", "or": "either side holds"}
_MOST_MENTIONS = 12


class NameHelp(NamedTuple):
    """One role of a name in one game."""

    name: str
    role: NameRole
    parameters: tuple[Parameter, ...]
    returns: tuple[ArgumentType, ...]
    summary: str
    needs: tuple[str, ...]
    """What must hold as it runs, in phrases such as "TARG is a creature"."""
    legends: tuple[Legend, ...]
    """What the numbers that it takes or yields stand for."""

    @property
    def kind(self) -> str:
        return _KINDS[self.role]

    @property
    def caption(self) -> str:
        """As in `command`, or `value: int`."""
        return f"{self.kind}: {' or '.join(self.returns)}" if self.returns else self.kind

    @property
    def usage(self) -> str:
        """As in `mesg writ agent:agent message:int`."""
        words = (f"{name}:{kind}" if name else kind for name, kind in self.parameters)
        return " ".join([self.name, *words])


def help_for(name: str, role: NameRole, variant: Variant) -> NameHelp | None:
    """`name` is in lower case, with one space between its words."""
    signature = table_for(variant)[role].signatures.get(name)
    return _help(name, role, signature, variant) if signature else None


def help_of(call: Call, variant: Variant) -> NameHelp:
    """For a node of the tree, which in Creatures 3 may be a name of Docking Station."""
    role = NameRole.COMMAND if isinstance(call, Command) else NameRole.VALUE
    assignable = table_for(variant)[NameRole.VARIABLE].signatures.get(call.name)
    if isinstance(call, Variable) or assignable is call.signature:
        role = NameRole.VARIABLE
    return _help(call.name, role, call.signature, variant)


def operator_help(word: str, variant: Variant) -> str | None:
    """What `word`, in lower case, does in a condition. None if this game has no such operator."""
    if variant.is_classic:
        relation = (_COMPARISONS | _BIT_TESTS).get(word)
    elif word in _JOINERS:
        return (
            f"In a condition: true if {_JOINERS[word]}. Both sides are always worked out, and "
            '"and" and "or" apply strictly from left to right.'
        )
    else:
        relation = _COMPARISONS.get(OPERATOR_WORDS.get(word, word))
    return relation and f"In a condition: true if the left value {relation} the right value."


def look_up(typed: str, variant: Variant) -> list[NameHelp]:
    """Every role of a name. A first word, such as `stim`, gives every name that starts with it."""
    name = " ".join(typed.lower().split())
    if found := _matches(name, variant):
        return found
    advice = advice_on(name, variant)
    if owners := [
        other for other in Variant if _matches(name, other) or operator_help(name, other)
    ]:
        advice = advice or by(Means.GAME_KIND, "name the game")
        raise CobsmithError(belongs_elsewhere(name, variant, owners), remedy=advice)
    names = (each for words in table_for(variant).values() for each in words.signatures)
    if longer := sorted(f'"{each}"' for each in names if name in each.split()):
        advice = f"it is a word of {listing(longer)}"
    remedy = advice or _mentions(name, variant) or nearest_name(name, variant, *NameRole)
    raise CobsmithError(f'{variant.title_of_game} has no "{name}"', remedy=remedy)


def _mentions(word: str, variant: Variant) -> str | None:
    """For somebody who knows the subject, such as `sound`, but not what CAOS calls it."""
    pattern = re.compile(rf"\b{re.escape(word)}s?\b", re.IGNORECASE)
    names = sorted(
        f'"{each.name}"'
        for role in table_for(variant).values()
        for each in role.signatures.values()
        if any(
            pattern.search(text or "") for text in (each.help, *(p.name for p in each.parameters))
        )
    )
    if not (word and names):
        return None
    return f"the word is in the help on {listing(names, _MOST_MENTIONS)}"


def _matches(typed: str, variant: Variant) -> list[NameHelp]:
    words, found = _words(typed), dict[tuple[str, str], NameHelp]()
    for role in (NameRole.COMMAND, NameRole.VARIABLE, NameRole.VALUE):
        for spelling, signature in table_for(variant)[role].signatures.items():
            name = spelling if spelling == typed else signature.name
            # A variable has a row for writing and a row for reading, which often say the same.
            key = name, signature.help or role
            if words and _words(name)[: len(words)] == words and key not in found:
                found[key] = _help(name, role, signature, variant)
    return [each for each in found.values() if each.name == typed] or [*found.values()]


def _words(name: str) -> list[str]:
    """The colon of `new: simp` is easily forgotten."""
    return name.replace(":", " ").split()


def _help(name: str, role: NameRole, signature: Signature, variant: Variant) -> NameHelp:
    needs = (_phrase(need, signature) for need in needs_of(signature))
    return NameHelp(
        name,
        role,
        signature.parameters,
        signature.returns,
        signature.help or _UNDOCUMENTED,
        tuple(needs),
        tuple(legends_of(signature, variant)),
    )


def _phrase(need: Need, signature: Signature) -> str:
    subject, index, state, nullable = need
    if subject == "part" and isinstance(state, str):
        return _PART_NEEDS[state]
    if subject in _PLAIN_NEEDS:
        return _PLAIN_NEEDS[subject]
    who = "TARG" if index is None else signature.parameters[index].name or f"argument {index + 1}"
    if isinstance(state, Range):
        bounds = f"from {state.low} to {state.high}" if state.high else f"at least {state.low}"
        return f"{who} is {bounds}" + ("" if state.checked else ", which the game does not check")
    return f"{who} {_STATES[state]}" + (", or is null" if nullable else "")
