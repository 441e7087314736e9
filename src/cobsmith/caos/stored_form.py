"""Creatures 1 and 2 scripts, between the one line that a COB stores and indented text.

A line break stands for one comma, and nothing else changes. So a script is broken only at a lone
comma between two commands, and any irregular spacing stays within a line, where it survives.
"""

import re
from collections.abc import Iterator

from cobsmith.caos.layout import depths, indentation
from cobsmith.caos.problems import ProblemKind
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.caos.syntax.tree import Call, Command, Program, Token
from cobsmith.errors import LimitError
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import LINE_END, SourceText

_BLANKS = " \t\f\v"
_CODE_BEFORE_COMMENT = re.compile(r"(?:\[[^\]]*\]?|dde: pict[ ,].{3}|[^*]|(?<=[^\s,\]])\*)*+")
# After these the parser cannot be sure where a command starts.
_CONFUSING = {
    ProblemKind.UNKNOWN_NAME,
    ProblemKind.WRONG_ROLE,
    ProblemKind.WRONG_GAME,
    ProblemKind.ARGUMENTS,
}


def to_source(stored: str, variant: Variant, limits: Limits = DEFAULT_LIMITS) -> str:
    """A stored script with one command to a line, indented by its blocks."""
    lines = []
    line_start = depth = 0
    for start, own_depth in _command_starts(stored, variant, limits):
        if _follows_lone_comma(stored, start):
            lines.append(indentation(depth) + stored[line_start : start - 1])
            line_start, depth = start, own_depth
    lines.append(indentation(depth) + stored[line_start:])
    return "\n".join(lines) + "\n" if stored else ""


def to_stored(source: str) -> str:
    """The inverse of `to_source`. Indentation, blank lines and comments are dropped."""
    pieces: list[str] = []
    for line in LINE_END.split(source):
        code = _CODE_BEFORE_COMMENT.match(line)
        if code and (commands := code[0].strip(_BLANKS)):
            needs_comma = pieces and not pieces[-1].endswith(",") and commands[0] != ","
            pieces.append("," + commands if needs_comma else commands)
    return "".join(pieces)


def flatten(source: str, variant: Variant, limits: Limits = DEFAULT_LIMITS) -> str:
    """Hand-written code in regular stored form, however it was spaced or capitalised."""
    program = parse(source, variant, limits)
    if _is_confused(program):
        return _flatten_by_lines(source, variant)
    return ",".join(_regular(command) for command in program.commands)


def _regular(command: Command) -> str:
    comparisons = command.condition.comparisons if command.condition else []
    operators = {comparison.arguments[1] for comparison in comparisons}
    words = []
    for node in command.leaves():
        if isinstance(node, Call):
            words.append(f" {node.name}")
        elif isinstance(node, Token):
            words.append(_spaced(node).lower() if node in operators else _spaced(node))
    return "".join(words)[1:]


def _spaced(token: Token) -> str:
    """`anim[12]` plays other frames than `anim [12]`, so that one gap stays as it was."""
    touches = token.kind is TokenKind.BRACKETS and token.source.text[token.start - 1].isalpha()
    return token.text if touches else f" {token.text}"


def _flatten_by_lines(source: str, variant: Variant) -> str:
    pieces: list[str] = []
    for token in Tokens(SourceText(source), variant, stored=False):
        breaks = any(mark in token.trivia for mark in ",\r\n")
        pieces.append(f",{token.text}" if breaks or not pieces else _spaced(token))
    return "".join(pieces)[1:]


def _is_confused(program: Program) -> bool:
    return any(problem.kind in _CONFUSING for problem in program.problems)


def _command_starts(stored: str, variant: Variant, limits: Limits) -> Iterator[tuple[int, int]]:
    """Each offset at which a line may start, with the depth to indent that line to."""
    if len(stored) > limits.text_bytes:
        return  # It stays on one line.
    try:
        program = parse(stored, variant, limits, Policy.STORED)
    except LimitError:
        program = None
    depth_at = {statement.start: depth for statement, depth in depths(program)} if program else {}
    if program and not _is_confused(program):
        yield from depth_at.items()
        return
    depth = 0
    for start in Tokens(SourceText(stored), variant, stored=True).starts[:-1]:
        depth = depth_at.get(start, depth)
        yield start, depth


def _follows_lone_comma(stored: str, start: int) -> bool:
    return start > 1 and stored[start - 1] == "," and stored[start - 2] not in _BLANKS + ",\r\n"
