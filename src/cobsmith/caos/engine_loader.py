"""How the games cut a text into scripts, and where that surprises authors.

The loader of Creatures 3 and Docking Station works on lines and knows nothing of tokens. It looks
for a marker at the start of each line, drops the lines that start with `*`, and joins the rest with
spaces before anything is compiled. The first two games have no loader: `scrp` is a command.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from cobsmith.caos.classifier import ScriptKey, ScriptRole, number_as_c1_reads
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.diagnostics import Severity
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import LINE_END, TextEdit

if TYPE_CHECKING:  # Unpacking calls `load`, and must not wait for the parser.
    from cobsmith.caos.syntax.tree import Command, Comment, Program, ScriptSlice

LONGEST_LINE = 1023
_COMMENT_KEPT = 1000
_MARKERS = ("scrp", "iscr", "rscr", "endm")
_MARKER = re.compile(rf"(?:{'|'.join(_MARKERS)})\b")
_HEADER = re.compile("scrp" + r"[ \t]+(-?[0-9]{1,10})" * 4)
_LINE = re.compile(r"[^\n]+")
_PLAIN_LINES = re.compile(rf"(?:\n(?![ \t\r]*{_MARKER.pattern}).{{0,{LONGEST_LINE}}}+$)*+", re.M)
_WARNING = Severity.WARNING


class _Line(NamedTuple):
    start: int
    text: str
    """Without the spacing around it."""
    marker: str | None
    is_ended: bool


@dataclass
class LoadedScript:
    """Code as the game's compiler gets it: on one line, without its markers or comment lines."""

    opening: _Line
    lines: list[_Line] = field(default_factory=list)

    @property
    def key(self) -> ScriptKey | None:
        """None for install code."""
        header = _HEADER.match(self.opening.text)
        return ScriptKey(*map(int, header.groups())) if header else None

    @property
    def code(self) -> str:
        return " ".join(line.text for line in self.lines)


@dataclass
class Loaded:
    events: list[LoadedScript] = field(default_factory=list)
    installs: list[LoadedScript] = field(default_factory=list)
    """Each is a run of its own. They follow in this order, after the event scripts are in."""
    dropped: _Line | None = None
    """The last line, if it is lost for want of a line end."""

    def add(self, script: LoadedScript) -> None:
        (self.events if script.opening.marker == "scrp" else self.installs).append(script)


def load(text: str, variant: Variant, *, outline: bool = False) -> Loaded:
    """What a game of the third generation installs and runs of `text`.

    An `outline` has only the scripts that run on past a marker, and of their lines only the first
    and any that start with a marker.
    """
    loaded, script = Loaded(), None
    for line in _lines(text, variant, outline=outline):
        if script and _continues(script, line):
            if outline and line.marker and not (script.lines and script.lines[-1].marker):
                loaded.add(script)
            if line.marker or not (outline and script.lines):
                script.lines.append(line)
        elif line.marker == "rscr":
            break
        elif line.marker == "endm":
            script = None
        elif not line.is_ended:
            loaded.dropped = None if line.marker == "iscr" else line
        else:
            script = LoadedScript(line, [] if line.marker else [line])
            if not outline:
                loaded.add(script)
    loaded.events = [script for script in loaded.events if script.key]
    loaded.installs = [script for script in loaded.installs if script.lines]
    return loaded


def _continues(script: LoadedScript, line: _Line) -> bool:
    if script.opening.marker == "scrp":
        return line.marker != "endm"
    return line.marker is None or (line.marker == "iscr" and bool(script.lines))


def _lines(text: str, variant: Variant, *, outline: bool) -> Iterator[_Line]:
    """The lines that hold code. A line too long for the buffer is split, or ends the reading."""
    end = 0
    while found := _LINE.search(text, end):
        (start, end), whole, is_plain = found.span(), found[0], False
        if len(whole) > LONGEST_LINE and variant is not Variant.DS:
            return
        for offset in range(0, len(whole), LONGEST_LINE):
            piece = whole[offset : offset + LONGEST_LINE]
            code = piece.strip(" \t\r")
            if code and code[0] != "*":
                marker, first = _MARKER.match(code), start + offset
                is_ended, is_plain = first + len(piece) < len(text), marker is None
                yield _Line(first + piece.index(code[0]), code, marker and marker[0], is_ended)
        # Further lines without a marker only lengthen the script that this line is in.
        if outline and is_plain and (plain := _PLAIN_LINES.match(text, end)):
            end = plain.end()


def overlong_comments(text: str) -> list[TextEdit]:
    """Edits that shorten each comment line that would overrun the loader's buffer."""
    pattern = rf"(?m)^(?=[ \t]*\*).{{{LONGEST_LINE},}}"
    return [TextEdit(m.start() + _COMMENT_KEPT, m.end(), "") for m in re.finditer(pattern, text)]


def installed_keys(program: Program) -> dict[ScriptSlice, ScriptKey]:
    """The event scripts whose header the game sees, with the key that it reads there."""
    keys = {}
    for script in program.scripts:
        header, key = script.header, script.key
        is_seen = header and (program.variant.is_classic or _is_seen(header))
        if header and key and is_seen:
            if program.stored and program.variant is Variant.C1:
                key = ScriptKey(*(number_as_c1_reads(str(node)) for node in header.arguments))
            keys[script] = key
        # In a stored script, `scrp` takes all that follows as its body, and `endm` is the end.
        if program.stored and (
            key or script.closer or any(c.name == "endm" for c in script.commands)
        ):
            break
        if script.role is ScriptRole.REMOVE and is_seen and not program.variant.is_classic:
            break
    return keys


def _is_seen(marker: Command) -> bool:
    return _starts_line(marker) and "\n" not in marker.source.text[marker.start : marker.end]


def _starts_line(marker: Command) -> bool:
    """Whether the marker is in lower case, and only indentation comes before it."""
    before = marker.trivia.rstrip(" \t")
    is_first = not before and marker.start == len(marker.trivia)
    return marker.text == marker.name and (is_first or before.endswith("\n"))


def hazards(program: Program) -> list[Problem]:
    """Where the loader would read `program` otherwise than its author did."""
    if program.variant.is_classic:
        return []
    text, commands = program.text, program.commands
    markers = [index for index, command in enumerate(commands) if command.name in _MARKERS]
    removers = (commands[index] for index in markers if commands[index].name == "rscr")
    stop = next((marker.start for marker in removers if _starts_line(marker)), len(text))
    before_stop = [script for script in program.scripts if script.start < stop]
    problems = [
        *_marker_hazards(commands, markers, stop),
        *(p for script in before_stop for p in _swallowing_comments(script, program)),
        *_long_lines(text[:stop], program.variant),
        *_scripts_after(stop, program.scripts),
        *_lost_boundaries(load(text, program.variant, outline=True), program),
    ]
    if problems and "\r" in text and "\n" not in text:
        message = "the lines end in a carriage return alone, so the game reads them all as one"
        start, remedy = text.index("\r"), "save the script with Windows or Unix line ends"
        return [Problem(ProblemKind.MARKER_MISSED, message, start, start + 1, remedy, _WARNING)]
    return sorted(problems, key=lambda problem: problem.start)


def _lost_boundaries(loaded: Loaded, program: Program) -> Iterator[Problem]:
    text = program.text
    line_end = found[0] if (found := re.search(r"\r?\n", text)) else "\n"
    overrun = (*loaded.events, *loaded.installs)
    closed = {script.start for script in program.scripts if script.closer} if overrun else set()
    for script in overrun:
        if line := next((line for line in script.lines if line.marker), None):
            above = f"script {script.key}" if script.key else "the install code"
            message = f'{above} has no "endm", so the game takes this "{line.marker}" for a command'
            line_start = text.rfind("\n", 0, line.start) + 1
            fix = (TextEdit(line_start, line_start, f"endm{line_end}"),)
            yield Problem(
                ProblemKind.END_MISSING,
                message,
                line.start,
                line.start + len("scrp"),
                'put "endm" on a line of its own above this line',
                fix=() if script.opening.start in closed else fix,
            )
    if line := loaded.dropped:
        message = "the game drops this last line, because it starts a script and has no line end"
        span, fix = (line.start, len(text)), (TextEdit(len(text), len(text), line_end),)
        yield Problem(ProblemKind.LAST_LINE_DROPPED, message, *span, "end the line", _WARNING, fix)


def _marker_hazards(commands: list[Command], markers: list[int], stop: int) -> Iterator[Problem]:
    """`markers` are indexes into `commands`. The loader reads up to the offset `stop`."""
    for index in markers:
        marker, *following = commands[index : index + 2]
        if marker.start >= stop:
            return
        missed = ProblemKind.MARKER_MISSED
        if not _starts_line(marker):
            message = f'the game sees "{marker.name}" only in lower case at the start of a line'
            yield marker.problem(missed, message, "give it a line of its own", _WARNING)
        elif not _is_seen(marker):
            message = f'the game looks for the numbers of "{marker.name}" on its own line only'
            yield marker.problem(missed, message, "put them on one line", _WARNING)
        elif following and following[0].start < stop and _shares_line(marker, following[0]):
            message = f'the game drops whatever follows "{marker.name}" on its line'
            kind = ProblemKind.CODE_AFTER_MARKER
            yield following[0].problem(kind, message, "start a new line here", _WARNING)


def _shares_line(first: Command, second: Command) -> bool:
    return "\n" not in first.source.text[first.end : second.start]


def _swallowing_comments(script: ScriptSlice, program: Program) -> Iterator[Problem]:
    if not script.commands or not program.comments:
        return
    text, comments = program.text, program.comments
    code_end = script.commands[-1].end
    first, last = (
        bisect_left(comments, offset, key=lambda comment: comment.start)
        for offset in (script.commands[0].start, program.source.line_end(code_end))
    )
    for comment in comments[first:last]:
        line_start = comment.start - program.source.position(comment.start).column + 1
        code = text[line_start : comment.start]
        indent = code[: len(code) - len(code.lstrip())]
        if code.strip() and not _is_marker_at(program, line_start + len(indent)):
            is_last = comment.start >= code_end
            hidden = "any code that is added after it" if is_last else "all the rest of the script"
            yield Problem(
                ProblemKind.COMMENT_SWALLOWS_CODE,
                f"the game joins lines, so this comment hides {hidden}",
                *comment,
                "move the comment to a line of its own",
                Severity.NOTE if is_last else _WARNING,
                _move_above(text, comment, line_start, indent),
            )


def _is_marker_at(program: Program, offset: int) -> bool:
    """Whether the loader sees a marker there, and so drops the rest of the line."""
    index = bisect_left(program.commands, offset, key=lambda command: command.start)
    found = program.commands[index : index + 1]
    return any(c.start == offset and c.name in _MARKERS and _starts_line(c) for c in found)


def _move_above(text: str, comment: Comment, line_start: int, indent: str) -> tuple[TextEdit, ...]:
    line_end = LINE_END.match(text, comment.end)
    new_line = indent + text[comment.start : comment.end] + (line_end[0] if line_end else "\n")
    code_end = line_start + len(text[line_start : comment.start].rstrip())
    return TextEdit(line_start, line_start, new_line), TextEdit(code_end, comment.end, "")


def _long_lines(text: str, variant: Variant) -> Iterator[Problem]:
    for found in re.finditer(rf"\n[^\n]{{{LONGEST_LINE + 1},}}", f"\n{text}"):
        message, severity = f"this line has over {LONGEST_LINE:,} characters, so ", Severity.ERROR
        if variant is Variant.DS:
            message += "Docking Station breaks it here, even within a word or a comment"
            severity = _WARNING
        else:
            message += f"{variant.title_of_game} loses it and all the rest of the file"
        start, end = found.start() + LONGEST_LINE, found.end() - 1
        yield Problem(ProblemKind.LONG_LINE, message, start, end, "break the line", severity)


def _scripts_after(stop: int, scripts: list[ScriptSlice]) -> Iterator[Problem]:
    for script in scripts:
        if script.header and script.role is ScriptRole.EVENT and script.start > stop:
            yield script.header.problem(
                ProblemKind.SCRIPT_AFTER_REMOVER,
                'the game stops loading at "rscr", so this script is never installed',
                'move it above "rscr", or write "scrx" if it was meant to be removed',
                _WARNING,
            )
