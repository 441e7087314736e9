"""Grouping commands into scripts, and checking each script's header, blocks and labels."""

from collections.abc import Iterator
from dataclasses import dataclass

from cobsmith.caos.classifier import ScriptKey, ScriptRole, largest_key
from cobsmith.caos.commands import (
    SCRIPT,
    SUBROUTINE,
    Nesting,
)
from cobsmith.caos.problems import Problem, ProblemKind
from cobsmith.caos.syntax.tree import Call, Node, ScriptSlice, Token, integer_of
from cobsmith.diagnostics import NOWHERE, did_you_mean
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant

_MARKERS = {"scrp": ScriptRole.EVENT, "iscr": ScriptRole.INSTALL, "rscr": ScriptRole.REMOVE}
_CLOSERS = {"doif": "endi", "reps": "repe", "loop": "untl or ever", "enum": "next", "escn": "nscn"}
_MOST_LABELS_TO_SUGGEST = 100


def split_sections(commands: list[Call], *, stored: bool) -> list[ScriptSlice]:
    sections: list[ScriptSlice] = []
    current: ScriptSlice | None = None
    for index, command in enumerate(commands):
        if command.name in _MARKERS:
            current = ScriptSlice(_MARKERS[command.name], command)
            sections.append(current)
        elif command.name == "endm" and not (stored and _code_follows(commands, index)):
            if current:
                current.closer = command
            current = None
        else:
            if current is None:
                current = ScriptSlice(ScriptRole.INSTALL, None)
                sections.append(current)
            current.commands.append(command)
    return sections


def _code_follows(commands: list[Call], index: int) -> bool:
    """A stored script is one script, even if its author left it early with `endm`."""
    return index + 1 < len(commands) and commands[index + 1].signature.block != SCRIPT


def section_problems(section: ScriptSlice, variant: Variant, limits: Limits) -> Iterator[Problem]:
    if section.header and section.role is ScriptRole.EVENT:
        yield from _header_problems(section.header, variant)
    yield from _block_problems(section.commands, limits)
    yield from _label_problems(section.commands)
    if variant is Variant.C2:
        yield from _packed_classifiers(section.commands)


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


@dataclass(slots=True)
class _OpenBlock:
    opener: Call
    has_else: bool = False


def _block_problems(commands: list[Call], limits: Limits) -> Iterator[Problem]:
    stack: list[_OpenBlock] = []
    for command in commands:
        block = command.signature.block
        # To the game `subr` is only a label, and `retn` may come anywhere, so they do not nest.
        if block is None or block in (SCRIPT, SUBROUTINE):
            continue
        if command.signature.nesting is Nesting.OPEN:
            stack.append(_OpenBlock(command))
            check_depth(len(stack), command, limits)
        elif any(entry.opener.signature.block == block for entry in reversed(stack)):
            while stack[-1].opener.signature.block != block:
                yield _unclosed(stack.pop().opener, before=command)
            yield from _continue_or_close(command, stack)
        else:
            yield command.problem(ProblemKind.BLOCK, f'this "{command.name}" has no "{block}"')
    yield from (_unclosed(entry.opener) for entry in stack)


def _continue_or_close(command: Call, stack: list[_OpenBlock]) -> Iterator[Problem]:
    if command.signature.nesting is Nesting.CLOSE:
        stack.pop()
    elif stack[-1].has_else:
        message = f'this "{command.name}" comes after the "else" of its "doif"'
        yield command.problem(ProblemKind.BLOCK, message, 'see whether an "endi" is missing')
    else:
        stack[-1].has_else = command.name == "else"


def _unclosed(opener: Call, before: Call | None = None) -> Problem:
    closer = _CLOSERS[opener.signature.block or opener.name].replace(" or ", '" or "')
    where = f'the "{before.name}" on line {before.position.line}' if before else "the script's end"
    message = f'this "{opener.name}" is never closed'
    return opener.problem(ProblemKind.BLOCK, message, f'add "{closer}" before {where}')


def _label_problems(commands: list[Call]) -> Iterator[Problem]:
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


def _packed_classifiers(commands: list[Call]) -> Iterator[Problem]:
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
