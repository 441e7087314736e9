"""A gzip or zlib stream around a whole COB.

Unchanged content goes back as the original stream. A project folder cannot keep that stream, so
`recipe` looks for the settings with which zlib makes the same stream again.
"""

import zlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Literal

from cobsmith.formats.compression import GZIP, ZLIB, inflate_within
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.spans import ByteSource, chunks

WrapperKind = Literal["gzip", "zlib"]

_GZIP_MAGIC = b"\x1f\x8b"
_PLAIN_HEADERS = {"gzip": _GZIP_MAGIC + b"\x08\0\0\0\0\0\0\xff", "zlib": b"\x78\x9c"}
_LEVELS_BY_POPULARITY = (6, 9, 1, 5, 7, 8, 4, 3, 2, 0)


@dataclass(frozen=True)
class Wrapper:
    kind: WrapperKind
    level: int = 6
    header: bytes = b""
    """What precedes the deflate data; in gzip, a time and a file name. Empty if it is plain."""
    trailing: bytes = b""
    original: tuple[bytes, bytes] | None = field(default=None, compare=False, repr=False)
    """The content that was read, and the bytes that held it."""

    def wrap(self, content: bytes) -> bytes:
        if self.original and self.original[0] == content:
            return self.original[1]
        if self.kind == "gzip":
            size = len(content) & 0xFFFF_FFFF
            checks = zlib.crc32(content).to_bytes(4, "little") + size.to_bytes(4, "little")
        else:
            checks = zlib.adler32(content).to_bytes(4, "big")
        body = zlib.compress(content, self.level, -zlib.MAX_WBITS)
        return (self.header or _PLAIN_HEADERS[self.kind]) + body + checks + self.trailing

    def recipe(self) -> "Wrapper | None":
        """A wrapper that remakes the original bytes from settings alone, if zlib can."""
        if self.original is None:
            return self
        content, wrapped = self.original
        tries = (replace(self, level=level, original=None) for level in _LEVELS_BY_POPULARITY)
        return next((wrapper for wrapper in tries if wrapper.wrap(content) == wrapped), None)


def wrapper_kind(head: bytes) -> WrapperKind | None:
    if head.startswith(_GZIP_MAGIC):
        return "gzip"
    is_zlib = len(head) > 1 and head[0] & 0x8F == 8 and int.from_bytes(head[:2]) % 31 == 0
    # A C1 COB of 8 or 24 records starts with a byte that suits zlib, but then has a zero.
    return "zlib" if is_zlib and head[1] else None


def unwrap(
    data: ByteSource, kind: WrapperKind, limits: Limits = DEFAULT_LIMITS
) -> tuple[bytes, Wrapper]:
    content, used = inflate_within(data, limits, wrapper=GZIP if kind == "gzip" else ZLIB)
    wrapped = data[:]
    header = wrapped[: _gzip_header_size(wrapped) if kind == "gzip" else 2]
    header = b"" if header == _PLAIN_HEADERS[kind] else header
    return content, Wrapper(kind, 6, header, wrapped[used:], (content, wrapped))


def _gzip_header_size(stream: bytes) -> int:
    """The size of the header of a stream that zlib has already accepted."""
    has_crc, has_extra, has_name, has_comment = (stream[3] & bit for bit in (2, 4, 8, 16))
    size = 10
    if has_extra:
        size += 2 + int.from_bytes(stream[size : size + 2], "little")
    for present in (has_name, has_comment):
        if present:
            size = stream.index(0, size) + 1
    return size + (2 if has_crc else 0)


def peek(stream: bytes, kind: WrapperKind, size: int) -> bytes:
    """Up to `size` bytes from the start of a stream that may be cut short or damaged."""
    inflater, content = zlib.decompressobj(GZIP if kind == "gzip" else ZLIB), BytesIO()
    with suppress(zlib.error):
        for piece in chunks(stream, 1024):
            content.write(inflater.decompress(piece, size - content.tell()))
            if content.tell() == size or inflater.eof:
                break
    return content.getvalue()
