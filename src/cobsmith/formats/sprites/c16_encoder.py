"""Frames as the table and rows of a C16, encoded as the games' own tools do it.

Runs are as long as they can be and cover the whole width; a zero ends each row and each frame.
Frames are laid end to end and encoded a batch at a time, so that small frames are quick too.
"""

import struct
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import chain

import numpy as np

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.header import ENTRY_SIZE
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import BATCH_PIXELS, AnyFrame, Frame, Mask, Numbers, Pixels

LONGEST_RUN = 0x7FFF
_END_OF_FRAME = Frame(np.zeros((1, 0), "<u2"), PixelFormat.RGB565)
"""A frame's last zero is just what a row of no width encodes to."""


def write_c16(frames: Sequence[AnyFrame], file: BytesIO) -> None:
    """Write the table and the rows, from where `file` stands."""
    table_start, row_offsets = file.tell(), []
    file.write(bytes(sum(ENTRY_SIZE + 4 * max(frame.height - 1, 0) for frame in frames)))
    for bands in _batches_of_bands(frames):
        words, row_starts = _encode_rows(bands)
        if file.tell() + words.nbytes > 0xFFFF_FFFF:
            raise FormatError("the frames take more than the 4 GiB that a sprite file can hold")
        row_offsets.append((file.tell() + 2 * row_starts).astype("<u4").tobytes())
        file.write(words.data)
    file.seek(table_start)
    file.writelines(_table(frames, b"".join(row_offsets)))


def _batches_of_bands(frames: Sequence[AnyFrame]) -> Iterator[list[Frame]]:
    batch, pixels = [], 0
    for frame in frames:
        for band in chain(frame.bands(BATCH_PIXELS), [_END_OF_FRAME]):
            batch.append(band)
            pixels += (band.width + 1) * (band.height + 1)
            if pixels >= BATCH_PIXELS:
                yield batch
                batch, pixels = [], 0
    if batch:
        yield batch


def _table(frames: Sequence[AnyFrame], row_offsets: bytes) -> Iterator[bytes]:
    at = 0
    for frame in frames:
        yield row_offsets[at : at + 4]
        yield struct.pack("<HH", frame.width, frame.height)
        yield row_offsets[at + 4 : at + 4 * frame.height]
        at += 4 * (frame.height + 1)


def _encode_rows(bands: Sequence[Frame]) -> tuple[Pixels, Numbers]:
    """The words, and where each row starts in them."""
    pixels = np.concatenate([band.pixels.ravel() for band in bands])
    opaque = np.concatenate([band.opaque.ravel() for band in bands])
    widths = np.repeat([band.width for band in bands], [band.height for band in bands])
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
    for column in (0, LONGEST_RUN, 2 * LONGEST_RUN):
        begins[row_firsts[widths > column] + column] = True
    return np.flatnonzero(begins)
