"""An ATT file: where a body part joins its neighbours, as x y pairs with a row for each view.

The engines read numbers across any white space, keep each in a byte, and stop when they have
enough. So rows mean nothing to a game, and neither does text after the last number it needs. A file
does not say which part or game it is for, so whether it has enough is a separate question.
"""

import re
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.diagnostics import count
from cobsmith.errors import FormatError
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.sourcetext import LINE_END

Point = tuple[int, int]

_NUMBER = re.compile(r"\+?0*([0-9]{1,3})")
_WORD = re.compile(r"[^\s\x1a]+")  # Old editors end a file with Ctrl-Z.
_MOST_NUMBERS = 1024  # No game reads more than 192.
_LONGEST_WORD = 20


class AttShape(NamedTuple):
    """All that decides whether a game can use the file."""

    rows: tuple[int, ...]
    """How many numbers each row has."""
    stop: str
    """The first word that is no number from 0 to 255, if there is such a word."""
    is_plain: bool
    """Whether the numbers are stored as the engines expect, with no mark or wide characters."""

    def fault(self, views: int, points: int) -> str | None:
        """Why a game that wants `views` rows of `points` pairs would misread the file."""
        width, total = 2 * points, sum(self.rows)
        if total < views * width:
            if self.stop:
                return f'has "{self.stop}" where a number from 0 to 255 should be'
            if len(set(self.rows)) == 1:
                found = f"{count(len(self.rows), 'row')} of {count(self.rows[0], 'number')}"
                return f"has {found}, not {views} of {width}"
        for number, row in enumerate(self.rows[:views], 1):
            # With the right total and whole points, the rows were only broken in other places.
            is_rewrapped = total == views * width and row % 2 == 0
            has_spare_end = number == views and row > width
            if row % width and not is_rewrapped and not has_spare_end:
                return f"has {count(row, 'number')} in row {number}, not {width}"
        if total < views * width:
            return f"has {count(total, 'number')}, not {views} rows of {width}"
        return None


class Att(NamedTuple):
    rows: tuple[tuple[int, ...], ...]
    stop: str = ""
    is_plain: bool = True

    @property
    def shape(self) -> AttShape:
        return AttShape(tuple(map(len, self.rows)), self.stop, self.is_plain)

    def points(self, view: int, points: int) -> list[Point]:
        """One view's points as the engine reads them, whatever the rows. Missing numbers are 0."""
        numbers = [number for row in self.rows for number in row]
        wanted = numbers[2 * points * view :][: 2 * points]
        wanted += [0] * (2 * points - len(wanted))
        return list(zip(wanted[::2], wanted[1::2], strict=True))


def read_att(data: bytes, limits: Limits = DEFAULT_LIMITS) -> Att:
    """Read the numbers up to the first word that is not a number. There must be at least one."""
    limits.check("text_bytes", len(data), "the size of the ATT file")
    # Telling an encoding is slow, and a breed has a hundred of these files.
    is_ascii = data.isascii() and b"\0" not in data
    att = _parse(data.decode() if is_ascii else codepage.decode_saved(data))
    if not att.rows:
        found = f'starts with "{att.stop}", not a number from 0 to 255' if att.stop else "is empty"
        raise FormatError(f"the ATT file {found}", remedy="write a row of numbers for each view")
    # Read as bare bytes, a plain file gives the same numbers, whatever note follows them.
    is_plain = is_ascii or _parse(data.decode("ascii", "replace")).rows == att.rows
    return att._replace(is_plain=is_plain)


def _parse(text: str) -> Att:
    rows: list[tuple[int, ...]] = []
    stop, total = "", 0
    for line in LINE_END.split(text):
        row = []
        for word in _WORD.findall(line)[:_MOST_NUMBERS]:
            if not (found := _NUMBER.fullmatch(word)) or int(found[1]) > 0xFF:
                stop = word[:_LONGEST_WORD]
                break
            row.append(int(found[1]))
        rows += [tuple(row)] if row else []
        total += len(row)
        if stop or total >= _MOST_NUMBERS:
            break
    return Att(tuple(rows), stop)
