"""Reading and writing little-endian fields, with errors that name the field and its offset."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from cobsmith import codepage
from cobsmith.diagnostics import Location, count
from cobsmith.errors import FormatError
from cobsmith.spans import ByteSource, Span

CUT_SHORT = "the file is cut short or damaged: download it again"

Layout = dict[str, Literal["u8", "u16", "u32", "i32", "sized_text", "terminated_text"]]
"""A record's attributes in file order, each with the method of `Reader` and `Writer` for it."""


class Reader:
    """A cursor that never believes a size before it has seen that the bytes are there."""

    def __init__(self, data: ByteSource, *, base: int = 0, block: str | None = None) -> None:
        """`base` is where `data` starts in its file, so that errors give file offsets."""
        self._data = data
        self._size = len(data)
        self._base = base
        self._path: list[str] = []
        self.block = block
        self.position = 0

    @property
    def remaining(self) -> int:
        return self._size - self.position

    @property
    def offset(self) -> int:
        return self._base + self.position

    @contextmanager
    def within(self, name: str) -> Iterator[None]:
        """Name the record that the following fields belong to."""
        self._path.append(name)
        try:
            yield
        finally:
            self._path.pop()

    def error(self, message: str, remedy: str | None = CUT_SHORT, *, back: int = 0) -> FormatError:
        """An error at the cursor, or `back` bytes before it."""
        part = ", ".join(self._path) or None
        at = Location(block=self.block, part=part, offset=self.offset - back)
        return FormatError(message, at, remedy)

    def need(self, size: int, field: str) -> None:
        if size < 0:
            raise self.error(f"{field} has the impossible size {size:,}")
        if size > self.remaining:
            raise self.error(f"{field} needs {count(size, 'byte')}; {self.remaining:,} left")

    def take(self, size: int, field: str) -> bytes:
        self.need(size, field)
        self.position += size
        return self._data[self.position - size : self.position]

    def span(self, size: int, field: str) -> Span:
        """Like `take`, but the bytes are not read until they are wanted."""
        self.need(size, field)
        self.position += size
        return Span(self._data, self.position - size, size)

    def rest(self) -> bytes:
        return self.take(self.remaining, "the rest")

    def u8(self, field: str) -> int:
        return self.take(1, field)[0]

    def u16(self, field: str) -> int:
        return int.from_bytes(self.take(2, field), "little")

    def u32(self, field: str) -> int:
        return int.from_bytes(self.take(4, field), "little")

    def i32(self, field: str) -> int:
        return int.from_bytes(self.take(4, field), "little", signed=True)

    def count(self, field: str, item_size: int) -> int:
        """A 32-bit count of items that each take at least `item_size` bytes."""
        number = self.i32(field)
        if number < 0 or number * item_size > self.remaining:
            left = count(self.remaining, "byte")
            raise self.error(f"{field} is {number:,}, which cannot fit in the {left} left", back=4)
        return number

    def sized_text(self, field: str) -> str:
        """Text after a 32-bit length."""
        return codepage.decode(self.take(self.i32(field), field))

    def terminated_text(self, field: str) -> str:
        """Text up to a NUL."""
        window = 256
        while (end := self._data[self.position : self.position + window].find(0)) < 0:
            if window >= self.remaining:
                raise self.error(f"{field} has no terminating NUL")
            window *= 16
        return codepage.decode(self.take(end + 1, field)[:-1])

    def fields(self, layout: Layout, owner: str) -> dict[str, Any]:
        """The values by attribute. `owner` starts each field's name in errors: "an event's"."""
        return {name: getattr(self, kind)(_spoken(owner, name)) for name, kind in layout.items()}


def _spoken(owner: str, attribute: str) -> str:
    return f"{owner} {attribute.replace('_', ' ')}"


class Writer:
    """The mirror of `Reader`. A value that does not fit its field is refused by name."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def getvalue(self) -> bytes:
        return b"".join(self._pieces)

    def raw(self, data: bytes) -> None:
        self._pieces.append(data)

    def u8(self, value: int, field: str) -> None:
        self._number("<B", value, field, 0, 0xFF)

    def u16(self, value: int, field: str) -> None:
        self._number("<H", value, field, 0, 0xFFFF)

    def u32(self, value: int, field: str) -> None:
        self._number("<I", value, field, 0, 0xFFFF_FFFF)

    def i32(self, value: int, field: str) -> None:
        self._number("<i", value, field, -(1 << 31), (1 << 31) - 1)

    def sized_text(self, text: str, field: str) -> None:
        data = codepage.encode(text, field)
        self.i32(len(data), f"the length of {field}")
        self.raw(data)

    def terminated_text(self, text: str, field: str) -> None:
        if "\0" in text:
            raise FormatError(f"{field} has a NUL character, which would end it early")
        self.raw(codepage.encode(text, field) + b"\0")

    def fields(self, record: object, layout: Layout, owner: str) -> None:
        for name, kind in layout.items():
            getattr(self, kind)(getattr(record, name), _spoken(owner, name))

    def _number(self, layout: str, value: int, field: str, low: int, high: int) -> None:
        if not low <= value <= high:
            raise FormatError(f"{field} is {value}, but must be from {low:,} to {high:,}")
        self.raw(struct.pack(layout, value))
