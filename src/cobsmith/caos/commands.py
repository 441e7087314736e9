"""The signature of every name in CAOS, which has no punctuation to show where arguments end.

`commands.tsv` has a row for each variant, name and role. A variant's rows are read on first use.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from functools import cache
from pathlib import Path

from cobsmith.profiles.games import Variant


class NameRole(StrEnum):
    COMMAND = "command"
    VALUE = "rvalue"
    VARIABLE = "lvalue"


class ArgumentType(StrEnum):
    """What an argument must be. The value is how messages name it."""

    NUMBER = "a number"
    STRING = "a string"
    AGENT = "an agent"
    ANY = "a value"
    VARIABLE = "a variable"
    CONDITION = "a condition"
    LABEL = "a label"
    BYTES = "a list of bytes"
    TOKEN = "a four-character name"
    TEXT = "text in square brackets"
    ANIMATION = "an animation in square brackets"
    PICTURE = "a picture size"
    POINTS = "points"


class Nesting(Enum):
    OPEN = "open"
    CONTINUE = "continue"
    CLOSE = "close"


VALUE_TYPES = frozenset(
    {ArgumentType.NUMBER, ArgumentType.STRING, ArgumentType.AGENT, ArgumentType.ANY}
)
SCRIPT = "script"
SUBROUTINE = "subr"


@dataclass(frozen=True, slots=True)
class Signature:
    name: str
    words: int
    parameters: tuple[ArgumentType, ...]
    serves_as: frozenset[ArgumentType]
    """The types of argument that it can stand for."""
    nesting: Nesting | None
    block: str | None
    """The kind of block that it opens, continues or closes, named after the usual opener."""


@dataclass(slots=True)
class Vocabulary:
    """The names of one role in one variant."""

    signatures: dict[str, Signature] = field(default_factory=dict)
    prefixes: set[str] = field(default_factory=set)
    """The first words, and first two words, of longer names."""


Table = dict[NameRole, Vocabulary]

_TYPES = {
    **dict.fromkeys(("int", "float", "num"), ArgumentType.NUMBER),
    "string": ArgumentType.STRING,
    "agent": ArgumentType.AGENT,
    "any": ArgumentType.ANY,
    "var": ArgumentType.VARIABLE,
    "cond": ArgumentType.CONDITION,
    "label": ArgumentType.LABEL,
    "bytes": ArgumentType.BYTES,
    "token": ArgumentType.TOKEN,
    "text": ArgumentType.TEXT,
    "anim": ArgumentType.ANIMATION,
    "pict": ArgumentType.PICTURE,
    "points": ArgumentType.POINTS,
}
# In the first two games an agent is a plain integer, and there is no other kind of value.
_CLASSIC_TYPES = {**_TYPES, "agent": ArgumentType.NUMBER, "any": ArgumentType.NUMBER}


@cache
def table_for(variant: Variant) -> Table:
    table = {role: Vocabulary() for role in NameRole}
    types = _CLASSIC_TYPES if variant.is_classic else _TYPES
    for row in _rows(variant):
        family, role, returns, parameters, block_use = row.split("\t")
        nesting, _, block = block_use.partition(":")
        shape = (
            tuple(types[word] for word in parameters.split() if word != "-"),
            _serves_as({types[word] for word in returns.split("|") if word != "-"}),
            Nesting(nesting) if block else None,
            block or None,
        )
        vocabulary, words = table[NameRole(role)], family.split()
        vocabulary.prefixes.update(" ".join(words[:length]) for length in range(1, len(words)))
        for name in _members(family, variant):
            vocabulary.signatures[name] = Signature(name, len(words), *shape)
    return table


def _rows(variant: Variant) -> Iterator[str]:
    lead = f"{variant.name}\t"
    with Path(__file__).with_name("commands.tsv").open(encoding="ascii") as rows:
        yield from (row[len(lead) :].rstrip() for row in rows if row.startswith(lead))


def _serves_as(returned: set[ArgumentType]) -> frozenset[ArgumentType]:
    if ArgumentType.ANY in returned:
        return VALUE_TYPES
    return frozenset(returned and returned | {ArgumentType.ANY})


def _members(name: str, variant: Variant) -> list[str]:
    """The numbered variables that a row stands for, or else just its name."""
    if name in ("vaxx", "ovxx", "mvxx"):
        return [f"{name[:2]}{number:02}" for number in range(100)]
    if name in ("varx", "obvx"):
        size = 3 if (name, variant) == ("obvx", Variant.C1) else 10
        return [f"{name[:3]}{number}" for number in range(size)]
    return [name]
