"""The frames of an S32, each a whole PNG file that ends where the next begins."""

from io import BytesIO
from itertools import pairwise

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.formats.binary import CUT_SHORT
from cobsmith.formats.sprites.header import FrameEntry, SpriteHeader, check_reuse
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import Frame


def decode_s32(data: bytes, header: SpriteHeader) -> list[Frame]:
    ends = dict(pairwise([*sorted({entry.offset for entry in header.frames}), len(data)]))
    check_reuse(sum(ends[entry.offset] - entry.offset for entry in header.frames), len(data))
    return [
        _decode(data[entry.offset : ends[entry.offset]], entry, number)
        for number, entry in enumerate(header.frames)
    ]


def mend_transparent_white(image: Image.Image) -> None:
    """Before 12.1, Pillow gives a 1-bit PNG's transparent white as 1, but its pixels as 255."""
    if image.mode == "1" and image.info.get("transparency"):
        image.info["transparency"] = 255


def _decode(png: bytes, entry: FrameEntry, number: int) -> Frame:
    at = Location(part=f"frame {number}", offset=entry.offset)
    try:
        image = PngImageFile(BytesIO(png))
        if image.size != (entry.width, entry.height):
            stated = f"{entry.width} x {entry.height}"
            message = f"the PNG is {image.width} x {image.height}, but the table says {stated}"
            raise FormatError(message, at, CUT_SHORT)
        mend_transparent_white(image)
        return Frame(np.asarray(image.convert("RGBA")), PixelFormat.RGBA)
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise FormatError(f"the PNG cannot be read: {error}", at, CUT_SHORT) from None
