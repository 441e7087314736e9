"""Whether two sprites show the same thing, whatever their encodings."""

from hashlib import sha256
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.header import is_sprite, read_header
from cobsmith.formats.sprites.kinds import SIXTEEN_BITS, PixelFormat
from cobsmith.formats.sprites.records import NEAR_BLACK, Frame, Pixels, Sprite
from cobsmith.images.colours import to_rgba
from cobsmith.limits import DEFAULT_LIMITS, Limits


class FrameChange(NamedTuple):
    """A frame that differs. A size is None on the side that lacks the frame."""

    number: int
    old_size: tuple[int, int] | None
    new_size: tuple[int, int] | None
    pixels: int | None
    """How many pixels differ, if the sizes agree."""


def changed_frames(old: Sprite, new: Sprite) -> list[FrameChange]:
    """The frames that differ. Between 555 and 565, only what 555 can hold is compared."""
    changes = []
    for number, (before, after) in enumerate(zip_longest(old.frames, new.frames)):
        old_size, new_size = _size(before), _size(after)
        pixels = _differing_pixels(before, after) if old_size == new_size else None
        if pixels != 0:
            changes.append(FrameChange(number, old_size, new_size, pixels))
    return changes


def fingerprint(data: bytes, name: str = "", limits: Limits = DEFAULT_LIMITS) -> str:
    """A digest that stays the same when the engine rewrites a sprite to suit a display.

    The engine may go from 565 to 555 and back. For any file but a 16-bit sprite, it is the SHA-256.
    """
    try:
        header = read_header(data, name, limits) if is_sprite(data, name) else None
        rewritten = header and header.pixel_format in SIXTEEN_BITS
        sprite = read_sprite(data, name, limits) if rewritten else None
    except FormatError:
        sprite = None
    if sprite is None:
        return sha256(data).hexdigest()
    digest = sha256(repr((sprite.grid, [_size(frame) for frame in sprite.frames])).encode())
    for frame in sprite.frames:
        digest.update(_as_converted(frame).tobytes())
    return digest.hexdigest()


def same_but_for_conversion(first: bytes, second: bytes, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether two files are the same, allowing for the engine's rewriting of sprites."""
    if first == second:
        return True
    # The extension lets a sprite with trailing bytes pass; the content still decides its kind.
    return fingerprint(first, ".c16", limits) == fingerprint(second, ".c16", limits)


def _size(frame: Frame | None) -> tuple[int, int] | None:
    return None if frame is None else (frame.width, frame.height)


def _differing_pixels(old: Frame, new: Frame) -> int:
    if {old.pixel_format, new.pixel_format} == SIXTEEN_BITS:
        return int(np.count_nonzero(_as_converted(old) != _as_converted(new)))
    return int(np.count_nonzero((to_rgba(old) != to_rgba(new)).any(axis=2)))


def _as_converted(frame: Frame) -> Pixels:
    """The pixels as 555, with all stand-ins for black made equal. No conversion changes these."""
    pixels = frame.pixels
    if frame.pixel_format is PixelFormat.RGB565:
        pixels = (pixels >> 1) & 0x7FE0 | pixels & 0x1F
    colours: Pixels = pixels & 0x7FFF
    near_black = NEAR_BLACK[PixelFormat.RGB555]
    # 0x0821, the stand-in of 565, narrows to 0x0401.
    colours[frame.opaque & ((colours == 0) | (colours == 0x0401))] = near_black
    return colours
