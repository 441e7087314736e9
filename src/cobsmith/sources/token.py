"""A word or string from a source, which knows where it was typed and can be complained about."""

import re
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.formats.tokens import CURLY_QUOTES, TypedText

INT32 = range(-(2**31), 2**31)

_QUOTES = tuple(f"\"'‘’{CURLY_QUOTES}")


class Typed(NamedTuple):
    value: str
    """Without quotes, and with escapes decoded."""
    source: TypedText
    start: int
    end: int

    @property
    def at(self) -> Location:
        return self.source.locate(self.start)

    @property
    def is_quoted(self) -> bool:
        return self.source.text.startswith(_QUOTES, self.start, self.end)

    @property
    def verbatim(self) -> str:
        """Without quotes, but with every backslash as it stands."""
        inside = self.source.text[self.start + 1 : self.end - 1]
        return inside if self.is_quoted and "\\" in inside else self.value

    def complain(self, message: str, remedy: str | None = None) -> None:
        self.source.complain(self.start, message, remedy)

    def warn(self, message: str, remedy: str | None = None) -> None:
        self.source.warn(self.start, message, remedy)

    def storable(self) -> str:
        """The value, with a complaint if the games' code page cannot hold it."""
        try:
            codepage.encode(self.value)
        except FormatError:
            complain_of_characters(self.source, self.start, self.end)
            return with_stand_ins(self.value)
        return self.value

    def integer(self, allowed: range = INT32) -> int:
        """The value as a number. After a complaint, zero."""
        if not re.fullmatch("[-+]?[0-9]+", self.value):
            self.complain(f'"{self.value}" is not a whole number')
        elif len(self.value) > 100 or int(self.value) not in allowed:
            remedy = f"it must be from {allowed.start} to {allowed.stop - 1}"
            self.complain("this number is out of range", remedy)
        else:
            return int(self.value)
        return 0


def with_stand_ins(text: str) -> str:
    """`text` with a question mark for each character that the games' code page lacks."""
    return re.sub(r"[^\0-\x7f]", lambda found: "?" if _refusal(found[0]) else found[0], text)


def complain_of_characters(source: TypedText, start: int, end: int) -> None:
    """Point at the first character in this stretch that the games' code page lacks."""
    for found in re.compile(r"[^\0-\x7f]").finditer(source.text, start, end):
        if refusal := _refusal(found[0]):
            cause = refusal.diagnostics[0]
            source.complain(found.start(), cause.message, cause.remedy)
            return


def _refusal(character: str) -> FormatError | None:
    try:
        codepage.encode(character, "this")
    except FormatError as error:
        return error
    return None
