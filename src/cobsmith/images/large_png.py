"""A huge PNG, decoded a band of rows at a time. Pillow would hold all of it, at 4 bytes a pixel.

Each row is filtered against the row above it, so a band is first unfiltered with the last row of
the band before. It is then handed to `Picture` as a small PNG, which reads its colours as usual.
"""

import struct
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Self

import numpy as np
from PIL import Image

from cobsmith.errors import located
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import LONGEST_SIDE, BandedFrame, Frame, Pixels
from cobsmith.images.pictures import Picture, decoding
from cobsmith.images.png import END, SIGNATURE, SPARE_BIT_CHUNK, chunk, png_start
from cobsmith.limits import Limits
from cobsmith.spans import ByteSource, Span, chunks

_LARGE_PIXELS = 1 << 23
_START = struct.Struct(">16sIIBBHB")
"""The signature and the header chunk's start; the size, depth, colour type, methods, interlace."""
_SIGNATURE_AND_HEADER = SIGNATURE + b"\0\0\0\rIHDR"
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
"""By the bytes of a pixel, a mode in which Pillow leaves them as they are."""
_COLOUR_CHUNKS = (b"PLTE", b"tRNS")
_STORED = 0


class LargePng:
    def __init__(self, data: ByteSource, file: str, limits: Limits) -> None:
        self._data, self._file, self._limits = data, file, limits
        start = _START.unpack(data[: _START.size])
        _, self._width, self._height, self._depth, self._colour_type, _, _ = start
        self.pixel_count: int = self._width * self._height
        limits.check("sprite_pixels", self.pixel_count, "the number of pixels")

    @classmethod
    def of(cls, data: ByteSource, file: str, limits: Limits) -> Self | None:
        """None for a picture that is small, or that can only be decoded whole."""
        if len(data) < _START.size:
            return None
        start, width, height, depth, colours, methods, interlace = _START.unpack(
            data[: _START.size]
        )
        is_plain = colours in _CHANNELS and depth in (1, 2, 4, 8, 16) and not methods | interlace
        is_large = width * height > _LARGE_PIXELS and max(width, height) <= LONGEST_SIDE
        if start != _SIGNATURE_AND_HEADER or not (is_plain and is_large):
            return None
        after_pixels = False
        for kind, _ in _chunks_of(data):
            # Colours belong before the pixels. Whether later colours count is for Pillow to say.
            if kind == SPARE_BIT_CHUNK or (after_pixels and kind in _COLOUR_CHUNKS):
                return None
            after_pixels |= kind == b"IDAT"
        return cls(data, file, limits)

    def frame(self, pixel_format: PixelFormat) -> BandedFrame:
        read = partial(self._bands, pixel_format)
        return BandedFrame(self._width, self._height, pixel_format, read)

    def _bands(self, pixel_format: PixelFormat, rows: int) -> Iterator[Frame]:
        bits = self._depth * _CHANNELS[self._colour_type]
        line_size = 1 + (self._width * bits + 7) // 8
        colours = {k: body for k, body in _chunks_of(self._data) if k in _COLOUR_CHUNKS}
        palette = b"".join(chunk(kind, body[:]) for kind, body in colours.items())
        pixels = _Inflated(body for kind, body in _chunks_of(self._data) if kind == b"IDAT")
        above = np.zeros((1, line_size), np.uint8)
        for top in range(0, self._height, rows):
            height = min(rows, self._height - top)
            with located(self._file), decoding():
                filtered = np.frombuffer(pixels.take(height * line_size), np.uint8)
                lines = np.concatenate([above, filtered.reshape(height, line_size)])
                _unfilter(lines, max(1, bits // 8))
                above = lines[-1:]
                band = Picture(self._as_png(lines[1:], palette), self._limits).frame(pixel_format)
            yield band

    def _as_png(self, lines: Pixels, palette: bytes) -> bytes:
        start = png_start(self._width, len(lines), self._colour_type, self._depth)
        pixels = chunk(b"IDAT", zlib.compress(lines.data, _STORED))
        return b"".join([start, palette, pixels, END])


def _chunks_of(data: ByteSource) -> Iterator[tuple[bytes, Span]]:
    position = len(SIGNATURE)
    while position + 8 <= len(data):
        size, kind = struct.unpack(">I4s", data[position : position + 8])
        if kind == b"IEND":
            return
        yield kind, Span(data, position + 8, min(size, len(data) - position - 8))
        position += 12 + size


class _Inflated:
    """The content of a zlib stream that is stored in several parts."""

    def __init__(self, parts: Iterator[Span]) -> None:
        self._pieces = (piece for part in parts for piece in chunks(part))
        self._inflater = zlib.decompressobj()

    def take(self, size: int) -> bytearray:
        taken, inflater = bytearray(), self._inflater
        while len(taken) < size:
            piece = inflater.unconsumed_tail or next(self._pieces, b"")
            more = b"" if inflater.eof else inflater.decompress(piece, size - len(taken))
            if not more and (inflater.eof or not piece):
                raise EOFError("image file is truncated")
            taken += more
        return taken


def _unfilter(lines: Pixels, pixel_size: int) -> None:
    """In place. Each line starts with its filter, which becomes 0.

    A filter mixes only the same byte of neighbouring pixels, so a wide pixel is done in halves.
    """
    filters = lines[:, :1]
    if not filters.any():
        return
    samples = lines[:, 1:].reshape(len(lines), -1, pixel_size)
    for part in np.split(samples, 1 if pixel_size in _MODES else 2, axis=2):
        height, width, size = part.shape
        stream = zlib.compress(np.hstack([filters, part.reshape(height, -1)]).data, _STORED)
        image = Image.frombytes(_MODES[size], (width, height), stream, "zip", _MODES[size])
        part[:] = np.asarray(image).reshape(part.shape)
    filters[:] = 0
