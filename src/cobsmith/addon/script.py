"""One piece of CAOS as an add-on stores it, and the way back to where it was typed.

The parser is imported on first use: listing an add-on does not need it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cobsmith.caos.analysis.quick_scan import script_keys
from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.diagnostics import Location
from cobsmith.errors import located
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant

if TYPE_CHECKING:
    from cobsmith.caos.analysis.facts import Facts


class Anchor(NamedTuple):
    """The text from `offset` on was typed at `at`."""

    offset: int
    at: Location


class Script:
    def __init__(
        self,
        text: str,
        role: ScriptRole,
        variant: Variant,
        location: Location,
        limits: Limits,
        anchors: Sequence[Anchor] = (),
    ) -> None:
        self.text = text
        """As stored. In C1 and C2 that is one line, with commas between commands."""
        self.role = role
        self.variant = variant
        self.location = location
        """Its place in the add-on. `location.part` names it there, as in `Script 1`."""
        self._limits = limits
        self._anchors = anchors

    def __repr__(self) -> str:
        return f"<Script {self.location}>"

    @cached_property
    def source(self) -> str:
        """The text for reading and editing: in C1 and C2, indented with one command to a line."""
        if not self.variant.is_classic:
            return self.text
        from cobsmith.caos.format import to_source

        return to_source(self.text, self.variant, self._limits)

    @cached_property
    def events(self) -> tuple[ScriptKey, ...]:
        """The classifier and event of each event script that this installs."""
        return tuple(script_keys(self.text, self.variant))

    @cached_property
    def facts(self) -> "Facts":
        from cobsmith.caos.analysis.facts import facts_of
        from cobsmith.caos.syntax.scripts import Policy

        with located(self.location.file, self.location.block):
            return facts_of(self.text, self.variant, self._limits, Policy.STORED)

    def locate(self, offset: int) -> Location:
        """Where `text[offset]` was typed, if that is known, and otherwise its line in `source`."""
        anchors = self._line_anchors
        start, at = anchors[max(0, bisect_right(anchors, offset, key=lambda a: a.offset) - 1)]
        passed = bisect_left(self._line_feeds, offset)
        lines = max(0, passed - bisect_left(self._line_feeds, start))
        if lines:
            column = offset - self._line_feeds[passed - 1]
        else:
            column = (at.column or 1) + max(0, offset - start)
        return at._replace(line=(at.line or 1) + lines, column=column)

    @cached_property
    def _line_feeds(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    @cached_property
    def _line_anchors(self) -> Sequence[Anchor]:
        if self._anchors:
            return self._anchors
        whole = [Anchor(0, self.location)]
        if self.variant.is_classic:
            return anchor_lines(self.text, self.source, self.location) or whole
        return whole


def anchor_lines(stored: str, source: str, at: Location, *, start: int = 0) -> list[Anchor]:
    """Anchor each line of C1 or C2 `source`, which begins at `at`, to its place in `stored`.

    The two forms differ only in separators and comments, so counting the rest lines them up.
    """
    from cobsmith.caos.format import to_stored

    solid = re.compile(r"[^\s,]")
    offsets = [found.start() for found in solid.finditer(stored, start)]
    anchors, passed = [], 0
    for number, line in enumerate(re.split(r"\r\n?|\n", source), at.line or 1):
        first = solid.search(line)
        if first and first[0] != "*" and passed < len(offsets):
            place = at._replace(line=number, column=first.start() + 1)
            anchors.append(Anchor(offsets[passed], place))
            passed += len(solid.findall(to_stored(line)))
    return anchors


def stored_form(text: str, variant: Variant) -> str:
    """Text in either form as the add-on must store it."""
    if not variant.is_classic or not re.search(r"[\r\n]", text):
        return text
    from cobsmith.caos.format import to_stored

    return to_stored(text)


def join_stored(scripts: Sequence[str]) -> str:
    """Several C1 or C2 scripts as one. The game would stop at the first `endm`, so those go."""
    leading = [text.removesuffix("endm").rstrip(", ") for text in scripts[:-1]]
    return ",".join(filter(None, [*leading, *scripts[-1:]]))
