"""Bytes that need not be in memory, so that a large file costs only what is read of it."""

from collections.abc import Iterator
from typing import Protocol

_CHUNK = 1 << 20


class ByteSource(Protocol):
    """Anything that slices like `bytes`."""

    def __len__(self) -> int: ...

    def __getitem__(self, part: slice, /) -> bytes: ...


class Span:
    """A stretch of another source, read when it is sliced."""

    __slots__ = ("_size", "_source", "_start")

    def __init__(self, source: ByteSource, start: int, size: int) -> None:
        self._source = source
        self._start = start
        self._size = size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice, /) -> bytes:
        start, stop, _ = part.indices(self._size)
        return self._source[self._start + start : self._start + max(start, stop)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Span | bytes):
            return NotImplemented
        return len(self) == len(other) and self[:] == other[:]

    def __repr__(self) -> str:
        return f"<{self._size} bytes at {self._start}>"


def chunks(source: ByteSource, size: int = _CHUNK) -> Iterator[bytes]:
    """All of `source`, a piece at a time."""
    for start in range(0, len(source), size):
        yield source[start : start + size]
