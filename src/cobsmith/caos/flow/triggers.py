"""Setting an add-on's event scripts against what starts them: timers, messages and `bhvr`."""

from collections.abc import Iterator

from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.caos.events import EAT, EVENTS_BY_BEHAVIOUR_BIT, FIRST_FREE_EVENT, TIMER, event_name
from cobsmith.caos.flow.knowledge import ACTIVATEABLE, Knowledge, TracedScript
from cobsmith.caos.flow.trace import Risk, RiskKind, Sent, Write, caused_by
from cobsmith.caos.syntax.tree import Command, ScriptSlice
from cobsmith.diagnostics import Severity

_BEHAVIOUR_BITS = {event: bit for bit, event in EVENTS_BY_BEHAVIOUR_BIT.items() if event}
"""The bit of `bhvr` that lets a creature cause each event, other than deactivation."""
_CARRIED_OUT_BY_THE_GAME = (4, 5)
_DEEPEST_CALL = 9


def trigger_risks(
    knowledge: Knowledge, first: list[TracedScript], messages: list[tuple[ScriptSlice, Sent]]
) -> Iterator[Risk]:
    """`first` is what the first pass traced, and `messages` what the second saw being sent."""
    yield from _deep_calls(knowledge, messages)
    if knowledge.is_opaque:
        return
    scripted = {key.classifier for key in knowledge.scripts if knowledge.owns(key.classifier)}
    named = knowledge.named_events | knowledge.sent_events
    for key, script in knowledge.scripts.items():
        if key.classifier in scripted and script.header and named.isdisjoint((key.event, None)):
            yield from _untriggered(knowledge, key, script.header)
    yield from _idle_timers(knowledge, first, scripted)
    for sent in dict.fromkeys(sent for _, sent in messages):
        classifier, event = sent.agent.classifier, sent.event
        if (
            classifier is None
            or classifier not in scripted
            or event in (None, *_CARRIED_OUT_BY_THE_GAME)
        ):
            continue
        if event is not None and not knowledge.script_for(classifier, event):
            message = f"this starts script {classifier} {event}, which nothing here installs"
            remedy = (
                "messages 0, 1 and 2 run scripts 1, 2 and 0"
                if event < 3
                else "add the script, or correct the number"
            )
            yield Risk(
                RiskKind.NEVER_RUNS, Severity.WARNING, sent.command, sent.command, message, remedy
            )


def _untriggered(knowledge: Knowledge, key: ScriptKey, header: Command) -> Iterator[Risk]:
    classifier, event, severity = key.classifier, key.event, Severity.WARNING
    if event == TIMER and knowledge.slot(classifier, ("tick", 0)).high <= 0:
        reason, remedy = 'its agents are never given a "tick"', 'add "tick" after "new:"'
    elif event in _BEHAVIOUR_BITS and not _can_be_caused(knowledge, classifier, event):
        bit = _BEHAVIOUR_BITS[event]
        reason, remedy = (
            f'"bhvr" lacks {bit}, and nothing here sends its message',
            f'add {bit} to "bhvr"',
        )
        # Other agents push and hit things, but only creatures eat.
        severity = severity if event == EAT else Severity.NOTE
    elif event >= FIRST_FREE_EVENT:
        reason, remedy = "nothing here sends its message", "delete it, unless another add-on does"
        severity = Severity.NOTE
    else:
        return
    name = event_name(event, knowledge.variant)
    message = f"script {key}{f' ({name})' if name else ''} never runs: {reason}"
    maker = knowledge.maker_of(classifier) if event < FIRST_FREE_EVENT else None
    yield Risk(
        RiskKind.NEVER_RUNS,
        severity,
        header,
        header,
        message,
        remedy,
        caused_by(maker, "creates them"),
    )


def _can_be_caused(knowledge: Knowledge, classifier: Classifier, event: int) -> bool:
    def may_have(bank: str, bit: int) -> bool:
        value = knowledge.slot(classifier, (bank, 0))
        return value.high >= bit if value.integer is None else bool(value.integer & bit)

    return may_have("bhvr", _BEHAVIOUR_BITS[event]) or (
        event == 1 and may_have("attr", ACTIVATEABLE)
    )


def _idle_timers(
    knowledge: Knowledge, scripts: list[TracedScript], scripted: set[Classifier]
) -> Iterator[Risk]:
    told = set()
    for write in (write for each in scripts for write in each.trace.of(Write)):
        classifier = write.agent.classifier if write.agent else None
        if (
            write.slot[0] != "tick"
            or write.value.low <= 0
            or classifier is None
            or classifier in told
        ):
            continue
        if classifier in scripted and not knowledge.script_for(classifier, TIMER):
            told.add(classifier)
            message = f'"tick" starts the timer of {classifier}, which has no timer script'
            remedy = f'add "scrp {classifier} {TIMER}", or delete the "tick"'
            yield Risk(
                RiskKind.NEVER_RUNS, Severity.WARNING, write.command, write.command, message, remedy
            )


def _deep_calls(knowledge: Knowledge, messages: list[tuple[ScriptSlice, Sent]]) -> Iterator[Risk]:
    """Chains of `call` with no test on the way, which always go to their end."""
    calls: dict[ScriptSlice, dict[ScriptSlice, Command]] = {}
    for script, sent in messages:
        if sent.command.name == "call" and sent.always and script.key and sent.event is not None:
            called = knowledge.script_for(script.key.classifier, sent.event)
            calls.setdefault(script, {}).update({called: sent.command} if called else {})
    # After each round, these are the scripts that always call at least that deep.
    deep = {script for script, called in calls.items() if called}
    for _ in range(_DEEPEST_CALL):
        below, deep = deep, {script for script in deep if not deep.isdisjoint(calls[script])}
    for script in (script for script in calls if script in deep):
        command = next(command for called, command in calls[script].items() if called in below)
        message = f'this "call" always leads to more than {_DEEPEST_CALL} calls within each other'
        yield Risk(
            RiskKind.CALL_STACK,
            Severity.ERROR,
            command,
            command,
            message,
            "put it under a test that ends the chain",
        )
