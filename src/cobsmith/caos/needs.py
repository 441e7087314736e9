"""The `needs` column of the table of commands: what must hold when a command runs."""

from functools import cache
from typing import NamedTuple

from cobsmith.caos.commands import Signature


class Range(NamedTuple):
    """Its ends are as the table writes them."""

    low: str
    high: str
    """Empty if there is no upper end."""
    checked: bool
    """Whether the game raises an error for a number outside it."""


class Need(NamedTuple):
    subject: str
    """`arg`, `targ`, `part`, or a word that says it all, such as `blockable`."""
    argument: int | None
    """Its index, from 0."""
    state: str | Range
    """A kind of agent or part, a type, or the like. Empty if the subject need only exist."""
    nullable: bool


@cache
def needs_of(signature: Signature) -> list[Need]:
    return [_need(word) for word in signature.needs if word != "uncaught"]


def _need(word: str) -> Need:
    subject, _, state = word.partition(":")
    nullable, subject = subject.endswith("?"), subject.removesuffix("?")
    if not subject.startswith("arg"):
        return Need(subject, None, state, nullable)
    low, is_range, high = state.removeprefix("~").partition("..")
    bounds = Range(low, high, checked=state[0] != "~") if is_range else None
    return Need("arg", int(subject.removeprefix("arg")) - 1, bounds or state, nullable)
