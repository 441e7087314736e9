"""What is known at a point of a script, which decides the guards that the next command needs."""

from collections.abc import Mapping
from enum import Enum, auto
from math import inf
from types import MappingProxyType
from typing import NamedTuple

from cobsmith.caos.classifier import LARGEST_INTEGER
from cobsmith.porting.translate.creations import Creation
from cobsmith.porting.translate.survey import OwnClass


class Sort(Enum):
    NOBODY = auto()
    OWN = auto()
    """An object of one known class of the add-on."""
    CREATURE = auto()
    HAND = auto()
    OUTSIDER = auto()
    """A creature, the hand or something else that is not the add-on's."""
    ANY = auto()


_OUTSIDE = {Sort.CREATURE, Sort.HAND, Sort.OUTSIDER}


class Who(NamedTuple):
    """What is known of an agent."""

    sort: Sort
    own: OwnClass | None = None
    exists: bool = False
    """Whether it is sure not to be null."""
    is_owner: bool = False
    creation: Creation | None = None
    """The `new:` in this script that made it."""

    @property
    def is_outsider(self) -> bool:
        return self.sort in _OUTSIDE

    def later(self) -> "Who":
        """After other scripts have had a turn, or after a `kill`."""
        return self if self.is_owner or self.sort is Sort.HAND else self._replace(exists=False)

    def join(self, other: "Who") -> "Who":
        if Sort.NOBODY in (self.sort, other.sort):
            somebody = other if self.sort is Sort.NOBODY else self
            return somebody._replace(exists=False, is_owner=False)
        exists = self.exists and other.exists
        if (self.sort, self.own) != (other.sort, other.own):
            sort = Sort.OUTSIDER if self.is_outsider and other.is_outsider else Sort.ANY
            return Who(sort, exists=exists)
        creation = self.creation if self.creation is other.creation else None
        return Who(self.sort, self.own, exists, self.is_owner and other.is_owner, creation)


class Operand(NamedTuple):
    """A classic value, as code for the later games."""

    code: str
    low: float = -inf
    high: float = inf
    is_fixed: bool = False
    """Whether it comes from written and random numbers alone, and from nothing in the world."""
    who: Who | None = None
    """None for a number."""
    twin: "Operand | None" = None
    """The other half of a classic variable that holds both agents and numbers."""
    scale: float | None = None
    """If it is set, the code is in the later games' units, and this gives the classic number."""

    @property
    def constant(self) -> int | None:
        return int(self.low) if self.low == self.high else None

    def tests_for(self, low: int, high: int) -> list[str]:
        """What must be tested at run time, to be sure that it lies in this range."""
        tests = {
            f"{self.code} ge {low}": self.low < low,
            f"{self.code} le {high}": self.high > high,
        }
        return [test for test, is_needed in tests.items() if is_needed]

    def join(self, other: "Operand", *, widen: bool = False) -> "Operand":
        """`widen` drops a bound that moves, so that a loop soon settles."""
        if self.who or other.who:
            return Operand("", who=(self.who or NOBODY).join(other.who or NOBODY))
        low, high = min(self.low, other.low), max(self.high, other.high)
        if widen:
            low, high = low if low == self.low else -inf, high if high == self.high else inf
        return Operand("", low, high, self.is_fixed and other.is_fixed)


def literal(number: int) -> Operand:
    number = max(-LARGEST_INTEGER, min(number, LARGEST_INTEGER))
    return Operand(str(number), number, number, is_fixed=True)


NOBODY = Who(Sort.NOBODY)
ZERO = literal(0)
NULL = Operand("null", who=NOBODY)


def _longer(one: float | None, other: float | None) -> float | None:
    """An animation is only known to repeat if it does on both paths."""
    lengths = [each for each in (one, other) if each is not None and (each < inf or one == other)]
    return max(lengths, default=None)


class State(NamedTuple):
    targ: Who
    part: Operand = ZERO
    base: int | None = None
    """Of TARG's current part, if this script has set it."""
    playing: float | None = None
    """The poses in the animation that this script has started there. Infinite if that repeats."""
    activation: int | None = None
    """The owner's activation state, if this script has set it."""
    variables: Mapping[int, Operand] = MappingProxyType({})
    """The script's own, by their classic numbers. A missing variable is still 0."""
    present: frozenset[str] = frozenset()
    """The code of agents that a test has just shown not to be null."""
    is_instant: bool = False
    """Whether `inst` is surely on."""
    may_be_instant: bool = False
    is_meant_instant: bool = False
    """Whether the author's own `inst` is on."""
    may_have_sent: bool = False
    """Whether a message of this script may be undelivered."""
    has_waited: bool = False
    """Whether this round of the innermost `loop` has surely run a `wait`."""
    has_fed: bool = False
    is_locked: bool = False
    is_reachable: bool = True

    def join(self, other: "State", *, widen: bool = False) -> "State":
        if not (self.is_reachable and other.is_reachable):
            return other if other.is_reachable else self
        mine, theirs = self.variables, other.variables
        return State(
            self.targ.join(other.targ),
            self.part.join(other.part, widen=widen),
            self.base if self.base == other.base else None,
            _longer(self.playing, other.playing),
            self.activation if self.activation == other.activation else None,
            {
                number: mine.get(number, ZERO).join(theirs.get(number, ZERO), widen=widen)
                for number in {*mine, *theirs}
            },
            self.present & other.present,
            self.is_instant and other.is_instant,
            self.may_be_instant or other.may_be_instant,
            self.is_meant_instant and other.is_meant_instant,
            self.may_have_sent or other.may_have_sent,
            self.has_waited and other.has_waited,
            self.has_fed and other.has_fed,
            self.is_locked and other.is_locked,
        )

    def on_another_part(self) -> "State":
        return self._replace(base=None, playing=None)

    def with_agents_in_doubt(self) -> "State":
        variables = {
            number: value._replace(who=value.who.later()) if value.who else value
            for number, value in self.variables.items()
        }
        return self._replace(targ=self.targ.later(), variables=variables, present=frozenset())

    def after_waiting(self) -> "State":
        return self.with_agents_in_doubt()._replace(
            activation=None, is_instant=False, may_be_instant=False, is_meant_instant=False
        )
