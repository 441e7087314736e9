"""What translating one script shows about the others, or about its own earlier lines.

The scripts are translated again and again, until a round teaches nothing new. Lessons are only
ever added, so that round comes, and its text is the port.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from functools import reduce
from typing import NamedTuple

from cobsmith.porting.translate.state import State, Who
from cobsmith.porting.translate.survey import OwnClass


class Slot(NamedTuple):
    """A classic variable, wherever it is kept."""

    name: str
    holder: Hashable
    """A script, a class or an event. None if it is an object of any class."""


class Controls(NamedTuple):
    """How a classic object may be worked."""

    clicks: tuple[int, ...]
    """The message that a click sends in each activation state. -1 is no message."""
    touch: int
    """What creatures may do, in the bits of the classic `bhvr`."""


class Use(Enum):
    """What the scripts do to the objects of a class."""

    START_TIMER = auto()
    ACTIVATE = auto()
    """They leave it in an activation state other than 0."""
    READ_STATE = auto()
    ALLOW_CLICKS = auto()
    """They set an `attr` that may take clicks."""


class Lessons:
    def __init__(self) -> None:
        self.count = 0
        """Grows with each new lesson."""
        self._uses: set[tuple[OwnClass | None, Use | int]] = set()
        self._controls: dict[OwnClass, set[Controls]] = defaultdict(set)
        self._highest: dict[Hashable, int] = {}
        self._agents: dict[str, dict[Hashable, Who]] = defaultdict(dict)
        self._counters: dict[str, set[Hashable]] = defaultdict(set)
        self._states: dict[Hashable, State] = {}

    def forget_guesses(self) -> None:
        """Keep only the uses, and which variables hold agents. The rest was built on those."""
        self._counters.clear()
        self._controls.clear()
        self._states.clear()
        self._highest.clear()

    def learn_use(self, own: OwnClass | None, use: Use | int) -> None:
        """None stands for any class. A number is a classic event that a message starts."""
        self.count += (own, use) not in self._uses
        self._uses.add((own, use))

    def has_use(self, own: OwnClass, use: Use | int) -> bool:
        return not self._uses.isdisjoint({(own, use), (None, use)})

    def learn_controls(self, own: OwnClass, controls: Controls) -> None:
        self.count += controls not in self._controls[own]
        self._controls[own].add(controls)

    def controls_of(self, own: OwnClass) -> list[Controls]:
        return sorted(self._controls[own])

    def raise_to(self, key: Hashable, number: int) -> None:
        if number > self.highest(key):
            self._highest[key] = number
            self.count += 1

    def highest(self, key: Hashable) -> int:
        return self._highest.get(key, 0)

    def learn_agent(self, slot: Slot, who: Who) -> None:
        known = self._agents[slot.name].get(slot.holder)
        stored = Who(who.sort, who.own)
        self._agents[slot.name][slot.holder] = joined = known.join(stored) if known else stored
        self.count += joined != known

    def learn_number(self, slot: Slot) -> None:
        self.count += slot.holder not in self._counters[slot.name]
        self._counters[slot.name].add(slot.holder)

    def agent_in(self, slot: Slot) -> Who | None:
        """None if the variable is never given an agent."""
        found = [who for holder, who in self._agents[slot.name].items() if _meets(slot, holder)]
        return reduce(Who.join, found) if found else None

    def holds_numbers(self, slot: Slot) -> bool:
        """0 does not count, since it also stands for no agent."""
        return any(_meets(slot, holder) for holder in self._counters[slot.name])

    def agent_slots(self, holder: Hashable) -> Iterator[Slot]:
        slots = (Slot(name, holder) for name in sorted(self._agents))
        return (slot for slot in slots if self.agent_in(slot))

    def arrive(self, place: Hashable, state: State) -> State:
        """Note one way to reach a loop or a subroutine, and give what holds for every way."""
        known = self._states.get(place)
        joined = (known or state).join(state, widen=True)
        self.count += joined != known
        self._states[place] = joined
        return joined

    def state_at(self, place: Hashable) -> State | None:
        return self._states.get(place)


def _meets(slot: Slot, holder: Hashable) -> bool:
    return holder == slot.holder or (None in (holder, slot.holder) and slot.name[:2] == "ov")
