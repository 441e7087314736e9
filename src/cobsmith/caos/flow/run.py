"""One run of the analysis through one script: its state, and the reading and writing of slots."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile

from cobsmith.caos.classifier import Classifier, ScriptRole
from cobsmith.caos.events import CONSTRUCTOR, FIRST_FREE_EVENT, TIMER
from cobsmith.caos.flow.knowledge import VARIABLE_BANKS, Knowledge
from cobsmith.caos.flow.state import (
    CURRENT_PART,
    SHARED_VARIABLES,
    TARG,
    Slot,
    State,
    Table,
    forget_bank,
    store,
)
from cobsmith.caos.flow.trace import Cause, Entry, Read, Risk, RiskKind, Write
from cobsmith.caos.flow.values import (
    AGENT,
    FLOAT,
    HAND,
    HANDLE,
    INTEGER,
    NEW,
    NULL,
    OWNER,
    PATH,
    RACE,
    SENDER,
    STRING,
    UNKNOWN,
    ZERO,
    Agent,
    AgentKind,
    Example,
    Value,
)
from cobsmith.caos.syntax.tree import Call, Command, ScriptSlice, Variable, assigned_variables
from cobsmith.diagnostics import Severity
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import TextEdit

THE_HAND = Value(AGENT, detail=Agent(None, AgentKind.SIMPLE, HAND))
LOCALS: dict[str, Slot] = {f"va{n:02}": ("va", n) for n in range(100)}
LOCALS |= {f"var{n}": ("va", n) for n in range(10)}
"""The slots of a script's own variables, by name."""
_ANY_SENDER = Value(detail=Agent(relation=SENDER))
_ANY_LOCAL: Slot = ("va", None)
_OWNER_IDENTITY = 1
_RUN_BY_THE_HAND = range(101, 106)
# From here on, the first two games run an object's scripts on a creature or on the hand.
_FIRST_BORROWED_EVENT = 16
_SENT_BY_ITSELF = (6, TIMER)
_SENT_BY_NOBODY = (*range(73, 80), 120, 123, 127, 128)
# A player or a creature can cause these before any other script of the agent has run.
_FIRST_EVENTS = (1, 2, 3, 4, 12)
# The engine and the games' own scripts set the variables that start so.
_STOCK_PREFIXES = ("engine_", "c3_", "ds_", "status", "user_of_this_world")


@dataclass(slots=True)
class Place:
    """Where a value is kept."""

    table: Table | None
    """None for a slot of an agent that is neither TARG nor OWNR."""
    slot: Slot
    agent: Agent | None = None
    """None for a slot of the script or of the world."""


class Run:
    command: Command
    """The command that is being followed."""

    def __init__(
        self, script: ScriptSlice, role: ScriptRole, knowledge: Knowledge, *, checking: bool
    ) -> None:
        self.script = script
        self.role = role
        self.knowledge = knowledge
        self.checking = checking
        """Whether risks are looked for, which takes the knowledge of the first pass."""
        self.variant = knowledge.variant
        self.classic = self.variant.is_classic
        self.key = script.key
        self.in_one_go = role is not ScriptRole.EVENT and not self.classic
        """Whether no other agent has a turn before the script ends."""
        self.log: list[Entry] = []
        self.visits: list[Command] = []
        """A command for each time that the analysis has come to it."""
        self.first_reads: dict[tuple[Classifier | None, Slot], Read] = {}
        self.null_tests: dict[int, tuple[TextEdit, ...]] = {}
        """What the present condition tests for null, by identity, with the edits that nest it."""
        self.searched: set[Classifier] = set()
        """The classifiers that the script has counted or looped over so far."""
        self.assigned: set[Slot] = set()
        """The slots that the script may have set so far. The key None stands for a whole bank."""
        self._identities = count(_OWNER_IDENTITY + 1)
        self.owner = self._owner()
        self.state = self._first_state()

    def _owner(self) -> Value:
        if self.role is not ScriptRole.EVENT:
            return UNKNOWN if self.classic else Value(NULL)
        agent = Agent(relation=OWNER)
        if self.key:
            event, classifier = self.key.event, self.key.classifier
            borrowed = event >= _FIRST_BORROWED_EVENT if self.classic else event in _RUN_BY_THE_HAND
            if not borrowed:
                agent = Agent(classifier, self.knowledge.kind_of(classifier), OWNER)
        maker = self.knowledge.maker_of(agent.classifier)
        return Value(AGENT, detail=agent, origin=maker, identity=_OWNER_IDENTITY)

    def _first_state(self) -> State:
        slots: Table = {_ANY_LOCAL: ZERO, TARG: self.owner, CURRENT_PART: ZERO}
        if self.classic:
            return State(slots, {}, {})
        slots["from", 0] = self._sender()
        if parameters := self._parameters():
            slots["_p1_", 0], slots["_p2_", 0] = parameters
        # A script that another runs with `call` inherits its `inst`.
        may_be_called = (
            self.key and self.key.event >= FIRST_FREE_EVENT and self.variant is Variant.DS
        )
        return State(
            slots, {}, {}, inst=True if self.in_one_go else None if may_be_called else False
        )

    def _sender(self) -> Value:
        if self.key is None:
            return Value(NULL, assumed=True)
        event = self.key.event
        if not self.checking or self.may_be_sent(event):
            return _ANY_SENDER
        if event in _SENT_BY_ITSELF:
            return self.owner
        if event in _SENT_BY_NOBODY:
            return Value(NULL, assumed=True)
        if event == CONSTRUCTOR and self.variant is Variant.DS:
            return ZERO.but(assumed=True)
        return _ANY_SENDER

    def _parameters(self) -> list[Value]:
        """`_p1_` and `_p2_`, or nothing if they are not known."""
        if not self.checking or self.key is None:
            return []
        event = self.key.event
        if event in _SENT_BY_ITSELF and not self.may_be_sent(event):
            return [Value(INTEGER if event == TIMER else FLOAT, assumed=True)] * 2
        return [Value(types, assumed=True) for types in self.knowledge.parameter_types(self.key)]

    @cached_property
    def first_turn(self) -> set[Command]:
        """An event script's first turn is one command long, unless that command is `inst`."""
        first, *rest = self.script.commands
        if first.name != "inst":
            return {first}
        ends = ("slow", "gsub", "call", "lock")
        return set(
            takewhile(lambda c: c.name not in ends and "blocks" not in c.signature.effects, rest)
        )

    @cached_property
    def tests_types(self) -> bool:
        return any(call.name == "type" for each in self.script.commands for call in each.calls())

    @cached_property
    def mentions(self) -> Counter[str]:
        """How many of the script's commands test or assign each name."""
        names: Counter[str] = Counter()
        for command in self.script.commands:
            calls = command.calls()[1:] if command.condition else assigned_variables([command])
            names.update(set(map(shared_name, calls)))
        return names

    def may_be_sent(self, event: int) -> bool:
        """Whether the add-on itself may start a script for this event."""
        return self.knowledge.is_opaque or not self.knowledge.sent_events.isdisjoint((event, None))

    def identified(self, value: Value) -> Value:
        return value if value.identity else value.identified_as(next(self._identities))

    def retarget(self, value: Value) -> None:
        if not value.identity or value.identity != self.state.targ.identity:
            self.state.target = {}
        self.state.script[TARG] = self.identified(value)

    def place_on(self, holder: Value, slot: Slot) -> Place:
        """The place of one of an agent's slots."""
        agent, state = holder.agent, self.state
        if agent.relation is OWNER:
            return Place(state.owner, slot, agent)
        target = state.targ
        is_target = holder is target or 0 != holder.identity == target.identity
        return Place(state.target if is_target else None, slot, agent)

    def note_read(self, agent: Agent | None, slot: Slot, variable: Call) -> None:
        subject = (agent.classifier if agent else None, slot)
        if self.checking and subject not in self.first_reads:
            self.first_reads[subject] = Read(agent, slot, self.command, variable)

    def read_local(self, slot: Slot, variable: Call) -> Value:
        """`read` for a `va` variable, which most arguments are and which always has a value."""
        table = self.state.script
        if (value := table.get(slot)) is None:
            self.note_read(None, slot, variable)
            value = table.get(_ANY_LOCAL, UNKNOWN)
        if not value.identity:
            value = table[slot] = value.identified_as(next(self._identities))
        return value

    def read(self, place: Place, default: Value = UNKNOWN) -> Value:
        """The value in `place`, with an identity. `default` is for a slot that is not listed."""
        value = self.peek(place, default)
        if not value.identity and place.table is not None and place.slot[1] is not None:
            store(place.table, place.slot, value := value.identified_as(next(self._identities)))
        return value

    def peek(self, place: Place, default: Value = UNKNOWN) -> Value:
        """`read` for a value that is not going to be copied or tested."""
        table, slot = place.table, place.slot
        if slot[1] is None:
            return UNKNOWN
        if table and (value := table.get(slot) or table.get((slot[0], None))):
            return value
        if default is not UNKNOWN:
            return default
        return self._of_population(place.agent, slot) if place.agent else self._of_world(slot)

    def _of_world(self, slot: Slot) -> Value:
        bank, key = slot
        if not self.checking or bank not in ("game", "eame") or self.tests_types:
            return UNKNOWN
        if not isinstance(key, str) or key.lower().startswith(_STOCK_PREFIXES):
            return UNKNOWN
        types = self.knowledge.world_types(slot)
        if types or bank == "eame" or self.state.guards:
            return Value(types or UNKNOWN.types, assumed=bool(types))
        return Value(examples=(Example(INTEGER, 0, None, PATH),))  # Nothing here sets it.

    def _of_population(self, agent: Agent, slot: Slot) -> Value:
        classifier = agent.classifier
        is_being_built = agent.relation is NEW or (self.key and self.key.event == CONSTRUCTOR)
        if classifier is None or is_being_built:
            return UNKNOWN
        value = self.knowledge.slot(classifier, slot)
        if (
            agent.relation is OWNER
            and slot[0] in VARIABLE_BANKS
            and self.assigned.isdisjoint((slot, (slot[0], None)))
            and self._may_come_first()
        ):
            new = self.knowledge.when_new(classifier, slot)
            if new.types in (INTEGER, FLOAT, STRING, NULL):
                example = Example(new.types, new.integer, new.origin, PATH)
                value = value.but(examples=(example, *value.examples))
        return value

    def _may_come_first(self) -> bool:
        """Whether a new agent can come here, with no test on the way, before any other script."""
        if self.key is None or self.state.guards or self.classic:
            return False
        if self.key.event == TIMER:
            return self.knowledge.when_new(self.key.classifier, ("tick", 0)).low > 0
        return self.key.event in _FIRST_EVENTS and not self.may_be_sent(self.key.event)

    def write(self, place: Place, value: Value) -> None:
        table, slot, agent = place.table, place.slot, place.agent
        if slot[0] == "va" and table is not None:
            table[slot] = value
            return
        is_variable = slot[0] in SHARED_VARIABLES
        if not self.checking and (agent or is_variable or table is None):
            always = agent is not None and self.state.guards <= agent.guards
            self.log.append(Write(agent, slot, value.without_examples(), self.command, always))
        if agent and agent.relation is not NEW:
            self.assigned.add(slot)
            self._forget_aliases(table, slot)
        if table is not None:
            is_shared = is_variable and self.state.inst is not True and not value.assumed
            store(table, slot, value.but(assumed=True) if is_shared else value)

    def _forget_aliases(self, written: Table | None, slot: Slot) -> None:
        """TARG, OWNR and an agent in a variable may all be one agent."""
        state = self.state
        for table in (state.owner, state.target):
            if table is written or not table:
                continue
            if written is state.owner and state.targ.agent.relation is NEW:
                continue
            if slot[1] is None or (slot[0], None) in table:
                forget_bank(table, slot[0])
            table.pop(slot, None)

    def exposed(self, agent: Value, cause: Call) -> Value:
        """`agent`, which has just been seen alive, as the next command may find it."""
        is_safe = agent.agent.relation in (OWNER, HAND, NEW)
        if self.state.inst is True or is_safe:
            return agent
        if self.state.inst is None or self.classic or agent.agent.relation is SENDER:
            return agent.but(types=HANDLE)
        return _at_risk(agent, cause)

    def give_up_turn(self, *, waits: bool) -> None:
        """Other agents may run. Only a real wait gives them time to kill a new agent."""
        if self.in_one_go:
            return
        self.state.inst = None if self.classic else False
        self.state.forget_shared()
        self.state.change_agents(lambda value: self._after_turn(value, waits=waits))
        self.state.loosen_searches()

    def _after_turn(self, value: Value, *, waits: bool) -> Value:
        relation = value.agent.relation
        is_alive = value.types == AGENT or (value.types & AGENT and relation is SENDER)
        if not is_alive or relation in (OWNER, HAND):
            return value
        if waits and not self.classic:
            return _at_risk(value, self.command)
        return self.exposed(value, self.command)

    def report(
        self,
        kind: RiskKind,
        severity: Severity,
        call: Call,
        message: str,
        remedy: str | None = None,
        cause: Cause | None = None,
        fix: tuple[TextEdit, ...] = (),
    ) -> None:
        if self.classic and severity is Severity.ERROR and kind is not RiskKind.ENDLESS_LOOP:
            severity = Severity.WARNING  # The first two games check little, and may carry on.
        if self.checking:
            self.log.append(Risk(kind, severity, self.command, call, message, remedy, cause, fix))


def shared_name(call: Call) -> str:
    """The same for `mv00` and `ov00`, which may be one variable, and for `mame` and `name`."""
    if not isinstance(call, Variable):
        return call.name
    return {"mv": "ov", "mame": "name"}.get(call.bank, call.bank) + str(call.number)


def _at_risk(agent: Value, cause: Call) -> Value:
    return agent.but(types=agent.types | NULL, examples=(Example(NULL, None, cause, RACE),))
