"""What a sprite file holds, from its table of frames alone. Nothing here imports numpy.

No sprite format has a magic string. The first word narrows the choice, and the sizes settle it.
"""

import struct
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from cobsmith.diagnostics import Location, count
from cobsmith.errors import FormatError
from cobsmith.formats.binary import CUT_SHORT
from cobsmith.formats.sprites.kinds import TILE, PixelFormat, SpriteKind
from cobsmith.limits import DEFAULT_LIMITS, MIB, Limits
from cobsmith.spans import ByteSource

ENTRY_SIZE = 8
"""An offset, a width and a height. In a C16, the offsets of the further rows follow."""

_WINDOW = 1 << 16
_BYTES_A_ROW = 16  # What decoding takes, even if the row has no width.
_BY_FLAGS = {
    b"\0\0\0\0": (SpriteKind.S16, PixelFormat.RGB555),
    b"\1\0\0\0": (SpriteKind.S16, PixelFormat.RGB565),
    b"\2\0\0\0": (SpriteKind.C16, PixelFormat.RGB555),
    b"\3\0\0\0": (SpriteKind.C16, PixelFormat.RGB565),
    b"\4\0\0\0": (SpriteKind.S32, PixelFormat.RGBA),
    b"\0\0\0\1": (SpriteKind.N16, PixelFormat.RGB555),
    b"\0\0\0\3": (SpriteKind.M16, PixelFormat.RGB555),
}


class FrameEntry(NamedTuple):
    offset: int
    """Where the pixels really are, which is not always what the file says."""
    width: int
    height: int


class SpriteHeader(NamedTuple):
    kind: SpriteKind
    pixel_format: PixelFormat
    frames: tuple[FrameEntry, ...]
    table_end: int
    data_end: int
    """Where the last frame ends."""
    grid: tuple[int, int] | None = None
    """A BLK's width and height in tiles."""

    @property
    def pixel_count(self) -> int:
        return sum(frame.width * frame.height for frame in self.frames)


def read_header(data: ByteSource, name: str = "", limits: Limits = DEFAULT_LIMITS) -> SpriteHeader:
    """The header of what is meant to be a sprite file. `name` only breaks ties."""
    header = _read(data, SpriteKind.from_name(name))
    limits.check("sprite_pixels", header.pixel_count, "the number of pixels", Location(offset=0))
    rows = sum(frame.height for frame in header.frames)
    limits.check("block_bytes", rows * _BYTES_A_ROW, "the memory for its rows", Location(offset=0))
    return header


def is_sprite(data: ByteSource, name: str = "") -> bool:
    """Whether unknown bytes are a sprite file.

    Without a sprite's extension to vouch for them, the frames must fill the file exactly.
    """
    hint = SpriteKind.from_name(name)
    try:
        header = _read(data, hint)
    except FormatError:
        return False
    if hint is not None:
        return True
    return (
        bool(header.frames)
        and header.frames[0].offset == header.table_end
        and header.table_end < header.data_end == len(data)
    )


def starts_like_sprite(data: ByteSource) -> bool:
    """Whether the first bytes suit a known kind of sprite file, whatever follows."""
    return data[:4] in _BY_FLAGS or _starts_like_spr(data)


def check_reuse(bytes_used: int, file_size: int) -> None:
    """Frames may share data, but not so much that a small file becomes a long job."""
    if bytes_used > 8 * file_size + 4 * MIB:
        raise FormatError(
            f"the frames' offsets overlap, using the file's {file_size:,} bytes many times over",
            Location(part="the table of frames", offset=0),
            "the file is damaged, or is not a sprite file",
        )


def cut_short(what: str, offset: int, file_size: int, frame: int | None = None) -> FormatError:
    at = Location(part=None if frame is None else f"frame {frame}", offset=offset)
    message = f"{what} runs past the end of the file, which has {count(file_size, 'byte')}"
    return FormatError(message, at, CUT_SHORT)


class _Fields:
    """Reads fields at any offset through a window, since each read of a large file has a cost."""

    def __init__(self, data: ByteSource) -> None:
        self._data = data
        self._start, self._window = 0, b""
        self.size = len(data)

    def at(self, offset: int, layout: str, what: str, frame: int | None = None) -> tuple[int, ...]:
        end = offset + struct.calcsize(layout)
        if end > self.size:
            raise cut_short(what, offset, self.size, frame)
        if offset < self._start or end > self._start + len(self._window):
            self._start, self._window = offset, self._data[offset : offset + _WINDOW]
        return struct.unpack_from(layout, self._window, offset - self._start)

    def entry(self, offset: int, frame: int, order: str = "<") -> FrameEntry:
        return FrameEntry(*self.at(offset, order + "IHH", "the table of frames", frame))

    def entries(self, start: int, number: int, order: str = "<") -> list[FrameEntry]:
        return [self.entry(start + n * ENTRY_SIZE, n, order) for n in range(number)]


def _read(data: ByteSource, hint: SpriteKind | None) -> SpriteHeader:
    fields = _Fields(data)
    flagged = _BY_FLAGS.get(data[:4])
    if flagged is None:
        if hint is not SpriteKind.SPR and not _starts_like_spr(data):
            raise FormatError(
                "this is not a sprite file" if fields.size else "the file is empty",
                Location(offset=0),
                "sprite files are SPR, S16, C16, BLK, M16, N16 or S32",
            )
        return _read_plain(fields, SpriteKind.SPR, PixelFormat.PALETTE)
    kind, pixel_format = flagged
    if kind is SpriteKind.C16:
        return _read_c16(fields, pixel_format)
    if kind in (SpriteKind.S16, SpriteKind.S32) and _starts_like_blk(data, hint):
        return _read_blk(fields, pixel_format)
    return _read_plain(fields, kind, pixel_format)


def _starts_like_spr(data: ByteSource) -> bool:
    frames = int.from_bytes(data[:2], "little")
    return int.from_bytes(data[2:6], "little") == 2 + frames * ENTRY_SIZE


def _starts_like_blk(data: ByteSource, hint: SpriteKind | None) -> bool:
    if len(data) < 10:
        return False
    columns, rows, tiles = struct.unpack("<HHH", data[4:10])
    if tiles != columns * rows:
        return False
    if tiles == 0:
        return hint is SpriteKind.BLK
    return hint is SpriteKind.BLK or data[14:18] == struct.pack("<HH", TILE, TILE)


def _read_plain(fields: _Fields, kind: SpriteKind, pixel_format: PixelFormat) -> SpriteHeader:
    order = ">" if kind in (SpriteKind.M16, SpriteKind.N16) else "<"
    start, pixel_size = (0, 1) if kind is SpriteKind.SPR else (4, 2)
    (number,) = fields.at(start, order + "H", "the frame count")
    frames = fields.entries(start + 2, number, order)
    table_end = start + 2 + number * ENTRY_SIZE
    if pixel_format is PixelFormat.RGBA:
        _check_pngs(fields, frames)
        return SpriteHeader(kind, pixel_format, tuple(frames), table_end, fields.size)
    sizes = [frame.width * frame.height * pixel_size for frame in frames]
    if not _offsets_hold(frames, sizes, table_end, fields.size):
        frames = _in_sequence(frames, sizes, table_end, fields.size)
    check_reuse(sum(sizes), fields.size)
    ends = [frame.offset + size for frame, size in zip(frames, sizes, strict=True) if size]
    return SpriteHeader(kind, pixel_format, tuple(frames), table_end, max(ends, default=table_end))


def _offsets_hold(
    frames: Sequence[FrameEntry], sizes: Sequence[int], table_end: int, file_size: int
) -> bool:
    """Whether to believe the offsets. The engine's usual loader ignores them, and they can lie."""
    spans = sorted((f.offset, f.offset + n) for f, n in zip(frames, sizes, strict=True) if n)
    if any(start < table_end or end > file_size for start, end in spans):
        return False
    overlap = any(second[0] < first[1] for first, second in pairwise(spans))
    return not (overlap and table_end + sum(sizes) == file_size)


def _in_sequence(
    frames: Sequence[FrameEntry], sizes: Sequence[int], table_end: int, file_size: int
) -> list[FrameEntry]:
    placed, offsets = [], accumulate(sizes, initial=table_end)
    for number, (frame, size, offset) in enumerate(zip(frames, sizes, offsets, strict=False)):
        if offset + size > file_size:
            what = f"the {frame.width} x {frame.height} picture"
            raise cut_short(what, offset, file_size, number)
        placed.append(frame._replace(offset=offset))
    return placed


def _read_blk(fields: _Fields, pixel_format: PixelFormat) -> SpriteHeader:
    columns, rows, number = fields.at(4, "<HHH", "the size in tiles")
    tiles = fields.entries(10, number)
    table_end = 10 + number * ENTRY_SIZE
    for index, tile in enumerate(tiles):
        if (tile.width, tile.height) != (TILE, TILE):
            raise FormatError(
                f"the tile is {tile.width} x {tile.height}, not {TILE} x {TILE}",
                Location(part=f"frame {index}", offset=14 + index * ENTRY_SIZE),
                CUT_SHORT,
            )
    if pixel_format is PixelFormat.RGBA:
        if tiles and tiles[0].offset == table_end - 4:
            tiles = [tile._replace(offset=tile.offset + 4) for tile in tiles]
        _check_pngs(fields, tiles)
        data_end = fields.size
    else:
        # The engine ignores a BLK's offsets, and a room editor writes them wrongly.
        sizes = [TILE * TILE * 2] * number
        tiles = _in_sequence(tiles, sizes, table_end, fields.size)
        data_end = table_end + sum(sizes)
    grid = (columns, rows)
    return SpriteHeader(SpriteKind.BLK, pixel_format, tuple(tiles), table_end, data_end, grid)


def _check_pngs(fields: _Fields, frames: Sequence[FrameEntry]) -> None:
    for number, frame in enumerate(frames):
        if fields.at(frame.offset, ">I", "the picture", number) != (0x89504E47,):
            at = Location(part=f"frame {number}", offset=frame.offset)
            raise FormatError("the frame is not a PNG, as S32 requires", at, CUT_SHORT)


def _read_c16(fields: _Fields, pixel_format: PixelFormat) -> SpriteHeader:
    (number,) = fields.at(4, "<H", "the frame count")
    frames, position = [], 6
    last_row, last_frame = 0, 0
    for index in range(number):
        frame = fields.entry(position, index)
        frames.append(frame)
        position += ENTRY_SIZE + 4 * max(frame.height - 1, 0)
        row = frame.offset if frame.height else 0
        if frame.height > 1:
            (row,) = fields.at(position - 4, "<I", "the table of rows", index)
        last_row, last_frame = max((last_row, last_frame), (row, index))
    data_end = position
    if last_row:
        # Each frame ends in a further zero, though a file can do without the last.
        data_end = min(_row_end(fields, last_row, last_frame) + 2, fields.size)
    return SpriteHeader(SpriteKind.C16, pixel_format, tuple(frames), position, data_end)


def _row_end(fields: _Fields, offset: int, frame: int) -> int:
    for _ in range(_WINDOW):
        (tag,) = fields.at(offset, "<H", "a row", frame)
        offset += 2 + (tag - 1 if tag & 1 else 0)
        if tag == 0:
            return offset
    raise FormatError("a row never ends", Location(part=f"frame {frame}", offset=offset), CUT_SHORT)
