"""What a port has to own up to: where it differs from the original, and what it cannot do."""

from enum import StrEnum
from typing import NamedTuple

from cobsmith.errors import CobsmithError

TODO = "TODO(port):"
"""A comment line that starts with this marks hand work, and `check` reports it."""


class Fit(StrEnum):
    APPROXIMATE = "approximate"
    DROPPED = "dropped"
    TODO = "todo"
    """It has no counterpart, and the port needs it: a person must decide."""


class Note(NamedTuple):
    fit: Fit
    rule: str
    """The name of the porting rule that made the note."""
    message: str
    line: int = 0
    """From 1, in the ported script. 0 if the note is about no line."""


class CannotPortError(CobsmithError):
    """The add-on could not work in the other game, even with hand work."""
