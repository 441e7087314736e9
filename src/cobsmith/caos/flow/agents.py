"""How agents come and go: creating, finding, counting and killing them, and their genomes."""

from collections.abc import Sequence
from math import inf

from cobsmith.caos.classifier import Classifier, ScriptRole
from cobsmith.caos.flow.knowledge import INITIAL_VALUES, patterns
from cobsmith.caos.flow.parts import Effect, described_part
from cobsmith.caos.flow.run import Place, Run
from cobsmith.caos.flow.state import forget_bank, store
from cobsmith.caos.flow.trace import Killed, Made, RiskKind, caused_by, classifier_of
from cobsmith.caos.flow.values import (
    ABSENT,
    AGENT,
    FOUND,
    HAND,
    HANDLE,
    INTEGER,
    NEW,
    NULL,
    OWNER,
    PLAY,
    PRESENT,
    SENDER,
    UNKNOWN,
    Agent,
    AgentKind,
    Example,
    Value,
    maybe_null,
)
from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.diagnostics import Severity

_KINDS = {
    "new: simp": AgentKind.SIMPLE,
    "new: comp": AgentKind.COMPOUND,
    "new: vhcl": AgentKind.VEHICLE,
    "new: crea": AgentKind.CREATURE,
    "newc": AgentKind.CREATURE,
}
_CLASSIC_KINDS = dict.fromkeys(("new: simp", "new: scen", "new: cbtn"), AgentKind.SIMPLE)
_ANYWHERE = ("enum", "rtar", "totl", "ncls", "pcls")
"""These search the whole world. The other commands look only nearby."""
# The agent and the slot that a command takes a genome from, and that it puts a genome in.
_GENOME_SOURCES = {"gene clon": (2,), "gene move": (2,), "gene cros": (2, 4)}
_GENOME_SOURCES |= dict.fromkeys(("new: crea", "newc", "new: crag"), (1,))


def create(run: Run, command: Command, values: Sequence[Value]) -> None:
    names_classifier = any(r.subject == "creates" for r in command.signature.references)
    classifier = classifier_of(values[:3]) if names_classifier else None
    kind = (_CLASSIC_KINDS if run.classic else _KINDS).get(command.name)
    agent = Agent(classifier, kind, NEW, (command,), run.state.guards)
    run.retarget(Value(AGENT, detail=agent, origin=command))
    run.log.append(Made(command, agent))
    if not (classifier and run.knowledge.has_constructor(classifier)):
        for bank, value in INITIAL_VALUES.items():
            run.state.target[bank, None] = value.given_by(command)
    # A compound object of the first two games has no part until `new: part` makes one.
    bank = "sprite" if run.classic and kind is None else "part"
    if names_classifier or run.classic:
        run.write(run.place_on(run.state.targ, (bank, 0)), described_part(command, values, "dull"))
    _note_existence(run, classifier)


def classify(run: Run, command: Command, classifier: Classifier) -> None:
    """The first two games give TARG its classifier by an assignment."""
    target = run.state.targ
    agent = target.agent._replace(classifier=classifier)
    if agent.relation is not OWNER:
        run.state.refine(target, lambda value: value.but(detail=agent))
    is_new = agent.relation is NEW
    run.log.append(Made(command, agent if is_new else Agent(classifier, sources=(command,))))
    _note_existence(run, classifier)


def _note_existence(run: Run, classifier: Classifier | None) -> None:
    if classifier is None or classifier.has_wildcard:
        forget_bank(run.state.script, "totl")
        return
    for pattern in patterns(classifier):
        run.state.script.pop(("totl", pattern), None)
    store(run.state.script, ("totl", classifier), Value(INTEGER, 1, inf))
    run.searched.add(classifier)


def total(run: Run, call: Call, values: Sequence[Value]) -> Value:
    """The value of `totl`, which is also how the analysis remembers that agents exist."""
    if any(value.integer is None for value in values):
        return Value(INTEGER, 0, inf)
    wanted = classifier_of(values)
    run.searched.add(wanted)
    if run.state.targ.agent.classifier == wanted:
        run.state.refine(run.state.targ, Value.without_examples)
    return run.read(Place(run.state.script, ("totl", wanted)), _count(run, call, wanted))


def _count(run: Run, call: Call, wanted: Classifier) -> Value:
    """How many agents of `wanted` there are, as far as is known without a test."""
    own = run.owner.agent.classifier
    if own and wanted.covers(own):
        return Value(INTEGER, 1, inf)
    may_be_own = own is None and run.key is not None
    is_there = run.role is not ScriptRole.REMOVE and run.knowledge.is_usually_there(wanted, own)
    if is_there or may_be_own or (own and own.has_wildcard and own.covers(wanted)):
        return Value(INTEGER, 0, inf)
    return Value(INTEGER, 0, inf, None, call, (Example(INTEGER, 0, call, PLAY),))


def _search(run: Run, call: Call, values: Sequence[Value]) -> tuple[Agent, Value]:
    """What a command that searches by classifier finds, and how many there are to find."""
    indexes = next(
        (r.indexes for r in call.signature.references if r.subject == "classifier"), None
    )
    numbers = values[indexes[0] :][:3] if indexes and values else [UNKNOWN] * 3
    wanted = classifier_of(numbers)
    agent = Agent(wanted, run.knowledge.kind_of(wanted), FOUND, (call,), run.state.guards)
    if any(number.integer is None for number in numbers):
        return agent, Value(INTEGER, 0, inf)
    narrower = [each for each in run.searched if wanted.covers(each)] if wanted.has_wildcard else []
    own = run.owner.agent.classifier
    if call.name in _ANYWHERE:
        counts = (run.state.script.get(("totl", each), UNKNOWN) for each in narrower)
        number = run.state.script.get(("totl", wanted)) or _count(run, call, wanted)
        if number.low < 1 and any(each.low > 0 for each in counts):
            number = Value(INTEGER, 1, inf)
    elif call.name in ("etch", "ttar") and own and wanted.covers(own):
        number = Value(INTEGER, 0, inf)  # These can find the searching agent itself.
    else:
        number = Value(INTEGER, 0, inf, None, call, (Example(INTEGER, 0, call, PLAY),))
    if run.state.guards and (narrower or not run.searched.isdisjoint(patterns(wanted))):
        number = number.without_examples()  # The test may be of what an earlier search found.
    return agent, number


def find(run: Run, call: Call, values: Sequence[Value]) -> Value:
    """What `rtar` or one of its relatives picks."""
    agent, number = _search(run, call, values)
    if number.low > 0:
        found = Value(AGENT, detail=agent, origin=call)
        own = run.owner.agent.classifier
        return (
            found.but(types=HANDLE) if own and agent.classifier == own else run.exposed(found, call)
        )
    if number.high == 0 and run.state.inst:
        return Value(NULL, origin=call)
    if number.examples or number.high == 0:
        return maybe_null(agent, call, PLAY)
    return Value(HANDLE, detail=agent, origin=call)


def members(run: Run, head: Command, values: Sequence[Value]) -> tuple[Agent, Value]:
    """The agents that an `enum` or one of its relatives goes through, and how many there are."""
    agent, number = _search(run, head, values)
    if agent.classifier:
        run.searched.add(agent.classifier)
    return agent._replace(guards=agent.guards + 1), number


def kill(run: Run, command: Command, values: Sequence[Value]) -> None:
    victim = run.state.find(values[0]) if values else run.state.targ
    agent = victim.agent
    if victim.types & AGENT:
        run.log.append(Killed(command, agent, run.state.guards > agent.guards))
    if command.name != "kill" or agent.relation is HAND:
        return
    if agent.relation is OWNER and victim.types == AGENT and not run.classic:
        run.state.reachable = False
        return
    forget_bank(run.state.script, "totl")
    if agent.relation is not OWNER:
        is_certain = agent.relation not in (
            None,
            SENDER,
        )  # It may be the hand, which stays.
        dead = Value(NULL, origin=command, assumed=not is_certain)
        run.state.replace(victim, dead)


def _genome(run: Run, command: Command, values: Sequence[Value]) -> None:
    if run.classic:
        return
    for index in _GENOME_SOURCES.get(command.name, ()):
        place = run.place_on(values[index], ("genome", values[index + 1].integer))
        genome = run.read(place)
        if genome.types == ABSENT and values[index + 1].low > 0:
            message = f'"{command.name}" takes a genome from slot {place.slot[1]}, which is empty'
            severity = Severity.WARNING if genome.assumed else Severity.ERROR
            run.report(
                RiskKind.BAD_VALUE, severity, command, message, 'fill it with "gene load" first'
            )
    if command.name.startswith("gene"):
        held = ABSENT if command.name == "gene kill" else PRESENT
        run.write(
            run.place_on(values[0], ("genome", values[1].integer)), Value(held, origin=command)
        )


def _born(run: Run, command: Command, _: Sequence[Value]) -> None:
    place = run.place_on(run.state.targ, ("born", 0))
    if (born := run.read(place)).types == PRESENT:
        cause = caused_by(born.origin, "does it first")
        message = "the creature has already been born"
        run.report(
            RiskKind.BAD_VALUE, Severity.ERROR, command, message, 'delete this "born"', cause
        )
    run.write(place, Value(PRESENT, origin=command))


EFFECTS: dict[str, Effect] = {
    **dict.fromkeys(("gene load", "gene kill", *_GENOME_SOURCES), _genome),
    "born": _born,
    "dead": kill,
}
