"""The run-length coded rows of a C16, decoded without a Python step for each run.

Where a run starts depends on the run before it, but the file gives the offset of every row. So
thousands of rows, of however many frames, are walked in step: first runs, second runs, and so on.
The runs then become two masks, one over the file and one over the pixels, and a single copy.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.formats.binary import CUT_SHORT
from cobsmith.formats.sprites.c16_encoder import LONGEST_RUN
from cobsmith.formats.sprites.header import ENTRY_SIZE, SpriteHeader, check_reuse, cut_short
from cobsmith.formats.sprites.records import Frame, Mask, Numbers, Pixels

_BATCH_PIXELS = 1 << 19  # Stays in the processor's cache.
_BATCH_ROWS = 1 << 15  # Row numbers fit 16 bits, which numpy sorts in linear time.
_FEW_ROWS = 12  # Below this, a step of numpy costs more than plain Python.

_RUN_BYTES = np.arange(1, 1 + (1 << 16))
"""By its tag, the size of a run. Colours follow an odd tag, and nothing follows an even tag."""
_RUN_BYTES[::2] = 2


class _Rows(NamedTuple):
    first: int
    """The number of the first row, counting through all the frames."""
    offsets: Numbers
    widths: Numbers
    ends_frame: Mask


class _Runs(NamedTuple):
    """Runs in drawing order. A row's terminator counts as a run over the rest of the row."""

    offsets: Numbers
    """Where each run's tag is in the file."""
    lengths: Numbers
    coloured: Mask
    ends_row: Mask


def decode_c16(data: bytes, header: SpriteHeader) -> tuple[list[Frame], bool]:
    """The frames, and whether encoding them is sure to give `data` again."""
    total = header.pixel_count
    pixels, black = np.zeros(total, "<u2"), np.zeros(total, np.bool_)
    decoder, layout = _Decoder(data, header), _Layout(data, header)
    start, any_black = 0, False
    for rows in _batches(data, header):
        part = slice(start, start + int(rows.widths.sum()))
        runs = decoder.runs(rows)
        layout.follow(rows, runs)
        any_black |= decoder.draw(runs, pixels[part], black[part])
        start = part.stop
    pixels.flags.writeable = black.flags.writeable = False

    frames, start = [], 0
    for _, width, height in header.frames:
        part = slice(start, start + width * height)
        mask = black[part].reshape(height, width) if any_black and black[part].any() else None
        frames.append(Frame(pixels[part].reshape(height, width), header.pixel_format, mask))
        start = part.stop
    return frames, layout.is_canonical


def _batches(data: bytes, header: SpriteHeader) -> Iterator[_Rows]:
    tables, position = [], 6
    for entry in header.frames:
        end = position + ENTRY_SIZE + 4 * max(entry.height - 1, 0)
        if entry.height:
            tables += [data[position : position + 4], data[position + ENTRY_SIZE : end]]
        position = end
    offsets = np.frombuffer(b"".join(tables), "<u4")
    heights = [entry.height for entry in header.frames if entry.height]
    frame_widths = np.array([entry.width for entry in header.frames if entry.height], np.uint16)
    all_widths = frame_widths.repeat(heights)
    ends_frame = np.zeros(len(offsets), np.bool_)
    ends_frame[[end - 1 for end in accumulate(heights)]] = True
    first = 0
    while first < len(offsets):
        widths = all_widths[first : first + _BATCH_ROWS].astype(np.int64)
        number = int(np.searchsorted(widths.cumsum(), _BATCH_PIXELS, "right"))
        part = slice(first, first + number)
        yield _Rows(first, offsets[part].astype(np.int64), widths[:number], ends_frame[part])
        first += number


class _Layout:
    """Tells from the runs whether a file is laid out as `write_c16` does it.

    A file with an empty or very wide frame is rare, and is not vouched for.
    """

    def __init__(self, data: bytes, header: SpriteHeader) -> None:
        self._position, self._file_size = header.table_end, len(data)
        usual = all(entry.height and 0 < entry.width <= LONGEST_RUN for entry in header.frames)
        frame_ends = [*(entry.offset for entry in header.frames[1:]), len(data)]
        self._holds = usual and all(data[end - 2 : end] == b"\0\0" for end in frame_ends)

    def follow(self, rows: _Rows, runs: _Runs) -> None:
        """Take in the next rows."""
        next_offsets = runs.offsets[runs.ends_row] + np.where(rows.ends_frame, 4, 2)
        in_one_row = ~(runs.ends_row[:-1] | runs.ends_row[1:])
        self._holds = (
            self._holds
            # Each row starts where the row before it ends.
            and rows.offsets[0] == self._position
            and np.array_equal(rows.offsets[1:], next_offsets[:-1])
            # No run is empty, and no row stops short.
            and np.array_equal(runs.lengths == 0, runs.ends_row)
            # No two runs could be joined.
            and not (in_one_row & (runs.coloured[:-1] == runs.coloured[1:])).any()
        )
        self._position = int(next_offsets[-1])

    @property
    def is_canonical(self) -> bool:
        """Once all the rows have been followed."""
        return bool(self._holds) and self._position == self._file_size


class _Decoder:
    def __init__(self, data: bytes, header: SpriteHeader) -> None:
        self._data = data
        self._header = header
        # A word at every byte, since nothing makes an offset even.
        self._word_at: Pixels = np.ndarray(len(data) - 1, "<u2", data, strides=(1,))
        self._bytes_used = 0

    def draw(self, runs: _Runs, pixels: Pixels, black: Mask) -> bool:
        """Fill in the pixels of `runs`, and say whether any is opaque black."""
        drawn = runs.coloured & (runs.lengths > 0)
        if not drawn.any():
            return False
        colours = self._gather(runs.offsets[drawn] + 2, runs.lengths[drawn])
        opaque = np.repeat(runs.coloured, runs.lengths)
        pixels[opaque] = colours
        if colours.min() > 0:
            return False
        np.logical_and(opaque, pixels == 0, out=black)
        return True

    def runs(self, rows: _Rows) -> _Runs:
        numbers, offsets = self._walk(rows)
        offsets = offsets[np.argsort(numbers, kind="stable")]
        tags = self._word_at[offsets]
        lengths = (tags >> 1).astype(np.int64)
        ends_row = tags == 0
        ends = np.flatnonzero(ends_row)
        left = rows.widths - np.add.reduceat(lengths, np.append(0, ends[:-1]))
        if left.min() < 0:
            row = int(np.argmax(left < 0))
            width = rows.widths[row]
            raise FormatError(
                f"a row has {width - left[row]:,} pixels, but the frame is {width:,} wide",
                Location(part=f"frame {self._frame_of(rows, row)}", offset=int(rows.offsets[row])),
                CUT_SHORT,
            )
        lengths[ends] = left
        return _Runs(offsets, lengths, (tags & 1).astype(np.bool_), ends_row)

    def _walk(self, rows: _Rows) -> tuple[NDArray[np.uint16], Numbers]:
        """The row and the offset of every tag."""
        numbers, offsets = np.arange(len(rows.offsets), dtype=np.uint16), rows.offsets
        all_numbers, all_offsets = [], []
        while len(numbers) > _FEW_ROWS:
            try:
                tags = self._word_at[offsets]
            except IndexError:
                beyond = numbers[offsets >= len(self._word_at)]
                raise self._past_end(rows, int(beyond[0])) from None
            self._use(2 * len(offsets))
            all_numbers.append(numbers)
            all_offsets.append(offsets)
            offsets = offsets + _RUN_BYTES.take(tags)
            if np.count_nonzero(tags) < len(tags):
                going_on = tags != 0
                numbers, offsets = numbers[going_on], offsets[going_on]
        for number, offset in zip(numbers.tolist(), offsets.tolist(), strict=True):
            rest = self._walk_one(rows, number, offset)
            all_numbers.append(np.full(len(rest), number, np.uint16))
            all_offsets.append(np.array(rest, np.int64))
        return np.concatenate(all_numbers), np.concatenate(all_offsets)

    def _walk_one(self, rows: _Rows, number: int, offset: int) -> list[int]:
        data = self._data
        offsets: list[int] = []
        # A row can hold no more runs than this, unless they are empty.
        while offset + 2 <= len(data) and len(offsets) <= 1 << 16:
            offsets.append(offset)
            tag = data[offset] | data[offset + 1] << 8
            if tag == 0:
                self._use(2 * len(offsets))
                return offsets
            offset += 1 + tag if tag & 1 else 2
        raise self._past_end(rows, number)

    def _gather(self, starts: Numbers, lengths: Numbers) -> Pixels:
        """The pixels of the colour runs, end to end."""
        total = int(lengths.sum())
        self._use(2 * total)
        gaps = starts[1:] - starts[:-1] - 2 * lengths[:-1]
        if (gaps < 0).any() or (gaps & 1).any() or gaps.sum() > 16 * total:
            shifts = starts - 2 * (lengths.cumsum() - lengths)
            offsets: Numbers = np.repeat(shifts, lengths) + np.arange(0, 2 * total, 2)
            return self._word_at[offsets]
        # In an ordinary file the runs are in order, and a mask is much quicker than indices.
        stretches = np.empty(2 * len(starts) - 1, np.int64)
        stretches[0::2], stretches[1::2] = lengths, gaps >> 1
        wanted: Mask = np.repeat(np.arange(len(stretches)) & 1 == 0, stretches)
        return np.frombuffer(self._data, "<u2", len(wanted), int(starts[0]))[wanted]

    def _use(self, size: int) -> None:
        self._bytes_used += size
        check_reuse(self._bytes_used, len(self._data))

    def _past_end(self, rows: _Rows, row: int) -> FormatError:
        offset = int(rows.offsets[row])
        return cut_short("a row", offset, len(self._data), self._frame_of(rows, row))

    def _frame_of(self, rows: _Rows, row: int) -> int:
        row_ends = np.cumsum([entry.height for entry in self._header.frames])
        return int(np.searchsorted(row_ends, rows.first + row, "right"))
