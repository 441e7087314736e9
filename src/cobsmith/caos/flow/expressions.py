"""Working out the value of an argument, and checking the calls within it on the way."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import ceil, floor, inf, isfinite

from cobsmith.caos.classifier import ANY_CREATURE, ScriptKey
from cobsmith.caos.commands import ArgumentType, Signature
from cobsmith.caos.events import FIRST_FREE_EVENT
from cobsmith.caos.flow import agents
from cobsmith.caos.flow.arithmetic import as_number, random_number
from cobsmith.caos.flow.needs import check_argument_type, check_needs
from cobsmith.caos.flow.run import LOCALS, THE_HAND, Place, Run
from cobsmith.caos.flow.state import CURRENT_PART, TARG, Slot, store
from cobsmith.caos.flow.trace import Opaque, Resolved, RiskKind
from cobsmith.caos.flow.values import (
    AGENT,
    FLOAT,
    FOUND,
    HANDLE,
    INTEGER,
    NULL,
    PATH,
    PLAY,
    STRING,
    UNKNOWN,
    Agent,
    AgentKind,
    TypeOf,
    Value,
    constant,
    maybe_null,
)
from cobsmith.caos.syntax.pieces import Piece, literal_value
from cobsmith.caos.syntax.tree import Call, Operand, Variable
from cobsmith.diagnostics import Severity, count

_Rule = Callable[[Run, Call, Sequence[Value]], Value]

TYPE_CODES = {NULL: (-2, -1), INTEGER: (0, 0), FLOAT: (1, 1), STRING: (2, 2), AGENT: (3, 7)}
"""What `type` gives for each type."""
_DEEPEST = 40
_NULL = Value(NULL)
_AGENT_VARIABLES: dict[str, Slot] = {
    name: ("ov", n) for n in range(100) for name in (f"ov{n:02}", f"mv{n:02}", f"obv{n}")
}
_RETURNED = {"int": INTEGER, "float": FLOAT, "string": STRING, "agent": HANDLE}
_HOLDERS = ("carr", "held", "iitt")
"""These are agents of TARG's, and so change with it."""
_IN_SOMEBODYS_HANDS = (4, 5, 12, 121, 122, 124, 125)


def evaluate(run: Run, node: Operand, depth: int = 0) -> Value:
    if not isinstance(node, Call):
        return _literal(node) if isinstance(node, Piece) else UNKNOWN
    if depth > _DEEPEST:
        return UNKNOWN
    if slot := LOCALS.get(node.name):
        return run.read_local(slot, node)
    if isinstance(node, Variable):
        place = _place_of(run, node, depth)
        run.note_read(place.agent, place.slot, node)
        return run.read(place)
    values = arguments(run, node, depth) if node.operands else []
    if run.checking and node.signature.needs:
        check_needs(run, node, values)
    if rule := _RULES.get(node.name):
        return rule(run, node, values)
    if node.signature.effects:
        return _with_effects(run, node, values)
    return _returned(node.signature)


def argument(run: Run, call: Call, index: int) -> Value:
    """The value of one argument, checked against its parameter."""
    node = call.operands[index]
    if isinstance(node, Piece):
        return _literal(node)
    value = evaluate(run, node)
    if run.checking:
        check_argument_type(run, call, index, value)
    return value


def arguments(run: Run, call: Call, depth: int = 0) -> list[Value]:
    """The values of the arguments. A variable that the call assigns to has the value it had."""
    values = []
    for index, node in enumerate(call.operands):
        if isinstance(node, Piece):
            values.append(_literal(node))
            continue
        values.append(value := evaluate(run, node, depth + 1))
        if run.checking:
            check_argument_type(run, call, index, value)
    if call.signature.references and not run.checking and is_resolved(call):
        run.log.append(Resolved(call, tuple(values)))
    return values


def is_resolved(call: Call) -> bool:
    """Whether the first pass records the arguments, since a variable may name something."""
    naming = call.operands[:1] if call.name == "read" else call.operands
    return bool(call.signature.references) and Variable in map(type, naming)


def only_reads(call: Call) -> bool:
    """Whether working out a value, apart from its arguments, changes and records nothing."""
    return not (call.signature.effects or call.name in _CHANGING_RULES or is_resolved(call))


def locate(run: Run, node: Operand) -> Place | None:
    """Where an assignable name keeps its value. None for a property such as `velx`."""
    if isinstance(node, Variable):
        slot = LOCALS.get(node.name)
        return Place(run.state.script, slot) if slot else _place_of(run, node, 0)
    if not isinstance(node, Call):
        return None
    values = arguments(run, node)
    if run.checking:
        check_needs(run, node, values)
    return Place(run.state.script, ("from", 0)) if node.name == "from" else None


def _place_of(run: Run, variable: Variable, depth: int) -> Place:
    values = arguments(run, variable, depth) if variable.operands else []
    if run.checking and variable.signature.needs:
        check_needs(run, variable, values)
    name = variable.name
    if slot := _AGENT_VARIABLES.get(name):
        return run.place_on(run.owner if name[0] == "m" else run.state.targ, slot)
    key = _key(values[-1]) if values else 0
    if name in ("name", "mame"):
        return run.place_on(run.owner if name == "mame" else run.state.targ, ("name", key))
    if name == "avar":
        return run.place_on(values[0], ("ov", key))
    return Place(run.state.script, (name, key))


def _key(value: Value) -> int | str | None:
    if value.assumed:
        return None
    return value.integer if value.text is None else value.text


@lru_cache(maxsize=1024)
def _literal(piece: Piece) -> Value:
    if piece.integer is not None:
        return constant(piece.integer)
    literal = literal_value(piece.text, piece.kind)
    if isinstance(literal, str):
        return Value(STRING, detail=literal)
    return Value(FLOAT, literal, literal) if isfinite(literal) else Value(FLOAT)


@cache
def _returned(signature: Signature) -> Value:
    types = [_RETURNED.get(returned, UNKNOWN.types) for returned in signature.returns]
    return Value(types[0]) if len(types) == 1 else UNKNOWN


def _with_effects(run: Run, call: Call, values: Sequence[Value]) -> Value:
    effects = call.signature.effects
    if "maybe-null" in effects:
        return _maybe_null(run, call, values)
    if call.name in ("pray injt", "pray impo"):
        run.state.loosen_searches()
    if "targ=maybe" in effects or "kills:targ" in effects:
        run.state.refine(run.state.targ, lambda value: value.but(types=HANDLE))
        run.retarget(Value(HANDLE))  # The call's result tells whether it succeeded.
    for node, wanted in zip(call.operands, call.signature.grammar, strict=False):
        if wanted is ArgumentType.VARIABLE and (place := locate(run, node)):
            run.write(place, UNKNOWN)
    if "clobbers" in effects:
        run.log.append(Opaque())
        run.state.forget_agents()
        if values[0].integer != 0:
            store(run.state.script, ("va", None), UNKNOWN)
            run.state.script[TARG] = run.state.script[CURRENT_PART] = UNKNOWN
    return _returned(call.signature)


def _maybe_null(run: Run, call: Call, values: Sequence[Value]) -> Value:
    """An agent such as `carr`, which is kept in a slot so that a test of it counts later."""
    if call.name in ("ncls", "pcls"):
        return agents.find(run, call, values)
    key = tuple((value.identity, value.low, value.detail) for value in values)
    on_target = call.name in _HOLDERS
    place = (
        run.place_on(run.state.targ, (call.name, key))
        if on_target
        else Place(run.state.script, (call.name, key))
    )
    event = run.key.event if run.key else None
    if call.name == "norn":
        agent = Agent(ANY_CREATURE, AgentKind.CREATURE, FOUND, (call,), run.state.guards)
        return run.read(place, maybe_null(agent, call, PLAY))
    if call.name == "_it_":
        is_object = run.owner.agent.kind not in (None, AgentKind.CREATURE)
        return run.read(place, Value(NULL, origin=call) if is_object else Value(HANDLE))
    # Some other test, or the event itself, often shows that the agent is there.
    is_expected = event is not None and (event in _IN_SOMEBODYS_HANDS or event >= FIRST_FREE_EVENT)
    is_unguarded = not run.state.guards and not is_expected
    return run.read(place, maybe_null(None, call, PATH) if is_unguarded else Value(HANDLE))


def _type(run: Run, call: Call, values: Sequence[Value]) -> Value:
    """Whoever asks for the type knows better than to trust what the add-on's scripts assign."""
    [value] = values
    if value.assumed:
        run.state.replace(value, UNKNOWN)
        value = Value(identity=value.identity)
    codes = [code for types, both in TYPE_CODES.items() if types & value.types for code in both]
    return Value(INTEGER, min(codes, default=-inf), max(codes, default=inf), TypeOf(value.identity))


def _classifier_part(run: Run, call: Call, _: Sequence[Value]) -> Value:
    classifier = run.state.targ.agent.classifier
    number = classifier[("fmly", "gnus", "spcs").index(call.name)] if classifier else 0
    return constant(number) if number else Value(INTEGER)


def _is_creature(run: Run, call: Call, values: Sequence[Value]) -> Value:
    [value] = values
    if run.classic:
        return Value(HANDLE)
    # A creature is not null, so this too is a guard.
    run.state.refine(value, Value.without_examples)
    is_object = value.agent.kind not in (None, AgentKind.CREATURE) and not value.assumed
    return Value(INTEGER, 0, 0 if is_object else 1)


def _touches(run: Run, call: Call, values: Sequence[Value]) -> Value:
    """Null touches nothing, so this too is a guard."""
    for value in values:
        run.state.refine(value, Value.without_examples)
    return Value(INTEGER)


def _twin(run: Run, *_: object) -> Value:
    run.state.loosen_searches()
    return Value(HANDLE)


def _asks_about_parts(run: Run, call: Call, _: Sequence[Value]) -> Value:
    """The script is about to test which parts there are, so nothing need be known of them."""
    place = run.place_on(run.state.targ, ("part", None))
    if place.table is not None:
        store(place.table, place.slot, UNKNOWN)
    return Value(INTEGER)


def _whole(run: Run, call: Call, values: Sequence[Value]) -> Value:
    number = as_number(values[0])
    if number.types == INTEGER or not (isfinite(number.low) and isfinite(number.high)):
        return number if number.types == INTEGER else Value(INTEGER)
    return Value(INTEGER, floor(number.low), ceil(number.high), assumed=number.assumed)


def _length(run: Run, call: Call, values: Sequence[Value]) -> Value:
    text = values[0].text
    return Value(INTEGER, 0, inf) if text is None or values[0].assumed else constant(len(text))


def check_string_end(run: Run, call: Call, values: Sequence[Value]) -> Value:
    """`char` and `subs` may not reach past the end of their string."""
    text = values[0].text
    last = values[1].low + (values[2].low - 1 if call.name == "subs" else 0)
    if text is not None and len(text) < last < inf:
        severity = Severity.WARNING if any(value.assumed for value in values) else Severity.ERROR
        length = count(len(text), "character")
        message = f'"{call.name}" reaches character {last:.0f} of a string of {length}'
        run.report(
            RiskKind.BAD_VALUE, severity, call, message, 'compare the index with "strl" first'
        )
    return _returned(call.signature)


def _source(run: Run, call: Call, values: Sequence[Value]) -> Value:
    numbers = [value.integer for value in values if value.integer is not None and not value.assumed]
    key = ScriptKey(*numbers) if len(numbers) == len(values) else None
    if (
        key
        and not run.state.guards
        and run.knowledge.owns(key.classifier)
        and not run.knowledge.installs(key)
    ):
        message = f'"sorc" asks for script {key}, which nothing here installs'
        run.report(RiskKind.BAD_VALUE, Severity.WARNING, call, message, 'test "sorq" first')
    return Value(STRING)


_CHANGING_RULES: dict[str, _Rule] = {
    "totl": agents.total,
    "type": _type,
    "crea": _is_creature,
    "touc": _touches,
    "twin": _twin,
    **dict.fromkeys(("part", "pnxt", "abba"), _asks_about_parts),
}
"""The values that change the state, though the table lists no effect."""
_RULES: dict[str, _Rule] = {
    **_CHANGING_RULES,
    "targ": lambda run, *_: run.read(Place(run.state.script, TARG)),
    "ownr": lambda run, *_: run.owner,
    "from": lambda run, *_: run.read(Place(run.state.script, ("from", 0))),
    "null": lambda *_: _NULL,
    "pntr": lambda *_: THE_HAND,
    "rand": lambda _, call, values: random_number(call, *map(as_number, values)),
    "ftoi": _whole,
    "strl": _length,
    "sorc": _source,
    **dict.fromkeys(("char", "subs"), check_string_end),
    **dict.fromkeys(("fmly", "gnus", "spcs"), _classifier_part),
}
