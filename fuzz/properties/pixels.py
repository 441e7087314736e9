"""Sprite files, and the ordinary pictures that they are made from."""

from unittest.mock import patch

import numpy as np

from cobsmith.formats.sprites.codec import canonical_bytes, encode_sprite, read_sprite, write_sprite
from cobsmith.formats.sprites.header import is_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, can_write
from cobsmith.images.compare import fingerprint
from cobsmith.images.large_png import LargePng
from cobsmith.images.pictures import Picture, read_picture
from cobsmith.images.png import frame_to_png
from fuzz.harness import LIMITS, no_refusal, refusal_allowed

_NAMES = ("", "sample.spr", "sample.blk")
"""Those that break a tie in different ways."""


def sprite(data: bytes) -> None:
    """It writes back the same, and its pixels survive our own encoding and a PNG."""
    for name in _NAMES:
        is_sprite(data, name)
        with refusal_allowed():
            _sprite_named(name, data)


def _sprite_named(name: str, data: bytes) -> None:
    read = read_sprite(data, name, LIMITS)
    with no_refusal():
        assert write_sprite(read) == data
        own_name = f"sample.{read.kind}"
        fingerprint(data, own_name, LIMITS)
        if can_write(read.kind, read.pixel_format):
            encoded = encode_sprite(read)
            assert read_sprite(encoded, own_name, LIMITS) == read
            assert canonical_bytes(read) == encoded
        for frame in read.frames[:2]:
            assert read_picture(frame_to_png(frame), frame.pixel_format, LIMITS) == frame


def picture(data: bytes) -> None:
    """It becomes frames of any pixel format, which survive a PNG of ours."""
    for pixel_format in PixelFormat:
        frame = Picture(data, LIMITS).animation(pixel_format)[0]
        with no_refusal():
            assert read_picture(frame_to_png(frame), pixel_format, LIMITS) == frame


def png_in_bands(data: bytes) -> None:
    """Read as a huge PNG is, it has the pixels that it has when it is read whole."""
    with patch("cobsmith.images.large_png._LARGE_PIXELS", 0):
        large = LargePng.of(data, "sample.png", LIMITS)
    if large:
        banded = large.frame(PixelFormat.RGBA)
        bands = list(banded.bands(max(2 * banded.width, large.pixel_count // 3)))
        whole = read_picture(data, PixelFormat.RGBA, LIMITS)
        if whole.pixels.size:
            assert np.array_equal(np.concatenate([band.pixels for band in bands]), whole.pixels)
