"""The tree of a ported script, and its text."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cobsmith.caos.formatter import format_caos
from cobsmith.porting.notes import Note
from cobsmith.profiles.games import Variant

# The game cuts a very long line in two, and would run the rest of a comment as code.
_COMMENT_WIDTH = 84


@dataclass
class Nest:
    """A block. A `doif` that has an `else` is two of these, and the first has no closer."""

    head: str
    body: list["Piece"]
    closer: str | None = "endi"
    is_open_guard: bool = False
    """Whether it is a guard whose test still holds at its end, so that more code may join it."""


Piece = str | Note | Nest
"""A string is a line. A note is about the line that follows it."""


def comment(text: str, indent: str = "") -> list[str]:
    """Any text as comment lines."""
    encodable = text.encode("cp1252", "replace").decode("cp1252")
    plain = "".join(character if character.isprintable() else " " for character in encodable)
    lines = textwrap.wrap(plain, _COMMENT_WIDTH, break_on_hyphens=False)
    return [f"* {indent}{line}" for line in lines]


def is_code(piece: Piece) -> bool:
    return isinstance(piece, Nest) or (isinstance(piece, str) and piece[:1] not in ("", "*"))


def code_lines(pieces: Sequence[Piece]) -> Iterator[str]:
    return (each for each in _flattened(pieces) if isinstance(each, str) and is_code(each))


def add_guarded(pieces: list[Piece], guard: Nest) -> None:
    """Add a guard, or lengthen the last guard if that makes the same test."""
    index = next((n for n in reversed(range(len(pieces))) if is_code(pieces[n])), -1)
    last = pieces[index] if pieces else None
    if not (isinstance(last, Nest) and last.is_open_guard and last.head == guard.head):
        pieces.append(guard)
        return
    last.body += pieces[index + 1 :]
    del pieces[index + 1 :]
    for piece in guard.body:
        if isinstance(piece, Nest) and piece.is_open_guard:
            add_guarded(last.body, piece)
        else:
            last.body.append(piece)
    last.is_open_guard = guard.is_open_guard


def render(pieces: Sequence[Piece], variant: Variant) -> tuple[str, list[Note]]:
    """The formatted text, and the notes with their lines."""
    lines: list[str] = []
    notes: list[Note] = []
    waiting: list[Note] = []
    for piece in _flattened(pieces):
        if isinstance(piece, Note):
            waiting.append(piece)
        elif piece:
            lines.append(piece)
            notes += (note._replace(line=len(lines)) for note in dict.fromkeys(waiting))
            waiting.clear()
        elif lines and lines[-1]:
            lines.append("")
    text = format_caos("\n".join(lines).strip() + "\n", variant)
    # The formatter may add or remove blank lines.
    moved = dict(zip(_filled(lines), _filled(text.split("\n")), strict=True))
    return text, [note._replace(line=moved[note.line]) for note in notes] + waiting


def _filled(lines: Sequence[str]) -> list[int]:
    return [number for number, line in enumerate(lines, 1) if line]


def _flattened(pieces: Sequence[Piece]) -> Iterator[str | Note]:
    for piece in pieces:
        if isinstance(piece, Nest):
            yield piece.head
            yield from _flattened(piece.body)
            yield from [piece.closer] if piece.closer else []
        else:
            yield piece


def decimal(number: float, places: int = 3) -> str:
    """As CAOS reads it, which is never with an exponent."""
    text = f"{number:.{places}f}".rstrip("0").removesuffix(".")
    return text if round(number, places) else "0"


def choice(*branches: tuple[str | None, Sequence[Piece]]) -> list[Piece]:
    """A `doif` with an `elif` for each further test. None is the test of an `else`."""
    nests = [
        Nest(f"{'elif' if index else 'doif'} {test}" if test else "else", [*body], None)
        for index, (test, body) in enumerate(branches)
    ]
    nests[-1].closer = "endi"
    return [*nests]
