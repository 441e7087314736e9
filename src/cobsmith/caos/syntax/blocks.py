"""Nesting a script's commands into blocks, and checking its header, blocks and labels."""

from collections.abc import Iterator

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


def nest(script: ScriptSlice, variant: Variant, limits: Limits) -> list[Problem]:
    """Turn the flat body of `script` into blocks, and say what is wrong with its structure."""
    nester = _Nester(limits)
    nester.add_all(script.body)
    script.commands = [statement for statement in script.body if isinstance(statement, Command)]
    script.body = nester.finish()
    problems = [*nester.problems, *_label_problems(script.commands)]
    if script.header and script.role is ScriptRole.EVENT:
        problems += _header_problems(script.header, variant)
    if variant is Variant.C2:
        problems += _packed_classifiers(script.commands)
    return problems


class _Nester:
    """A closer ends the nearest block of its kind. A closer with no block is a plain statement."""

    def __init__(self, limits: Limits) -> None:
        self.problems: list[Problem] = []
        self._limits = limits
        self._top: list[Statement] = []
        self._body = self._top
        self._open: list[CodeBlock | If] = []
        """The innermost last."""
        self._kinds: list[str] = []
        """Of the open blocks."""

    def add_all(self, statements: list[Statement]) -> None:
        for statement in statements:
            if isinstance(statement, Command) and statement.signature.block not in (None, SCRIPT):
                self._add_bound(statement)
            else:
                self._body.append(statement)

    def _add_bound(self, statement: Command) -> None:
        """Add a command that opens, continues or closes a block."""
        if statement.signature.nesting is Nesting.OPEN:
            self._start(statement)
        elif statement.signature.block != SUBROUTINE:
            self._continue_or_close(statement)
        elif self._in_subroutine():
            self._leave().closer = statement
        else:
            self._body.append(statement)

    def finish(self) -> list[Statement]:
        self.problems += (
            _unclosed(_opener(b)) for b in self._open if not isinstance(b, Subroutine)
        )
        return self._top

    def _start(self, head: Command) -> None:
        kind = head.signature.block or ""
        if kind == SUBROUTINE and self._in_subroutine():
            self._leave()
        block = If([Branch(head, [])]) if kind == "doif" else _BLOCKS[kind](head, [])
        self._body.append(block)
        self._open.append(block)
        self._kinds.append(kind)
        self._body = _last_body(block)
        check_depth(len(self._open), head, self._limits)

    def _continue_or_close(self, command: Command) -> None:
        kind = command.signature.block or ""
        if kind not in reversed(self._kinds):
            message = f'this "{command.name}" has no "{kind}"'
            self.problems.append(command.problem(ProblemKind.BLOCK, message))
            self._body.append(command)
            return
        while self._kinds[-1] != kind:
            if not isinstance(block := self._leave(), Subroutine):
                self.problems.append(_unclosed(_opener(block), before=command))
        block = self._open[-1]
        if isinstance(block, If) and command.signature.nesting is Nesting.CONTINUE:
            self._add_branch(block, command)
        else:
            self._leave().closer = command

    def _add_branch(self, choice: If, head: Command) -> None:
        if choice.branches[-1].head.name == "else":
            message = f'this "{head.name}" comes after the "else" of its "doif"'
            remedy = 'see whether an "endi" is missing'
            self.problems.append(head.problem(ProblemKind.BLOCK, message, remedy))
        choice.branches.append(Branch(head, []))
        self._body = _last_body(choice)

    def _in_subroutine(self) -> bool:
        return bool(self._open) and isinstance(self._open[-1], Subroutine)

    def _leave(self) -> CodeBlock | If:
        block = self._open.pop()
        self._kinds.pop()
        self._body = _last_body(self._open[-1]) if self._open else self._top
        return block


def _opener(block: CodeBlock | If) -> Command:
    return block.branches[0].head if isinstance(block, If) else block.head


def _last_body(block: CodeBlock | If) -> list[Statement]:
    return block.branches[-1].body if isinstance(block, If) else block.body


def _header_problems(header: Call, variant: Variant) -> Iterator[Problem]:
    parts = zip(header.arguments, ScriptKey._fields, largest_key(variant), strict=False)
    for node, part, largest in parts:
        number = integer_of(node)
        if number is None:
            message = f"the {part} of a script must be written out as a whole number"
            yield node.problem(ProblemKind.HEADER, message)
        elif not 0 <= number <= largest:
            message = f"in {variant.title_of_game} the {part} is from 0 to {largest}, not {number}"
            yield node.problem(ProblemKind.HEADER, message)


def _unclosed(opener: Command, before: Command | None = None) -> Problem:
    closer = _CLOSERS[opener.signature.block or opener.name].replace(" or ", '" or "')
    # No line is named, since this text may have been put together from other files.
    where = f'the "{before.name}" of the block around it' if before else "the script's end"
    message = f'this "{opener.name}" is never closed'
    return opener.problem(ProblemKind.BLOCK, message, f'add "{closer}" before {where}')


def _label_problems(commands: list[Command]) -> Iterator[Problem]:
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


def _packed_classifiers(commands: list[Command]) -> Iterator[Problem]:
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
