"""The names of parameters, to show before arguments that are bare numbers or strings."""

from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.caos.commands import ArgumentType
from cobsmith.caos.syntax.tree import Token
from cobsmith.language.document import Document
from cobsmith.language.seats import Seat, seated


class ParameterHint(NamedTuple):
    offset: int
    name: str


def parameter_hints(document: Document, start: int, end: int) -> Iterator[ParameterHint]:
    for command in document.program.commands:
        if command.start <= end and command.end >= start:
            yield from sorted(
                ParameterHint(node.start, seat.parameter.name)
                for node, seat in seated(command)
                if isinstance(node, Token) and _needs_name(seat)
            )


def _needs_name(seat: Seat) -> bool:
    """`pose 3` and `setv va00 3` explain themselves."""
    others = [kind for kind in seat.call.signature.grammar if kind is not ArgumentType.VARIABLE]
    is_list = seat.grammar is ArgumentType.POINTS
    return len(others) > 1 and bool(seat.parameter.name) and not is_list
