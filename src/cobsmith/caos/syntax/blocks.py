"""Nesting a script's commands into blocks, and checking its header, blocks and labels."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from cobsmith.caos.classifier import ScriptKey, ScriptRole, largest_key
from cobsmith.caos.commands import SCRIPT, SUBROUTINE, Nesting
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.tree import (
    Branch,
    Call,
    CodeBlock,
    Command,
    Enum,
    If,
    Loop,
    Node,
    Reps,
    ScriptSlice,
    Statement,
    Subroutine,
    Token,
    integer_of,
)
from cobsmith.diagnostics import NOWHERE, did_you_mean
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant

_BLOCKS = {"loop": Loop, "reps": Reps, "enum": Enum, "escn": Enum, SUBROUTINE: Subroutine}
_CLOSERS = {"doif": "endi", "reps": "repe", "loop": "untl or ever", "enum": "next", "escn": "nscn"}
_MOST_LABELS_TO_SUGGEST = 100
_KIND = attrgetter("kind")


def nest(script: ScriptSlice, variant: Variant, limits: Limits) -> list[Problem]:
    """Turn the flat body of `script` into blocks, and say what is wrong with its structure."""
    nester = _Nester(limits)
    script.commands = tuple([each for each in script.body if isinstance(each, Command)])
    script.body = nester.nested(script.body)
    problems = [*nester.problems, *_label_problems(script.commands)]
    if script.header and script.role is ScriptRole.EVENT:
        problems += _header_problems(script.header, variant)
    if variant is Variant.C2:
        problems += _packed_classifiers(script.commands)
    return problems


class _OpenBlock:
    """A block that is being read. For a `doif`, `head` and `body` are of its last branch."""

    __slots__ = ("body", "branches", "head", "kind", "opener")

    def __init__(self, opener: Command, kind: str) -> None:
        self.kind = kind
        self.opener = self.head = opener
        self.body: list[Statement] = []
        self.branches: list[Branch] = []
        """Those before the last."""

    def add_branch(self, head: Command) -> None:
        self.branches.append(Branch(self.head, tuple(self.body)))
        self.head, self.body = head, []

    def closed(self, closer: Command | None) -> CodeBlock | If:
        if self.kind == "doif":
            return If((*self.branches, Branch(self.head, tuple(self.body))), closer)
        return _BLOCKS[self.kind](self.head, tuple(self.body), closer)


class _Nester:
    """A closer ends the nearest block of its kind. A closer with no block is a plain statement."""

    def __init__(self, limits: Limits) -> None:
        self.problems: list[Problem] = []
        self._limits = limits
        self._top: list[Statement] = []
        self._body = self._top
        self._open: list[_OpenBlock] = []
        """The innermost last."""

    def nested(self, statements: Sequence[Statement]) -> tuple[Statement, ...]:
        for statement in statements:
            if not isinstance(statement, Command) or statement.signature.block in (None, SCRIPT):
                self._body.append(statement)
            elif statement.signature.nesting is Nesting.OPEN:
                self._start(statement)
            elif statement.signature.block != SUBROUTINE:
                self._continue_or_close(statement)
            elif self._in_subroutine():
                self._leave(statement)
            else:
                self._body.append(statement)
        self.problems += (_unclosed(b.opener) for b in self._open if b.kind != SUBROUTINE)
        while self._open:
            self._leave()
        return tuple(self._top)

    def _start(self, head: Command) -> None:
        kind = head.signature.block or ""
        if kind == SUBROUTINE and self._in_subroutine():
            self._leave()
        self._open.append(block := _OpenBlock(head, kind))
        self._body = block.body
        check_depth(len(self._open), head, self._limits)

    def _continue_or_close(self, command: Command) -> None:
        kind = command.signature.block
        if kind not in map(_KIND, reversed(self._open)):
            message = f'this "{command.name}" has no "{kind}"'
            self.problems.append(command.problem(ProblemKind.BLOCK, message))
            self._body.append(command)
            return
        while (block := self._open[-1]).kind != kind:
            self._leave()
            if block.kind != SUBROUTINE:
                self.problems.append(_unclosed(block.opener, before=command))
        if command.signature.nesting is Nesting.CONTINUE:
            self._add_branch(block, command)
        else:
            self._leave(command)

    def _add_branch(self, choice: _OpenBlock, head: Command) -> None:
        if choice.head.name == "else":
            message = f'this "{head.name}" comes after the "else" of its "doif"'
            remedy = 'see whether an "endi" is missing'
            self.problems.append(head.problem(ProblemKind.BLOCK, message, remedy))
        choice.add_branch(head)
        self._body = choice.body

    def _in_subroutine(self) -> bool:
        return bool(self._open) and self._open[-1].kind == SUBROUTINE

    def _leave(self, closer: Command | None = None) -> None:
        block = self._open.pop()
        self._body = self._open[-1].body if self._open else self._top
        self._body.append(block.closed(closer))


def _header_problems(header: Call, variant: Variant) -> Iterator[Problem]:
    parts = zip(header.operands, ScriptKey._fields, largest_key(variant), strict=False)
    for index, (operand, part, largest) in enumerate(parts):
        number = integer_of(operand)
        if number is None:
            message = f"the {part} of a script must be written out as a whole number"
            yield header.arguments[index].problem(ProblemKind.HEADER, message)
        elif not 0 <= number <= largest:
            message = f"in {variant.title_of_game} the {part} is from 0 to {largest}, not {number}"
            yield header.arguments[index].problem(ProblemKind.HEADER, message)


def _unclosed(opener: Command, before: Command | None = None) -> Problem:
    closer = _CLOSERS[opener.signature.block or opener.name].replace(" or ", '" or "')
    # No line is named, since this text may have been put together from other files.
    where = f'the "{before.name}" of the block around it' if before else "the script's end"
    message = f'this "{opener.name}" is never closed'
    return opener.problem(ProblemKind.BLOCK, message, f'add "{closer}" before {where}')


def _label_problems(commands: Sequence[Command]) -> Iterator[Problem]:
    labels: set[str] = set()
    jumps: list[Token] = []
    for command in commands:
        if command.name not in ("subr", "gsub", "goto") or not command.arguments:
            continue
        if isinstance(label := command.arguments[0], Token):
            if command.name != "subr":
                jumps.append(label)
            elif label.text in labels:
                message = f'this script already has a subroutine "{label.text}"'
                yield label.problem(ProblemKind.LABEL, message, "rename one of them")
            else:
                labels.add(label.text)
    missing = [label for label in jumps if label.text not in labels]
    suggest = len(labels) * len(missing) <= _MOST_LABELS_TO_SUGGEST**2
    for label in missing:
        remedy = did_you_mean(label.text, labels) if suggest else None
        message = f'this script has no subroutine "{label.text}"'
        yield label.problem(ProblemKind.LABEL, message, remedy or f'add "subr {label.text}"')


def _packed_classifiers(commands: Sequence[Command]) -> Iterator[Problem]:
    for command in commands:
        target = command.arguments[0] if command.name == "setv" and command.arguments else None
        if isinstance(target, Call) and target.name == "clas":
            message = '"setv clas" is how Creatures 1 sets a classifier'
            yield target.problem(
                ProblemKind.FOREIGN_SYNTAX, message, 'write "setv cls2" and the three numbers'
            )


def check_depth(depth: int, node: Node, limits: Limits) -> None:
    if depth > limits.caos_depth:
        limits.check("caos_depth", depth, "the script's nesting", node.position.within(NOWHERE))
