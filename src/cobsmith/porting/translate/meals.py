"""Which objects can be eaten, and which of their scripts feeds the eater."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cobsmith.caos.events import EAT
from cobsmith.caos.syntax.tree import Command, ScriptSlice, integer_of
from cobsmith.porting.translate import genera
from cobsmith.porting.translate.creations import MAKERS, Creation
from cobsmith.porting.translate.events import CREATURE_PUSHES, PULL, PUSH
from cobsmith.profiles.games import Variant

MAY_EAT = 64
"""In the `bhvr` of Creatures 2."""
_HERBS = (genera.PLANT, genera.WEED)


class Meal(NamedTuple):
    is_edible: bool
    script: ScriptSlice | None = None


def meal_of(
    scripts: Mapping[int, ScriptSlice],
    creations: Sequence[Creation],
    genus: genera.Genus,
    source: Variant,
) -> Meal:
    if source is Variant.C2 and EAT in scripts:
        return Meal(is_edible=True, script=scripts[EAT])
    # Creatures 1 has no eating: pushing or pulling food is what feeds a creature.
    activations = [scripts[event] for event in (PUSH, PULL) if event in scripts]
    script = max(activations, key=_feeds, default=None)
    mime = scripts.get(CREATURE_PUSHES)
    feeds = any(_feeds(each) for each in (script, mime) if each)
    is_food = genus in (genera.FOOD, genera.FRUIT)
    is_herb = genus in _HERBS and source is Variant.C1
    if (is_food and not (script and _vends(script))) or (feeds and (is_food or is_herb)):
        return Meal(is_edible=True, script=script)
    # Such an object relied on the eat script that the game has for its whole genus.
    may_be_eaten = any(each.controls[1] & MAY_EAT for each in creations if each.controls)
    return Meal(source is Variant.C2 and may_be_eaten)


def gives_chemicals(command: Command) -> bool:
    if command.name.startswith("stim "):
        return any(integer_of(node) != 0 for node in command.arguments[-8:])
    return command.name == "chem"


def _feeds(script: ScriptSlice) -> bool:
    return any(map(gives_chemicals, script.commands))


def _vends(script: ScriptSlice) -> bool:
    """Food that makes an object and dies has only left its core or its wrapper."""
    names = {command.name for command in script.commands}
    return "kill" not in names and not names.isdisjoint(MAKERS)
