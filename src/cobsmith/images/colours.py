"""Frames to and from 8-bit RGBA.

Channels widen by repeating their high bits, so white is 255, and narrow by dropping the low bits,
as the engine does. Narrowing undoes widening exactly.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import BATCH_PIXELS, Frame, Pixels
from cobsmith.images.palette import OPAQUE, palette_rgba, quantise

_GREEN_BITS = {PixelFormat.RGB555: 5, PixelFormat.RGB565: 6}
_HALF_ALPHA = 0x8000_0000


def to_rgba(frame: Frame) -> Pixels:
    """Height x width x 4 bytes."""
    return unpacked(packed_colours(frame))


def packed_colours(frame: Frame) -> Pixels:
    """One number for each pixel, with red in the lowest byte and alpha in the highest."""
    if frame.pixel_format is PixelFormat.RGBA:
        return _packed(frame.pixels)
    # No index can be out of range, and "wrap" spares numpy the check.
    packed = _colour_table(frame.pixel_format).take(frame.pixels, mode="wrap")
    if frame.black is not None:
        np.bitwise_or(packed, OPAQUE, out=packed, where=frame.black)
    return packed


def unpacked(packed: Pixels) -> Pixels:
    return np.ascontiguousarray(packed).view(np.uint8).reshape(*packed.shape, 4)


def from_rgba(rgba: Pixels, pixel_format: PixelFormat) -> Frame:
    """Pixels under half alpha become transparent. Other pixels stay visible, black included."""
    if pixel_format is PixelFormat.RGBA:
        return Frame(rgba, pixel_format)
    if pixel_format is PixelFormat.PALETTE:
        packed = _packed(rgba)
        return Frame(quantise(packed, packed >= _HALF_ALPHA), pixel_format)
    height, width, _ = rgba.shape
    if width * height > BATCH_PIXELS:
        return narrow_in_bands(width, height, rgba.__getitem__, pixel_format)
    return _narrow(rgba, pixel_format)


def narrow_in_bands(
    width: int, height: int, rgba_of: Callable[[slice], Pixels], pixel_format: PixelFormat
) -> Frame:
    """A 16-bit frame, from the RGBA of a few rows at a time, which stay in the cache."""
    pixels, black = np.empty((height, width), "<u2"), np.zeros((height, width), np.bool_)
    step = max(1, BATCH_PIXELS // width)
    for top in range(0, height, step):
        rows = slice(top, min(top + step, height))
        band = _narrow(rgba_of(rows), pixel_format)
        pixels[rows] = band.pixels
        if band.black is not None:
            black[rows] = band.black
    return Frame(pixels, pixel_format, black if black.any() else None)


def _narrow(rgba: Pixels, pixel_format: PixelFormat) -> Frame:
    packed = _packed(rgba)
    opaque = packed >= _HALF_ALPHA
    if pixel_format is PixelFormat.RGB565:
        narrowed = (packed & 0xF8) << 8 | (packed & 0xFC00) >> 5 | (packed >> 19) & 0x1F
    else:
        narrowed = (packed & 0xF8) << 7 | (packed & 0xF800) >> 6 | (packed >> 19) & 0x1F
    pixels = narrowed.astype("<u2") * opaque
    black = opaque & (pixels == 0)
    return Frame(pixels, pixel_format, black if black.any() else None)


def _packed(rgba: Pixels) -> Pixels:
    return np.ascontiguousarray(rgba).view("<u4")[..., 0]


def convert_frame(frame: Frame, pixel_format: PixelFormat) -> Frame:
    if frame.pixel_format is pixel_format:
        return frame
    return from_rgba(to_rgba(frame), pixel_format)


@cache
def _colour_table(pixel_format: PixelFormat) -> Pixels:
    """The packed RGBA of every pixel value."""
    if pixel_format is PixelFormat.PALETTE:
        return palette_rgba().view("<u4")[:, 0]
    values, green = np.arange(1 << 16, dtype="<u4"), _GREEN_BITS[pixel_format]
    table: Pixels = (
        _widen(values >> (5 + green), 5)
        | _widen(values >> 5, green) << 8
        | _widen(values, 5) << 16
        | OPAQUE
    )
    table[0] = 0
    return table


def _widen(values: Pixels, bits: int) -> Pixels:
    channel = values & ((1 << bits) - 1)
    return channel << (8 - bits) | channel >> (2 * bits - 8)
