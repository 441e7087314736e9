"""A word or string from a source, which knows where it was typed and can be complained about."""

import re
from typing import NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.formats.typed_text import CURLY_QUOTES, TypedText, with_stand_ins
from cobsmith.sourcetext import SourceMap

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
        storable = with_stand_ins(self.value)
        if storable != self.value:
            self.source.complain_of_characters(self.start, self.end)
        return storable

    def source_map(self) -> SourceMap:
        """The storable value, with the way back through any quotes and escapes."""
        typed, value = SourceMap.of(self.source).part(self.start, self.end), self.storable()
        return typed.part(1, -1).unescaped(value) if self.is_quoted else typed.recoded(value)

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
