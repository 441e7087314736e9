"""The kinds of sprite file, and the forms their pixels take."""

from enum import StrEnum

TILE = 128
"""The side of a BLK's square tiles."""
SMALLEST_C3_FRAME = 3
"""In pixels, each way."""


class PixelFormat(StrEnum):
    PALETTE = "palette"
    """A byte that indexes the Creatures 1 palette."""
    RGB555 = "555"
    RGB565 = "565"
    RGBA = "rgba"


SIXTEEN_BITS = frozenset({PixelFormat.RGB555, PixelFormat.RGB565})


class SpriteKind(StrEnum):
    """The value is the usual extension."""

    SPR = "spr"
    S16 = "s16"
    C16 = "c16"
    BLK = "blk"
    M16 = "m16"
    N16 = "n16"
    S32 = "s32"

    @classmethod
    def from_name(cls, name: str) -> "SpriteKind | None":
        """The kind that a file name's extension promises."""
        _, dot, extension = name.lower().rpartition(".")
        return cls(extension) if dot and extension in cls.__members__.values() else None

    @property
    def writable_formats(self) -> tuple[PixelFormat, ...]:
        """The pixel formats this kind is written in, the usual format first. Empty if read-only."""
        if self is SpriteKind.SPR:
            return (PixelFormat.PALETTE,)
        if self in (SpriteKind.S16, SpriteKind.C16, SpriteKind.BLK):
            return (PixelFormat.RGB565, PixelFormat.RGB555)
        return ()


def can_write(kind: SpriteKind, pixel_format: PixelFormat) -> bool:
    """Whether such a file can be made from frames. Any file can be written back unchanged."""
    return pixel_format in kind.writable_formats
