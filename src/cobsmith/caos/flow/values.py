"""What the analysis knows of one value.

A value has two parts. Its *bounds* (types, range and detail) hold on every path, so a command that
fails for all of them is an error. Its *examples* are things that it really can be, each with the
command that brings it about, so a command that fails for an example is a warning or a note. A value
with wide bounds and no examples is unknown, and nothing is ever reported of it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from math import inf
from typing import Any, NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.syntax.tree import Call

# Types are bits of a plain integer, since a flag enumeration is many times slower.
INTEGER, FLOAT, STRING, AGENT, NULL = 1, 2, 4, 8, 16
ABSENT, PRESENT = 32, 64
"""The types of a part, a port or a genome, which an agent has or lacks."""
NUMBER, HANDLE = INTEGER | FLOAT, AGENT | NULL
ANYTHING = NUMBER | STRING | HANDLE | ABSENT | PRESENT
TYPES_BY_WORD = {"int": INTEGER, "num": NUMBER, "string": STRING}
"""As the table of commands names them."""

_PLAIN_TYPES = frozenset({INTEGER, FLOAT, NUMBER, STRING, AGENT, NULL})
_MOST_EXAMPLES = 6
_MOST_SOURCES = 8
_SAME: Any = object()


class Odds(IntEnum):
    """What it takes for an example to come about."""

    RACE = auto()
    """Another agent must act between two commands."""
    PATH = auto()
    """A certain way through the script, which any later test may rule out."""
    PLAY = auto()
    """Nothing but an ordinary world."""


# Python 3.11 is slow to look up a member in its enumeration, so the busy members have names here.
RACE, PATH, PLAY = Odds


class Example(NamedTuple):
    type: int
    number: float | None
    origin: Call | None
    odds: Odds


class AgentKind(Enum):
    SIMPLE = "a simple agent"
    COMPOUND = "a compound agent"
    VEHICLE = "a vehicle"
    CREATURE = "a creature"
    OBJECT = "not a creature"
    """Simple, compound or a vehicle."""


class Relation(Enum):
    """How the script came by an agent."""

    OWNER = auto()
    HAND = auto()
    SENDER = auto()
    NEW = auto()
    FOUND = auto()


OWNER, HAND, SENDER, NEW, FOUND = Relation


class Agent(NamedTuple):
    classifier: Classifier | None = None
    """With 0 for a part that is not known."""
    kind: AgentKind | None = None
    relation: Relation | None = None
    sources: tuple[Call, ...] = ()
    """The commands that may have made or found it."""
    guards: int = 0
    """How many tests the script had passed by then."""


class Part(NamedTuple):
    kind: str | None
    """The word after `pat:`."""
    sprite: str | None
    first: int
    """Its first frame in the sprite, or a lower bound."""
    frame_count: int | None
    """0 where only the sprite's length limits its poses. None for whatever it was before."""


class TypeOf(NamedTuple):
    """The detail of what `type` gives: the identity of the value that it describes."""

    identity: int


Detail = str | Agent | Part | TypeOf | None


@dataclass(slots=True)
class Value:
    """States share values, so a value is never changed. A frozen class would be far slower."""

    types: int = ANYTHING
    low: float = -inf
    high: float = inf
    detail: Detail = None
    origin: Call | None = None
    """The command that gave it its bounds."""
    examples: tuple[Example, ...] = ()
    identity: int = 0
    """Equal for copies of one value, so that a test of one copy narrows all. 0 if there is none."""
    assumed: bool = False
    """Whether the bounds hold only as long as no other agent interferes."""

    @property
    def integer(self) -> int | None:
        return int(self.low) if self.types == INTEGER and self.low == self.high else None

    @property
    def text(self) -> str | None:
        return self.detail if self.types == STRING and isinstance(self.detail, str) else None

    @property
    def agent(self) -> Agent:
        return self.detail if isinstance(self.detail, Agent) else _ANY_AGENT

    def but(
        self,
        *,
        types: int = _SAME,
        low: float = _SAME,
        high: float = _SAME,
        detail: Detail = _SAME,
        origin: Call | None = _SAME,
        examples: tuple[Example, ...] = _SAME,
        identity: int = _SAME,
        assumed: bool = _SAME,
    ) -> "Value":
        """As `dataclasses.replace`, which takes four times as long."""
        return Value(
            self.types if types is _SAME else types,
            self.low if low is _SAME else low,
            self.high if high is _SAME else high,
            self.detail if detail is _SAME else detail,
            self.origin if origin is _SAME else origin,
            self.examples if examples is _SAME else examples,
            self.identity if identity is _SAME else identity,
            self.assumed if assumed is _SAME else assumed,
        )

    # These two are needed for most commands, and take half as long as `but`.
    def given_by(self, origin: Call | None) -> "Value":
        return Value(
            self.types,
            self.low,
            self.high,
            self.detail,
            origin,
            self.examples,
            self.identity,
            self.assumed,
        )

    def identified_as(self, identity: int) -> "Value":
        return Value(
            self.types,
            self.low,
            self.high,
            self.detail,
            self.origin,
            self.examples,
            identity,
            self.assumed,
        )

    def accepted_as(self, types: int) -> "Value":
        """What this is, given that a command has accepted it as one of `types`."""
        if not self.types & ~types:
            return self
        if not self.types & types:
            return Value(types)
        fitting = self.examples and tuple(each for each in self.examples if each.type & types)
        return self.but(types=self.types & types, examples=fitting)

    def with_examples(self, keep: Callable[[Example], bool]) -> "Value":
        return self.but(examples=tuple(filter(keep, self.examples))) if self.examples else self

    def without_examples(self) -> "Value":
        return self.but(examples=()) if self.examples else self


_ANY_AGENT = Agent()
UNKNOWN = Value()
ZERO = Value(INTEGER, 0, 0)
BOTH = (True, True)
"""For `as_examples`: either path is surely taken at times."""


def constant(number: int, origin: Call | None = None) -> Value:
    return Value(INTEGER, number, number, None, origin)


def maybe_null(agent: Agent | None, origin: Call, odds: Odds) -> Value:
    return Value(HANDLE, detail=agent, origin=origin, examples=(Example(NULL, None, origin, odds),))


def join(first: Value, second: Value, as_examples: tuple[bool, bool] = BOTH) -> Value:
    """The value where two paths meet. `as_examples` says which of the paths are surely taken."""
    types, low, high, examples = first.types, first.low, first.high, first.examples
    is_alike = types == second.types and low == second.low and high == second.high
    if examples or second.examples:
        if is_alike and first == second:
            return first
        examples = _on_own_path(examples, second.examples) + _on_own_path(second.examples, examples)
    elif is_alike and _absorbs(first, second):
        return first  # States that share a value need not join it again.
    elif is_alike and first.origin is second.origin and _absorbs(second, first):
        return second
    if not is_alike:
        if second.types & NUMBER:  # Only a number has a range.
            low = low if types & NUMBER and low <= second.low else second.low
            high = high if types & NUMBER and high >= second.high else second.high
        types |= second.types
        if as_examples[0] and (first.types != types or low != first.low or high != first.high):
            examples += _as_example(first, types)
        if as_examples[1] and (second.types != types or low != second.low or high != second.high):
            examples += _as_example(second, types)
    return Value(
        types,
        low,
        high,
        first.detail if first.detail is second.detail else _join_details(first, second),
        first.origin or second.origin,
        _distinct(examples) if len(examples) > 1 else examples,
        first.identity if first.identity == second.identity else 0,
        first.assumed or second.assumed,
    )


def _absorbs(value: Value, other: Value) -> bool:
    """Whether `value` is also the join, given that the two have the same range and no examples."""
    return (
        value.detail is other.detail
        and (not value.identity or value.identity == other.identity)
        and (value.origin is not None or other.origin is None)
        and (value.assumed or not other.assumed)
    )


def widen(before: Value, after: Value) -> Value:
    """Like `join` at the head of a loop, where a bound that has moved is given up."""
    joined = join(before, after)
    if joined.examples:  # A counter would bring a new example in every round.
        kept = {None, *(e.number for e in (*before.examples, *_as_example(before, joined.types)))}
        joined = joined.with_examples(lambda example: example.number in kept)
    if not before.types & NUMBER or (joined.low == before.low and joined.high == before.high):
        return joined
    return joined.but(
        low=joined.low if joined.low == before.low else -inf,
        high=joined.high if joined.high == before.high else inf,
    )


def _on_own_path(examples: tuple[Example, ...], others: tuple[Example, ...]) -> tuple[Example, ...]:
    """An example that the other path lacks now depends on the path."""
    kept: tuple[Example, ...] = ()
    for each in examples:
        kept += (each._replace(odds=PATH) if each.odds is PLAY and each not in others else each,)
    return kept


def _as_example(value: Value, joined_types: int) -> tuple[Example, ...]:
    """Nothing, unless the join would hide the value's type or its number."""
    if value.assumed or value.types not in _PLAIN_TYPES:
        return ()
    number = value.low if value.low == value.high else None
    is_hidden = number is not None or value.types != joined_types
    return (Example(value.types, number, value.origin, PATH),) if is_hidden else ()


def _distinct(examples: tuple[Example, ...]) -> tuple[Example, ...]:
    kept: dict[tuple[int, float | None, Odds], Example] = {}
    for example in examples:
        kept.setdefault((example.type, example.number, example.odds), example)
    return tuple(kept.values())[:_MOST_EXAMPLES]


def _join_details(first: Value, second: Value) -> Detail:
    one, other = first.detail, second.detail
    if one == other:
        return one
    if isinstance(one, Agent) and isinstance(other, Agent):
        return _join_agents(one, other)
    if isinstance(one, Part) and isinstance(other, Part):
        counts = [part.frame_count for part in (one, other) if part.frame_count is not None]
        return Part(
            one.kind if one.kind == other.kind else None,
            one.sprite if one.sprite == other.sprite else None,
            min(one.first, other.first),
            0 if 0 in counts else max(counts, default=None),
        )
    # A detail describes a live agent or a part, so a path with neither has no say in it.
    for detail, opposite in ((one, second), (other, first)):
        if isinstance(detail, Agent | Part) and not opposite.types & (AGENT | PRESENT):
            return detail
    return None


def _join_agents(one: Agent, other: Agent) -> Agent | None:
    sources = tuple(dict.fromkeys((*one.sources, *other.sources)))
    if one.relation is not other.relation or len(sources) > _MOST_SOURCES:
        return None
    return Agent(
        one.classifier if one.classifier == other.classifier else None,
        one.kind if one.kind is other.kind else None,
        one.relation,
        sources,
        min(one.guards, other.guards),
    )
