"""All that is known at one point of a script.

Everything that can change is a *slot* with a value: variables, TARG, the current part, and each
property of an agent that the checks need, such as its parts and its base. A slot that a table does
not list has the value under its bank's key `None`, and failing that is not tracked here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf

from cobsmith.caos.flow.values import (
    AGENT,
    BOTH,
    HAND,
    HANDLE,
    INTEGER,
    NULL,
    OWNER,
    PATH,
    UNKNOWN,
    Example,
    Value,
    join,
    widen,
)

Slot = tuple[str, object]
"""A bank, such as `va` or `part`, and a key within it. A search's key is its arguments' tuple."""
Table = dict[Slot, Value]
_Combine = Callable[[Value, Value], Value]

TARG: Slot = ("targ", 0)
CURRENT_PART: Slot = ("current part", 0)

# These keep their values while other agents have their turns.
_PRIVATE_BANKS = {"va", "targ", "current part", "from", "_p1_", "_p2_", "_it_"}
SHARED_VARIABLES = {"ov", "name", "game", "eame"}
# Copying and joining take time for every slot, so a script with thousands must not keep them all.
_MOST_SLOTS = 160


@dataclass(slots=True)
class State:
    script: Table
    """The script's own slots, and those of the world."""
    owner: Table
    target: Table
    """The slots of TARG, while that is not OWNR."""
    inst: bool | None = None
    """False if other agents may have a turn between two commands. None if that is not known."""
    guards: int = 0
    """How many tests lead here, other than tests for null. At 0 the script always comes here."""
    reachable: bool = True

    @property
    def tables(self) -> tuple[Table, Table, Table]:
        return self.script, self.owner, self.target

    @property
    def size(self) -> int:
        """Copying and joining take time for each of this many slots."""
        return len(self.script) + len(self.owner) + len(self.target)

    @property
    def targ(self) -> Value:
        return self.script.get(TARG, UNKNOWN)

    def copy(self) -> "State":
        return State(
            self.script.copy(),
            self.owner.copy(),
            self.target.copy(),
            self.inst,
            self.guards,
            self.reachable,
        )

    def find(self, value: Value) -> Value:
        """What is known by now of a value that was read earlier."""
        if identity := value.identity:
            for table in (self.script, self.owner, self.target):
                for each in table.values():
                    if each.identity == identity:
                        return each
        return value

    def refine(self, value: Value, change: Callable[[Value], Value]) -> None:
        """Change every copy of `value`."""
        if identity := value.identity:
            for table in self.tables:
                for slot, each in table.items():
                    if each.identity == identity:
                        table[slot] = change(each)

    def replace(self, value: Value, new: Value) -> None:
        """Put `new` in place of every copy of `value`."""
        if identity := value.identity:
            if new.identity != identity:
                new = new.identified_as(identity)
            for table in (self.script, self.owner, self.target):
                for slot, each in table.items():
                    if each.identity == identity:
                        table[slot] = new

    def fork(self, value: Value, first: Value, second: Value) -> tuple["State", "State"]:
        """A new state with `first` for every copy of `value`, and this state with `second`.

        Either may be `value` itself, which leaves the copies as they are.
        """
        twin, identity = self.copy(), value.identity
        if first is not value or second is not value:
            for table, twin_table in (
                (self.script, twin.script),
                (self.owner, twin.owner),
                (self.target, twin.target),
            ):
                for slot, each in table.items():
                    if each.identity == identity:
                        twin_table[slot] = each if first is value else first
                        table[slot] = each if second is value else second
        return twin, self

    def change_agents(self, change: Callable[[Value], Value]) -> None:
        """Change every value that may be a live agent."""
        for table in self.tables:
            for slot, value in table.items():
                if value.types & AGENT:
                    table[slot] = change(value)

    def drop_examples(self, is_dropped: Callable[[Value, Example], bool]) -> None:
        for table in (self.script, self.owner, self.target):
            for slot, value in table.items():
                if value.examples:
                    kept = [each for each in value.examples if not is_dropped(value, each)]
                    if len(kept) < len(value.examples):
                        table[slot] = value.but(examples=tuple(kept))

    def drop_path_examples(self) -> None:
        self.drop_examples(lambda _, example: example.odds is PATH)

    def loosen_searches(self) -> None:
        """Agents may have arrived or changed hands, so `totl`, `carr` and the like may differ."""
        for table in self.tables:
            for slot, value in table.items():
                if slot[0] == "totl":
                    table[slot] = Value(INTEGER, value.low, inf)
                elif isinstance(slot[1], tuple) and value.types in (NULL, AGENT):
                    table[slot] = Value(HANDLE, detail=value.detail)

    def forget_shared(self) -> None:
        """Other agents have had a turn. A stored agent is kept, to tell of its possible death."""
        for table in self.tables:
            for slot in [slot for slot in table if slot[0] not in _PRIVATE_BANKS]:
                if slot[0] not in SHARED_VARIABLES:
                    is_kept = table is not self.script
                else:
                    is_kept = bool(table[slot].types & AGENT) and slot[1] is not None
                if not is_kept:
                    del table[slot]

    def forget_agents(self) -> None:
        """Other code has run, which may have changed or killed any agent but OWNR."""
        self.owner.clear()
        self.target.clear()
        for slot, value in list(self.script.items()):
            if slot[0] not in _PRIVATE_BANKS:
                del self.script[slot]
            elif value.types == AGENT and value.agent.relation not in (OWNER, HAND):
                self.script[slot] = value.but(types=HANDLE)

    def forgotten(self, *, inst: bool | None) -> "State":
        """The state after code that the analysis does not follow."""
        return State({("va", None): UNKNOWN}, {}, {}, inst=inst, guards=self.guards + 1)


def unreachable() -> State:
    return State({}, {}, {}, reachable=False)


def store(table: Table, slot: Slot, value: Value) -> None:
    """With the key None, any slot of the bank may have been set, and so all become unknown."""
    is_full = len(table) > _MOST_SLOTS and slot not in table and slot[0] not in _PRIVATE_BANKS
    if slot[1] is None or is_full:
        forget_bank(table, slot[0])
        table[slot[0], None] = UNKNOWN
    else:
        table[slot] = value


def forget_bank(table: Table, bank: str) -> None:
    for slot in [slot for slot in table if slot[0] == bank]:
        del table[slot]


def join_states(first: State, second: State, *, as_examples: tuple[bool, bool] = BOTH) -> State:
    """The state where two paths meet, which takes over the tables of `first` and `second`."""
    if not first.reachable or not second.reachable:
        return first if first.reachable else second
    combine = join if as_examples == BOTH else partial(join, as_examples=as_examples)
    return _combine(first, second, combine)


def widen_states(head: State, back: State) -> State:
    """The state at the head of a loop, after a round that ended in `back`."""
    if not head.reachable or not back.reachable:
        return head if head.reachable else back
    return _combine(head, back, widen)


def _combine(first: State, second: State, combine: _Combine) -> State:
    owner, target = first.owner, first.target
    return State(
        _combine_tables(first.script, second.script, combine),
        owner if owner == second.owner else _combine_tables(owner, second.owner, combine),
        target if target == second.target else _combine_tables(target, second.target, combine),
        None if second.inst is None else first.inst and second.inst,
        first.guards if first.guards < second.guards else second.guards,
    )


def _combine_tables(first: Table, second: Table, combine: _Combine) -> Table:
    table = first | second
    lacking = first.keys() - second.keys() if len(table) > len(second) else ()
    for slot, other in second.items():
        if (one := first.get(slot)) is not other:
            if one := one or first.get((slot[0], None)):
                table[slot] = combine(one, other)
            else:
                del table[slot]
    for slot in lacking:
        if default := second.get((slot[0], None)):
            table[slot] = combine(first[slot], default)
        else:
            del table[slot]
    return table
