"""Frames to and from bare pixels, the form in which COBs hold their preview pictures."""

import numpy as np

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import Frame, pixel_type


def frame_from_raw(
    data: bytes, width: int, height: int, pixel_format: PixelFormat, *, bottom_up: bool = False
) -> Frame:
    """Palette or 16-bit pixels with no padding. A C1 COB stores its rows `bottom_up`."""
    item = pixel_type(pixel_format)
    if min(width, height) < 0 or len(data) != width * height * item.itemsize:
        raise FormatError(f"{len(data):,} bytes are not a {width} x {height} picture")
    pixels = np.frombuffer(data, item).reshape(height, width)
    return Frame(pixels[::-1] if bottom_up else pixels, pixel_format)


def frame_to_raw(frame: Frame, *, bottom_up: bool = False) -> bytes:
    """The inverse of `frame_from_raw`. Black becomes nearly black, since 0 is transparent."""
    pixels = frame.keyed_pixels()
    return (pixels[::-1] if bottom_up else pixels).tobytes()
