"""How Creatures 3 and Docking Station cut a file into scripts, and where that surprises authors.

The loader works on lines and knows nothing of tokens. It looks for a marker at the start of each,
drops those that start with `*`, and joins the rest with spaces before anything is compiled.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.caos.analysis.quick_scan import script_keys
from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.caos.commands import SCRIPT
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.tree import Call, Node, Program, ScriptSlice
from cobsmith.diagnostics import Severity
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import LINE_END, TextEdit

_LONGEST_LINE = 1023
_MARKER = re.compile(r"(scrp|iscr|rscr|endm)\b")


class LoadedScript(NamedTuple):
    key: ScriptKey
    code: str


class Loaded(NamedTuple):
    """Code as the game's compiler gets it: on one line, without markers or comment lines."""

    scripts: list[LoadedScript]
    install: list[str]
    """Run in this order, after all the event scripts are installed."""
    remove: str | None


def load(text: str) -> Loaded:
    scripts: list[LoadedScript] = []
    install: list[str] = []
    pieces = _pieces(text)
    for marker_line, code in pieces:
        if marker_line.startswith("rscr"):
            rest = (code for line, code in pieces if not line.startswith("scrp"))
            return Loaded(scripts, install, " ".join(filter(None, [code, *rest])))
        if marker_line.startswith("scrp"):
            scripts += [LoadedScript(key, code) for key in script_keys(marker_line, Variant.DS)]
        elif code:
            install.append(code)
    return Loaded(scripts, install, None)


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each line that has a marker, with the code between it and the next."""
    marker_line = ""
    code: list[str] = []
    for raw_line in text.split("\n"):
        line = raw_line.strip(" \t\r")
        if _MARKER.match(line):
            yield marker_line, " ".join(code)
            marker_line, code = line, []
        elif line and not line.startswith("*"):
            code.append(line)
    yield marker_line, " ".join(code)


def hazards(program: Program) -> list[Problem]:
    """Where the loader would read `program` otherwise than its author did."""
    if program.variant.is_classic:
        return []
    text = program.text
    seen = {found.start(1) for found in re.finditer(rf"(?m)^[ \t]*{_MARKER.pattern}", text)}
    stop = min((start for start in seen if text.startswith("rscr", start)), default=len(text))
    loaded = [section for section in program.scripts if section.start < stop]
    problems = [
        *_marker_hazards([c for c in program.commands if c.start < stop], seen),
        *(p for section in loaded for p in _swallowing_comments(section, program, seen)),
        *_long_lines(text[:stop]),
        *_scripts_after(stop, program.scripts),
    ]
    if problems and "\r" in text and "\n" not in text:
        message = "the lines end in a carriage return alone, so the game reads them all as one"
        start, remedy = text.index("\r"), "save the script with Windows or Unix line ends"
        problems = [Problem(ProblemKind.MARKER_MISSED, message, start, start + 1, remedy)]
    problems.sort(key=lambda problem: problem.start)
    return [
        problem
        if problem.severity is Severity.NOTE
        else problem._replace(severity=Severity.WARNING)
        for problem in problems
    ]


def _marker_hazards(commands: list[Call], seen: set[int]) -> Iterator[Problem]:
    for marker, following in zip(commands, [*commands[1:], None], strict=False):
        if marker.signature.block != SCRIPT:
            continue
        text = marker.source.text
        if marker.start not in seen:
            message = f'the game sees "{marker.name}" only in lower case at the start of a line'
            yield marker.problem(ProblemKind.MARKER_MISSED, message, "give it a line of its own")
        elif "\n" in text[marker.start : marker.end]:
            message = f'the game looks for the numbers of "{marker.name}" on its own line only'
            yield marker.problem(ProblemKind.MARKER_MISSED, message, "put them on one line")
        elif following and "\n" not in text[marker.end : following.start]:
            message = f'the game drops whatever follows "{marker.name}" on its line'
            yield following.problem(ProblemKind.CODE_AFTER_MARKER, message, "start a new line here")


def _swallowing_comments(
    section: ScriptSlice, program: Program, seen: set[int]
) -> Iterator[Problem]:
    if not section.commands:
        return
    text, comments = program.text, program.comments
    code_end = section.commands[-1].end
    line_end = LINE_END.search(text, code_end)
    first, last = (
        bisect_left(comments, offset, key=lambda comment: comment.start)
        for offset in (section.commands[0].start, line_end.start() if line_end else len(text))
    )
    for comment in comments[first:last]:
        line_start = comment.start - comment.position.column + 1
        code = text[line_start : comment.start]
        indent = code[: len(code) - len(code.lstrip())]
        if code.strip() and line_start + len(indent) not in seen:
            is_last = comment.start >= code_end
            hidden = "any code that is added after it" if is_last else "all the rest of the script"
            yield comment.problem(
                ProblemKind.COMMENT_SWALLOWS_CODE,
                f"the game joins lines, so this comment hides {hidden}",
                "move the comment to a line of its own",
            )._replace(
                severity=Severity.NOTE if is_last else Severity.WARNING,
                fix=_move_above(comment, line_start, code, indent),
            )


def _move_above(comment: Node, line_start: int, code: str, indent: str) -> tuple[TextEdit, ...]:
    text = comment.source.text
    line_end = LINE_END.match(text, comment.end)
    new_line = indent + text[comment.start : comment.end] + (line_end[0] if line_end else "\n")
    return (
        TextEdit(line_start, line_start, new_line),
        TextEdit(line_start + len(code.rstrip()), comment.end, ""),
    )


def _long_lines(text: str) -> Iterator[Problem]:
    for found in re.finditer(rf"(?m)^[^\n]{{{_LONGEST_LINE + 1},}}", text):
        message = f"the game reads only the first {_LONGEST_LINE:,} characters of a line"
        start = found.start() + _LONGEST_LINE
        yield Problem(ProblemKind.LONG_LINE, message, start, found.end(), "break the line")


def _scripts_after(stop: int, sections: list[ScriptSlice]) -> Iterator[Problem]:
    for section in sections:
        if section.header and section.role is ScriptRole.EVENT and section.start > stop:
            yield section.header.problem(
                ProblemKind.SCRIPT_AFTER_REMOVER,
                'the game stops loading at "rscr", so this script is never installed',
                'move it above "rscr", or write "scrx" if it was meant to be removed',
            )
