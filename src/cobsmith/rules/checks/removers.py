"""Rules about remove scripts: one must exist, undo the whole injection, and undo nothing else."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import Kill, Subject
from cobsmith.caos.classifier import INTERFACE_FAMILY, Classifier, ScriptKey, ScriptRole
from cobsmith.caos.flow.trace import Killed
from cobsmith.caos.syntax.tree import Command
from cobsmith.claims.records import RENEWAL, ClaimKind, key
from cobsmith.diagnostics import Location, Severity, count, listing
from cobsmith.edits.numbering import stock_object
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by, either, joined
from cobsmith.rules.checks.tags import misspellings
from cobsmith.rules.claim_index import Surroundings
from cobsmith.rules.findings import EditScript, Fault, Question, listed
from cobsmith.rules.ownership import by_the_list, own_classifiers
from cobsmith.rules.registry import CODE, PRAY_GAMES, rule
from cobsmith.rules.subjects import Bundle, Code
from cobsmith.sourcetext import LINE_END, TextEdit

# After one of these, the end of a script may never be reached.
_JUMPS = ("stop", "subr", "goto", "ever")
_TAKE_OUT = "take that out of the remover, or correct the numbers"


@rule(
    "remover-missing",
    Severity.WARNING,
    on=CODE,
    effect="once injected, it cannot be taken out of the world",
)
def remover_missing(code: Code) -> Iterator[Question]:
    """An agent has no remove script, or a Creatures 1 COB has no RCB beside it.

    Nothing is said of an agent that leaves nothing of its own behind, or when a companion agent
    that removes it is checked along with it. For one that only installs scripts, or makes objects
    that may be the game's own, this is a note. More objects of a stock classifier need no remover.
    """
    agent = code.agent
    if agent is None or code.removers or "Remove script" in misspellings(agent).values():
        return
    owned, variant = own_classifiers(code), code.variant
    made = owned or [each for each in code.footprint.killable if not stock_object(each, variant)]
    left: list[Classifier | ScriptKey] = [*made, *code.footprint.installed]
    if traces := [str(each.wrapped(variant)) for each in left]:
        fault = _no_remover(agent, code.bundle)._replace(severity=None if owned else Severity.NOTE)
        keys = [key(ClaimKind.REMOVAL, trace) for trace in traces]
        if owned or code.footprint.installed:
            yield Question(keys, partial(_unless_companion, fault, traces))
        else:
            keys += [key(ClaimKind.OBJECT, trace) for trace in traces]
            yield Question(keys, partial(_unless_borrowed, fault, traces))


def _no_remover(agent: Agent, bundle: Bundle) -> Fault:
    at = agent.locate()
    remedy: str = by(Means.REMOVER, "have one worked out")
    if agent.game is Game.C1:
        return Fault(
            "it comes with no RCB", at, joined("; ", remedy, 'in a source, add an "rscr" block')
        )
    if twin := bundle.with_remover.get(agent.events):
        message = f'there is no remove script, though "{twin.name}" has one'
        return Fault(message, at, "copy that one")
    sections = (section for s in agent.scripts for section in s.facts.program.scripts)
    if any(section.role is ScriptRole.REMOVE for section in sections):
        remedy = 'the injector never runs the "rscr" part: copy it to a "Remove script" tag'
    return Fault("there is no remove script", at, remedy)


def _unless_borrowed(fault: Fault, classes: list[str], around: Surroundings) -> Iterator[Fault]:
    """More objects of a class that the game or another add-on makes need no remover."""
    makers = ({made.holder for made in around.holders(ClaimKind.OBJECT, name)} for name in classes)
    if any(holders <= {around.me} for holders in makers):
        yield from _unless_companion(fault, classes, around)


def _unless_companion(fault: Fault, traces: list[str], around: Surroundings) -> Iterator[Fault]:
    removals = (found for trace in traces for found in around.holders(ClaimKind.REMOVAL, trace))
    if all(removal.claim.detail == RENEWAL for removal in removals):
        yield fault


@rule(
    "remover-incomplete",
    Severity.WARNING,
    on=CODE,
    fixable=True,
    effect="objects or scripts stay in the world after removal",
)
def remover_incomplete(code: Code) -> Iterator[Fault]:
    """A remove script leaves some of the agent's own objects or scripts behind.

    Scripts left in a world take effect on the next add-on to use that classifier, and in
    Creatures 1 they fill the scriptorium. `scrp` typed for `scrx` is an error. The fix adds or
    corrects the `scrx` commands, and only for classes that the remover already kills.

    A remover that creates objects is assumed to restore what the agent replaced, and is not
    reported. Nor are a stock classifier, a class that another agent in the file shares, and a
    pop-up of family 1 that the add-on's own scripts take away again.
    """
    if not code.removers:
        return
    typos = {script: typed_scrp(script) for script in code.removers}
    yield from (_scrp_for_scrx(script, call) for script, calls in typos.items() for call in calls)
    if any(code.in_removal(lambda facts: facts.created)):
        return
    unknown = {unknown.subject for unknown, _ in code.in_removal(lambda facts: facts.unknowns)}
    killed = {kill.classifier for kill, _ in code.in_removal(lambda facts: facts.kills)}
    wide, spared = [each for each in killed if each.has_wildcard], _not_to_remove(code, killed)
    mistyped = _mistyped(code, killed)
    own = dict.fromkeys([*own_classifiers(code), *mistyped])
    owned = [classifier for classifier in own if classifier in mistyped or classifier not in spared]
    alive = [c for c in owned if c not in killed and not any(kill.covers(c) for kill in wide)]
    if alive and Subject.KILLED not in unknown:
        yield Fault(
            f"the remover leaves the objects of {listing(alive)}",
            _start_of_removal(code),
            f'add "enum {alive[0]} kill targ next"',
            also=[code.footprint.created[classifier] for classifier in alive],
        )
    if Subject.REMOVED_SCRIPT not in unknown:
        meant = {tuple(call.integers(0, 4) or ()) for calls in typos.values() for call in calls}
        meant.update(gone.key for gone, _ in code.in_removal(lambda facts: facts.removed_scripts))
        dead = set(owned).difference(alive) | (killed - spared)
        left = sorted(
            k for k in code.footprint.installed if k.classifier in dead and k not in meant
        )
        if left:
            yield _scripts_left(code, left)


def _mistyped(code: Code, killed: set[Classifier]) -> list[Classifier]:
    """Created classes whose species the remover kills, but under an otherwise unused classifier."""
    strays = killed - code.scripted - set(code.footprint.created)
    species = {stray.species for stray in strays if code.stock.rules_out(stray)}
    return [made for made in code.footprint.killable if made.species in species]


def _not_to_remove(code: Code, killed: set[Classifier]) -> set[Classifier]:
    """Pop-ups, and classifiers that other agents here create too, but for the main object."""
    made = [creation for creation, _ in code.in_play(lambda facts: facts.created)]
    lasting = {creation.classifier for creation in made if not creation.in_event}
    passing = {creation.classifier for creation in made} - lasting
    windows = {
        each for each in passing if each.family == INTERFACE_FAMILY and code.game in PRAY_GAMES
    }
    pop_ups = windows & _killed_by_events(code) if windows else set()
    return pop_ups | (code.bundle.shared_classifiers - (lasting & killed))


def _killed_by_events(code: Code) -> set[Classifier]:
    events = ((s.facts, each) for s in code.scripts for each in s.facts.program.scripts if each.key)
    kills = (kill for facts, each in events for kill in facts.trace(each).of(Killed))
    return {kill.agent.classifier for kill in kills if kill.agent.classifier}


def _removal_commands(script: Script) -> list[Command]:
    """From the start of the remove code, with any markers."""
    program = script.facts.program
    if script.role is ScriptRole.REMOVE:
        return program.commands
    start = next(s.start for s in program.scripts if s.role is ScriptRole.REMOVE)
    return program.commands[bisect_left(program.commands, start, key=lambda each: each.start) :]


def typed_scrp(script: Script) -> list[Command]:
    """A remover may put a stock script back, but has no reason to install an empty one."""
    commands = _removal_commands(script)
    names = [command.name for command in commands[1:]]
    return [
        command
        for command, following in zip(commands, [*names, "endm"], strict=False)
        if command.name == "scrp"
        and following in ("scrp", "scrx", "endm", "enum")
        and (following != "enum" or not script.variant.is_classic)
    ]


def _scrp_for_scrx(script: Script, call: Command) -> Fault:
    fix = EditScript(script, (TextEdit(call.start, call.start + len("scrp"), "scrx"),))
    message = 'the remover has "scrp", which installs a script, where "scrx" would delete it'
    return Fault(message, script.locate(call.start), 'write "scrx"', Severity.ERROR, fix=fix)


def _start_of_removal(code: Code) -> Location:
    script = code.removers[0]
    return script.locate(next((command.start for command in _removal_commands(script)), 0))


def _scripts_left(code: Code, left: list[ScriptKey]) -> Fault:
    return Fault(
        f"the remover leaves {count(len(left), 'script')}: {listing(left)}",
        _start_of_removal(code),
        f'add "scrx {left[0]}"' + (" and so on" if left[1:] else ""),
        fix=_appending(code.removers[-1], [f"scrx {script}" for script in left]),
    )


def _appending(script: Script, additions: list[str]) -> EditScript | None:
    """The edit that adds commands at the end of remove code, unless they might not run there."""
    program = script.facts.program
    commands = [c for c in _removal_commands(script) if c.name not in ("rscr", "endm")]
    if not commands or any(command.name in (*_JUMPS, "scrp") for command in commands):
        return None
    start = 0 if script.role is ScriptRole.REMOVE else commands[0].start
    if any(error.start >= start for error in program.errors):
        return None
    line_end = LINE_END.search(script.text)
    gap = "," if program.stored else line_end[0] if line_end else " "
    end = commands[-1].end
    return EditScript(script, (TextEdit(end, end, "".join(gap + each for each in additions)),))


@rule(
    "remover-overreach",
    Severity.ERROR,
    on=CODE,
    effect="removing it also takes away things that belong to the game or to another add-on",
)
def remover_overreach(code: Code) -> Iterator[Fault | Question]:
    """A remove script kills by wildcard, kills creatures, or deletes what is not its own.

    A 0 in `enum` matches everything. A kill under a `doif` is assumed to be careful. With `--game`,
    deleting a stock script is found too: removal does not bring the original back. Deleting another
    add-on's script or objects is a warning, and so is deleting a script for creatures or for a
    whole genus that the agent did not install.

    Without `--game`, it is a warning to take the objects or scripts of a classifier in the list of
    stock content, or a note if the agent brought such objects or scripts itself. Any other script
    of a class that is not the agent's is a note.
    """
    created, scripted, variant = code.footprint.created, code.scripted, code.variant
    victims: dict[Classifier, Location] = {}
    # A companion that removes something when it is injected may as well do so when it is removed.
    meant = {kill.classifier for kill, _ in code.in_play(lambda facts: facts.kills)}
    meant.update(gone.key.classifier for gone, _ in code.in_play(lambda f: f.removed_scripts))
    for kill, at in code.in_removal(lambda facts: facts.kills):
        victim = kill.classifier
        if kill.conditional:
            continue
        if victim.is_creature or victim.has_wildcard:
            yield Fault(
                _massacre(kill), at, "name only the agent's own classes, with all three numbers"
            )
        elif victim not in meant:
            victims[victim] = at
    foreign = {
        str(victim.wrapped(variant)): at
        for victim, at in victims.items()
        if victim not in created and victim not in scripted
    }
    if foreign:
        keys = [key(ClaimKind.OBJECT, victim) for victim in foreign]
        yield Question(keys, partial(_takes_from_others, ClaimKind.OBJECT, foreign, set()))
    deleted = {gone.key: at for gone, at in code.in_removal(lambda facts: facts.removed_scripts)}
    if deleted:
        own = {script for script in deleted if script.classifier in scripted | meant}
        named = {str(script.wrapped(variant)): at for script, at in deleted.items()}
        keys = [key(ClaimKind.SCRIPT, script) for script in named]
        own_names = {str(script.wrapped(variant)) for script in own}
        yield Question(keys, partial(_takes_from_others, ClaimKind.SCRIPT, named, own_names))
        strange = {
            script.wrapped(variant): at
            for script, at in deleted.items()
            if script not in own
            and script.classifier not in created
            and not stock_object(script.classifier, code.variant)
        }
        if strange:
            yield Question(keys, partial(_may_be_stock, strange))
    unmeant = {script: at for script, at in deleted.items() if script.classifier not in meant}
    yield from by_the_list(code, [*_takes_listed_objects(code, victims, unmeant)])


def _takes_listed_objects(
    code: Code, victims: dict[Classifier, Location], deleted: dict[ScriptKey, Location]
) -> Iterator[Fault]:
    for victim, at in victims.items():
        if taken := stock_object(victim, code.variant):
            is_mild = taken.needs_docking or victim in code.footprint.created
            message = f"the remover kills every {victim}, which is {taken}"
            yield Fault(message, at, _TAKE_OUT, Severity.NOTE if is_mild else Severity.WARNING)
    for script, at in deleted.items():
        if taken := stock_object(script.classifier, code.variant):
            is_mild = taken.needs_docking or script in code.footprint.installed
            message = listed("the remover deletes script ", script, f", from {taken}")
            yield Fault(message, at, _TAKE_OUT, Severity.NOTE if is_mild else Severity.WARNING)


def _massacre(kill: Kill) -> str:
    if kill.command == "norn":
        return "the remover kills the selected creature"
    what = "creatures" if kill.classifier.is_creature else "whatever matches, whoever made it"
    return f'the remover\'s "{kill.command} {kill.classifier}" kills {what}'


def _may_be_stock(deleted: dict[ScriptKey, Location], around: Surroundings) -> Iterator[Fault]:
    remedy = either(
        "correct the numbers", by(Means.GAME_FOLDER, "see whether it is one of the game's")
    )
    for script, at in deleted.items():
        if not around.complete and not around.holders(ClaimKind.SCRIPT, script):
            is_shared = script.classifier.is_creature or script.classifier.has_wildcard
            yield Fault(
                listed("the remover deletes script ", script, ", which the agent does not install"),
                at,
                remedy,
                Severity.WARNING if is_shared else Severity.NOTE,
            )


def _takes_from_others(
    kind: ClaimKind, taken: dict[str, Location], own: set[str], around: Surroundings
) -> Iterator[Fault]:
    """Sharing one of its `own` classes with another add-on is a clash, and is reported as one."""
    what = "deletes script" if kind is ClaimKind.SCRIPT else "kills every object of"
    for name, at in taken.items():
        others = [h for h in around.holders(kind, name) if h.holder.addon_id != around.me.addon_id]
        for stock in (True, False) if name not in own else (True,):
            if victims := [holding for holding in others if holding.holder.is_stock is stock]:
                owners = listing(victim.holder.label for victim in victims)
                yield Fault(
                    listed(f"the remover {what} ", name, f", from {owners}"),
                    at,
                    _TAKE_OUT,
                    None if stock and kind is ClaimKind.SCRIPT else Severity.WARNING,
                    also=[victim.location for victim in victims],
                )
