"""Creatures 1 and 2 scripts, between the one line that a COB stores and indented text.

A line break stands for one comma, and nothing else changes. So a script is broken only at a lone
comma between two commands, and any irregular spacing stays within a line, where it survives.
"""

import re
from collections.abc import Iterator

from cobsmith.caos.commands import SCRIPT, SUBROUTINE, NameRole, Nesting, Signature, table_for
from cobsmith.caos.problems import ProblemKind
from cobsmith.caos.syntax.lexer import tokenize
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Call, Program, Token, TokenKind
from cobsmith.errors import LimitError
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import LINE_END, SourceText

_INDENT = "  "
_DEEPEST_INDENT = 20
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
    lines, indentation = [], _Indentation()
    line_start = depth = 0
    for start, signature in _command_starts(stored, variant, limits):
        own_depth = indentation.of(signature)
        if _follows_lone_comma(stored, start):
            lines.append(_INDENT * depth + stored[line_start : start - 1])
            line_start, depth = start, min(own_depth, _DEEPEST_INDENT)
    lines.append(_INDENT * depth + stored[line_start:])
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
    program = parse(source, variant, limits, stored=False)
    if _is_confused(program):
        return _flatten_by_lines(source, variant)
    return ",".join(_regular(command) for command in program.commands)


def _regular(command: Call) -> str:
    words = []
    operators = set(command.arguments[1::2] if command.name in ("doif", "untl") else ())
    for node in command.walk():
        if isinstance(node, Call):
            words.append(node.name)
        else:
            words.append(_spaced(node, node.text.lower() if node in operators else node.text))
    return "".join(word if word[0] in " [" else " " + word for word in words)[1:]


def _spaced(token: Token, text: str) -> str:
    """`anim[12]` plays other frames than `anim [12]`, so that one gap stays as it was."""
    touches = token.kind is TokenKind.BRACKETS and token.source.text[token.start - 1].isalpha()
    return text if touches else " " + text


def _flatten_by_lines(source: str, variant: Variant) -> str:
    pieces: list[str] = []
    end = 0
    for token in tokenize(SourceText(source), variant, stored=False).tokens[:-1]:
        breaks = any(mark in source[end : token.start] for mark in ",\r\n")
        pieces.append("," + token.text if breaks or not pieces else _spaced(token, token.text))
        end = token.end
    return "".join(pieces)[1:]


def _is_confused(program: Program) -> bool:
    return any(problem.kind in _CONFUSING for problem in program.problems)


def _command_starts(
    stored: str, variant: Variant, limits: Limits
) -> Iterator[tuple[int, Signature | None]]:
    if len(stored) > limits.text_bytes:
        return  # It stays on one line.
    try:
        program = parse(stored, variant, limits, stored=True)
    except LimitError:
        program = None
    if program and not _is_confused(program):
        yield from ((command.start, command.signature) for command in program.commands)
        return
    signatures = table_for(variant)[NameRole.COMMAND].signatures
    for token in tokenize(SourceText(stored), variant, stored=True).tokens[:-1]:
        if token.start == 0 or stored[token.start - 1] == ",":
            yield token.start, signatures.get(token.text.lower())


def _follows_lone_comma(stored: str, start: int) -> bool:
    return start > 1 and stored[start - 1] == "," and stored[start - 2] not in _BLANKS + ",\r\n"


class _Indentation:
    """Follows the commands of a script, and says how deep each one lies."""

    def __init__(self) -> None:
        self._in_script = False
        self._in_subroutine = False
        self._blocks = 0

    def of(self, signature: Signature | None) -> int:
        if signature is None or signature.nesting is None:
            return self._depth
        opens = signature.nesting is Nesting.OPEN
        if signature.block == SCRIPT and (opens or not self._blocks):
            self._in_script, self._in_subroutine, self._blocks = opens, False, 0
            return 0
        if signature.block == SUBROUTINE and not self._blocks:
            self._in_subroutine = opens
            return int(self._in_script)
        if signature.block in (SCRIPT, SUBROUTINE):
            return self._depth
        self._blocks = max(0, self._blocks - (not opens))
        depth = self._depth
        self._blocks += signature.nesting is not Nesting.CLOSE
        return depth

    @property
    def _depth(self) -> int:
        return self._in_script + self._in_subroutine + self._blocks
