"""What an add-on's scripts show at a glance: the classes that it owns, and what each is like."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count

from cobsmith.caos.classifier import Classifier, ScriptKey, ScriptRole
from cobsmith.caos.commands import NameRole, table_for
from cobsmith.caos.events import EAT, TIMER
from cobsmith.caos.syntax.tree import Command, ScriptSlice
from cobsmith.porting.notes import CannotPortError
from cobsmith.porting.spare import SpareVariables
from cobsmith.porting.supplies import Supplies
from cobsmith.porting.translate import genera
from cobsmith.porting.translate.bodies import Body
from cobsmith.porting.translate.creations import Creation, creations_in
from cobsmith.porting.translate.events import ACTIONS
from cobsmith.porting.translate.meals import meal_of
from cobsmith.porting.translate.reading import ClassicCode, fixed_object_variables
from cobsmith.profiles.games import Game, Variant

_MOST_WORK = 200_000
"""In statements, over all rounds. A large real add-on needs a few thousand."""


class Kept(StrEnum):
    """What a port keeps in its objects' spare variables."""

    STATE = "the activation state"
    OBJP = 'what "objp" held'
    MODE = 'which "bhvr" it was last given'


@dataclass(eq=False)
class OwnClass:
    """A classifier that the add-on creates objects with."""

    old: Classifier
    creations: list[Creation] = field(default_factory=list)
    scripts: dict[int, ScriptSlice] = field(default_factory=dict)
    """By classic event, with the scripts of its genus where it has none of its own."""
    new: Classifier = field(init=False)
    body: Body = field(init=False)
    is_edible: bool = False
    meal: ScriptSlice | None = None
    """The script that feeds whoever eats it. Without one, edible things get a plain meal."""

    @property
    def meal_event(self) -> int | None:
        """The classic event of `meal`."""
        return self.meal.key.event if self.meal and self.meal.key else None

    @property
    def is_vehicle(self) -> bool:
        return all(creation.is_vehicle for creation in self.creations)


class Survey:
    def __init__(
        self,
        texts: Sequence[str],
        companions: Sequence[str],
        source: Variant,
        target: Game,
        supplies: Supplies,
    ) -> None:
        self.source, self.target, self.supplies = source, target, supplies
        self.classic = ClassicCode()
        own = self.classic.read(texts, source)
        others = self.classic.read(companions, source)
        self.installs = [script for script in own if script.role is ScriptRole.INSTALL]
        self.events = [script for script in own if script.role is ScriptRole.EVENT]
        self.creations: dict[Command, Creation] = {}
        self.classes: dict[Classifier, OwnClass] = {}
        self._class_of: dict[Creation, OwnClass] = {}
        for script in self.classic.scripts:
            for creation in creations_in(script, self.classic.garbled, supplies):
                self._add(creation)
        self.absorbed = {c for each in self.creations.values() for c in each.absorbed}
        keyed = {script.key: script for script in (*others, *own) if script.key}
        for each in self.classes.values():
            each.scripts = _scripts_for(each.old, keyed)
            self._classify(each)
            each.body = self._body_of(each)
        self.ported = self._classes_needed_by(own)
        """The classes whose scripts go into this port."""
        self.spare = SpareVariables("ov", self.classic.scripts)
        for purpose in Kept:
            # In a fixed order, since the agents of one download may serve each other's objects.
            self.spare.named(purpose)
        self.animates = any(c.name == "anim" for s in self.classic.scripts for c in s.commands)
        self.fixed_variables = fixed_object_variables(self.classic.scripts)
        """A place that is kept in one of these object variables is a place in Albia."""
        self._work = 0

    def count_work(self, statements: int) -> None:
        self._work += statements
        if self._work > _MOST_WORK:
            raise CannotPortError("the scripts are too long or too tangled to translate")

    def _add(self, creation: Creation) -> None:
        old = creation.old
        if old is None or genera.is_the_games_own(old):
            # With no classifier it is mere scenery, and runs no script.
            old = Classifier(1, 0, 0)
        own = self._class_of[creation] = self.classes.setdefault(old, OwnClass(old))
        own.creations.append(creation)
        self.creations[creation.command] = creation

    def class_of(self, creation: Creation) -> OwnClass:
        return self._class_of[creation]

    def _classify(self, own: OwnClass) -> None:
        genus = genera.later_genus(own.old, self.source) or genera.UNSEEN
        own.is_edible, own.meal = meal_of(own.scripts, own.creations, genus, self.source)
        # Creatures look for their meals among food, fruit and seeds.
        genus = genera.FRUIT if own.is_edible and genus == genera.PLANT else genus
        own.new = self.supplies.classifier(own.old, *genus)

    def _body_of(self, own: OwnClass) -> Body:
        for_new_objects = {c for each in self.creations.values() for c in each.following}
        commands = {
            event: [command for command in script.commands if command not in for_new_objects]
            for event, script in own.scripts.items()
            if event not in ACTIONS
        }
        installed = (self.creations.get(c) for script in self.installs for c in script.commands)
        is_alone = {self.class_of(creation) for creation in installed if creation} == {own}
        return Body(own.creations, commands, self.source, own.is_edible, is_alone)

    def _classes_needed_by(self, scripts: Sequence[ScriptSlice]) -> list[OwnClass]:
        """What the scripts serve or create, and what that creates in turn."""
        needed = [own for own in self.classes.values() if set(scripts) & {*own.scripts.values()}]
        waiting = [*scripts, *(script for own in needed for script in own.scripts.values())]
        while waiting:
            for command in waiting.pop().commands:
                creation = self.creations.get(command)
                if creation and (own := self.class_of(creation)) not in needed:
                    needed.append(own)
                    waiting += own.scripts.values()
        return [own for own in self.classes.values() if own in needed]

    def target_has(self, name: str, role: NameRole) -> bool:
        return name in table_for(self.target.variant)[role].signatures

    def is_timed_elsewhere(self, own: OwnClass) -> bool:
        """Whether another agent of the download makes these objects and starts their timer."""
        here = (*self.installs, *(s for each in self.ported for s in each.scripts.values()))
        commands = {command for script in here for command in script.commands}
        return any(each.does("tick") for each in own.creations if each.command not in commands)

    def kept(self, purpose: str, *, by_owner: bool = False) -> str:
        """A variable of TARG, or of OWNR, that no classic script uses."""
        variable = self.spare.named(purpose)
        return variable.replace("ov", "mv") if by_owner else variable

    def kept_by_outsider(self, purpose: str) -> str:
        """The game's own scripts use the numbered variables of creatures and the hand."""
        has_names = self.target_has("name", NameRole.VARIABLE)
        return f'name "{purpose}"' if has_names else self.kept(purpose)

    def later_event(self, event: int) -> int:
        """The number of a classic event, where the later games use that number for another."""
        shared = (*range(7), TIMER, *([EAT] if self.source is Variant.C2 else []))
        if event in shared or event >= 255:
            return event
        taken = {script.key.event for script in self.classic.scripts if script.key}
        return next(number for number in count(event + 1000, 1000) if number not in taken)


def _scripts_for(old: Classifier, keyed: dict[ScriptKey, ScriptSlice]) -> dict[int, ScriptSlice]:
    found = {}
    for event in dict.fromkeys(key.event for key in keyed):
        # The classic games do not try the last of the keys, which is all zeros.
        keys = [key for key in ScriptKey(*old, event).lookups[:-1] if key in keyed]
        found.update({event: keyed[keys[0]]} if keys else {})
    return found
