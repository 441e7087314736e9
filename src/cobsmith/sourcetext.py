"""Text that a person typed: its lines, edits of it, and the way back to it from a built text."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from io import BytesIO
from itertools import accumulate, takewhile
from operator import attrgetter, eq
from typing import NamedTuple

from cobsmith.diagnostics import Location

LINE_END = re.compile(r"\r\n|\r|\n")

# A file that was converted to CR LF twice ends its lines with CR CR LF.
_SAVED_LINE_END = re.compile(r"(?<!\r)\r++\n|[\r\n]")
_WORD_OR_SPACE = re.compile(rf"{_SAVED_LINE_END.pattern}|[ \t]|[^ \t\r\n]+")
_WORD = re.compile(r"[\[\]]|[^\[\]\s,]+", re.ASCII)
_ESCAPE = re.compile(r"\\.")
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})
_OFFSET = attrgetter("offset")
_INVISIBLE = {
    "\xa0": "it holds a no-break space; use an ordinary one",
    "\u200b\u2009\u202f\u3000\ufeff": "it holds an invisible special space; type it again",
    "\x1a": "delete this Ctrl-Z, with which old editors end a file",
}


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
    def _line_starts(self) -> Sequence[int]:
        # Reading lines is far quicker than searching for `LINE_END`. A character stays one byte.
        data = f"{self.text} ".encode("latin-1", "replace")
        lines = BytesIO(data.replace(b"\r\n", b" \n").replace(b"\r", b"\n"))
        return array("Q", accumulate(map(len, lines), initial=0))[:-1]

    @cached_property
    def lines(self) -> list[str]:
        return LINE_END.split(self.text)

    def line(self, number: int) -> str:
        """One of `lines`, without the cost of the rest."""
        start = self.offset(number)
        return self.text[start : self.line_end(start)]

    @property
    def newline(self) -> str:
        """The kind of line end that the text uses."""
        found = LINE_END.search(self.text)
        return found[0] if found else "\n"

    def offset(self, line: int, column: int = 1) -> int:
        """A line beyond the last gives the end of the text."""
        if line > len(self._line_starts):
            return len(self.text)
        return self._line_starts[line - 1] + column - 1

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(offset, line, offset - self._line_starts[line - 1] + 1)

    def locate(self, offset: int) -> Location:
        _, line, column = self.position(offset)
        return Location(self.file, line=line, column=column)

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
    for edit in _in_order(edits):
        if edit.start < done:
            raise ValueError(f"two edits overlap at offset {edit.start}")
        pieces += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join([*pieces, text[done:]])


def _in_order(edits: Iterable[TextEdit]) -> list[TextEdit]:
    return sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end))


def blanks(spans: Iterable[tuple[int, int]]) -> list[TextEdit]:
    """Edits that put spaces over each span, so that no offset moves."""
    return [TextEdit(start, end, " " * (end - start)) for start, end in spans]


def shared_length(first: Iterable[object], second: Iterable[object]) -> int:
    """The length of the start that two texts, or two runs of tokens, have in common."""
    return sum(takewhile(bool, map(eq, first, second)))


def with_line_feeds(text: str) -> str:
    return _SAVED_LINE_END.sub("\n", text) if "\r" in text else text


def escaped(text: str) -> str:
    """`text` as PRAY source, directives and TOML all take it between double quotes."""
    return text.translate(_ESCAPES)


class _Run(NamedTuple):
    """From `offset` on, a built text follows `source` from `start` on."""

    offset: int
    source: "SourceText | SourceMap"
    start: int


Spelling = Callable[[str], str | None]
"""How a source must write a piece of the built text. None if the source has no way to."""


class SourceMap:
    """A built text, and the place where each stretch of it was typed.

    Each step of a build, such as cutting, decoding escapes or joining, gives a new map that leads
    to the map before. `locate` and `trace` follow those steps back to the author's file.
    """

    def __init__(self, text: str, runs: list[_Run], spelling: Spelling | None = None) -> None:
        self.text = text
        self._runs = runs
        self._spelling = spelling

    @classmethod
    def of(cls, source: SourceText) -> "SourceMap":
        return cls(source.text, [_Run(0, source, 0)])

    @classmethod
    def joined(cls, parts: Iterable["SourceMap | str"]) -> "SourceMap":
        """A plain string was typed nowhere, and counts as lying just after the part before it."""
        texts, runs, length = [], [], 0
        for part in parts:
            if isinstance(part, SourceMap):
                runs.append(_Run(length, part, 0))
            texts.append(part if isinstance(part, str) else part.text)
            length += len(texts[-1])
        return cls("".join(texts), runs or [_Run(0, SourceText(""), 0)])

    def part(self, start: int, end: int | None = None) -> "SourceMap":
        return SourceMap(self.text[start:end], [_Run(0, self, start)])

    def edited(self, edits: Iterable[TextEdit]) -> "SourceMap":
        ordered = _in_order(edits)
        changes = ((start, end, len(new)) for start, end, new in ordered)
        return self._changed(apply_edits(self.text, ordered), changes)

    def unescaped(
        self, value: str, escape: re.Pattern[str] = _ESCAPE, spelling: Spelling = escaped
    ) -> "SourceMap":
        """The map of `value`, for which this text is the inside of a quoted string.

        An escape stands for one character, unless a named group of `escape` matches it.
        """
        escapes = escape.finditer(self.text)
        changes = ((*found.span(), 0 if found.lastgroup else 1) for found in escapes)
        return self._changed(value, changes, spelling)

    def recoded(self, text: str) -> "SourceMap":
        """The map of `text`, which differs only in its line ends and its non-ASCII characters."""
        if text == self.text:
            return self
        changes = []
        for old, new in zip(*map(_WORD_OR_SPACE.finditer, (self.text, text)), strict=False):
            if old[0] != new[0]:
                same_ending = shared_length(old[0].strip()[::-1], new[0][::-1])
                changes.append((old.start(), old.end() - same_ending, len(new[0]) - same_ending))
        return self._changed(text, changes)

    def respaced(self, text: str, code_of: Callable[[str], str] = str) -> "SourceMap":
        """The map of `text`, which has the same words with other spaces, commas and line breaks.

        If `text` also lacks the comments, `code_of` gives a line without its comment. A comma that
        an edit brings in is written as a line break.
        """
        if text == self.text:
            return self
        typed = (
            word.start()
            for line in re.finditer(r"[^\r\n]+", self.text)
            for word, _ in zip(
                _WORD.finditer(self.text, *line.span()), _words(code_of(line[0])), strict=False
            )
        )
        runs: list[_Run] = []
        for word, start in zip(_WORD.finditer(text), typed, strict=False):
            if not runs or start - runs[-1].start != word.start() - runs[-1].offset:
                runs.append(_Run(word.start(), self, start))
        return SourceMap(text, runs or [_Run(0, self, 0)], lambda new: new.replace(",", "\n"))

    def _changed(
        self, text: str, changes: Iterable[tuple[int, int, int]], spelling: Spelling | None = None
    ) -> "SourceMap":
        """Each change is a start and an end in this text, and the length of what `text` has."""
        runs = [_Run(0, self, 0)]
        for start, end, length in changes:
            runs.append(_Run(runs[-1].offset + start - runs[-1].start + length, self, end))
        return SourceMap(text, runs, spelling)

    @cached_property
    def sources(self) -> frozenset[SourceText]:
        """The typed texts that this text was built of."""
        earlier = {run.source for run in self._runs}
        return frozenset().union(*(s.sources if isinstance(s, SourceMap) else {s} for s in earlier))

    def locate(self, offset: int) -> Location:
        source, place, _ = self._follow(offset)
        return source.locate(place)

    def trace(self, edit: TextEdit) -> tuple[SourceText, TextEdit] | None:
        """The edit of the typed text that has the effect of `edit` on the built text.

        None unless the typed text there says what the built text says, so that a wrong place or a
        character that the build replaced changes nothing.
        """
        source, start, spellings = self._follow(edit.start)
        other_source, end, _ = self._follow(edit.end)
        old = self.text[edit.start : edit.end]
        forms, new = [old], edit.replacement
        for spell in spellings:
            if (spelt := spell(new)) is None:
                return None
            forms, new = [*forms, spell(old) or old], spelt
        is_there = _words(source.text[start:end]) in map(_words, forms)
        if is_there and other_source is source and start <= end <= len(source.text):
            return source, TextEdit(start, end, new)
        return None

    def _follow(self, offset: int) -> tuple[SourceText, int, list[Spelling]]:
        step: SourceMap | SourceText = self
        spellings = []
        while isinstance(step, SourceMap):
            if step._spelling:
                spellings.append(step._spelling)
            index = bisect_right(step._runs, offset, key=_OFFSET)
            run = step._runs[max(0, index - 1)]
            step, offset = run.source, max(0, run.start + offset - run.offset)
        return step, offset, spellings


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def advice_on_invisible(word: str) -> str | None:
    """The remedy for a word that is wrong in a way that its author cannot see."""
    return next((remedy for each, remedy in _INVISIBLE.items() if set(each) & set(word)), None)
