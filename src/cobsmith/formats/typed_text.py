"""A text that a person typed: its mistakes, and its characters that the games cannot store."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from cobsmith import codepage
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.errors import FormatError
from cobsmith.sourcetext import SourceText, TextEdit, apply_edits

CURLY_QUOTES = "“”„‟″«»"

_MOST_PROBLEMS = 200
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


class TypedText(SourceText):
    """A text that a person typed, and the mistakes found in it so far."""

    def __init__(self, text: str, file: str | None = None) -> None:
        super().__init__(text, file)
        self.problems: list[Diagnostic] = []

    @property
    def is_full(self) -> bool:
        """Whether further mistakes go unsaid, so that no remedy need be sought for them."""
        return len(self.problems) >= _MOST_PROBLEMS

    def complain(
        self,
        offset: int,
        message: str,
        remedy: str | None = None,
        severity: Severity = Severity.ERROR,
    ) -> None:
        """Note a mistake. Past a few hundred the rest are no help, but an error always counts."""
        last_was_error = bool(self.problems) and self.problems[-1].severity is Severity.ERROR
        if not self.is_full or (severity is Severity.ERROR and not last_was_error):
            at = self.locate(offset)
            excerpt = self.line(at.line or 1)
            self.problems.append(Diagnostic(message, at, remedy, severity, excerpt))

    def warn(self, offset: int, message: str, remedy: str | None = None) -> None:
        self.complain(offset, message, remedy, Severity.WARNING)

    def complain_of_characters(self, start: int, end: int) -> None:
        """Point at the first character in this stretch that the games' code page lacks."""
        for found in _NOT_ASCII.finditer(self.text, start, end):
            if refusal := _refusal(found[0]):
                self.complain(found.start(), refusal.message, refusal.remedy)
                return

    def sorted_problems(self) -> list[Diagnostic]:
        return sorted(self.problems, key=lambda d: (d.at.line or 0, d.at.column or 0))


def complain_of_quote(source: TypedText, offset: int) -> None:
    quote = source.text[offset]
    kind = "a single quote" if quote == "'" else "a curly quote"
    source.complain(
        offset, f"{quote} is {kind}, which cannot enclose text", 'use the straight quote: "'
    )


def with_stand_ins(text: str) -> str:
    """`text` with a question mark for each character that the games' code page lacks."""
    return _NOT_ASCII.sub(lambda found: "?" if _refusal(found[0]) else found[0], text)


def with_stand_ins_in(text: str, comments: Iterable[tuple[int, int]]) -> str:
    """`text` with stand-ins in its comments alone, where no player will miss a character."""
    # An accent that was saved apart from its letter is no loss, once the two are joined.
    edits = (TextEdit(a, b, with_stand_ins(normalize("NFC", text[a:b]))) for a, b in comments)
    return apply_edits(text, edits)


def _refusal(character: str) -> Diagnostic | None:
    try:
        codepage.encode(character, "this")
    except FormatError as error:
        return error.diagnostics[0]
    return None
