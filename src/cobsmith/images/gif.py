"""Frames as an animated GIF.

Each frame has its own palette, so a frame with up to 255 colours is exact. Pillow compresses the
frames, but the file is put together here: Pillow would merge equal neighbours, and lose frames.
"""

import struct
from collections.abc import Sequence

import numpy as np
from PIL import GifImagePlugin, Image

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.colours import packed_colours
from cobsmith.images.palette import OPAQUE

GIF_COLOURS = 255
"""One more index is for transparency."""

_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_CLEAR_AFTERWARDS = 2
_MILLISECONDS_A_FRAME = 100
_LARGEST = 0xFFFF


def frames_to_gif(frames: Sequence[Frame]) -> bytes:
    """Frames of different sizes share their top left corner, as they do in the games."""
    width = max([1, *(frame.width for frame in frames)])
    height = max([1, *(frame.height for frame in frames)])
    if max(width, height) > _LARGEST:
        raise FormatError(f"neither side of a GIF can be over {_LARGEST:,}")
    pieces = [b"GIF89a", struct.pack("<HH3x", width, height), _LOOP_FOR_EVER]
    for frame in frames:
        pieces += GifImagePlugin.getdata(
            _indexed(frame),
            duration=_MILLISECONDS_A_FRAME,
            transparency=0,
            disposal=_CLEAR_AFTERWARDS,
            include_color_table=True,
        )
    return b"".join([*pieces, b";"])


def colour_count(frame: Frame) -> int:
    return len(np.unique(packed_colours(frame)[frame.opaque]))


def _indexed(frame: Frame) -> Image.Image:
    opaque = frame.opaque
    packed = packed_colours(frame)[opaque] | OPAQUE
    colours, chosen = np.unique(packed, return_inverse=True)
    palette = colours.view(np.uint8).reshape(-1, 4)[:, :3].tobytes()
    if len(colours) > GIF_COLOURS:
        strip = Image.fromarray(packed.view(np.uint8).reshape(1, -1, 4)).convert("RGB")
        reduced = strip.quantize(GIF_COLOURS)
        chosen, palette = np.asarray(reduced)[0], bytes(reduced.getpalette() or [])
    indices = np.zeros((max(frame.height, 1), max(frame.width, 1)), np.uint8)
    indices[: frame.height, : frame.width][opaque] = chosen + 1
    image = Image.fromarray(indices)
    image.putpalette(bytes(3) + palette)
    return image
