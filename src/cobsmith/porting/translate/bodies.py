"""The physical side of a class: whether it falls, flies or floats, and the `attr` for that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

from cobsmith.caos.events import TIMER
from cobsmith.caos.syntax.tree import Command, integer_of
from cobsmith.porting.translate.creations import Creation
from cobsmith.porting.translate.events import ENTER_SCOPE
from cobsmith.porting.translate.reading import subject_of
from cobsmith.profiles.games import Variant

CARRYABLE, MOUSEABLE, CLICKABLE, GREEDY, UNSEEN, FLOATING, COLLIDES, FALLS = (
    1 << bit for bit in range(8)
)
PORTABLE, PHYSICAL = CARRYABLE | MOUSEABLE, COLLIDES | FALLS
_UNPROMPTED_EVENTS = (ENTER_SCOPE, TIMER)
_WIDEST, _TALLEST = 400, 250
"""In pixels. A larger object may fit in no room near the injector."""


@dataclass(eq=False)
class Body:
    creations: Sequence[Creation]
    commands: Mapping[int, Sequence[Command]]
    """By event, without the commands that set up new objects."""
    source: Variant
    is_edible: bool
    is_installed_alone: bool

    def does(self, *subjects: str) -> bool:
        """Whether its own scripts have any of these commands or assignments."""
        return any(subject_of(c) in subjects for each in self.commands.values() for c in each)

    def reads(self, *names: str) -> bool:
        calls = (call for each in self.commands.values() for c in each for call in c.calls())
        return any(call.name in names for call in calls)

    def ever_does(self, *subjects: str) -> bool:
        return self.does(*subjects) or any(each.does(*subjects) for each in self.creations)

    @cached_property
    def old_attributes(self) -> list[int]:
        """Each value that it is seen to be given."""
        lists = (*self.commands.values(), *(each.following for each in self.creations))
        settings = (c for each in lists for c in each if subject_of(c) == "attr")
        written = (integer_of(command.arguments[-1]) for command in settings)
        first = (first_attributes(creation) for creation in self.creations)
        return [*first, *(value for value in written if value is not None)]

    def had(self, bits: int) -> bool:
        return any(value & bits for value in self.old_attributes)

    @cached_property
    def has_velocity(self) -> bool:
        return self.ever_does("velx", "vely", "xvec", "yvec")

    @cached_property
    def flies(self) -> bool:
        """Whether it changes its height with nobody touching it, other than by a hop."""
        unprompted = (self._descents(event) for event in _UNPROMPTED_EVENTS)
        return self.has_velocity or any(sum(steps) != 0 for steps in unprompted)

    def jumps_in(self, event: int | None) -> bool:
        """Whether a script lifts it by steps, which the gravity that it now has would undo."""
        is_prompted = event is not None and event not in _UNPROMPTED_EVENTS
        has_new_gravity = self.source is Variant.C1 and self.falls
        return is_prompted and has_new_gravity and min(self._descents(event), default=0) < 0

    def _descents(self, event: int | None) -> list[float]:
        """How far down each `mvby` goes. A computed step may go any way up."""
        commands = () if event is None else self.commands.get(event, ())
        steps = (integer_of(c.arguments[1]) for c in commands if c.name == "mvby" and c.complete)
        return [-inf if step is None else step for step in steps]

    @cached_property
    def floats(self) -> bool:
        """Whether it stays in one place on the screen."""
        is_fixed = not self.had(PORTABLE) and not self.is_edible
        return is_fixed and all(value & FLOATING for value in self.old_attributes)

    @cached_property
    def is_huge(self) -> bool:
        sizes = (creation.size for creation in self.creations)
        return any(width > _WIDEST or height > _TALLEST for width, height in sizes)

    @cached_property
    def is_loose(self) -> bool:
        """Whether the player has to be able to carry it to its place."""
        is_scenery = any(creation.is_scenery for creation in self.creations)
        is_placed_by_hand = any(creation.does("edit") for creation in self.creations)
        return is_placed_by_hand or (self.is_installed_alone and not is_scenery)

    @cached_property
    def is_carried_by_creatures(self) -> bool:
        return self.is_edible or any(
            self.attributes(old) & CARRYABLE for old in self.old_attributes
        )

    @cached_property
    def collides(self) -> bool:
        return any(self.attributes(old) & COLLIDES for old in self.old_attributes)

    @cached_property
    def always_collides(self) -> bool:
        return all(self.attributes(old) & COLLIDES for old in self.old_attributes)

    @cached_property
    def falls(self) -> bool:
        return any(self.attributes(old) & FALLS for old in self.old_attributes)

    @cached_property
    def stays_in_rooms(self) -> bool:
        """Albia wrapped round, but whatever leaves a metaroom is lost."""
        wanders = self.does("mvby") or (self.does("mvto") and self.had(PHYSICAL))
        return self.collides or (wanders and not self.is_huge and not self.floats)

    def attributes(self, old: int) -> int:
        bits = old & (PORTABLE | CLICKABLE | UNSEEN)
        if all(creation.is_vehicle for creation in self.creations):
            bits |= old & GREEDY
        if any(creation.is_compound for creation in self.creations):
            has_hotspots = any(creation.knobs for creation in self.creations)
            bits = bits & ~PORTABLE | (CLICKABLE if has_hotspots else 0)
        if self.floats:
            return bits | FLOATING
        bits |= MOUSEABLE if self.is_loose else 0
        return bits if self.is_huge else bits | self._physics(old)

    def _physics(self, old: int) -> int:
        if self.source is Variant.C2:
            # What falls and does not collide would fall out of the world.
            if old & FALLS or (self.is_loose and not self.flies):
                return PHYSICAL
            return COLLIDES if old & COLLIDES or (self.is_loose and self.has_velocity) else 0
        if self.flies:
            return COLLIDES if self.has_velocity else 0
        return PHYSICAL if self.had(PORTABLE) or self.is_edible or self.is_loose else 0


def first_attributes(creation: Creation) -> int:
    return creation.settings.get("attr", 0) | (UNSEEN if creation.is_scenery else 0)
