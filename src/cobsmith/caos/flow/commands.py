"""What a command does to the state, as the table's effects and a few special cases say."""

from collections.abc import Sequence
from functools import cache, partial

from cobsmith.caos.commands import Signature
from cobsmith.caos.events import event_of_message
from cobsmith.caos.flow import agents, arithmetic, parts
from cobsmith.caos.flow.expressions import arguments
from cobsmith.caos.flow.knowledge import VARIABLE_BANKS
from cobsmith.caos.flow.needs import check_needs
from cobsmith.caos.flow.parts import Effect
from cobsmith.caos.flow.run import Place, Run
from cobsmith.caos.flow.state import CURRENT_PART
from cobsmith.caos.flow.trace import RiskKind, Sent
from cobsmith.caos.flow.values import (
    ABSENT,
    FLOAT,
    HANDLE,
    INTEGER,
    NEW,
    NULL,
    OWNER,
    PRESENT,
    UNKNOWN,
    Value,
    constant,
)
from cobsmith.caos.syntax.tree import Command
from cobsmith.diagnostics import Severity
from cobsmith.profiles.stock import StockKind, stock_of

JUMPS = frozenset({"gsub", "goto", "retn", "stop", "endm", "dbg: asrt"})
"""The commands that the walker follows itself."""
_COLLIDES = 64
_MOVE_AGENTS = ("drop", "nohh", "spas", "rpas", "gpas", "dpas", "new: crea", "newc")


def execute(run: Run, command: Command) -> list[Value]:
    """Check and apply a command that assigns to no variable, and give its arguments' values."""
    signature = command.signature
    values = arguments(run, command) if command.operands else []
    if run.checking and signature.needs:
        check_needs(run, command, values)
    for effect in effects_of(signature):
        effect(run, command, values)
    return values


@cache
def effects_of(signature: Signature) -> list[Effect]:
    special = (table.get(signature.name) for table in (parts.EFFECTS, agents.EFFECTS, _BY_NAME))
    listed = (_effect_for(word) for word in signature.effects)
    return [effect for effect in (*special, *listed) if effect]


def _effect_for(word: str) -> Effect | None:
    """None for an effect on the flow of control, or one that a special case takes care of."""
    verb, _, subject = word.partition(":")
    if verb == "sets":
        return partial(_set_property, bank=subject)
    if word in ("input=open", "output=open"):
        return partial(_open_stream, stream=word.partition("=")[0])
    if word in ("input=closed", "output=closed"):
        return partial(_close_stream, stream=word.partition("=")[0])
    return _BY_EFFECT.get(word)


def _set_property(run: Run, command: Command, values: Sequence[Value], *, bank: str) -> None:
    value = arithmetic.as_number(values[0]).but(origin=command, identity=0)
    run.write(run.place_on(run.state.targ, (bank, 0)), value)
    if bank == "attr":
        _check_fit(run, command)


def _open_stream(run: Run, command: Command, _: Sequence[Value], *, stream: str) -> None:
    run.write(Place(None, ("stream", stream)), Value(PRESENT))
    run.state.script.pop(("stream", stream), None)


def _close_stream(run: Run, command: Command, _: Sequence[Value], *, stream: str) -> None:
    run.state.script["stream", stream] = Value(ABSENT, origin=command)


def _place(run: Run, command: Command, values: Sequence[Value]) -> None:
    """The `place` slot keeps a lower bound of the larger coordinate."""
    furthest = (
        max(-1 if value.assumed else value.low for value in values)
        if command.name != "flto"
        else -1
    )
    run.write(run.place_on(run.state.targ, ("place", 0)), Value(FLOAT, furthest, origin=command))
    _check_fit(run, command)


def _check_fit(run: Run, command: Command) -> None:
    """Where the rooms are is not known, but none lies outside the map."""
    target = run.state.targ
    if (
        not run.checking
        or target.agent.relation is not NEW
        or ("map", 0) in run.knowledge.world_slots
    ):
        return
    attributes = run.read(run.place_on(target, ("attr", 0))).integer or 0
    [size] = stock_of(run.variant.game, StockKind.MAP_SIZE)
    is_outside = run.read(run.place_on(target, ("place", 0))).low > max(map(int, size.split()))
    if is_outside and (attributes & _COLLIDES or command.name == "mvsf"):
        standard = size.replace(" ", " by ")
        message = f"this fails unless a room lies there, outside the standard map of {standard}"
        remedy = 'place the agent at game "CreatorX" and game "CreatorY"'
        run.report(RiskKind.BAD_VALUE, Severity.NOTE, command, message, remedy)


def _resize_map(run: Run, *_: object) -> None:
    run.write(Place(None, ("map", 0)), Value(PRESENT))


def _set_target(run: Run, command: Command, values: Sequence[Value]) -> None:
    value = run.state.find(values[0])
    if run.classic:
        is_number = not value.types & HANDLE
        value = (
            (Value(NULL) if value.integer == 0 and not value.assumed else Value(HANDLE))
            if is_number
            else value
        )
    value = value.accepted_as(HANDLE)
    run.retarget(
        value if value.origin or value.types != NULL or run.in_one_go else value.given_by(command)
    )


def _pick(run: Run, command: Command, values: Sequence[Value]) -> None:
    run.retarget(agents.find(run, command, values))


def _choose_part(run: Run, command: Command, values: Sequence[Value]) -> None:
    number = values[0] if "part=arg1" in command.signature.effects else constant(0)
    run.state.script[CURRENT_PART] = UNKNOWN if number.assumed else number.given_by(command)


def _start_inst(run: Run, *_: object) -> None:
    run.state.inst = True


def _stop_target(run: Run, *_: object) -> None:
    if run.state.targ.agent.relation is OWNER:
        run.state.reachable = False


def _send(run: Run, command: Command, values: Sequence[Value]) -> None:
    receiver, message = values[0], None if values[1].assumed else values[1].integer
    event = None if message is None else event_of_message(message)
    parameters = tuple(value.types for value in values[2:4]) or (INTEGER, INTEGER)
    run.log.append(Sent(command, receiver.agent, event, not run.state.guards, parameters))
    is_at_once = command.name == "mesg writ" or values[-1].integer == 0
    is_its_own = receiver.agent.relation is OWNER and run.key and event == run.key.event
    if is_at_once and is_its_own and not run.state.guards and command in run.first_turn:
        words = "this script always sends its own message in its first turn, which hangs the game"
        run.report(
            RiskKind.ENDLESS_LOOP, Severity.ERROR, command, words, 'delay it with "mesg wrt+"'
        )


def _call(run: Run, command: Command, values: Sequence[Value]) -> None:
    event = None if values[0].assumed else values[0].integer
    parameters = tuple(value.types for value in values[1:])
    run.log.append(Sent(command, run.owner.agent, event, not run.state.guards, parameters))
    run.assigned.update((bank, None) for bank in VARIABLE_BANKS)
    run.state.forget_agents()
    run.state.inst = None  # The called script may wait, or start `inst`.


def _select_creature(run: Run, _: Command, values: Sequence[Value]) -> None:
    run.state.script["norn", ()] = run.state.find(values[0]).accepted_as(HANDLE)


def _delete_script(run: Run, command: Command, values: Sequence[Value]) -> None:
    if not run.classic and run.key and tuple(value.integer for value in values) == run.key:
        message = f"script {run.key} is running, so the game refuses to delete it"
        run.report(
            RiskKind.SCRIPT_IN_USE, Severity.ERROR, command, message, "delete it in the remover"
        )


def _delete_variable(run: Run, command: Command, values: Sequence[Value]) -> None:
    bank = {"deln": "name", "delg": "game", "dele": "eame"}[command.name]
    slot = (bank, None if values[0].assumed else values[0].text)
    place = run.place_on(run.state.targ, slot) if bank == "name" else Place(run.state.script, slot)
    run.write(place, constant(0, command))


_BY_EFFECT: dict[str, Effect] = {
    "targ=new": agents.create,
    "targ=arg1": _set_target,
    "targ=maybe": _pick,
    "kills:arg1": agents.kill,
    "stops:targ": _stop_target,
    "part=arg1": _choose_part,
    "part=0": _choose_part,
    "rebuilds-part": parts.rebuild_part,
    "places": _place,
    "sends:arg2": _send,
    "calls:event": _call,
    "inst=on": _start_inst,
    "inst=off": lambda run, *_: run.give_up_turn(waits=False),
    "blocks": lambda run, *_: run.give_up_turn(waits=True),
}
_BY_NAME: dict[str, Effect] = {
    **dict.fromkeys(("deln", "delg", "dele"), _delete_variable),
    **dict.fromkeys(_MOVE_AGENTS, lambda run, *_: run.state.loosen_searches()),
    "norn": _select_creature,
    "scrx": _delete_script,
    "mapd": _resize_map,
    "ject": lambda run, *_: run.state.forget_shared(),
}
