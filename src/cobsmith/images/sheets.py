"""Sprite sheets: frames laid out on a plain ground, as the community's other tools do it.

A sheet is read by cutting it along whole rows and columns of the ground colour, again and again,
which leaves the frames in reading order.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import Frame, Mask
from cobsmith.images.colours import packed_colours, unpacked
from cobsmith.images.palette import OPAQUE
from cobsmith.limits import DEFAULT_LIMITS, Limits

_GAP = 5
_WIDTH = 800
_USUAL_GROUND = 0xFFEC_A470
"""Packed, so red 112, green 164, blue 236."""
_SPARE_GROUND = 0xFFEF_A773
"""For when a frame has the usual ground. No palette or 16-bit pixel widens to this."""
_MOST_FRAMES = 0xFFFF


class _Box(NamedTuple):
    rows: slice
    columns: slice


def make_sheet(frames: Sequence[Frame], limits: Limits = DEFAULT_LIMITS) -> Frame:
    """An RGBA picture of all the frames. An empty frame shows as a transparent dot."""
    boxes = list(_lay_out(frames))
    height = max(box.rows.stop for box in boxes) + _GAP
    width = max(box.columns.stop for box in boxes) + _GAP
    limits.check("sprite_pixels", width * height, "the number of pixels in the sheet")
    taken = any((packed_colours(frame) == _USUAL_GROUND).any() for frame in frames)
    sheet = np.full((height, width), _SPARE_GROUND if taken else _USUAL_GROUND, "<u4")
    for frame, box in zip(frames, boxes, strict=True):
        sheet[box] = packed_colours(frame) if frame.pixels.size else 0
    return Frame(unpacked(sheet), PixelFormat.RGBA)


def looks_like_sheet(picture: Frame) -> bool:
    """Whether a picture has a plain border, and nothing but whole rectangles on that colour.

    A drawing can have a plain border too, so any but the usual colour needs two rectangles.
    """
    if min(picture.width, picture.height) <= 2 * _GAP or not has_plain_border(picture):
        return False
    colours = packed_colours(picture)
    drawn = colours != colours[0, 0]
    if not drawn.any():
        return False
    parts = [drawn[box] for box in islice(_cut(drawn), _MOST_FRAMES)]
    if colours[0, 0] in (_USUAL_GROUND, _SPARE_GROUND):
        return all(map(_is_rectangle, parts))
    return len(parts) > 1 and all(part.all() for part in parts)


def has_plain_border(picture: Frame) -> bool:
    """Whether the top and left edges have one colour, which is neither transparent nor black."""
    colours = packed_colours(picture)
    edges = (colours[:_GAP], colours[:, :_GAP])
    return bool(colours[0, 0] > OPAQUE) and all((edge == colours[0, 0]).all() for edge in edges)


def split_sheet(picture: Frame, *, has_alpha: bool) -> list[Frame]:
    """The RGBA frames of a sheet whose ground is the colour of its top left pixel.

    A sheet that has no alpha channel is from a tool that shows transparency as black.
    """
    if picture.pixels.size == 0:
        return []
    colours = packed_colours(picture)
    drawn = picture.opaque if colours[0, 0] < 0x8000_0000 else colours != colours[0, 0]
    frames = []
    for box in _cut(drawn):
        part = colours[box] if _is_rectangle(drawn[box]) else colours[box] * drawn[box]
        if not has_alpha:
            part = part * (part != OPAQUE)
        frames.append(Frame(unpacked(part), PixelFormat.RGBA))
        if len(frames) > _MOST_FRAMES:
            raise FormatError(f"the sheet has more than the {_MOST_FRAMES:,} frames a sprite holds")
    return frames


def _lay_out(frames: Sequence[Frame]) -> Iterator[_Box]:
    left = top = bottom = _GAP
    for frame in frames:
        height, width = (frame.height, frame.width) if frame.pixels.size else (1, 1)
        if left > _GAP and left + width + _GAP > _WIDTH:
            left, top = _GAP, bottom + _GAP
        yield _Box(slice(top, top + height), slice(left, left + width))
        left, bottom = left + width + _GAP, max(bottom, top + height)


def _cut(drawn: Mask) -> Iterator[_Box]:
    pending = [_Box(slice(0, drawn.shape[0]), slice(0, drawn.shape[1]))]
    while pending:
        box = pending.pop()
        parts = [box._replace(rows=r) for r in _stretches(drawn[box].max(axis=1), box.rows)]
        if parts == [box]:
            columns = _stretches(drawn[box].max(axis=0), box.columns)
            parts = [box._replace(columns=c) for c in columns]
        if parts == [box]:
            yield box
        else:
            pending += reversed(parts)


def _stretches(used: Mask, within: slice) -> list[slice]:
    edges = (np.flatnonzero(np.diff(used, prepend=False, append=False)) + within.start).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def _is_rectangle(drawn: Mask) -> bool:
    """Only the corners are tested, since a frame may have the ground's colour inside it."""
    return bool(drawn[0, 0] and drawn[0, -1] and drawn[-1, 0] and drawn[-1, -1])
