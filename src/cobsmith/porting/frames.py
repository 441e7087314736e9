"""Classic frames as the later games need them. Importing this loads numpy."""

from collections.abc import Iterable, Sequence

import numpy as np

from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import SMALLEST_C3_FRAME, PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite
from cobsmith.images.colours import convert_frame

_PIXELS = PixelFormat.RGB565


def blank_frame(width: int, height: int) -> Frame:
    return Frame(np.zeros((max(height, 0), max(width, 0)), "<u2"), _PIXELS)


def padded_sizes(frames: Sequence[Frame], runs: Iterable[range]) -> list[tuple[int, int]]:
    """The size that each frame must get. The frames of a run, and of runs that overlap, share it.

    No frame stays smaller than Creatures 3 allows. Classic files even have frames of 0 by 0.
    """
    sizes = [(max(f.width, SMALLEST_C3_FRAME), max(f.height, SMALLEST_C3_FRAME)) for f in frames]
    for run in _unions(runs):
        if among := sizes[run.start : run.stop]:
            largest = max(width for width, _ in among), max(height for _, height in among)
            sizes[run.start : run.stop] = [largest] * len(among)
    return sizes


def _unions(runs: Iterable[range]) -> list[range]:
    unions: list[range] = []
    for run in sorted(runs, key=lambda run: run.start):
        if unions and run.start < unions[-1].stop:
            unions[-1] = range(unions[-1].start, max(unions[-1].stop, run.stop))
        else:
            unions.append(run)
    return unions


def as_c16(frames: Sequence[Frame], runs: Iterable[range] = ()) -> bytes:
    sizes = padded_sizes(frames, runs)
    ported = tuple(_ported(frame, *size) for frame, size in zip(frames, sizes, strict=True))
    return encode_sprite(Sprite(SpriteKind.C16, _PIXELS, ported))


def _ported(frame: Frame, width: int, height: int) -> Frame:
    """The picture stands at the bottom of its new frame, so that it still rests on the floor."""
    # Only index 0 of the Creatures 1 palette is transparent. Its other blacks must not become 0.
    pixels = convert_frame(frame, _PIXELS).keyed_pixels()
    spare = width - frame.width
    margins = (height - frame.height, 0), (spare // 2, spare - spare // 2)
    return Frame(np.pad(pixels, margins), _PIXELS)
