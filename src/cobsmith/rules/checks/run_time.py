"""Rules about what a script does as it runs. The flow analysis finds the risks; these name them."""

from collections.abc import Iterator

from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.caos.events import TIMER
from cobsmith.caos.flow.trace import RiskKind
from cobsmith.caos.syntax.tree import ScriptSlice
from cobsmith.diagnostics import Location, Severity
from cobsmith.rules.findings import Fault, listed
from cobsmith.rules.registry import CODE, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code

_ERROR_BOX = "an error box, and the script stops there"


@rule("null-agent", Severity.ERROR, on=CODE, fixable=True, effect=f'"Invalid TARG": {_ERROR_BOX}')
def null_agent(code: Code) -> Iterator[Fault]:
    """A command needs an agent, and TARG, an argument or a stored agent is null, or can be.

    It is an error where the agent is always null: after `kill`, or in install code before any
    `new:` and after `next`. It is a warning where an ordinary world makes it so: after an `rtar` or
    `targ norn` with no test, or in `doif targ ne null and ...`, since the game evaluates the whole
    condition. It is a note where another agent must kill it between two commands, which `inst`
    prevents. A script 255 that catches the error lowers the severity by one step.

    The fix turns a test joined by `and` into two nested tests. Creatures 1 and 2 check little, so
    there this is at most a warning.
    """
    return code.faults(RiskKind.NULL_AGENT)


@rule("owner-missing", Severity.ERROR, on=CODE, effect="an error box on injection or removal")
def owner_missing(code: Code) -> Iterator[Fault]:
    """Install or remove code uses a command that needs `ownr`, which only event scripts have."""
    return code.faults(RiskKind.NO_OWNER)


@rule("wrong-type", Severity.ERROR, on=CODE, games=PRAY_GAMES, fixable=True, effect=_ERROR_BOX)
def wrong_type(code: Code) -> Iterator[Fault]:
    """A variable holds another type than a command or a comparison needs.

    Every variable starts as the number 0, never as null or an empty string. So `adds` fails on a
    fresh variable, and `doif ov00 eq null` fails until `seta ov00` has run. `modv`, `andv` and
    `orrv` fail on a float, such as `posx`.

    What an `ov` or `name` variable holds is judged from all of the add-on's scripts. Another add-on
    could set it too, so that is a warning. The fix changes `setv`, `sets`, `seta` or `adds` where
    only one of them can be meant.
    """
    return code.faults(RiskKind.WRONG_TYPE)


@rule("bad-value", Severity.ERROR, on=CODE, effect=_ERROR_BOX)
def bad_value(code: Code) -> Iterator[Fault]:
    """A number or a string is outside what its command accepts.

    This covers a divisor of 0, `reps 0`, a string index, a chemical, a smell and the other numbers
    with a range, an empty genome slot, and a stream that nothing opens. It is only a warning if the
    value is bad some of the time, as with `rand`, or if the game does not check it, as with a
    stimulus or `perm`. A position outside the standard map is a note.

    In Creatures 1 and 2 only a divisor of 0 is looked for.
    """
    return code.faults(RiskKind.BAD_VALUE)


@rule("missing-part", Severity.ERROR, on=CODE, games=PRAY_GAMES, effect=_ERROR_BOX)
def missing_part(code: Code) -> Iterator[Fault]:
    """A command acts on a part or a port that the agent lacks, or on a part of another kind.

    Making a part under a number that is in use is an error too. The current part belongs to the
    script and not to TARG, so it stays chosen after `targ`.
    """
    return code.faults(RiskKind.MISSING_PART)


@rule("wrong-agent-kind", Severity.ERROR, on=CODE, games=PRAY_GAMES, effect=_ERROR_BOX)
def wrong_agent_kind(code: Code) -> Iterator[Fault]:
    """A command for creatures, compound agents or vehicles is given another kind of agent.

    It is a warning where a script takes `from` for a creature, and a click can start it.
    """
    return code.faults(RiskKind.WRONG_AGENT_KIND)


@rule(
    "cannot-wait",
    Severity.ERROR,
    on=CODE,
    games=PRAY_GAMES,
    fixable=True,
    effect="injecting or removing stops half way",
)
def cannot_wait(code: Code) -> Iterator[Fault]:
    """Install or remove code waits, which only an event script may do.

    `over`, `appr` and the `net:` commands may not have to wait, and are then a warning. The fix
    deletes a `wait` or an `over`.
    """
    return code.faults(RiskKind.CANNOT_WAIT)


@rule(
    "endless-loop",
    Severity.ERROR,
    on=CODE,
    effect="the game freezes, or the agent stops responding",
)
def endless_loop(code: Code) -> Iterator[Fault]:
    """A loop never ends and lets nothing else run, being under `inst` or in install code.

    A script that always sends its own message in its first turn hangs the game in the same way. A
    loop that changes nothing that it tests is a warning, and so is `over` on a repeating animation.
    An endless loop that gives up its turn is harmless.
    """
    return code.faults(RiskKind.ENDLESS_LOOP)


@rule(
    "call-stack",
    Severity.ERROR,
    on=CODE,
    games=PRAY_GAMES,
    effect="the script goes astray, or the game crashes",
)
def call_stack(code: Code) -> Iterator[Fault]:
    """`retn` is reached without `gsub`, or `call` always goes more than 9 deep.

    Loops and `gsub` share one stack that the game does not check, so leaving a loop by `retn` or
    `goto` is a warning. `stop` is safe anywhere.
    """
    return code.faults(RiskKind.CALL_STACK)


@rule(
    "script-in-use",
    Severity.ERROR,
    on=CODE,
    games=PRAY_GAMES,
    effect="an error box, and the script and perhaps its agents stay in the world",
)
def script_in_use(code: Code) -> Iterator[Fault]:
    """`scrx` deletes a script that is running, which the game refuses.

    A script that deletes itself is an error. A remover that deletes scripts before it kills their
    agents is a warning if a timer or a loop keeps one of them running, and otherwise a note.
    """
    yield from code.faults(RiskKind.SCRIPT_IN_USE)
    scripts = {
        key: each for s in code.scripts for each in s.facts.program.scripts if (key := each.key)
    }
    early: dict[Classifier, dict[ScriptKey, Location]] = {}
    kills = {
        kill.classifier: (kill, at) for kill, at in reversed([*code.in_removal(lambda f: f.kills)])
    }
    for removal, at in code.in_removal(lambda facts: facts.removed_scripts):
        key, (kill, _) = removal.key, kills.get(removal.key.classifier, (None, None))
        if kill and removal.offset < kill.offset and key in scripts and _spans_turns(scripts[key]):
            early.setdefault(key.classifier, {})[key] = at
    for classifier, places in early.items():
        busy = [key for key in places if _keeps_running(scripts[key])]
        for key in busy or places:
            yield Fault(
                listed("the remover deletes script ", key, " while it may be running"),
                places[key],
                f"kill every {classifier} first",
                Severity.WARNING if busy else Severity.NOTE,
                [kills[classifier][1]],
            )


def _waits(script: ScriptSlice) -> bool:
    return any(
        "blocks" in command.signature.effects or command.name in ("slow", "ever")
        for command in script.commands
    )


def _spans_turns(script: ScriptSlice) -> bool:
    commands = script.commands
    return _waits(script) or (len(commands) > 1 and commands[0].name != "inst")


def _keeps_running(script: ScriptSlice) -> bool:
    is_timer = script.key is not None and script.key.event == TIMER
    return (is_timer and _waits(script)) or any(
        command.name == "ever" for command in script.commands
    )


@rule(
    "script-never-runs",
    Severity.WARNING,
    on=CODE,
    games=PRAY_GAMES,
    effect="part of what the agent should do never happens",
)
def script_never_runs(code: Code) -> Iterator[Fault]:
    """A script has nothing to start it, or a timer or a message has no script to start.

    A timer script needs `tick`, and an eat script needs 16 in `bhvr`. Only classifiers that the
    add-on creates itself are judged. Where another add-on might send the message, this is a note.
    """
    return code.faults(RiskKind.NEVER_RUNS)
