"""What every message carries (a place, a cause and perhaps a remedy), and phrases for messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from typing import NamedTuple

LISTS_IN_FULL = ContextVar("LISTS_IN_FULL", default=False)
"""Whether `listing` gives every word. Set it with `listing_in_full`."""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Location(NamedTuple):
    """A place in a file, as exact as is known. Lines and columns count from 1."""

    file: str | None = None
    block: str | None = None
    """The name of a block, chunk or agent."""
    part: str | None = None
    """A tag, script or field within the block."""
    line: int | None = None
    column: int | None = None
    offset: int | None = None

    def __str__(self) -> str:
        # In a text file this is file:line:column, which editors turn into a link.
        if self.file is not None and self.line and self.block is None and self.part is None:
            return ":".join(str(p) for p in (self.file, self.line, self.column) if p)
        pieces = (
            self.file,
            self.block is not None and f'"{self.block}"',
            self.part,
            self.line and f"line {self.line}",
            self.column and f"column {self.column}",
            self.offset is not None and f"offset {self.offset}",
        )
        return ", ".join(piece for piece in pieces if piece)


NOWHERE = Location()


class Diagnostic(NamedTuple):
    """Something to tell the user about their input."""

    message: str
    at: Location = NOWHERE
    remedy: str | None = None
    severity: Severity = Severity.WARNING
    excerpt: str | None = None
    """The line of text that `at.column` points into."""

    def as_warning(self) -> "Diagnostic":
        """For an error that need not stop the job."""
        return self._replace(severity=Severity.WARNING)

    def __str__(self) -> str:
        text = f"{self.at}: {self.message}" if self.at != NOWHERE else self.message
        return f"{text} ({self.remedy})" if self.remedy else text


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    """A remedy naming the choices that `word` is closest to, or None if none is close."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word.casefold(), by_folded, n=2, cutoff=0.7)
    if not matches:
        return None
    return "did you mean " + " or ".join(f'"{by_folded[match]}"' for match in matches) + "?"


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 frame`, `2 frames`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(words: Iterable[object], most: int = 4) -> str:
    """`a`, `a and b`, or `a, b, c and 9 more`, without repeats."""
    shown = list(dict.fromkeys(map(str, words)))
    if len(shown) > most and not LISTS_IN_FULL.get():
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


@contextmanager
def listing_in_full(wanted: bool) -> Iterator[None]:
    """If `wanted`, no message that is worded within this block ends a list with "and 9 more"."""
    token = LISTS_IN_FULL.set(wanted)
    try:
        yield
    finally:
        LISTS_IN_FULL.reset(token)
