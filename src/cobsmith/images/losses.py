"""What a conversion of frames loses, and what a game will not like, as warnings."""

from collections.abc import Iterator, Sequence

import numpy as np

from cobsmith.diagnostics import Diagnostic, count
from cobsmith.formats.sprites.kinds import SMALLEST_C3_FRAME, TILE, PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.colours import to_rgba

_ROUNDING = 3
"""How far two ways of widening one colour to 8 bits can differ."""
_LARGEST_SIGNED = 0x7FFF


def sprite_losses(
    before: Sequence[Frame], after: Sequence[Frame], kind: SpriteKind
) -> Iterator[Diagnostic]:
    """The warnings for converting the frames `before` into `after`, for a file of this kind."""
    yield from alpha_losses(before)
    if changed := sum(_recoloured(old, new) for old, new in zip(before, after, strict=True)):
        target = after[0].pixel_format
        holder = "the Creatures 1 palette" if target is PixelFormat.PALETTE else f"{target} colour"
        yield Diagnostic(f"{count(changed, 'pixel')} took the nearest match in {holder}")
    if kind is SpriteKind.BLK:
        yield from _background_losses(after[0])
        return
    if kind is SpriteKind.S16 and (black := sum(map(_black_pixels, after))):
        yield Diagnostic(
            f"{count(black, 'black pixel')} became nearly black, since black is transparent in S16",
            remedy="C16 can hold true black",
        )
    yield from _size_troubles(after, kind)


def alpha_losses(frames: Sequence[Frame]) -> Iterator[Diagnostic]:
    """The warning for a target in which a pixel is either drawn or not."""
    alphas = (f.pixels[..., 3] for f in frames if f.pixel_format is PixelFormat.RGBA)
    if partly := sum(int(np.count_nonzero((alpha > 0) & (alpha < 255))) for alpha in alphas):
        yield Diagnostic(
            f"{count(partly, 'partly transparent pixel')} became solid or clear, "
            "whichever was nearer"
        )


def _recoloured(old: Frame, new: Frame) -> int:
    # That a photograph has more colours than 16 bits hold is no news.
    expected = old.pixel_format is PixelFormat.RGBA and new.pixel_format is not PixelFormat.PALETTE
    if expected or old is new:
        return 0
    change = np.abs(to_rgba(old)[..., :3].astype(np.int16) - to_rgba(new)[..., :3])
    return int(np.count_nonzero((change > _ROUNDING).any(axis=2) & new.opaque))


def _black_pixels(frame: Frame) -> int:
    return 0 if frame.black is None else int(np.count_nonzero(frame.black & (frame.pixels == 0)))


def _background_losses(picture: Frame) -> Iterator[Diagnostic]:
    if clear := int(np.count_nonzero(~picture.opaque)):
        yield Diagnostic(f"{count(clear, 'transparent pixel')} became black: a BLK has none")
    width, height = picture.width, picture.height
    if width % TILE or height % TILE:
        padded = f"{width + -width % TILE} x {height + -height % TILE}"
        yield Diagnostic(f"the {width} x {height} picture was padded with black to {padded}")


def _size_troubles(frames: Sequence[Frame], kind: SpriteKind) -> Iterator[Diagnostic]:
    tiny = sum(min(frame.pixels.shape) < SMALLEST_C3_FRAME for frame in frames)
    if tiny and kind is SpriteKind.C16:
        yield Diagnostic(
            f"Creatures 3 objects to frames under 3 x 3, and this sprite has {tiny:,}",
            remedy="Docking Station does not mind; for Creatures 3, give them a clear margin",
        )
    if any(max(frame.pixels.shape) > _LARGEST_SIGNED for frame in frames):
        yield Diagnostic(f"the games may not load a frame with a side over {_LARGEST_SIGNED:,}")
