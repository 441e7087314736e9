"""Text that a person typed: its lines, and edits that leave the rest of it exactly as it was."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from cobsmith.diagnostics import Location

LINE_END = re.compile(r"\r\n|\r|\n")


class Position(NamedTuple):
    offset: int
    line: int
    column: int

    def within(self, at: Location) -> Location:
        return at._replace(line=self.line, column=self.column)


class SourceText:
    """A text, and the one conversion between its offsets and its lines, which count from 1."""

    def __init__(self, text: str, file: str | None = None) -> None:
        self.text = text
        self.file = file

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in LINE_END.finditer(self.text))]

    @cached_property
    def lines(self) -> list[str]:
        return LINE_END.split(self.text)

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(offset, line, offset - self._line_starts[line - 1] + 1)

    def locate(self, offset: int) -> Location:
        return self.position(offset).within(Location(self.file))

    def line_end(self, offset: int) -> int:
        """The offset at which the line that holds `offset` ends."""
        found = LINE_END.search(self.text, offset)
        return found.start() if found else len(self.text)


class TextEdit(NamedTuple):
    """Put `replacement` in place of `text[start:end]`."""

    start: int
    end: int
    replacement: str


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """All offsets are into the original text. Insertions at one place keep their order."""
    pieces, done = [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        if edit.start < done:
            raise ValueError(f"two edits overlap at offset {edit.start}")
        pieces += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join([*pieces, text[done:]])
