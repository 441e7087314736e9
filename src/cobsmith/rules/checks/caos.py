"""Rules about CAOS itself. The parser finds the problems; these name them and give them places."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import starmap
from weakref import WeakKeyDictionary

from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import EventScript
from cobsmith.caos.analysis.lint import pitfalls
from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.caos.engine_loader import hazards
from cobsmith.caos.flow.trace import RiskKind
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.diagnostics import Severity
from cobsmith.rules.checks.removers import typed_scrp
from cobsmith.rules.findings import EditScript, Fault, listed
from cobsmith.rules.registry import CODE, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code, excerpt_at
from cobsmith.sourcetext import TextEdit

_Finder = Callable[[Script], Iterable[Problem]]

_LAYOUT = (
    ProblemKind.MARKER_MISSED,
    ProblemKind.CODE_AFTER_MARKER,
    ProblemKind.END_MISSING,
    ProblemKind.LAST_LINE_DROPPED,
    ProblemKind.LONG_LINE,
    ProblemKind.SCRIPT_AFTER_REMOVER,
    ProblemKind.SEVERAL_REMOVERS,
    ProblemKind.LOOSE_CODE,
)
_SLIPS = (
    ProblemKind.EMPTY_LOOP,
    ProblemKind.RETURN_IN_LOOP,
    ProblemKind.RANDOM_RANGE,
    ProblemKind.LOST_FRAME,
    ProblemKind.CONTROL_WORD_IN_TEXT,
    ProblemKind.NESTED_ENUM,
)
# After this many, the text is no script, or not one for this game.
_MOST_PER_SCRIPT = 20

_warnings_of: WeakKeyDictionary[Script, list[Problem]] = WeakKeyDictionary()


@rule(
    "caos-syntax",
    Severity.ERROR,
    on=CODE,
    fixable=True,
    effect="an error box, and the script does not run",
)
def caos_syntax(code: Code) -> Iterator[Fault]:
    """The game cannot compile or run a script.

    This covers unknown commands, wrong arguments, a `doif` or `enum` that is never closed, an
    undefined label, a number out of range and syntax from another generation of the games. The fix
    removes only a stray separator in a COB, and an `rscr` in a `Remove script` tag.
    """
    yield from _faults(code, _mistakes, set(ProblemKind) - {ProblemKind.WRONG_GAME})
    for script in code.removers:
        if script.role is ScriptRole.REMOVE and not script.variant.is_classic:
            yield from _remove_markers(script)


@rule(
    "wrong-game",
    Severity.WARNING,
    on=CODE,
    effect="an error box on injecting it, or the game does not list it at all",
)
def wrong_game(code: Code) -> Iterator[Fault]:
    """A script uses a command that belongs to another game.

    A Docking Station command in a Creatures 3 agent is only a warning, since it works when the
    games are docked, and later Creatures 3 engines may know it (unverified). Others are errors.

    With `--game`, an add-on that has no agent for that game is a warning too.
    """
    for script, problem in _problems(code, _mistakes, [ProblemKind.WRONG_GAME]):
        if problem.severity is Severity.ERROR:
            yield _fault(script, problem)
        else:
            name = f'"{problem.name}"' if problem.name else "a command's later form"
            yield Fault(
                listed("this Creatures 3 code uses ", name, " from Docking Station"),
                script.locate(problem.start),
                "use it in a docked game, or drop the Creatures 3 block",
            )


@rule(
    "comment-swallows-code",
    Severity.ERROR,
    on=CODE,
    games=PRAY_GAMES,
    fixable=True,
    effect="the rest of the script is missing: it does half its job, or fails to inject",
)
def comment_swallows_code(code: Code) -> Iterator[Fault]:
    """A `*` comment follows code on its line.

    The game drops the lines that start with `*` and joins all the others into one, so this
    comment runs to the end of the script. After the last command it hides nothing yet, and is a
    note. The fix moves it to the line above.
    """
    for fault in _faults(code, _warnings, [ProblemKind.COMMENT_SWALLOWS_CODE]):
        yield fault if fault.severity is Severity.NOTE else fault._replace(severity=None)


@rule(
    "script-layout",
    Severity.WARNING,
    on=CODE,
    fixable=True,
    effect="a script is not installed, or code runs at the wrong time",
)
def script_layout(code: Code) -> Iterator[Fault]:
    """The game will not cut a file into the scripts that its author meant.

    To count, `scrp`, `iscr`, `rscr` and `endm` must be lower case and come first on their line.
    Code after them on that line is lost, as is all past the first `rscr`, and a last line that
    starts a script and has no line end. Docking Station splits a line at 1,023 characters.

    Two cases are errors: such a long line in Creatures 3, which loses the rest of the file, and a
    missing `endm`, for which the game refuses the agent. The fix adds an `endm` or a line end.
    """
    typos = {script.locate(call.start) for script in code.removers for call in typed_scrp(script)}
    return (fault for fault in _faults(code, _warnings, _LAYOUT) if fault.at not in typos)


@rule("duplicate-script", Severity.WARNING, on=CODE, effect="only the later script ever runs")
def duplicate_script(code: Code) -> Iterator[Fault]:
    """One agent or file has two scripts for one classifier and event. Equal ones are a note."""
    versions: dict[ScriptKey, list[tuple[Script, EventScript]]] = defaultdict(list)
    for script in code.scripts:
        for event in script.facts.scripts:
            versions[event.key.wrapped(script.variant)].append((script, event))
    repeated = {script_key: same for script_key, same in versions.items() if same[1:]}
    for script_key, same in repeated.items():
        first, *others = (script.locate(event.offset) for script, event in same)
        yield Fault(
            listed("there is more than one script for ", script_key),
            first,
            "remove the spare ones, or correct their numbers",
            Severity.NOTE if len({event.digest for _, event in same}) == 1 else None,
            others,
        )


@rule(
    "sound-name",
    Severity.WARNING,
    on=CODE,
    games=PRAY_GAMES,
    effect="an error box, unless a sound is named by just its first four characters",
)
def sound_name(code: Code) -> Iterator[Fault]:
    """A sound's name is not four characters long. The game looks it up by exactly four."""
    return _faults(code, _warnings, [ProblemKind.SOUND_NAME])


@rule(
    "suspicious-code",
    Severity.WARNING,
    on=CODE,
    effect="the script runs, but perhaps not as it was meant to",
)
def suspicious_code(code: Code) -> Iterator[Fault]:
    """Valid code that is probably a slip.

    An empty `loop`, `rndv` with equal bounds, or an agent that is created and never placed. These
    are notes: a variable that is read and never set, and food that gives no stimulus or gives the
    stimulus for toys.

    In Creatures 1 and 2 also `retn` inside a loop. In Creatures 1 also reversed bounds, `anim[`
    without its space, one `enum` inside another, and a word such as `next` inside bracketed text.
    """
    yield from _faults(code, _warnings, _SLIPS)
    yield from code.faults(RiskKind.SLIP)


def _remove_markers(script: Script) -> Iterator[Fault]:
    for command in script.facts.program.commands:
        if command.name == "rscr":
            yield Fault(
                '"rscr" is not a command, and breaks a Remove script tag',
                script.locate(command.start),
                "delete the word",
                fix=EditScript(script, (TextEdit(command.start, command.end, ""),)),
            )


def _mistakes(script: Script) -> list[Problem]:
    return script.facts.program.problems


def _warnings(script: Script) -> list[Problem]:
    if script not in _warnings_of:
        program = script.facts.program
        loaded = hazards(program) if script.role is ScriptRole.FILE else []
        _warnings_of[script] = pitfalls(program) + loaded
    return _warnings_of[script]


def _faults(code: Code, find: _Finder, kinds: Collection[ProblemKind]) -> Iterator[Fault]:
    return starmap(_fault, _problems(code, find, kinds))


def _problems(
    code: Code, find: _Finder, kinds: Collection[ProblemKind]
) -> Iterator[tuple[Script, Problem]]:
    for script in code.everything:
        problems = [problem for problem in find(script) if problem.kind in kinds]
        if problems and code.agent and script.role is ScriptRole.FILE:
            end = _end_of_injection(script)
            problems = [p for p in problems if p.start < end or p.kind in _LAYOUT]
        for number, problem in enumerate(problems):
            if number < _MOST_PER_SCRIPT or problem.fix:
                yield script, problem


def _end_of_injection(script: Script) -> int:
    """An injector never reads past `rscr`, so mistakes there do no harm."""
    sections = script.facts.program.scripts
    return next((s.start for s in sections if s.role is ScriptRole.REMOVE), len(script.text) + 1)


def _fault(script: Script, problem: Problem) -> Fault:
    at, excerpt = script.locate(problem.start), excerpt_at(script, problem.start)
    fix = EditScript(script, problem.fix) if problem.fix else None
    return Fault(problem.message, at, problem.remedy, problem.severity, (), fix, excerpt)
