"""What a port has to own up to: where it differs from the original, and what it cannot do."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError

TODO = "TODO(port):"
"""A comment line that starts with this marks hand work, and `check` reports it."""
_MARK = re.compile(
    rf"(?<![^\r\n])[ \t]*+(?P<comment>\*)[ \t]*+{re.escape(TODO)}(?P<reason>[^\r\n]*)"
)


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

    def placed(self, at: Location) -> "PortNote":
        """`at` is the script, or whatever else the note is about."""
        return PortNote(self.fit, self.rule, self.message, at._replace(line=self.line or None))


class PortNote(NamedTuple):
    """An entry of a port's report."""

    fit: Fit
    rule: str
    message: str
    at: Location


class CannotPortError(CobsmithError):
    """The add-on could not work in the other game, even with hand work."""


def marks_in(script: str) -> Iterator[tuple[int, str]]:
    """The offset and the reason of each to-do mark."""
    for found in _MARK.finditer(script) if TODO in script else ():
        yield found.start("comment"), found["reason"].strip()
