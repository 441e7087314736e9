"""Frames as the table and rows of a C16, encoded as the games' own tools do it.

Runs are as long as they can be and cover the whole width; a zero ends each row and each frame.
Frames are laid end to end and encoded a batch at a time, so that many small ones are quick too.
"""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.header import ENTRY_SIZE
from cobsmith.formats.sprites.records import Frame, Mask, Pixels, batches

Numbers = NDArray[np.int64]

_LONGEST_RUN = 0x7FFF


def encode_c16(frames: Sequence[Frame], table_start: int) -> list[bytes]:
    """The pieces of the file from `table_start` on."""
    offset = table_start + sum(ENTRY_SIZE + 4 * max(frame.height - 1, 0) for frame in frames)
    table, rows = [], []
    for batch in batches(frames):
        words, row_starts = _encode_rows(frames[batch])
        if offset + words.nbytes > 0xFFFF_FFFF:
            raise FormatError("the frames take more than the 4 GiB that a sprite file can hold")
        offsets, at = (offset + 2 * row_starts).astype("<u4").tobytes(), 0
        for frame in frames[batch]:
            size = struct.pack("<HH", frame.width, frame.height)
            table += [offsets[at : at + 4], size, offsets[at + 4 : at + 4 * frame.height]]
            at += 4 * (frame.height + 1)
        rows.append(words.tobytes())
        offset += words.nbytes
    return table + rows


def _encode_rows(frames: Sequence[Frame]) -> tuple[Pixels, Numbers]:
    """The words, and where each row starts in them. A frame's last zero counts as an empty row."""
    pixels = np.concatenate([frame.pixels.ravel() for frame in frames])
    opaque = np.concatenate([frame.opaque.ravel() for frame in frames])
    heights = np.array([frame.height + 1 for frame in frames])
    widths = np.repeat([frame.width for frame in frames], heights)
    widths[heights.cumsum() - 1] = 0
    row_firsts = widths.cumsum() - widths

    firsts = _run_firsts(opaque, row_firsts, widths)
    lengths, coloured = np.diff(firsts, append=len(pixels)), opaque[firsts]
    stored = lengths * coloured
    words_before = np.concatenate([[0], (stored + 1).cumsum()])
    first_runs = np.searchsorted(firsts, row_firsts)
    row_numbers = np.arange(len(widths))
    tags_at = words_before[:-1] + np.repeat(row_numbers, np.diff(first_runs, append=len(firsts)))
    row_starts = words_before[first_runs] + row_numbers

    words = np.zeros(words_before[-1] + len(widths), "<u2")
    is_pixel = np.ones(len(words), np.bool_)
    is_pixel[tags_at] = is_pixel[row_starts[1:] - 1] = is_pixel[-1] = False
    words[is_pixel] = pixels[opaque]
    words[tags_at] = lengths << 1 | coloured
    return words, row_starts


def _run_firsts(opaque: Mask, row_firsts: Numbers, widths: Numbers) -> Numbers:
    """The first pixel of each run."""
    begins = np.empty(len(opaque), np.bool_)
    np.not_equal(opaque[1:], opaque[:-1], out=begins[1:])
    for column in (0, _LONGEST_RUN, 2 * _LONGEST_RUN):
        begins[row_firsts[widths > column] + column] = True
    return np.flatnonzero(begins)
