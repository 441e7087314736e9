"""Whether two sprites show the same thing, whatever their encodings."""

from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import NEAR_BLACK, Frame, Pixels, Sprite
from cobsmith.images.colours import to_rgba
from cobsmith.limits import DEFAULT_LIMITS, Limits

_SIXTEEN_BITS = {PixelFormat.RGB555, PixelFormat.RGB565}


class FrameChange(NamedTuple):
    """A frame that differs. A size is None on the side that lacks the frame."""

    number: int
    old_size: tuple[int, int] | None
    new_size: tuple[int, int] | None
    pixels: int | None
    """How many differ, if the sizes agree."""


def changed_frames(old: Sprite, new: Sprite) -> list[FrameChange]:
    """Frame by frame. Between 555 and 565, only what 555 can hold is compared."""
    changes = []
    for number, (before, after) in enumerate(zip_longest(old.frames, new.frames)):
        old_size, new_size = _size(before), _size(after)
        pixels = _differing_pixels(before, after) if old_size == new_size else None
        if pixels != 0:
            changes.append(FrameChange(number, old_size, new_size, pixels))
    return changes


def same_but_for_conversion(first: bytes, second: bytes, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether two files are one sprite, allowing for the engine's rewriting it to suit a display.

    The engine may have gone from 565 to 555 and back again, so the formats can even agree.
    """
    if first == second:
        return True
    try:
        one, other = read_sprite(first, limits=limits), read_sprite(second, limits=limits)
    except FormatError:
        return False
    if (one.grid, len(one.frames)) != (other.grid, len(other.frames)):
        return False
    if not {one.pixel_format, other.pixel_format} <= _SIXTEEN_BITS:
        return not changed_frames(one, other)
    return all(
        np.array_equal(_as_converted(a), _as_converted(b))
        for a, b in zip(one.frames, other.frames, strict=True)
    )


def _size(frame: Frame | None) -> tuple[int, int] | None:
    return None if frame is None else (frame.width, frame.height)


def _differing_pixels(old: Frame, new: Frame) -> int:
    if {old.pixel_format, new.pixel_format} == _SIXTEEN_BITS:
        return int(np.count_nonzero(_as_converted(old) != _as_converted(new)))
    return int(np.count_nonzero((to_rgba(old) != to_rgba(new)).any(axis=2)))


def _as_converted(frame: Frame) -> Pixels:
    """What no conversion changes: the 555 colour, with every stand-in for black made one."""
    pixels = frame.pixels
    if frame.pixel_format is PixelFormat.RGB565:
        pixels = (pixels >> 1) & 0x7FE0 | pixels & 0x1F
    colours: Pixels = pixels & 0x7FFF
    near_black = NEAR_BLACK[PixelFormat.RGB555]
    # 0x0821, the stand-in of 565, narrows to 0x0401.
    colours[frame.opaque & ((colours == 0) | (colours == 0x0401))] = near_black
    return colours
