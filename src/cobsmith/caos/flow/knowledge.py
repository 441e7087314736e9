"""What an add-on's scripts, taken together, say about its agents.

The first pass over the scripts knows nothing of any agent, and records what is created and written.
This sums those records up, whatever their order, for the second pass: the *population* of a
classifier is every agent that the add-on creates with it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from cobsmith.caos.classifier import ANY_AGENT, Classifier, ScriptKey, ScriptRole
from cobsmith.caos.commands import Signature
from cobsmith.caos.events import CONSTRUCTOR, FIRST_FREE_EVENT, event_of_message
from cobsmith.caos.flow.state import Slot
from cobsmith.caos.flow.trace import Killed, Made, Opaque, Sent, Trace, Write
from cobsmith.caos.flow.values import (
    ABSENT,
    AGENT,
    HAND,
    HANDLE,
    NEW,
    NULL,
    OWNER,
    RACE,
    UNKNOWN,
    ZERO,
    Agent,
    AgentKind,
    Example,
    Value,
    join,
)
from cobsmith.caos.syntax.tree import Call, ScriptSlice, integer_of
from cobsmith.memo import recall
from cobsmith.profiles.games import Variant
from cobsmith.profiles.stock import StockKind, stock_of

ACTIVATEABLE = 4
"""The bit of `attr` that lets a click activate an agent."""
_LACKING = Value(ABSENT)
INITIAL_VALUES = {
    **dict.fromkeys(("ov", "name", "base", "tick", "attr", "bhvr", "animation"), ZERO),
    **dict.fromkeys(("part", "input", "output", "genome", "born", "place", "click"), _LACKING),
}
"""What a new agent has in each bank."""
# The game's own scripts and other add-ons read and write these, but leave an agent's shape alone.
VARIABLE_BANKS = ("ov", "name", "genome")


class TracedScript(NamedTuple):
    script: ScriptSlice
    role: ScriptRole
    trace: Trace


class Knowledge:
    def __init__(self, variant: Variant, traced: Iterable[TracedScript] = ()) -> None:
        self.variant = variant
        self.scripts: dict[ScriptKey, ScriptSlice] = {}
        self.made: dict[Call, Agent] = {}
        """By the command that creates it."""
        self.sent_events: set[int | None] = set()
        """None stands for an event that is computed."""
        self.world_slots: dict[Slot, int] = {}
        """The `game` and `eame` variables and the streams that the add-on sets, with the types."""
        self.named_events: set[int | None] = set()
        """The events that buttons, ports, clicks and the network are set up to cause."""
        self.is_opaque = False
        """Whether the add-on runs code that cannot be followed."""
        self._populations: dict[Classifier, list[Call]] = defaultdict(list)
        self._kinds: dict[Classifier, set[AgentKind | None]] = defaultdict(set)
        self._installed: set[Classifier] = set()
        self._companions: dict[Classifier, set[ScriptSlice]] = defaultdict(set)
        self._mortal: set[Classifier] = set()
        self._parameters: dict[int | None, list[tuple[int, ...]]] = defaultdict(list)
        self._primed: set[Classifier] = set()
        """The classifiers whose new agents are sent a message, and so may set themselves up."""
        self._given: dict[tuple[Classifier, Slot], Value] = {}
        self._at_creation: dict[tuple[Classifier, Slot], Value] = {}
        self._from_outside: set[tuple[Classifier, Slot]] = set()
        """The slots that a script sets on an agent which is neither new nor its owner."""
        self._always: Counter[tuple[Classifier, Slot]] = Counter()
        self._slots: dict[tuple[Classifier, Slot], Value] = {}
        traced = list(traced)
        for each in traced:
            self._note_script(each)
        self._scripted_events = {key.event for key in self.scripts}
        self._owned = set(filter(self._is_only_made_here, self._populations))
        for each in traced:
            self._note_writes(each)

    def _note_script(self, traced: TracedScript) -> None:
        script, role, trace = traced
        if script.key:
            self.scripts[script.key] = script
        self.is_opaque |= bool(trace.of(Opaque))
        self.named_events.update(recall(_named_events, script))
        messages, creations = trace.of(Sent), trace.of(Made)
        for sent in messages:
            self.sent_events.add(sent.event)
            self._parameters[sent.event].append(sent.parameters)
        if role is ScriptRole.REMOVE:
            return
        if creations:
            self._note_creations(script, role, creations)
        for sent in messages:
            if sent.agent.relation is NEW:
                self._primed.add(sent.agent.classifier or ANY_AGENT)
        if role is ScriptRole.EVENT:
            self._mortal.update(filter(None, [kill.agent.classifier for kill in trace.of(Killed)]))

    def _note_creations(self, script: ScriptSlice, role: ScriptRole, creations: list[Made]) -> None:
        # The first two games name the classifier later, so the last record of an agent stands.
        made = {source: each.agent for each in creations for source in each.agent.sources}
        for source, classifier in dict.fromkeys(
            (source, each.agent.classifier) for each in creations for source in each.agent.sources
        ):
            if classifier:
                self._populations[classifier].append(source)
                self._kinds[classifier].add(made[source].kind)
                self._companions[classifier].add(script)
                self._installed.update([classifier] if role is ScriptRole.INSTALL else [])
                if made[source].classifier != classifier:
                    made[source] = made[source]._replace(classifier=None)
        self.made |= made

    def _note_writes(self, traced: TracedScript) -> None:
        always = set()
        for write in traced.trace.of(Write):
            agent, slot = write.agent, write.slot
            if agent is None:
                self.world_slots[slot] = self.world_slots.get(slot, 0) | _widened(write.value.types)
                continue
            classifier = agent.classifier or ANY_AGENT
            if classifier not in self._owned and not classifier.has_wildcard:
                continue  # Nothing is ever said of the slots of others' agents.
            value = self._as_stored(write.value)
            makers = [s for s in agent.sources if s in self.made] if agent.relation is NEW else ()
            if not makers:
                _add(self._given, (classifier, slot), value)
            if agent.relation not in (NEW, OWNER):
                self._from_outside.add((classifier, slot))
            for maker in makers:
                owner = agent.classifier or self.made[maker].classifier
                _add(self._given, (owner or ANY_AGENT, slot), value)
                _add(self._at_creation, (owner or ANY_AGENT, slot), value)
                if write.always and owner:
                    always.add((maker, owner, slot))
        if always:
            self._always.update((owner, slot) for _, owner, slot in always)

    def _as_stored(self, value: Value) -> Value:
        """What still holds of a value when another script reads it."""
        if value.identity:
            value = value.identified_as(0)
        if not value.types & AGENT:
            return value
        agent = value.agent
        is_lasting = agent.relation is HAND or (
            agent.relation in (NEW, OWNER) and not self._is_mortal(agent.classifier)
        )
        may_die = agent.relation and not is_lasting
        return value.but(
            types=value.types | NULL,
            detail=Agent(agent.classifier, agent.kind),
            examples=(Example(NULL, None, value.origin, RACE),) if may_die else (),
        )

    def owns(self, classifier: Classifier | None) -> bool:
        """Whether every agent of `classifier` in a world is created by this add-on."""
        return classifier in self._owned

    def _is_only_made_here(self, classifier: Classifier) -> bool:
        if classifier.has_wildcard:
            return False
        is_computed = not self._populations.keys().isdisjoint(patterns(classifier)[1:])
        return not (is_computed or classifier.is_creature or self._stock_name(classifier))

    def world_types(self, slot: Slot) -> int:
        """What the add-on puts in a `game` or `eame` variable. 0 if it never sets the variable."""
        is_open = self.is_opaque or (slot[0], None) in self.world_slots
        return UNKNOWN.types if is_open else self.world_slots.get(slot, 0)

    def parameter_types(self, key: ScriptKey) -> list[int]:
        """Of `_p1_` and `_p2_` in an event of the add-on's own. Empty if they are not known."""
        is_open = self.is_opaque or None in self.sent_events or not self.owns(key.classifier)
        if is_open or key.event < FIRST_FREE_EVENT or self.named_events & {key.event, None}:
            return []
        sent = zip(*self._parameters.get(key.event, ()), strict=True)
        return [_widened(reduce(or_, types)) for types in sent]

    def kind_of(self, classifier: Classifier) -> AgentKind | None:
        if self.owns(classifier):
            kinds = self._kinds[classifier]
            return next(iter(kinds)) if len(kinds) == 1 else None
        if classifier.is_creature:
            return AgentKind.CREATURE
        return AgentKind.OBJECT if classifier.family else None

    def maker_of(self, classifier: Classifier | None) -> Call | None:
        return self._populations[classifier][0] if classifier and self.owns(classifier) else None

    def slot(self, classifier: Classifier | None, slot: Slot) -> Value:
        """What any agent of the population can have in `slot`, at any time."""
        if classifier not in self._owned or self.is_opaque or slot[0] not in INITIAL_VALUES:
            return UNKNOWN
        if (value := self._slots.get((classifier, slot))) is None:
            value = self._slots[classifier, slot] = self._work_out(classifier, slot)
        return value

    def _work_out(self, classifier: Classifier, slot: Slot) -> Value:
        wider = patterns(classifier)
        if any((p, (slot[0], None)) in self._given for p in wider):
            return UNKNOWN
        values = [self._given[pattern, slot] for pattern in wider if (pattern, slot) in self._given]
        if self._always[classifier, slot] < len(self._populations[classifier]):
            values.append(INITIAL_VALUES[slot[0]].given_by(self.maker_of(classifier)))
        value = values.pop()
        for other in values:
            value = join(value, other, as_examples=(False, False))
        return value.but(assumed=slot[0] in VARIABLE_BANKS)

    def when_new(self, classifier: Classifier, slot: Slot) -> Value:
        """What every agent of the population has in `slot` until one of its events changes it."""
        if self.slot(classifier, slot) == UNKNOWN or self.sets_itself_up(classifier):
            return UNKNOWN
        if any((pattern, slot) in self._from_outside for pattern in patterns(classifier)):
            return UNKNOWN
        given = self._at_creation.get((classifier, slot))
        if given is None:
            return INITIAL_VALUES[slot[0]].given_by(self.maker_of(classifier))
        is_always_given = self._always[classifier, slot] >= len(self._populations[classifier])
        return given if is_always_given else UNKNOWN

    def is_given(self, classifier: Classifier, slot: Slot) -> bool:
        """Whether any script may put something in `slot`, for a classifier that is owned."""
        slots = (slot, (slot[0], None))
        return any((p, each) in self._given for p in patterns(classifier) for each in slots)

    def sets_itself_up(self, classifier: Classifier) -> bool:
        return not self._primed.isdisjoint(patterns(classifier)) or self.has_constructor(classifier)

    def has_constructor(self, classifier: Classifier) -> bool:
        return self.variant is Variant.DS and bool(self.script_for(classifier, CONSTRUCTOR))

    def installs(self, key: ScriptKey) -> bool:
        return key in self.scripts

    def script_for(self, classifier: Classifier, event: int) -> ScriptSlice | None:
        """The add-on's script that the game would find for this event."""
        if event not in self._scripted_events:
            return None
        found = (self.scripts.get(key) for key in ScriptKey(*classifier, event).lookups)
        return next(filter(None, found), None)

    def is_usually_there(self, wanted: Classifier, owner: Classifier | None) -> bool:
        """Whether an ordinary world has an agent of `wanted` while a script of `owner` runs."""
        if wanted.family in (1, 3) and self._stock_name(wanted):
            return True  # The game's windows and machines.
        if owner and not self._companions.get(owner, set()).isdisjoint(
            self._companions.get(wanted, ())
        ):
            return wanted not in self._installed or not self._is_mortal(wanted)
        return wanted in self._installed and (owner is None or not self._is_mortal(wanted))

    def _is_mortal(self, classifier: Classifier | None) -> bool:
        return classifier is not None and not self._mortal.isdisjoint(patterns(classifier))

    def _stock_name(self, classifier: Classifier) -> str | None:
        return stock_of(self.variant.game, StockKind.CLASSIFIER).get(str(classifier))


@lru_cache(maxsize=256)
def patterns(classifier: Classifier) -> list[Classifier]:
    """`classifier`, and then every wildcard that covers it."""
    return list(map(Classifier._make, product(*[(n, 0) if n else (0,) for n in classifier])))


def _widened(types: int) -> int:
    """An agent may be killed, and null may be replaced by another add-on."""
    return types | HANDLE if types & HANDLE else types


def _named_events(script: ScriptSlice) -> set[int | None]:
    events = set()
    for command in script.commands:
        for index in _message_indexes(command.signature):
            message = integer_of(command.operands[index]) if command.complete else None
            events.add(None if message is None else event_of_message(message))
    return events


@cache
def _message_indexes(signature: Signature) -> list[int]:
    parameters = () if signature.name.startswith("mesg") else signature.parameters
    return [index for index, each in enumerate(parameters) if each.name.startswith("message")]


def _add(
    values: dict[tuple[Classifier, Slot], Value], key: tuple[Classifier, Slot], value: Value
) -> None:
    values[key] = join(values[key], value, as_examples=(False, False)) if key in values else value
