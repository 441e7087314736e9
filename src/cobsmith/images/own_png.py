"""Reading back an RGBA file of `frame_to_png`, in half the time that Pillow takes.

Most pictures of an unpacked project are never edited. Any other PNG, and any damage, is left to
Pillow, which is not even loaded until then.
"""

import struct
from typing import NamedTuple, Self

import deflate
import numpy as np

from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import LONGEST_SIDE, Frame, Pixels
from cobsmith.images.colours import from_rgba
from cobsmith.images.png import END, WHOLE_PIXELS, png_start
from cobsmith.limits import Limits
from cobsmith.spans import ByteSource

_START = struct.Struct(">16xII9xI4x")
"""The width, the height, and the size of the first chunk after the header."""
_CHECKSUM_SIZE = 4
_QUICKEST_ZLIB = b"\x78\x01"
"""How our streams start. Editors try harder, so their files are not inflated in vain."""


class OwnPng(NamedTuple):
    data: bytes
    width: int
    height: int
    limits: Limits

    @classmethod
    def of(cls, data: ByteSource, limits: Limits) -> Self | None:
        """None unless the file has a header, one chunk of pixels and an end, as ours have."""
        if len(data) < _START.size:
            return None
        width, height, size = _START.unpack(data[: _START.size])
        fits = 0 < width * height <= min(WHOLE_PIXELS, limits.sprite_pixels)
        if not fits or max(width, height) > LONGEST_SIDE:
            return None
        start = png_start(width, height) + size.to_bytes(4) + b"IDAT" + _QUICKEST_ZLIB
        if data[: len(start)] != start or data[_START.size + size + _CHECKSUM_SIZE :] != END:
            return None
        return cls(data[:], width, height, limits)

    @property
    def pixel_count(self) -> int:
        return self.width * self.height

    def frame(self, pixel_format: PixelFormat) -> Frame:
        if (rgba := self._rgba()) is not None:
            return from_rgba(rgba, pixel_format)
        from cobsmith.images.pictures import read_picture

        return read_picture(self.data, pixel_format, self.limits)

    def _rgba(self) -> Pixels | None:
        """None if the rows are filtered or damaged."""
        stream = memoryview(self.data)[_START.size : -len(END) - _CHECKSUM_SIZE]
        size = self.height * (1 + 4 * self.width)
        try:
            lines = deflate.zlib_decompress(stream, size)  # The stream has its own checksum.
        except deflate.DeflateError:
            return None
        if len(lines) != size or any(lines[:: size // self.height]):
            return None
        rows = np.frombuffer(lines, np.uint8).reshape(self.height, -1)[:, 1:]
        return rows.reshape(self.height, self.width, 4)
