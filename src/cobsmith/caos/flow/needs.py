"""Checking what the table says that a command needs: agents, types, ranges, time and streams."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.commands import ArgumentType, Signature
from cobsmith.caos.events import EXCEPTION
from cobsmith.caos.flow import parts
from cobsmith.caos.flow.knowledge import ACTIVATEABLE
from cobsmith.caos.flow.run import Run
from cobsmith.caos.flow.trace import Cause, RiskKind, caused_by
from cobsmith.caos.flow.values import (
    AGENT,
    FOUND,
    HANDLE,
    INTEGER,
    NULL,
    NUMBER,
    RACE,
    SENDER,
    STRING,
    TYPES_BY_WORD,
    AgentKind,
    Value,
)
from cobsmith.caos.flow.verdicts import Verdict, is_zero, outside_range, outside_types
from cobsmith.caos.needs import Need, Range, needs_of
from cobsmith.caos.syntax.tree import Call, integer_of
from cobsmith.diagnostics import Severity
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import TextEdit

_Check = Callable[[Run, Call, Sequence[Value]], None]

_MILDER = {Severity.ERROR: Severity.WARNING, Severity.WARNING: Severity.NOTE}
_ACCEPTED = {ArgumentType.NUMBER: NUMBER, ArgumentType.STRING: STRING, ArgumentType.AGENT: HANDLE}
_WANTED = {INTEGER: "a whole number", NUMBER: "a number", STRING: "a string", HANDLE: "an agent"}
_SETTERS = {INTEGER: "setv", NUMBER: "setv", STRING: "sets", HANDLE: "seta"}
_OBJECTS: list[AgentKind] = [kind for kind in AgentKind if kind is not AgentKind.CREATURE]
_KINDS = {
    "compound": ("a compound agent", [AgentKind.SIMPLE]),
    "vehicle": ("a vehicle", [AgentKind.SIMPLE, AgentKind.COMPOUND, AgentKind.CREATURE]),
    "creature": ("a creature", _OBJECTS),
    "skeletal": ("a creature", _OBJECTS),
    "not-skeletal": ("an agent without limbs", [AgentKind.CREATURE]),
}
"""Each kind that a command can need, with its name and the kinds that will not do."""


def check_needs(run: Run, call: Call, values: Sequence[Value]) -> None:
    """`values` are those of the arguments."""
    for check in _checks(call.signature):
        check(run, call, values)


@cache
def _checks(signature: Signature) -> list[_Check]:
    return list(map(_check_for, needs_of(signature)))


def _check_for(need: Need) -> _Check:
    subject, index, state, nullable = need
    if subject in _SIMPLE_CHECKS:
        return _SIMPLE_CHECKS[subject]
    if isinstance(state, Range):
        assert index is not None
        return partial(_range, index, float(state.low), float(state.high or inf), state.checked)
    if subject == "part":
        return partial(parts.check_current_part, state)
    if index is None or state in ("", "targ", *_KINDS):
        return _target if (index, state) == (None, "") else partial(_agent, index, state, nullable)
    if state in TYPES_BY_WORD:
        return partial(_variable_type, index, TYPES_BY_WORD[state])
    return partial(_not_nothing, index)


def _target(run: Run, call: Call, values: Sequence[Value]) -> None:
    if run.state.targ.types & NULL:
        _agent(None, "", False, run, call, values)


def _agent(
    index: int | None, kind: str, nullable: bool, run: Run, call: Call, values: Sequence[Value]
) -> None:
    value = run.state.targ if index is None else run.state.find(values[index])
    if value.types & NULL and not nullable and (value.examples or not value.types & AGENT):
        live = value.with_examples(lambda example: bool(example.type & HANDLE))
        if verdict := outside_types(live, AGENT):
            _report_null(run, call, _subject(call, index), value, verdict)
            # The script goes on only if the agent is there, and one cause is worth one finding.
            run.state.refine(value, lambda each: each.but(types=HANDLE, examples=()))
    if kind in _KINDS and value.types & AGENT:
        _check_kind(run, call, index, value, kind)


def _subject(call: Call, index: int | None) -> str:
    return "TARG" if index is None else call.arguments[index].code


def _report_null(run: Run, call: Call, subject: str, value: Value, verdict: Verdict) -> None:
    origin, name = verdict.origin, "targ" if subject == "TARG" else subject
    guard = f'"doif {name} ne {"0" if run.classic else "null"}"'
    message = f'"{call.name}" needs {subject}, which {verdict.verb} null'
    remedy, fix = f"put this inside {guard}", run.null_tests.get(value.identity)
    cause = Cause(origin, _how_it_is_null(origin, verdict)) if origin else None
    if fix is not None:
        message += ', and a condition does not stop at "and" or "or"'
        remedy = f"give {guard} a line of its own, and put the rest of the test inside it"
    elif verdict.odds is RACE and origin and "targ=each" in origin.signature.effects:
        remedy = 'write "inst" before the loop, and do not wait inside it'
    elif verdict.odds is RACE:
        remedy = f'write "inst", and put this inside {guard}'
    elif verdict.odds is None:
        remedy = "make or find the agent first"
        if origin is None and run.in_one_go:
            message += f", since {run.role} code starts with no agent"
    _report_caught(
        run, RiskKind.NULL_AGENT, verdict.severity, call, message, remedy, cause, fix or ()
    )


def _how_it_is_null(origin: Call, verdict: Verdict) -> str:
    effects = origin.signature.effects
    if verdict.odds is RACE:
        if "blocks" in effects or origin.name == "slow":
            return "lets other agents run, and they may kill it"
        if origin.name == "seta":
            return "stores an agent that may since have been killed"
        return 'runs outside "inst", so it can be killed in between'
    if "targ=maybe" in effects or "maybe-null" in effects:
        return "may find nothing" if verdict.odds else "finds nothing here"
    if "targ=ownr" in effects:
        return "goes back to OWNR, and this code has no OWNR"
    if origin.name in ("doif", "elif", "untl"):
        return "lets null through"
    return "kills it" if origin.name == "kill" else "gives it null"


def _report_caught(
    run: Run,
    kind: RiskKind,
    severity: Severity,
    call: Call,
    message: str,
    remedy: str | None,
    cause: Cause | None,
    fix: tuple[TextEdit, ...] = (),
) -> None:
    """Report an error that the agent's script 255 can catch."""
    key = run.key
    is_catchable = key and key.event != EXCEPTION and "uncaught" not in call.signature.needs
    if (
        key
        and is_catchable
        and not run.classic
        and run.knowledge.script_for(key.classifier, EXCEPTION)
    ):
        if severity not in _MILDER:
            return
        severity, message = _MILDER[severity], f"{message} (script 255 then takes over)"
    run.report(kind, severity, call, message, remedy, cause, fix)


def _check_kind(run: Run, call: Call, index: int | None, value: Value, kind: str) -> None:
    wanted, unfit = _KINDS[kind]
    agent, but = value.agent, ""
    if agent.kind in unfit:
        # A creature that floats can be moved like any other agent.
        is_certain = kind != "not-skeletal" and not value.assumed
        severity = Severity.ERROR if is_certain else Severity.WARNING
        but = f", but it is {agent.kind.value}"
        origin = agent.sources[0] if agent.sources else value.origin
        is_new = origin is not None and origin.name.startswith("new")
        cause = caused_by(origin, "creates it" if is_new else "chooses it")
        remedy = (
            'move a creature with "mvft"'
            if kind == "not-skeletal"
            else 'choose the agent with "targ" first'
        )
    elif wanted == "a creature" and _may_be_the_hand(run, value):
        severity, cause = Severity.WARNING, None
        but = ", but it is the hand when the player clicks"
        remedy = 'put this inside "doif crea from eq 1"'
    elif wanted == "a creature" and _may_be_of_any_family(run, value):
        severity, cause = Severity.WARNING, Cause(agent.sources[0], "finds agents of every family")
        remedy = 'search family 4, or put this inside "doif crea targ eq 1"'
    else:
        return
    message = f'"{call.name}" needs {_subject(call, index)} to be {wanted}{but}'
    report = _report_caught if wanted == "a creature" else Run.report
    report(run, RiskKind.WRONG_AGENT_KIND, severity, call, message, remedy, cause)
    run.state.refine(value, lambda each: each.but(detail=each.agent._replace(kind=None)))


def _may_be_of_any_family(run: Run, value: Value) -> bool:
    agent = value.agent
    if agent.relation is not FOUND or run.state.guards > agent.guards:
        return False
    return all(each.operands and integer_of(each.operands[0]) == 0 for each in agent.sources)


def _may_be_the_hand(run: Run, value: Value) -> bool:
    key = run.key
    if value.agent.relation is not SENDER or run.state.guards or not key or key.event != 1:
        return False
    attributes = run.knowledge.slot(key.classifier, ("attr", 0)).integer or 0
    return bool(attributes & ACTIVATEABLE) and not run.knowledge.is_given(
        key.classifier, ("click", 0)
    )


def _owner(run: Run, call: Call, _: Sequence[Value]) -> None:
    if run.role is not ScriptRole.EVENT:
        message = f'"{call.name}" needs an owner, and only event scripts have one'
        remedy = f'use "ov{call.name[2:]}"' if call.name.startswith("mv") else None
        run.report(RiskKind.NO_OWNER, Severity.ERROR, call, message, remedy)


def _owner_or_target(run: Run, call: Call, values: Sequence[Value]) -> None:
    if run.role is not ScriptRole.EVENT:
        _target(run, call, values)


def _may_wait(run: Run, call: Call, _: Sequence[Value]) -> None:
    if not run.in_one_go:
        return
    always_waits = call.name in ("wait", "touc", "newc")
    if call.name == "over":
        animation = parts.animation(run).integer
        if animation == parts.STILL:
            return
        always_waits = animation is not None
    is_only_a_pause = call.name in ("wait", "over")
    run.report(
        RiskKind.CANNOT_WAIT,
        Severity.ERROR if always_waits else Severity.WARNING,
        call,
        f'"{call.name}" waits, and {run.role} code must run to its end in one go',
        "delete it, or move the code to an event script"
        if is_only_a_pause
        else "move the code to an event script",
        fix=(TextEdit(call.start, call.end, ""),) if is_only_a_pause else (),
    )


def _stream(run: Run, call: Call, _: Sequence[Value], *, stream: str) -> None:
    """An agent's stream stays open between its scripts, and injectors supply an output."""
    is_opened = ("stream", stream) in run.knowledge.world_slots or run.knowledge.is_opaque
    remedy = f'open a file with "file {stream[0]}ope" first'
    if closed := run.state.script.pop(("stream", stream), None):
        message = f'"{call.name}" needs an {stream} stream'
        cause = caused_by(closed.origin, "closes it")
        run.report(RiskKind.BAD_VALUE, Severity.WARNING, call, message, remedy, cause)
    elif not is_opened and (run.role is ScriptRole.EVENT or stream == "input"):
        message = f'"{call.name}" needs an {stream} stream, and no script here opens one'
        run.report(RiskKind.BAD_VALUE, Severity.WARNING, call, message, remedy)


_SIMPLE_CHECKS: dict[str, _Check] = {
    "ownr": _owner,
    "ownr-or-targ": _owner_or_target,
    "blockable": _may_wait,
    "input": partial(_stream, stream="input"),
    "output": partial(_stream, stream="output"),
}


def _range(
    index: int,
    low: float,
    high: float,
    checked: bool,
    run: Run,
    call: Call,
    values: Sequence[Value],
) -> None:
    """A range that is not `checked` raises no error: the game clamps the number, or may crash."""
    value, parameter = values[index], call.signature.parameters[index]
    if verdict := outside_range(value, low, high, whole=parameter.type is ArgumentType.INTEGER):
        allowed = f"{low:.0f} or more" if high == inf else f"{low:.0f} to {high:.0f}"
        what = parameter.name.replace("_", " ")
        message = (
            f'"{call.name}" takes {allowed} for its {what}, but this {verdict.verb} {verdict.shown}'
        )
        remedy = "test it first" if verdict.odds else "correct the number"
        severity = verdict.severity if checked else Severity.WARNING
        run.report(RiskKind.BAD_VALUE, severity, call, message, remedy, verdict.cause(run.command))


def _not_nothing(index: int, run: Run, call: Call, values: Sequence[Value]) -> None:
    value = values[index]
    if value.text == "":
        message = f'the key of "{call.name}" is empty'
        severity = Severity.WARNING if value.assumed else Severity.ERROR
        run.report(RiskKind.BAD_VALUE, severity, call, message, "give the variable a name")
    elif call.signature.grammar[index] is ArgumentType.NUMBER and (verdict := is_zero(value)):
        name = call.arguments[index].code
        message = f'"{call.name}" divides by {name}' + f", which {verdict.verb} 0" * (name != "0")
        remedy = f'put this inside "doif {name} ne 0"' if verdict.odds else "correct the divisor"
        run.report(
            RiskKind.BAD_VALUE, verdict.severity, call, message, remedy, verdict.cause(run.command)
        )
        run.state.replace(value, Value(value.types))


def _variable_type(
    index: int, accepted: int, run: Run, call: Call, values: Sequence[Value]
) -> None:
    if values[index].types & ~accepted:
        _check_type(run, call, index, values[index], accepted)


def check_argument_type(run: Run, call: Call, index: int, value: Value) -> None:
    """The compiler checks what is written out, so only a variable can be of the wrong type."""
    grammar = call.signature.grammar
    accepted = _ACCEPTED.get(grammar[index] if index < len(grammar) else grammar[-1])
    if accepted and value.types & ~accepted and (value.examples or not value.types & accepted):
        _check_type(run, call, index, value, accepted)


def _check_type(run: Run, call: Call, index: int, value: Value, accepted: int) -> None:
    if run.classic:
        return
    certain = value.with_examples(lambda example: example.odds is not RACE)
    if not (verdict := outside_types(certain, accepted)):
        return
    name, severity = call.arguments[index].code, verdict.severity
    if run.variant is not Variant.DS and (verdict.type, accepted) == (STRING, NUMBER):
        severity = Severity.WARNING  # Creatures 3 lets this pass, and uses a meaningless number.
    message = (
        f'"{call.name}" needs {_WANTED[accepted]}, but {name} {verdict.verb} {verdict.type_name}'
    )
    remedy = f'give it {_WANTED[accepted]} with "{_SETTERS[accepted]}" first'
    if verdict.type & NUMBER and accepted == INTEGER:
        remedy = 'make it whole with "ftoi" first'
    fix = (
        _other_setter(call, index, value, is_unset=verdict.is_unset)
        if severity is Severity.ERROR
        else ()
    )
    if fix:
        remedy = f'write "{fix[0].replacement}"'
    run.report(
        RiskKind.WRONG_TYPE, severity, call, message, remedy, verdict.cause(run.command), fix
    )
    run.state.replace(value, Value(accepted))


def _other_setter(call: Call, index: int, value: Value, *, is_unset: bool) -> tuple[TextEdit, ...]:
    """The one change of command that makes an assignment valid."""
    setter = None
    if (call.name, index) == ("adds", 0) and is_unset:
        setter = "sets"
    elif call.name in ("setv", "sets", "seta") and not is_unset:
        setter = next((name for types, name in _SETTERS.items() if not value.types & ~types), None)
    return (TextEdit(call.start, call.start + len(call.text), setter),) if setter else ()
