"""What is known of every name in CAOS, which has no punctuation to show where arguments end.

The facts are in `commands.tsv`, whose columns docs/contributing.md describes. A row serves
every variant that it lists, and is parsed when its name is first looked up.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.profiles.games import Variant


class NameRole(StrEnum):
    COMMAND = "command"
    VALUE = "rvalue"
    VARIABLE = "lvalue"


class ArgumentType(StrEnum):
    INTEGER = "int"
    FLOAT = "float"
    NUMBER = "num"
    STRING = "string"
    AGENT = "agent"
    ANY = "any"
    VARIABLE = "var"
    CONDITION = "cond"
    LABEL = "label"
    BYTES = "bytes"
    TOKEN = "token"
    TEXT = "text"
    ANIMATION = "anim"
    PICTURE = "pict"
    POINTS = "points"

    @property
    def phrase(self) -> str:
        """How messages name it."""
        return _PHRASES.get(self, "a number")


_PHRASES = {
    ArgumentType.STRING: "a string",
    ArgumentType.AGENT: "an agent",
    ArgumentType.ANY: "a value",
    ArgumentType.VARIABLE: "a variable",
    ArgumentType.CONDITION: "a condition",
    ArgumentType.LABEL: "a label",
    ArgumentType.BYTES: "a list of bytes",
    ArgumentType.TOKEN: "a four-character name",
    ArgumentType.TEXT: "text in square brackets",
    ArgumentType.ANIMATION: "an animation in square brackets",
    ArgumentType.PICTURE: "a picture size",
    ArgumentType.POINTS: "points",
}
VALUE_TYPES = frozenset(
    {ArgumentType.NUMBER, ArgumentType.STRING, ArgumentType.AGENT, ArgumentType.ANY}
)


class Nesting(StrEnum):
    OPEN = "open"
    CONTINUE = "continue"
    CLOSE = "close"


SCRIPT = "script"
SUBROUTINE = "subr"


class Parameter(NamedTuple):
    name: str
    """Empty for the few Creatures Village commands that nothing documents."""
    type: ArgumentType


class Reference(NamedTuple):
    """Arguments that name something outside the script."""

    subject: str
    """`classifier`, `creates` (a classifier too), a catalogue `tag`, or a kind of file."""
    indexes: tuple[int, ...]
    """Of the name or the family, from 0. For a sprite, then of its first frame and frame count."""


@dataclass(slots=True, eq=False)
class Signature:
    """A row of the table, as one variant reads it."""

    name: str
    """As in the table, where `vaxx` stands for `va00` to `va99`."""
    words: int
    parameters: tuple[Parameter, ...]
    returns: tuple[ArgumentType, ...]
    grammar: tuple[ArgumentType, ...]
    """The parameters' types as the game's compiler sees them: all numbers are alike."""
    serves_as: frozenset[ArgumentType]
    """The types in another name's `grammar` that this name can stand for."""
    sole_type: ArgumentType
    """The one type that a value has, or ANY if it can have several."""
    assigned: tuple[int, ...]
    """The indexes of the parameters that are variables to write to."""
    nesting: Nesting | None
    block: str | None
    """The kind of block that it opens, continues or closes, named after the usual opener."""
    needs: tuple[str, ...]
    effects: tuple[str, ...]
    references: tuple[Reference, ...]
    help: str
    is_variable: bool


class Vocabulary:
    """The names of one role in one variant."""

    def __init__(self, rows: dict[str, str], variant: Variant) -> None:
        """`rows` has the columns after the role, by the name."""
        self._variant = variant
        self._rows = {
            word: (name, rows[name]) for name in rows for word in _spellings(name, variant)
        }
        self.prefixes = {name.rsplit(" ", n)[0] for name in rows if " " in name for n in (1, 2)}
        """The first words, and first two words, of longer names."""
        self.find = lru_cache(_WORDS_REMEMBERED)(self._find)
        """The signature of a name, or None."""

    def _find(self, name: str) -> Signature | None:
        return _signature(*self._rows[name], self._variant) if name in self._rows else None

    @cached_property
    def signatures(self) -> dict[str, Signature]:
        """By name. This parses every row, which `find` does not."""
        return {name: _signature(*row, self._variant) for name, row in self._rows.items()}


_WORDS_REMEMBERED = 4096
_NUMBERED_VARIABLES = ("vaxx", "ovxx", "mvxx", "varx", "obvx")
_NAMED_VARIABLES = ("game", "eame", "name", "mame", "avar", "_p1_", "_p2_")


@cache
def table_for(variant: Variant) -> dict[NameRole, Vocabulary]:
    rows: dict[str, dict[str, str]] = {role: {} for role in NameRole}
    wanted = variant.name
    for row in Path(__file__).with_name("commands.tsv").read_text("ascii").splitlines():
        variants, name, role, columns = row.split("\t", 3)
        if wanted in variants:
            rows[role][name] = columns
    return {role: Vocabulary(rows[role], variant) for role in NameRole}


@cache
def _signature(name: str, row: str, variant: Variant) -> Signature:
    columns = ["" if column == "-" else column for column in row.split("\t")]
    returns, parameters, block_use, needs, effects, references, help_line = columns
    nesting, _, block = block_use.partition(":")
    return Signature(
        name,
        name.count(" ") + 1,
        *_types(parameters, returns, variant.is_classic),
        Nesting(nesting) if block else None,
        block or None,
        tuple(needs.split()),
        tuple(effects.split()),
        tuple(map(_reference, references.split())),
        help_line,
        is_variable=name in _NUMBERED_VARIABLES or name in _NAMED_VARIABLES,
    )


@cache  # Most names share their types with many others.
def _types(
    parameter_column: str, returns_column: str, classic: bool
) -> tuple[
    tuple[Parameter, ...],
    tuple[ArgumentType, ...],
    tuple[ArgumentType, ...],
    frozenset[ArgumentType],
    ArgumentType,
    tuple[int, ...],
]:
    pairs = (word.rpartition(":") for word in parameter_column.split())
    parameters = tuple(Parameter(name, ArgumentType(word)) for name, _, word in pairs)
    returns = tuple(ArgumentType(word) for word in returns_column.split("|") if word)
    grammar = tuple(_as_compiled(parameter.type, classic) for parameter in parameters)
    serves_as = frozenset(_as_compiled(each, classic) for each in returns)
    sole_type = next(iter(serves_as)) if len(serves_as) == 1 else ArgumentType.ANY
    if ArgumentType.ANY in serves_as:
        serves_as = VALUE_TYPES
    elif serves_as:
        serves_as |= {ArgumentType.ANY}
    assigned = tuple(n for n, each in enumerate(grammar) if each is ArgumentType.VARIABLE)
    return parameters, returns, grammar, serves_as, sole_type, assigned


def _as_compiled(declared: ArgumentType, classic: bool) -> ArgumentType:
    # In the first two games an agent is a plain integer, and there is no other kind of value.
    is_number = declared in ("int", "float") or (classic and declared in ("agent", "any"))
    return ArgumentType.NUMBER if is_number else declared


def _reference(word: str) -> Reference:
    subject, _, positions = word.partition(":")
    return Reference(subject, tuple(int(position) - 1 for position in positions.split(",")))


def _spellings(name: str, variant: Variant) -> list[str]:
    """The numbered variables that a row stands for, or else just its name."""
    if name not in _NUMBERED_VARIABLES:
        return [name]
    if name.endswith("xx"):
        return [f"{name[:2]}{number:02}" for number in range(100)]
    size = 3 if (name, variant) == ("obvx", Variant.C1) else 10
    return [f"{name[:3]}{number}" for number in range(size)]
