"""Code that raises no error, but that an add-on's scripts together show to be a likely slip."""

from collections.abc import Iterable, Iterator

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.events import EAT
from cobsmith.caos.flow.knowledge import Knowledge
from cobsmith.caos.flow.run import LOCALS
from cobsmith.caos.flow.state import Slot
from cobsmith.caos.flow.trace import Read, Risk, RiskKind
from cobsmith.caos.flow.values import ABSENT
from cobsmith.caos.syntax.tree import Call, Command, ScriptSlice, assigned_variables
from cobsmith.diagnostics import Severity

_MEALS = {Classifier(2, 3, 0): 77, Classifier(2, 8, 0): 78, Classifier(2, 11, 0): 79}
"""The usual stimulus for eating a seed, a fruit and food."""
_PLAYED_WITH_TOY = 97
_MAY_NOURISH = ("stim", "chem", "driv", "sway", "urge", "mesg", "call")
_PUTS_AGENTS_SOMEWHERE = ("spas", "gpas")
# An agent that can be carried or that collides is meant to be seen in a room.
_TANGIBLE = 1 | 2 | 64
_LONGEST_NAME = 60


class Slips:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._spellings = _Spellings(knowledge)
        self._unset: dict[tuple[ScriptSlice | Classifier | None, Slot], Risk] = {}
        """The first reading of each variable that nothing sets, by its holder and its slot."""

    def note_reads(self, script: ScriptSlice, reads: Iterable[Read]) -> None:
        knowledge, locals_set = self._knowledge, None
        for agent, slot, command, call in reads:
            bank, key = slot
            classifier = agent.classifier if agent else None
            subject = (script if bank == "va" else classifier, slot)
            if key is None or subject in self._unset:
                continue
            lack, remedy = "nothing here sets it", "set it, or correct its name"
            if bank == "va":
                locals_set = _locals_set(script) if locals_set is None else locals_set
                is_slip, lack = slot not in locals_set, "this script never sets it"
            elif bank in ("ov", "name"):
                is_slip = (
                    classifier is not None
                    and knowledge.owns(classifier)
                    and not knowledge.is_given(classifier, slot)
                )
                lack += f" for {classifier}" if is_slip else ""
            else:
                # Any add-on may set a variable of the world, so only a near miss is suspect.
                meant = None if slot in knowledge.world_slots else self._spellings.near(bank, key)
                is_slip, remedy = meant is not None, f'did you mean "{meant}"?'
            if is_slip:
                message = f"{call.code} is read, but {lack}"
                self._unset[subject] = _note(command, call, message, remedy)

    def among(self, scripts: list[ScriptSlice]) -> Iterator[Risk]:
        """Every slip, once the reads of all the `scripts` have been noted."""
        if self._knowledge.is_opaque:
            return
        yield from self._unset.values()
        for script in scripts:
            yield from _empty_meal(script)
        unplaced = list(_unplaced(self._knowledge))
        commands = (command for script in scripts for command in script.commands)
        if unplaced and not any(command.name in _PUTS_AGENTS_SOMEWHERE for command in commands):
            yield from unplaced


def _note(command: Command, call: Call, message: str, remedy: str) -> Risk:
    return Risk(RiskKind.SLIP, Severity.NOTE, command, call, message, remedy)


def _locals_set(script: ScriptSlice) -> set[Slot | None]:
    return {LOCALS.get(variable.name) for variable in assigned_variables(script.commands)}


class _Spellings:
    """The names that the add-on sets, found by any name that is one character away."""

    def __init__(self, knowledge: Knowledge) -> None:
        named = sorted((bank, key) for bank, key in knowledge.world_slots if isinstance(key, str))
        self._names = {(bank, form): key for bank, key in named for form in _forms(key)}

    def near(self, bank: str, key: object) -> str | None:
        forms = _forms(key) if isinstance(key, str) else []
        return next(filter(None, (self._names.get((bank, form)) for form in forms)), None)


def _forms(name: str) -> list[str]:
    """The name, and the name less any one character. Names that differ by a digit are a series."""
    shorter = (
        name[:n] + name[n + 1 :] for n, character in enumerate(name) if not character.isdigit()
    )
    return [name, *shorter] if 4 < len(name) <= _LONGEST_NAME else []


def _empty_meal(script: ScriptSlice) -> Iterator[Risk]:
    key, header = script.key, script.header
    if key is None or header is None or key.event != EAT:
        return
    usual = next(
        (stimulus for genus, stimulus in _MEALS.items() if genus.covers(key.classifier)), None
    )
    if usual is None:
        return
    remedy = f'write "stim writ from {usual} 1"'
    if not any(command.name.startswith(_MAY_NOURISH) for command in script.commands):
        yield _note(header, header, f"eating {key.classifier} gives a creature nothing", remedy)
    stimuli = [command for command in script.commands if command.name == "stim writ"]
    if stimuli and all(command.integers(1, 1) == [_PLAYED_WITH_TOY] for command in stimuli):
        message = f"eating {key.classifier} gives stimulus {_PLAYED_WITH_TOY}, which is for toys"
        yield _note(stimuli[0], stimuli[0], message, remedy)


def _unplaced(knowledge: Knowledge) -> Iterator[Risk]:
    for classifier in dict.fromkeys(agent.classifier for agent in knowledge.made.values()):
        maker = knowledge.maker_of(classifier)
        is_tangible = (knowledge.slot(classifier, ("attr", 0)).integer or 0) & _TANGIBLE
        is_unplaced = knowledge.slot(classifier, ("place", 0)).types == ABSENT
        if (
            classifier
            and isinstance(maker, Command)
            and is_tangible
            and is_unplaced
            and not knowledge.sets_itself_up(classifier)
        ):
            message = f"the new {classifier} is never placed, so it stays outside the map"
            yield Risk(
                RiskKind.SLIP,
                Severity.WARNING,
                maker,
                maker,
                message,
                'place it with "mvsf" or "mvto"',
            )
