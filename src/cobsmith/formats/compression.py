"""zlib and gzip streams: libdeflate where the size is known, zlib where it is not."""

import zlib
from collections.abc import Iterator
from enum import StrEnum
from io import BytesIO

import deflate

from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.limits import LimitName, Limits
from cobsmith.remedies import Means, by, either
from cobsmith.spans import ByteSource, chunks

ZLIB = zlib.MAX_WBITS
GZIP = zlib.MAX_WBITS | 16
GREATEST_RATIO = 1032
"""Deflate's best case. A header that claims more is lying, and nothing need be allocated for it."""

_DAMAGED = either("the file is damaged: download it again", by(Means.SALVAGE, "rescue the rest"))
_STEP = 1 << 20


class Compression(StrEnum):
    NONE = "none"
    DEFAULT = "default"
    BEST = "best"


def compress(data: bytes, level: Compression = Compression.DEFAULT) -> bytes:
    """One zlib stream. Releases the GIL, so threads help."""
    return bytes(deflate.zlib_compress(data, 12 if level is Compression.BEST else 6))


def compress_in_pieces(data: bytes, level: Compression) -> Iterator[bytes]:
    """One zlib stream. It is slower than `compress`, which holds its result in memory twice."""
    deflater = zlib.compressobj(9 if level is Compression.BEST else 6)
    yield from map(deflater.compress, chunks(data))
    yield deflater.flush()


def inflate_exactly(stream: ByteSource, size: int) -> bytes:
    """Inflate a zlib stream that must hold exactly `size` bytes."""
    if size > len(stream) * GREATEST_RATIO:
        raise FormatError(
            f"{len(stream):,} compressed bytes cannot hold the {size:,} that the header states",
            remedy=_DAMAGED,
        )
    # libdeflate is quicker, but needs the stream and two copies of the content in memory.
    if 0 < size <= 32 * _STEP and len(stream) <= 33 * _STEP:
        try:
            data = bytes(deflate.zlib_decompress(stream[:], size))
        except deflate.DeflateError:
            pass  # It does not say why; zlib will.
        else:
            if len(data) == size:
                return data
    data, _ = _inflate(stream, size, ZLIB)
    if len(data) != size:
        found = "more than" if len(data) > size else f"{len(data):,} bytes, not"
        raise FormatError(
            f"the data inflates to {found} the {size:,} bytes that its header states",
            remedy=_DAMAGED,
        )
    return data


def inflate_within(
    stream: ByteSource, limits: Limits, limit: LimitName = "block_bytes", wrapper: int = ZLIB
) -> tuple[bytes, int]:
    """Inflate a stream of unknown size. Returns the data and how much of `stream` it took."""
    data, used = _inflate(stream, getattr(limits, limit), wrapper)
    limits.check(limit, len(data), "the size inflated so far", Location(offset=0))
    return data, used


def _inflate(stream: ByteSource, most: int, wrapper: int) -> tuple[bytes, int]:
    """Stops as soon as there are more than `most` bytes."""
    inflater, output, used = zlib.decompressobj(wrapper), BytesIO(), 0
    try:
        for piece in chunks(stream):
            used += len(piece)
            while output.write(inflater.decompress(piece, min(_STEP, most + 1 - output.tell()))):
                if output.tell() > most or inflater.eof:
                    break
                piece = inflater.unconsumed_tail
            if output.tell() > most or inflater.eof:
                return output.getvalue(), used - len(inflater.unused_data)
    except zlib.error as error:
        cause = str(error).rpartition(": ")[2]
        at = Location(offset=used - len(piece))
        raise FormatError(f"the compressed data is corrupt: {cause}", at, _DAMAGED) from None
    raise FormatError("the compressed data ends too soon", Location(offset=used), _DAMAGED)
