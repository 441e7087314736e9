"""Sprites and their frames, with the pixels as the file has them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.kinds import SIXTEEN_BITS, PixelFormat, SpriteKind

Pixels = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]

NEAR_BLACK = {PixelFormat.PALETTE: 11, PixelFormat.RGB555: 0x0421, PixelFormat.RGB565: 0x0821}
"""What stands in for black where 0 can only mean transparent. In 16 bits, the engine's own."""

LONGEST_SIDE = 0xFFFF
BATCH_PIXELS = 1 << 18


def pixel_type(pixel_format: PixelFormat) -> np.dtype[np.integer[Any]]:
    return np.dtype("<u2" if pixel_format in SIXTEEN_BITS else "u1")


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture. Frames read from a file are read-only: to edit a frame, replace it."""

    pixels: Pixels
    """Height x width, top row first: `uint8` indices, `uint16` colours, or x 4 `uint8` RGBA."""
    pixel_format: PixelFormat
    black: Mask | None = None
    """The value 0 is transparent, except where this is set. C16 and BLK have such pixels."""

    def __post_init__(self) -> None:
        channels = (4,) if self.pixel_format is PixelFormat.RGBA else ()
        shape, wanted = self.pixels.shape, pixel_type(self.pixel_format)
        if len(shape) < 2 or shape[2:] != channels or self.pixels.dtype != wanted:
            raise FormatError(
                f"{self.pixels.dtype} pixels of shape {shape} are not a {self.pixel_format} frame"
            )
        if self.black is not None and self.black.shape != shape:
            raise FormatError(f"a mask of shape {self.black.shape} does not fit {shape} pixels")

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def opaque(self) -> Mask:
        """Which pixels are drawn."""
        if self.pixel_format is PixelFormat.RGBA:
            return self.pixels[..., 3] >= 128
        drawn: Mask = self.pixels != 0
        return drawn if self.black is None else drawn | self.black

    def keyed_pixels(self) -> Pixels:
        """The pixels for a format in which 0 is always transparent: black becomes nearly so."""
        if self.black is None:
            return self.pixels
        pixels = self.pixels.copy()
        pixels[self.black & (pixels == 0)] = NEAR_BLACK[self.pixel_format]
        return pixels

    def bands(self, pixels: int) -> list["Frame"]:
        """The frame cut into strips of whole rows, of at most about that many pixels each."""
        step = max(1, pixels // max(1, self.width))
        if 0 < self.height <= step:
            return [self]
        strips = (slice(top, top + step) for top in range(0, self.height, step))
        black = self.black
        return [
            Frame(self.pixels[rows], self.pixel_format, None if black is None else black[rows])
            for rows in strips
        ]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Frame):
            return NotImplemented
        return (
            self.pixel_format is other.pixel_format
            and np.array_equal(self.pixels, other.pixels)
            and (self.black is other.black or np.array_equal(self.opaque, other.opaque))
        )


class BandedFrame(NamedTuple):
    """A picture too large to hold, whose pixels are made as they are wanted."""

    width: int
    height: int
    pixel_format: PixelFormat
    read: Callable[[int], Iterator[Frame]]
    """Gives the picture from the top, in bands of that many rows."""

    def bands(self, pixels: int) -> Iterator[Frame]:
        return self.read(max(1, pixels // self.width))


AnyFrame = Frame | BandedFrame


class Origin(NamedTuple):
    """The file a sprite was read from, so that what is not edited goes back as it came."""

    data: bytes
    sprite: "Sprite"
    trailing: bytes
    """Whatever follows the last frame."""
    known_canonical: bool = False
    """Whether reading showed that encoding the frames would give `data` again."""


@dataclass(frozen=True)
class Sprite:
    """A sprite file. Edit it with `dataclasses.replace`."""

    kind: SpriteKind
    pixel_format: PixelFormat
    frames: tuple[Frame, ...]
    grid: tuple[int, int] | None = None
    """A BLK's width and height in tiles. Its frames go down each column in turn."""
    origin: Origin | None = field(default=None, compare=False, repr=False)


def batches(frames: Sequence[Frame]) -> Iterator[slice]:
    """Stretches of frames, each enough work to be worth a call, and small enough for the cache."""
    first = pixels = 0
    for end, frame in enumerate(frames, 1):
        pixels += (frame.width + 1) * (frame.height + 1)
        if pixels >= BATCH_PIXELS or end == len(frames):
            yield slice(first, end)
            first, pixels = end, 0
