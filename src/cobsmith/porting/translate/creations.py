"""Each `new:`, together with the commands after it that the later games need at once."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith.caos.classifier import LARGEST_INTEGER, Classifier
from cobsmith.caos.syntax.tree import (
    CodeBlock,
    Command,
    If,
    ScriptSlice,
    Statement,
    Subroutine,
    integer_of,
)
from cobsmith.porting.supplies import SpriteFile, Supplies
from cobsmith.porting.translate.reading import (
    assigned,
    commands_in,
    label_of,
    subject_of,
    subroutines_of,
)

MAKERS = ("new: simp", "new: scen", "new: comp", "new: vhcl")
ENDINGS = ("stop", "endm")
_SETTINGS = ("attr", "accg", "aero", "rest", "size")
_SUMS = {"addv": operator.add, "subv": operator.sub, "mulv": operator.mul, "orrv": operator.or_}
_NO_SPOT = -1
_MOST_PARTS = 50


class Part(NamedTuple):
    command: Command
    offset: int
    """Of its first frame, from the object's first frame."""


@dataclass(eq=False)
class Creation:
    command: Command
    supplies: Supplies
    old: Classifier | None = None
    """None if it is never given a classifier that is known before the game runs."""
    parts: dict[int, Part] = field(default_factory=dict)
    settings: dict[str, int] = field(default_factory=dict)
    """The first values of `attr` and of the physical properties."""
    controls: tuple[int, int] | None = None
    """The arguments of its first `bhvr`."""
    spots: dict[int, list[int]] = field(default_factory=dict)
    knobs: dict[int, int] = field(default_factory=dict)
    """The hotspot of each knob."""
    knob_messages: dict[int, list[int]] = field(default_factory=dict)
    """The users and the message that `kmsg` gives a knob."""
    absorbed: list[Command] = field(default_factory=list)
    """The later commands that the fields above come from."""
    following: list[Command] = field(default_factory=list)
    """All the commands that may run while it is still TARG."""

    @property
    def sprite(self) -> str:
        return self.command.arguments[0].code.lower()

    @property
    def file(self) -> SpriteFile:
        return self.supplies.sprite(self.sprite)

    @property
    def size(self) -> tuple[int, int]:
        """Enough for each frame that it is declared to have, or for a compound object's first."""
        frames = self.frames_of(0)[: 1 if self.is_compound else self.declared_frames]
        widths, heights = zip(*self.file.sizes[frames.start : frames.stop], strict=True)
        return max(widths), max(heights)

    @property
    def is_compound(self) -> bool:
        return self.command.name in ("new: comp", "new: vhcl")

    @property
    def is_vehicle(self) -> bool:
        return self.command.name == "new: vhcl"

    def absorb(self, command: Command) -> None:
        """Take over a command that always runs, if it is a setting with its values written out."""
        subject = subject_of(command)
        if subject in _SETTINGS and (value := command.integers(1, 1)):
            if subject in self.settings:
                return
            self.settings[subject] = value[0]
        elif subject == "bhvr" and self.controls is None and (pair := command.integers(0, 2)):
            self.controls = (pair[0], pair[1])
        elif not (self.is_compound and self._takes_for_parts(command)):
            return
        self.absorbed.append(command)

    def _takes_for_parts(self, command: Command) -> bool:
        if command.name == "new: part":
            number, offset = (integer_of(command.arguments[n]) for n in (0, 3))
            if number is None or offset is None or not 0 <= number < _MOST_PARTS:
                return False
            return self.parts.setdefault(number, Part(command, max(offset, 0))).command is command
        numbers = command.integers(0, len(command.arguments))
        if not numbers or command.name not in ("spot", "knob", "kmsg"):
            return False
        key, *values = numbers
        if command.name == "knob":
            self.knobs[key] = values[0]
        else:
            (self.spots if command.name == "spot" else self.knob_messages)[key] = values
        return True

    def frames_of(self, part: int) -> range:
        """The frames from a part's first to the end of its file. It always has a frame.

        A first frame that is computed counts as the highest that leaves room for the rest.
        """
        first, in_file = integer_of(self.command.arguments[2]), len(self.file.sizes)
        if first is None:
            first = in_file - self.declared_frames
        offset = self.parts[part].offset if part in self.parts else 0
        return range(min(max(first, 0) + offset, in_file - 1), in_file)

    @property
    def declared_frames(self) -> int:
        count = integer_of(self.command.arguments[1])
        return 1 if self.is_scenery or count is None else max(count, 1)

    @property
    def is_scenery(self) -> bool:
        return self.command.name == "new: scen"

    @property
    def last_step(self) -> Command:
        """The command after which it has all its parts."""
        later = [each.command for number, each in self.parts.items() if number]
        return later[-1] if later else self.command

    def does(self, *subjects: str) -> bool:
        return any(subject_of(command) in subjects for command in self.following)

    def spot_of(self, knob: int) -> tuple[int, int, int, int] | None:
        """Left, top, width and height, if the knob has a hotspot with any area."""
        left, top, right, bottom = self.spots.get(self.knobs.get(knob, _NO_SPOT), [0] * 4)
        return (left, top, right - left, bottom - top) if right > left and bottom > top else None


def creations_in(
    script: ScriptSlice, garbled: set[Command], supplies: Supplies
) -> Iterator[Creation]:
    subroutines = subroutines_of(script)
    for command, rest in _makers(script.body, []):
        if command in garbled:
            continue
        creation = Creation(command, supplies)
        for later, always_runs in _while_still_targ(rest, subroutines):
            if later in garbled:
                continue
            creation.following.append(later)
            if creation.old is None and (old := _classifier_set_by(later, script)):
                creation.old = old
                creation.absorbed.append(later)
            elif always_runs:
                creation.absorb(later)
        yield creation


def _makers(
    body: Sequence[Statement], outer: Sequence[Statement]
) -> Iterator[tuple[Command, list[Statement]]]:
    """Each `new:` with the statements that come after it, in its block and in the outer blocks."""
    for index, statement in enumerate(body):
        if isinstance(statement, Command) and statement.name in MAKERS:
            yield statement, [*body[index + 1 :], *outer]
        elif isinstance(statement, If):
            for branch in statement.branches:
                yield from _makers(branch.body, [*body[index + 1 :], *outer])
        elif isinstance(statement, Subroutine):
            yield from _makers(statement.body, [])
        elif isinstance(statement, CodeBlock):
            yield from _makers(statement.body, [*body[index + 1 :], *outer])


def _while_still_targ(
    rest: Sequence[Statement], subroutines: dict[str, Subroutine]
) -> Iterator[tuple[Command, bool]]:
    """The commands up to a change of TARG, each with whether it always runs."""
    waiting, entered = list(reversed(rest)), set()
    while waiting and not isinstance(statement := waiting.pop(), Subroutine):
        for command in commands_in([statement]):
            if changes_targ(command) or (command is statement and command.name in ENDINGS):
                return
            yield command, command is statement
        if isinstance(statement, Command) and statement.name == "gsub":
            called = subroutines.get(label_of(statement))
            if called and called not in entered:
                entered.add(called)
                waiting += reversed(called.body)


def changes_targ(command: Command) -> bool:
    searches = command.signature.block in ("enum", "escn")
    return searches or command.name in (*MAKERS, "targ", "rtar", "star")


def _classifier_set_by(command: Command, script: ScriptSlice) -> Classifier | None:
    target = assigned(command)
    if target is None or target.name not in ("clas", "cls2"):
        return None
    nodes = target.arguments if target.name == "cls2" else command.arguments[1:]
    values = [integer_of(node) or _last_assigned(node.code, command, script) for node in nodes]
    known = [value for value in values if value]
    if target.name == "clas":
        return Classifier.unpack(known[0]) if known else None
    written = target.integers(0, 3) or known
    return Classifier(*written) if len(written) == len(nodes) else None


def _last_assigned(variable: str, before: Command, script: ScriptSlice) -> int | None:
    """The number in a variable, if the commands above worked it out from written numbers."""
    value = None
    for command in script.commands[: script.commands.index(before)]:
        if command.arguments and command.arguments[0].code == variable:
            amount = integer_of(command.arguments[-1])
            if command.name == "setv" or amount is None:
                value = amount
            elif value is not None:
                value = _SUMS[command.name](value, amount) if command.name in _SUMS else None
        value = value if value is None or 0 <= value <= LARGEST_INTEGER else None
    return value
