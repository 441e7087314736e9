"""The seat of an argument: which parameter of which call it fills, whether or not it is typed yet.

CAOS has no brackets or commas, so only the tree tells what a word is for. Completion, hover and
hints all start from here.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.caos.analysis.arguments import FileKind
from cobsmith.caos.commands import ArgumentType, Parameter
from cobsmith.caos.legends import Legend, legend_at, legend_of_value
from cobsmith.caos.syntax.tree import Argument, Call, Command, Comparison, Condition, Token
from cobsmith.profiles.games import Variant


class Seat(NamedTuple):
    call: Call
    number: int
    """Of the parameter, from 0."""
    before: tuple[Argument, ...] = ()
    """In a condition, what its comparison has so far: the left side, and then the operator."""

    @property
    def parameter(self) -> Parameter:
        return self.call.signature.parameters[self.number]

    @property
    def grammar(self) -> ArgumentType:
        return self.call.signature.grammar[self.number]

    @property
    def is_operator(self) -> bool:
        return len(self.before) == 1

    @property
    def names_event(self) -> bool:
        """Whether the number is an event's, or that of a message which starts an event."""
        return self.parameter.name.startswith(("message", "event"))

    @property
    def subject(self) -> str | None:
        """What the argument names, or starts to name: a `classifier`, a `tag`, a `sound`..."""
        references = self.call.signature.references
        return next((each.subject for each in references if each.indexes[0] == self.number), None)

    @property
    def file_kind(self) -> FileKind | None:
        return FileKind(self.subject) if self.subject and self.subject in list(FileKind) else None

    def legend(self, variant: Variant) -> Legend | None:
        """What a number in this seat stands for."""
        if self.grammar is not ArgumentType.CONDITION:
            return legend_at(self.call, self.number, variant)
        left = self.before[0] if len(self.before) == 2 else None
        return legend_of_value(left, variant) if isinstance(left, Call) else None


def seated(command: Command) -> Iterator[tuple[Call | Token, Seat]]:
    """Every argument within a command, however deep. `and` and `or` have no seat."""
    for call in command.calls():
        last = len(call.signature.grammar) - 1  # A list of points fills one parameter.
        for number, argument in enumerate(call.arguments):
            if isinstance(argument, Call | Token):
                yield argument, Seat(call, min(number, last))
            elif isinstance(argument, Condition):
                for parts in (comparison.arguments for comparison in argument.comparisons):
                    for index, part in enumerate(parts):
                        if isinstance(part, Call | Token):
                            yield part, Seat(call, number, tuple(parts[:index]))


def argument_at(command: Command, offset: int) -> tuple[Call | Token, Seat] | None:
    """The argument whose own word `offset` is in or touches."""
    touched = (
        (node, seat)
        for node, seat in seated(command)
        if node.start <= offset <= node.start + len(node.text)
    )
    return max(touched, key=lambda found: found[0].start, default=None)


def free_seat(command: Command) -> Seat | None:
    """The seat that the next word would take. None if the command has all its arguments."""
    if command.complete:
        return None
    seat = None
    node: Argument = command
    while not isinstance(node, Token):
        given = node.arguments
        if isinstance(node, Call) and len(given) < len(node.signature.grammar):
            seat = Seat(node, len(given))
        elif isinstance(node, Condition) and given and isinstance(given[-1], Token):
            seat = Seat(command, 0)
        elif isinstance(node, Comparison) and len(given) < 3:
            seat = Seat(command, 0, tuple(given))
        if not given:
            break
        node = given[-1]
    return seat
