"""The syntax tree, which represents any text exactly, mistakes included.

A node owns at most one stretch of the text, with the spacing and comments before it (its trivia).
Its children follow, so walking a tree from the top visits the whole text in order:

    Program    ScriptSlice...
    ScriptSlice, Branch, Loop, Reps, Enum, Subroutine    head, statements..., closer
    If         Branch..., closer
    Command, Call, Variable    the name, then arguments: Call, Variable, Token or Condition
    Condition  Comparison, with `and` or `or` between

Nesting can be as deep as a stranger likes, so nothing here is recursive.

A long script has a million leaves, so each holds little of its own: it shares its `Piece` and its
`Anchor` with others. Half are literals, whose places are seldom needed. So a call keeps `operands`,
where a literal is just its piece, and makes the tokens when it is first asked for `arguments`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self, TypeVar, dataclass_transform

from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.caos.commands import ArgumentType, Signature
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.pieces import OPERATOR_WORDS, Piece, TokenKind
from cobsmith.diagnostics import NOWHERE, Diagnostic, Location, Severity
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import Position, SourceText

_Class = TypeVar("_Class")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def _node(cls: type[_Class]) -> type[_Class]:
    """Nodes are small, and are equal only to themselves."""
    return dataclass(cls, slots=True, eq=False, repr=False)


class Node:
    __slots__ = ()

    @property
    def children(self) -> Sequence["Node"]:
        return ()

    @property
    def start(self) -> int:
        """Its offset in the text, after the trivia."""
        return next(self.leaves()).offset

    @property
    def end(self) -> int:
        node = self
        while not isinstance(node, Leaf | _Phrase):
            node = node.children[-1]
        return node.end

    @property
    def position(self) -> Position:
        first = next(self.leaves())
        return first.source.position(first.offset)

    def walk(self) -> Iterator["Node"]:
        """This node and all the nodes under it, in the order of the text."""
        waiting: list[Node] = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children[::-1]

    def every_command(self) -> Iterator["Command"]:
        """The commands of `walk`, found without going into their arguments."""
        waiting: list[Node] = [self]
        while waiting:
            if isinstance(node := waiting.pop(), Command):
                yield node
            else:
                waiting += node.children[::-1]

    def leaves(self) -> Iterator["Leaf"]:
        return (node for node in self.walk() if isinstance(node, Leaf))

    def __str__(self) -> str:
        return "".join(leaf.trivia + leaf.text for leaf in self.leaves())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.code!r}>"

    @property
    def code(self) -> str:
        """For a message: as it is written, but short, on one line and without comments."""
        return " ".join(leaf.text for leaf in self.leaves())[:60]

    def problem(
        self,
        kind: ProblemKind,
        message: str,
        remedy: str | None = None,
        severity: Severity = Severity.ERROR,
    ) -> Problem:
        return Problem(kind, message, self.start, self.end, remedy, severity)


class Anchor:
    """A place in a text, from which the leaves of the next few commands are measured.

    Python keeps one object for each number up to 256, so a short distance takes no memory where an
    offset would take 32 bytes. And moving an anchor moves all its leaves.
    """

    __slots__ = ("offset", "source")

    def __init__(self, source: SourceText, offset: int) -> None:
        self.source = source
        self.offset = offset


@_node
class Leaf(Node):
    """A node that owns text. A call's text is its name, and it has children as well."""

    piece: Piece
    anchor: Anchor
    distance: int

    @property
    def source(self) -> SourceText:
        return self.anchor.source

    @property
    def trivia(self) -> str:
        return self.piece.trivia

    @property
    def text(self) -> str:
        return self.piece.text

    @property
    def offset(self) -> int:
        return self.anchor.offset + self.distance

    @property
    def start(self) -> int:
        return self.anchor.offset + self.distance

    @property
    def end(self) -> int:
        return self.anchor.offset + self.distance + len(self.piece.text)

    @property
    def position(self) -> Position:
        return self.anchor.source.position(self.offset)


class Error(Leaf):
    """Text that could not be read as a command, up to where reading went on."""

    __slots__ = ()


class Token(Leaf):
    """A value that is written out, a label, a file name or an operator."""

    __slots__ = ()

    @property
    def kind(self) -> TokenKind:
        return self.piece.kind

    @property
    def value(self) -> int | float | str:
        return self.piece.value


class _Phrase(Node):
    """A node with arguments: a call, a condition or a comparison."""

    __slots__ = ()  # A call is also a leaf, and only one base can have slots.

    anchor: Anchor
    operands: Sequence["Operand"]
    """The arguments, with a piece for each token."""
    _arguments: tuple["Argument", ...] | None

    @property
    def _operands_distance(self) -> int:
        """From the anchor to the trivia of the first operand."""
        raise NotImplementedError

    @property
    def arguments(self) -> tuple["Argument", ...]:
        if self._arguments is None:
            self._arguments = tuple(self._placed())  # type: ignore[misc]
        return self._arguments

    def _placed(self) -> Iterator["Argument"]:
        before: Argument | None = None
        for operand in self.operands:
            if isinstance(operand, Piece):
                distance = before.end - self.anchor.offset if before else self._operands_distance
                before = Token(operand, self.anchor, distance + len(operand.trivia))
            else:
                before = operand
            yield before

    @property
    def children(self) -> Sequence[Node]:
        return self.arguments

    @property
    def end(self) -> int:
        node, tail = self, 0
        while True:
            for operand in reversed(node.operands):
                if not isinstance(operand, Piece):
                    node = operand
                    break
                tail += len(operand.trivia) + len(operand.text)
            else:
                return node.anchor.offset + node._operands_distance + tail

    def keep_first(self, count: int) -> None:
        """Drop the other arguments."""
        self._arguments = self.arguments[:count]  # type: ignore[misc]
        self.operands = self.operands[:count]  # type: ignore[misc]


@_node
class Call(_Phrase, Leaf):
    """A named value, such as `rand 1 6`, and the base of commands and variables."""

    signature: Signature
    name: str
    """In lower case, with one space between its words."""
    operands: tuple["Operand", ...] = ()
    _arguments: tuple["Argument", ...] | None = None

    @property
    def _operands_distance(self) -> int:
        return self.distance + len(self.piece.text)

    def with_arguments(self, arguments: tuple["Argument", ...]) -> Self:
        """A copy that is for reading values only: its text is no longer the source's."""
        operands = tuple(each.piece if isinstance(each, Token) else each for each in arguments)
        return replace(self, operands=operands, _arguments=arguments)

    def calls(self) -> list["Call"]:
        """This call and the calls in its arguments, in the order of the text."""
        return calls_in([self])

    def integers(self, first: int, count: int) -> list[int] | None:
        """A run of arguments, if all are there and all are written out as whole numbers."""
        known = [n for n in map(integer_of, self.operands[first : first + count]) if n is not None]
        return known if len(known) == count else None


class Variable(Call):
    """A numbered variable, or a variable that its arguments choose, such as `game "key"`."""

    __slots__ = ()

    @property
    def bank(self) -> str:
        """`va`, `ov` or `mv` for a numbered variable however it is spelt, and else its name."""
        return _BANKS.get(self.signature.name, self.name)

    @property
    def number(self) -> int | None:
        return int(self.name.lstrip("abmorv")) if self.signature.name in _BANKS else None


_BANKS = {"vaxx": "va", "varx": "va", "ovxx": "ov", "obvx": "ov", "mvxx": "mv"}


@_node
class Command(Call):
    """A call that is a statement."""

    complete: bool = True
    """False if a mistake cut the arguments short."""

    @property
    def condition(self) -> "Condition | None":
        first = self.operands[0] if self.operands else None
        return first if isinstance(first, Condition) else None


@_node
class _Group(_Phrase):
    """A phrase that has no name."""

    anchor: Anchor
    distance: int
    """To the trivia of its first token."""
    operands: Sequence["Operand"]
    _arguments: tuple["Argument", ...] | None = None

    @property
    def _operands_distance(self) -> int:
        return self.distance


class Comparison(_Group):
    """The left side, the operator and the right side. A mistake can leave fewer."""

    __slots__ = ()

    @property
    def sides(self) -> Sequence["Operand"]:
        return self.operands[::2]

    @property
    def left(self) -> "Argument":
        return self.arguments[0]

    @property
    def operator(self) -> str:
        """As a word in lower case: `ne`, also for `<>`."""
        piece = self.operands[1]
        assert isinstance(piece, Piece)
        return OPERATOR_WORDS.get(piece.text) or piece.text.lower()

    @property
    def right(self) -> "Argument":
        return self.arguments[2]


class Condition(_Group):
    """Comparisons, which the game joins strictly from left to right."""

    __slots__ = ()

    @property
    def comparisons(self) -> list[Comparison]:
        return [node for node in self.operands if isinstance(node, Comparison)]

    @property
    def joiners(self) -> list[str]:
        """The `and` or `or` before each comparison but the first."""
        return [node.text.lower() for node in self.operands if isinstance(node, Piece)]


Argument = Call | Token | Condition | Comparison
Operand = Call | Piece | Condition | Comparison


def calls_in(roots: Sequence[Call]) -> list[Call]:
    """These calls and the calls in their arguments, in the order of the text."""
    calls = []
    waiting: list[Operand] = [*reversed(roots)]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, Piece):
            if isinstance(node, Call):
                calls.append(node)
            if node.operands:
                waiting += node.operands[::-1]
    return calls


def integer_of(node: Node | Piece) -> int | None:
    """The number, if it is written out rather than computed."""
    piece = node.piece if isinstance(node, Token) else node
    return piece.integer if isinstance(piece, Piece) else None


def assigned_variables(commands: Iterable[Command]) -> Iterator[Variable]:
    """The variables that the commands, or the calls in their arguments, are given to write to."""
    for command in commands:
        for call in command.calls():
            for index in call.signature.assigned:
                if index < len(call.operands) and isinstance(
                    each := call.operands[index], Variable
                ):
                    yield each


def string_of(node: Node | Piece) -> str | None:
    """The string, if it is written out rather than computed."""
    if isinstance(node, Token | Piece) and node.kind is TokenKind.STRING:
        return str(node.value)
    return None


@_node
class CodeBlock(Node):
    """A command that opens a block, with the statements up to its closer."""

    head: Command
    body: Sequence["Statement"] = ()
    closer: Command | None = None
    """None if it is never closed."""

    @property
    def children(self) -> Sequence[Node]:
        return [self.head, *self.body, self.closer] if self.closer else [self.head, *self.body]


class Branch(CodeBlock):
    """A `doif`, `elif` or `else`, with the code that it guards."""

    __slots__ = ()


class Loop(CodeBlock):
    """From `loop` to `untl` or `ever`."""

    __slots__ = ()


class Reps(CodeBlock):
    __slots__ = ()


class Enum(CodeBlock):
    """A loop over agents: `enum` or one of its relatives."""

    __slots__ = ()


class Subroutine(CodeBlock):
    """To the game `subr` is only a label, so this may lack its `retn` or hold further ones."""

    __slots__ = ()


@_node
class If(Node):
    """From `doif` to `endi`."""

    branches: Sequence[Branch] = ()
    closer: Command | None = None

    @property
    def children(self) -> Sequence[Node]:
        return [*self.branches, self.closer] if self.closer else self.branches


Statement = Command | Error | CodeBlock | If


class Nested(NamedTuple):
    statement: Command | Error
    blocks: tuple[CodeBlock, ...]
    """The blocks around it, the outermost first. A block's head and closer lie outside it."""


@_node
class ScriptSlice(Node):
    """One script of a text."""

    role: ScriptRole
    header: Command | None
    """Its `scrp`, `iscr` or `rscr`. Code under no marker is install code."""
    body: Sequence[Statement]
    closer: Command | None = None
    """Its last `endm`."""
    commands: Sequence[Command] = ()
    """Every command of `body`, however deep, in the order of the text."""
    key: ScriptKey | None = field(init=False)
    """Of an event script whose header has its four numbers."""

    def __post_init__(self) -> None:
        numbers = self.header.integers(0, 4) if self.header else None
        self.key = ScriptKey(*numbers) if numbers else None

    @property
    def children(self) -> Sequence[Node]:
        return [node for node in (self.header, *self.body, self.closer) if node]

    @property
    def start(self) -> int:
        return (self.header or self.body[0]).start

    @property
    def body_start(self) -> int:
        return self.header.end if self.header else self.start

    @property
    def body_end(self) -> int:
        return self.closer.start if self.closer else self.end

    def nested(self) -> Iterator[Nested]:
        """The commands and errors of `body` in the order of the text, each with its blocks."""
        waiting: list[tuple[Node, tuple[CodeBlock, ...]]] = [(n, ()) for n in reversed(self.body)]
        while waiting:
            node, blocks = waiting.pop()
            if isinstance(node, Command | Error):
                yield Nested(node, blocks)
            elif isinstance(node, CodeBlock):
                inside = (*blocks, node)
                waiting += [(node.closer, blocks)] if node.closer else []
                waiting += [(statement, inside) for statement in reversed(node.body)]
                waiting.append((node.head, blocks))
            else:
                waiting += [(child, blocks) for child in reversed(node.children)]


class Comment(NamedTuple):
    start: int
    end: int


@_node
class Program(Node):
    """A whole text."""

    source: SourceText
    variant: Variant
    stored: bool
    """Whether it is Creatures 1 or 2 code in the one-line form that the game runs."""
    parts: list[ScriptSlice | Command]
    """The scripts, and any `endm` that closes no script."""
    trailing: str
    """The trivia after the last token."""
    commands: list[Command]
    """Every command in the order of the text, markers included."""
    comments: list[Comment]
    problems: list[Problem]

    @property
    def children(self) -> Sequence[Node]:
        return self.parts

    def __str__(self) -> str:
        return Node.__str__(self) + self.trailing

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def scripts(self) -> list[ScriptSlice]:
        return [part for part in self.parts if isinstance(part, ScriptSlice)]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity is Severity.ERROR]

    def diagnostic(self, problem: Problem, at: Location = NOWHERE) -> Diagnostic:
        """A problem as a message for the user, with its line, its column and the text there."""
        position = self.source.position(problem.start)
        excerpt = self.source.line(position.line)
        return Diagnostic(
            problem.message, position.within(at), problem.remedy, problem.severity, excerpt
        )


def type_of(node: Call | Token | Piece) -> ArgumentType:
    if isinstance(node, Call):
        return node.signature.sole_type
    return ArgumentType.STRING if node.kind is TokenKind.STRING else ArgumentType.NUMBER
