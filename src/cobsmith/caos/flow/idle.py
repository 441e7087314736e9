"""The statements that the first pass can leave out, since nothing that it records depends on them.

A script that builds a report in a loop spends most of its commands on `va` variables that reach no
agent and no message. A statement is *needed* if it does more than set or test such variables. So is
the `doif` around a needed statement, and whatever sets or tests a variable that a needed statement
reads. The rest is idle. This is a backward slice, which ignores the order of the statements.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cobsmith.caos.flow.commands import JUMPS, effects_of
from cobsmith.caos.flow.expressions import is_resolved, only_reads
from cobsmith.caos.flow.run import LOCALS
from cobsmith.caos.flow.state import Slot
from cobsmith.caos.syntax.tree import (
    Call,
    CodeBlock,
    Command,
    Comparison,
    If,
    Operand,
    ScriptSlice,
    Statement,
    Variable,
    string_of,
)


def idle_statements(script: ScriptSlice) -> set[Statement]:
    code = _Dependencies(script)
    idle, waiting = set(code.blocks), code.needed
    while waiting:
        if (statement := waiting.pop()) in idle:
            idle.remove(statement)
            waiting.append(code.blocks[statement] or statement)
            for slot in _read_by(statement):
                waiting += code.changers.pop(slot, ())
    return idle


class _Dependencies:
    def __init__(self, script: ScriptSlice) -> None:
        self.blocks: dict[Statement, Statement | None] = {}
        """Every statement, with the block that it lies in."""
        self.changers: dict[Slot, list[Statement]] = defaultdict(list)
        """The statements that set or test each `va`."""
        self.needed: list[Statement] = []
        """The statements that are needed for their own sake."""
        waiting: list[tuple[Sequence[Statement], Statement | None]] = [(script.body, None)]
        while waiting:
            body, block = waiting.pop()
            for statement in body:
                self.blocks[statement] = block
                if isinstance(statement, Command):
                    self._add_command(statement)
                elif isinstance(statement, If):
                    self._add_tests(statement)
                    waiting += [(branch.body, statement) for branch in statement.branches]
                else:
                    self.needed.append(statement)  # Going round a loop lets other agents run.
                    if isinstance(statement, CodeBlock):
                        waiting.append((statement.body, statement))

    def _add_command(self, command: Command) -> None:
        if _is_harmless(command) and not effects_of(command.signature):
            for index in command.signature.assigned:
                self._add_changer(command, command.operands[index])
        else:
            self.needed.append(command)

    def _add_tests(self, block: If) -> None:
        for head in (branch.head for branch in block.branches):
            if not _is_harmless(head):
                self.needed.append(block)
            for comparison in _comparisons(head):
                for side in filter(_is_kept, comparison.sides):
                    self._add_changer(block, side)

    def _add_changer(self, statement: Statement, changed: Operand) -> None:
        slot = LOCALS.get(changed.name) if isinstance(changed, Call) else None
        (self.changers[slot] if slot else self.needed).append(statement)


def _is_harmless(command: Command) -> bool:
    """Whether the command goes on to the next, and its arguments change and record nothing."""
    if not command.complete or command.name in JUMPS or is_resolved(command):
        return False
    return all(map(only_reads, command.calls()[1:]))


def _is_kept(node: Operand) -> bool:
    """Whether the state may keep this value, so that a test of it narrows something."""
    names = ("targ", "ownr", "from", "ftoi")
    return isinstance(node, Variable) or (isinstance(node, Call) and node.name in names)


def _comparisons(command: Command) -> list[Comparison]:
    condition = command.condition
    return condition.comparisons if condition and command.complete else []


def _read_by(statement: Statement) -> Iterator[Slot]:
    for command in _own_commands(statement):
        # The analysis never rules out a branch by a comparison with a string.
        sides = (each.sides for each in _comparisons(command))
        ignored = {left for left, right in sides if string_of(right) is not None}
        for call in command.calls():
            if call.name in LOCALS and call not in ignored:
                yield LOCALS[call.name]


def _own_commands(statement: Statement) -> list[Command]:
    if isinstance(statement, If):
        return [branch.head for branch in statement.branches]
    if isinstance(statement, CodeBlock):
        return [statement.head, statement.closer] if statement.closer else [statement.head]
    return [statement] if isinstance(statement, Command) else []
