"""Reading the classic scripts: their trees, their comments, and what cannot be read."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.problems import ProblemKind
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.caos.syntax.tree import (
    Call,
    Command,
    Error,
    Node,
    Program,
    ScriptSlice,
    Subroutine,
    Variable,
    integer_of,
)
from cobsmith.porting.notes import CannotPortError
from cobsmith.porting.translate.output import comment
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import LINE_END

# The translator is recursive, and no real script comes near these.
_DEEPEST_BLOCK = 40
_MOST_CALLS_IN_A_COMMAND = 40
_CHANGES = ("setv", "rndv", "addv", "subv", "mulv", "divv", "modv", "andv", "orrv")
_GARBLING = {
    ProblemKind.UNKNOWN_NAME,
    ProblemKind.WRONG_ROLE,
    ProblemKind.WRONG_GAME,
    ProblemKind.ARGUMENTS,
    ProblemKind.FOREIGN_SYNTAX,
}


@dataclass(eq=False)
class ClassicCode:
    """The install and event scripts of some texts. Remove code is left out."""

    scripts: list[ScriptSlice] = field(default_factory=list)
    comments: dict[Node, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The author's comments and blank lines, by the command that they belong to."""
    garbled: set[Command] = field(default_factory=set)
    """The commands with a mistake that leaves their meaning unknown."""

    def read(self, texts: Iterable[str], variant: Variant) -> list[ScriptSlice]:
        """Add texts that are in stored form or in source form, and give their scripts."""
        before = len(self.scripts)
        for text in texts:
            is_source = LINE_END.search(text) is not None
            program = parse(text, variant, policy=Policy.TYPED if is_source else Policy.STORED)
            self._note_comments(program)
            self._note_mistakes(program)
            self.scripts += (s for s in program.scripts if s.role is not ScriptRole.REMOVE)
        for script in self.scripts[before:]:
            if any(len(blocks) > _DEEPEST_BLOCK for _, blocks in script.nested()):
                raise CannotPortError(f"a script has blocks more than {_DEEPEST_BLOCK} deep")
        return self.scripts[before:]

    def _note_comments(self, program: Program) -> None:
        commands, text = program.commands, program.text
        starts = [command.start for command in commands]
        for command in commands:
            if any(not line.strip() for line in LINE_END.split(command.trivia)[1:-1]):
                self.comments[command].append("")
        for start, end in program.comments if commands else ():
            index = bisect_right(starts, start)
            follows_code = index and not LINE_END.search(text, commands[index - 1].end, start)
            owner = commands[index - 1 if follows_code or index == len(commands) else index]
            self.comments[owner] += comment(text[start:end].lstrip("* \t"))

    def _note_mistakes(self, program: Program) -> None:
        places = sorted(error.start for error in program.errors if error.kind in _GARBLING)

        def has_mistake(command: Command) -> bool:
            return bisect_left(places, command.start) != bisect_left(places, command.end)

        self.garbled.update(
            command
            for command in program.commands
            if not command.complete
            or (command.name != "setv" and len(command.arguments) < len(command.signature.grammar))
            or len(command.calls()) > _MOST_CALLS_IN_A_COMMAND
            # Creatures 2 has another way to set a classifier, but this way's meaning is clear.
            or (has_mistake(command) and command.code[:10] != "setv clas ")
        )


def commands_in(nodes: Iterable[Node]) -> Iterator[Command]:
    """However deep, in the order of the text."""
    return (each for node in nodes for each in node.every_command())


def old_code(node: Node) -> list[str]:
    """As it was written, with a line for each command."""
    statements = [each for each in node.walk() if isinstance(each, Command | Error)]
    return [" ".join(leaf.text for leaf in each.leaves()) for each in statements]


def subroutines_of(script: ScriptSlice) -> dict[str, Subroutine]:
    """By label. The game finds the first of two with one label."""
    found = [node for node in script.walk() if isinstance(node, Subroutine)]
    return {label_of(each.head): each for each in reversed(found)}


def label_of(command: Command) -> str:
    return " ".join(leaf.text for leaf in command.leaves()).partition(" ")[2]


def assigned(command: Command) -> Call | None:
    """What a `setv` assigns to."""
    first = command.arguments[0] if command.name == "setv" and command.arguments else None
    return first if isinstance(first, Call) else None


def fixed_object_variables(scripts: Iterable[ScriptSlice]) -> set[int]:
    """The numbers of the object variables that are only ever given written or random numbers."""
    given: dict[bool, set[int]] = {True: set(), False: set()}
    for command in (command for script in scripts for command in script.commands):
        if command.name in _CHANGES and command.arguments:
            target, *values = command.arguments
            if isinstance(target, Variable) and target.bank == "ov" and target.number is not None:
                given[all(integer_of(value) is not None for value in values)].add(target.number)
    return given[True] - given[False]


def subject_of(command: Command) -> str:
    """The name that says what a command is about: `attr` for `setv attr 3`."""
    return (assigned(command) or command).name


def name_of(node: Node) -> str | None:
    return node.name if isinstance(node, Call) else None
