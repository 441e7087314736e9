"""A parsed script: sections of commands, whose arguments are literals or further calls.

Blocks such as `doif` are not nodes. Commands stay in one list, in the order of the text, so a
script with a missing `endi` is as easy to read as any other. A node holds its offsets, and works
out its line and column when asked.
"""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.caos.commands import Signature
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.diagnostics import NOWHERE, Diagnostic, Location, Severity
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import Position, SourceText

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}


class TokenKind(StrEnum):
    WORD = "word"
    INTEGER = "integer"
    FLOAT = "float"
    STRING = "string"
    BRACKETS = "brackets"
    OPERATOR = "operator"
    PICTURE = "picture"
    END = "end"


@dataclass(slots=True, eq=False)
class Node:
    source: SourceText = field(repr=False)
    start: int
    end: int

    @property
    def position(self) -> Position:
        return self.source.position(self.start)

    def problem(
        self,
        kind: ProblemKind,
        message: str,
        remedy: str | None = None,
        severity: Severity = Severity.ERROR,
    ) -> Problem:
        return Problem(kind, message, self.start, self.end, remedy, severity)


@dataclass(slots=True, eq=False)
class Token(Node):
    """One token of the text. As an argument: a value, a label, a file name or an operator."""

    kind: TokenKind
    text: str

    @property
    def value(self) -> int | float | str:
        """What it stands for, without quotes, escapes or brackets."""
        if self.kind is TokenKind.INTEGER:
            return _integer(self.text)
        if self.kind is TokenKind.FLOAT:
            return float(self.text)
        if self.kind is TokenKind.STRING:
            inside = self.text[1:].removesuffix('"')
            return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), inside)
        return self.text[1:].removesuffix("]") if self.kind is TokenKind.BRACKETS else self.text


def _integer(text: str) -> int:
    if text[0] == "'":
        return ord(text[1])
    return int(text[1:], 2) if text[0] == "%" else int(text)


@dataclass(slots=True, eq=False)
class Call(Node):
    """A command, or a named value or variable. A condition's operators are among its arguments."""

    signature: Signature = field(repr=False)
    name: str
    arguments: list["Call | Token"]
    complete: bool = True
    """False if a mistake cut the arguments short."""

    def walk(self) -> list["Call | Token"]:
        """This call and all the nodes under it, in the order of the text."""
        nodes: list[Call | Token] = [self]
        waiting = self.arguments[::-1]
        while waiting:
            nodes.append(node := waiting.pop())
            if isinstance(node, Call) and node.arguments:
                waiting += node.arguments[::-1]
        return nodes

    def integers(self, first: int, count: int) -> list[int] | None:
        """A run of arguments, if all are there and all are written out as whole numbers."""
        values = [integer_of(node) for node in self.arguments[first : first + count]]
        known = [value for value in values if value is not None]
        return known if len(known) == count else None


def integer_of(node: Call | Token) -> int | None:
    """The number, if it is written out rather than computed."""
    if isinstance(node, Token) and node.kind is TokenKind.INTEGER:
        return _integer(node.text)
    return None


def string_of(node: Call | Token) -> str | None:
    """The string, if it is written out rather than computed."""
    return str(node.value) if isinstance(node, Token) and node.kind is TokenKind.STRING else None


@dataclass(slots=True)
class ScriptSlice:
    role: ScriptRole
    header: Call | None
    """Its `scrp`, `iscr` or `rscr`."""
    commands: list[Call] = field(default_factory=list)
    closer: Call | None = None
    """Its `endm`."""

    @property
    def key(self) -> ScriptKey | None:
        numbers = self.header.integers(0, 4) if self.header else None
        return ScriptKey(*numbers) if numbers else None

    @property
    def start(self) -> int:
        return (self.header or self.commands[0]).start

    @property
    def end(self) -> int:
        return self.closer.end if self.closer else self.body_end

    @property
    def body_start(self) -> int:
        return self.header.end if self.header else self.start

    @property
    def body_end(self) -> int:
        if self.closer:
            return self.closer.start
        return self.commands[-1].end if self.commands else self.body_start


@dataclass(frozen=True)
class Program:
    source: SourceText
    variant: Variant
    stored: bool
    """Whether it is Creatures 1 or 2 code in the one-line form that the game runs."""
    commands: list[Call]
    """All of them, markers included."""
    scripts: list[ScriptSlice]
    comments: list[Node]
    problems: list[Problem]

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity is Severity.ERROR]

    def diagnostic(self, problem: Problem, at: Location = NOWHERE) -> Diagnostic:
        """A problem as a message for the user, with its line, its column and the text there."""
        position = self.source.position(problem.start)
        excerpt = self.source.lines[position.line - 1]
        return Diagnostic(
            problem.message, position.within(at), problem.remedy, problem.severity, excerpt
        )
