"""Ordinary pictures as frames: PNG of every colour type and depth, GIF, BMP and JPEG.

Pillow decodes them. It is given only these four formats, chosen by content, and only after the
size that the picture claims has passed the limits.
"""

import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image, ImageOps
from PIL.BmpImagePlugin import BmpImageFile
from PIL.GifImagePlugin import GifImageFile
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.kinds import SIXTEEN_BITS, TILE, PixelFormat
from cobsmith.formats.sprites.records import BATCH_PIXELS, LONGEST_SIDE, Frame, Pixels, pixel_type
from cobsmith.formats.sprites.s32 import mend_transparent_white
from cobsmith.images.colours import convert_frame, from_rgba, narrow_in_bands
from cobsmith.images.palette import is_game_palette
from cobsmith.images.png import EMPTY_CHUNK, SIGNATURE, SPARE_BIT_CHUNK
from cobsmith.limits import DEFAULT_LIMITS, Limits

_READERS: dict[bytes, type[ImageFile]] = {
    SIGNATURE: PngImageFile,
    b"GIF8": GifImageFile,
    b"BM": BmpImageFile,
    b"\xff\xd8\xff": JpegImageFile,
}
_PILLOW_ERRORS = (
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    IndexError,
    struct.error,
    zlib.error,
    Image.DecompressionBombError,
)
_REMEDY = "open it in a picture editor and save it as PNG"
_PNG_DEPTH_AT = 24


def is_picture(data: bytes) -> bool:
    return data.startswith(tuple(_READERS))


def read_picture(data: bytes, pixel_format: PixelFormat, limits: Limits = DEFAULT_LIMITS) -> Frame:
    """A picture as a frame. An animation gives its first frame."""
    return Picture(data, limits).frame(pixel_format)


class _GrowingGif(GifImageFile):
    """Any frame of a GIF can enlarge it, and Pillow takes the memory as soon as it reads that."""

    def __init__(self, stream: BytesIO, check_size: Callable[[tuple[int, int]], None]) -> None:
        self._check_size = check_size
        super().__init__(stream)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "_size":
            self._check_size(value)
        super().__setattr__(name, value)


class Picture:
    """A picture whose size is known, and whose pixels are not yet decoded."""

    def __init__(self, data: bytes, limits: Limits = DEFAULT_LIMITS) -> None:
        reader = next((r for magic, r in _READERS.items() if data.startswith(magic)), None)
        if reader is None:
            raise FormatError("this is not a PNG, GIF, BMP or JPEG picture", remedy=_REMEDY)
        self._data, self._limits, self._frames = data, limits, 1
        with decoding():
            stream = BytesIO(data)
            is_gif = reader is GifImageFile
            self._image = _GrowingGif(stream, self._check_size) if is_gif else reader(stream)
        self._check_size(self._image.size)
        mend_transparent_white(self._image)

    def _check_size(self, size: tuple[int, int]) -> None:
        # A picture too long for a frame can only become a background, padded to whole tiles.
        padded = TILE * max(size) if max(size) > LONGEST_SIDE else 0
        pixels = self._frames * max(size[0] * size[1], padded)
        self._limits.check("sprite_pixels", pixels, "the number of pixels")

    @property
    def pixel_count(self) -> int:
        return self._image.width * self._image.height

    @property
    def has_alpha(self) -> bool:
        return self._image.has_transparency_data

    def frame(self, pixel_format: PixelFormat) -> Frame:
        with decoding():
            if self._has_game_palette():
                indices = np.asarray(self._image) * (self._rgba()[..., 3] >= 128)
                return convert_frame(Frame(indices, PixelFormat.PALETTE), pixel_format)
            if pixel_format in SIXTEEN_BITS and self._suits_bands():
                return self._with_private_chunks(self._in_bands(pixel_format))
            return self._with_private_chunks(from_rgba(self._rgba(), pixel_format))

    def animation(self, pixel_format: PixelFormat) -> list[Frame]:
        """Every frame of an animated GIF or PNG. A still picture gives a single frame."""
        with decoding():
            frames, self._frames = [], getattr(self._image, "n_frames", 1)
            self._limits.check("blocks", self._frames, "the number of frames")
            self._check_size(self._image.size)
            for number in range(self._frames):
                self._image.seek(number)
                frames.append(self.frame(pixel_format))
            return frames

    def _has_game_palette(self) -> bool:
        return self._image.mode == "P" and is_game_palette(bytes(self._image.getpalette() or []))

    def _suits_bands(self) -> bool:
        """Whether the picture is large, and in a mode that Pillow converts to RGBA rightly."""
        image = self._image
        plain = image.mode in ("RGBA", "P", "1") or (image.mode == "RGB" and not self.has_alpha)
        return plain and self.pixel_count > BATCH_PIXELS and not isinstance(image, JpegImageFile)

    def _in_bands(self, pixel_format: PixelFormat) -> Frame:
        """Convert strip by strip. Converted whole, the picture would be in memory three times."""
        image = self._image

        def rgba_of(rows: slice) -> Pixels:
            return np.asarray(image.crop((0, rows.start, image.width, rows.stop)).convert("RGBA"))

        return narrow_in_bands(image.width, image.height, rgba_of, pixel_format)

    def _rgba(self) -> Pixels:
        image = self._image
        if isinstance(image, JpegImageFile):
            return np.asarray(ImageOps.exif_transpose(image).convert("RGBA"))
        if isinstance(image, PngImageFile) and image.mode in ("L", "I;16", "RGB"):
            return self._keyed_png()
        return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))

    def _keyed_png(self) -> Pixels:
        """Grey or RGB, perhaps with a transparent colour. Pillow converts only 8 bits rightly."""
        image, depth = self._image, self._data[_PNG_DEPTH_AT]
        samples = np.asarray(image).reshape(image.height, image.width, -1)
        rgba = np.full((image.height, image.width, 4), 255, np.uint8)
        rgba[..., :3] = samples >> 8 if image.mode == "I;16" else samples
        if (key := image.info.get("transparency")) is not None:
            if depth in (2, 4):
                samples = samples >> (8 - depth)
            elif depth == 16 and image.mode == "RGB":
                samples = samples.astype(np.uint16) << 8 | self._low_bytes()
            rgba[(samples == np.array(key)).all(axis=2), 3] = 0
        return rgba

    def _low_bytes(self) -> Pixels:
        """The half of each 16-bit sample that Pillow drops: read them as if little-endian."""
        image = PngImageFile(BytesIO(self._data))
        image.tile = [tile._replace(args="RGB;16L") for tile in image.tile]
        return np.asarray(image)

    def _with_private_chunks(self, frame: Frame) -> Frame:
        chunks = {kind: data for kind, data, *_ in getattr(self._image, "private_chunks", [])}
        if EMPTY_CHUNK in chunks and self.pixel_count == 1 and not frame.opaque.any():
            width, height = struct.unpack(">II", chunks[EMPTY_CHUNK])
            if width * height == 0 and max(width, height) <= 0xFFFF:
                shape = (height, width, *frame.pixels.shape[2:])
                return Frame(np.zeros(shape, pixel_type(frame.pixel_format)), frame.pixel_format)
        if SPARE_BIT_CHUNK in chunks and frame.pixel_format is PixelFormat.RGB555:
            packed = np.frombuffer(chunks[SPARE_BIT_CHUNK], np.uint8)
            spare = np.unpackbits(packed, count=self.pixel_count).reshape(frame.pixels.shape)
            pixels = frame.pixels | (spare & frame.opaque).astype("<u2") << 15
            return Frame(pixels, frame.pixel_format, frame.black)
        return frame


@contextmanager
def decoding() -> Iterator[None]:
    try:
        yield
    except _PILLOW_ERRORS as error:
        raise FormatError(f"the picture cannot be read: {error}", remedy=_REMEDY) from None
