"""Sprite files to records and back.

A sprite that was not edited is written as the bytes it was read from, however odd they are.
Any other sprite is encoded in the way that every game accepts: frames in order, with true offsets.
"""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO

import numpy as np

from cobsmith.diagnostics import count
from cobsmith.errors import FormatError
from cobsmith.formats.binary import Writer
from cobsmith.formats.sprites.c16_decoder import decode_c16
from cobsmith.formats.sprites.c16_encoder import write_c16
from cobsmith.formats.sprites.header import ENTRY_SIZE, FrameEntry, SpriteHeader, read_header
from cobsmith.formats.sprites.kinds import TILE, PixelFormat, SpriteKind, can_write
from cobsmith.formats.sprites.records import (
    BATCH_PIXELS,
    LONGEST_SIDE,
    AnyFrame,
    BandedFrame,
    Frame,
    Origin,
    Sprite,
    pixel_type,
)
from cobsmith.limits import DEFAULT_LIMITS, Limits


def read_sprite(data: bytes, name: str = "", limits: Limits = DEFAULT_LIMITS) -> Sprite:
    """Parse a sprite file of any kind. The content decides which; `name` only breaks ties."""
    return decode_sprite(data, read_header(data, name, limits))


def decode_sprite(data: bytes, header: SpriteHeader) -> Sprite:
    """Like `read_sprite`, for a caller that has read the header."""
    known_canonical = False
    if header.kind is SpriteKind.C16:
        frames, known_canonical = decode_c16(data, header)
    elif header.pixel_format is PixelFormat.RGBA:
        from cobsmith.formats.sprites.s32 import decode_s32  # It loads Pillow.

        frames = decode_s32(data, header)
    else:
        frames = [_plain_frame(data, entry, header) for entry in header.frames]
    sprite = Sprite(header.kind, header.pixel_format, tuple(frames), header.grid)
    return replace(sprite, origin=Origin(data, sprite, data[header.data_end :], known_canonical))


def write_sprite(sprite: Sprite) -> bytes:
    """The inverse of `read_sprite`."""
    origin = sprite.origin
    if origin is None or sprite.kind is not origin.sprite.kind:
        return encode_sprite(sprite)
    return origin.data if sprite == origin.sprite else encode_sprite(sprite) + origin.trailing


def canonical_bytes(sprite: Sprite) -> bytes:
    """What `encode_sprite` gives, without the work if the sprite was read from those bytes."""
    origin = sprite.origin
    if origin and origin.known_canonical and sprite == origin.sprite:
        return origin.data
    return encode_sprite(sprite)


def encode_sprite(sprite: Sprite) -> bytes:
    """The canonical encoding, whatever the sprite was read from."""
    if sprite.kind is not SpriteKind.BLK:
        return encode_frames(sprite.kind, sprite.pixel_format, sprite.frames)
    _check_fit(sprite.kind, sprite.pixel_format, sprite.frames)
    file = _start_blk(sprite.pixel_format, *_checked_grid(sprite))
    file.writelines(tile.pixels.tobytes() for tile in sprite.frames)
    return file.getvalue()


def encode_frames(kind: SpriteKind, pixel_format: PixelFormat, frames: Sequence[AnyFrame]) -> bytes:
    """A sprite file of any kind but BLK. Only a band of pixels is in memory beside the file."""
    _check_fit(kind, pixel_format, frames)
    file = _start(kind, pixel_format, len(frames))
    if kind is SpriteKind.C16:
        write_c16(frames, file)
    else:
        sizes = [(frame.width, frame.height) for frame in frames]
        file.write(_plain_table(sizes, pixel_format, file.tell()))
        for frame in frames:
            file.writelines(band.keyed_pixels().tobytes() for band in frame.bands(BATCH_PIXELS))
    return file.getvalue()


def encode_background(picture: BandedFrame) -> bytes:
    """A BLK of the picture. Black fills what is transparent, and pads the last tiles."""
    _check_fit(SpriteKind.BLK, picture.pixel_format, [picture])
    columns, rows = -(-picture.width // TILE), -(-picture.height // TILE)
    file = _start_blk(picture.pixel_format, columns, rows)
    start, line_size = file.tell(), TILE * pixel_type(picture.pixel_format).itemsize
    # The tiles go down each column, so a column is one picture that is a tile wide.
    column_size, top = rows * TILE * line_size, 0
    file.seek(start + columns * column_size - 1)
    file.write(b"\0")
    for band in picture.bands(BATCH_PIXELS):
        pixels = np.pad(band.pixels, ((0, 0), (0, -picture.width % TILE)))
        for column, part in enumerate(np.hsplit(pixels, columns)):
            file.seek(start + column * column_size + top * line_size)
            file.write(part.tobytes())
        top += band.height
    return file.getvalue()


def _start(
    kind: SpriteKind, pixel_format: PixelFormat, frames: int, grid: tuple[int, int] | None = None
) -> BytesIO:
    """A file with all that precedes the table of frames."""
    writer, file = Writer(), BytesIO()
    if kind is not SpriteKind.SPR:
        compressed = 2 if kind is SpriteKind.C16 else 0
        wide_green = 1 if pixel_format is PixelFormat.RGB565 else 0
        writer.u32(compressed | wide_green, "the flags")
    if grid:
        writer.u16(grid[0], "the width in tiles")
        writer.u16(grid[1], "the height in tiles")
    writer.u16(frames, "the number of frames")
    file.write(writer.getvalue())
    return file


def _start_blk(pixel_format: PixelFormat, columns: int, rows: int) -> BytesIO:
    """A BLK up to its tiles. Every real BLK states offsets that are 4 short."""
    file = _start(SpriteKind.BLK, pixel_format, columns * rows, (columns, rows))
    file.write(_plain_table([(TILE, TILE)] * (columns * rows), pixel_format, file.tell() - 4))
    return file


def _plain_table(sizes: Sequence[tuple[int, int]], pixel_format: PixelFormat, start: int) -> bytes:
    writer, offset = Writer(), start + ENTRY_SIZE * len(sizes)
    for width, height in sizes:
        writer.u32(offset, "a frame's offset")
        writer.u16(width, "a frame's width")
        writer.u16(height, "a frame's height")
        offset += width * height * pixel_type(pixel_format).itemsize
    return writer.getvalue()


def _plain_frame(data: bytes, entry: FrameEntry, header: SpriteHeader) -> Frame:
    size, shape = entry.width * entry.height, (entry.height, entry.width)
    pixels = np.frombuffer(data, pixel_type(header.pixel_format), size, entry.offset if size else 0)
    if header.kind in (SpriteKind.M16, SpriteKind.N16):
        # Big-endian 5551. What the last bit means is not known.
        pixels = pixels.byteswap() >> 1
        pixels.flags.writeable = False
    black = np.broadcast_to(True, shape) if header.kind is SpriteKind.BLK else None
    return Frame(pixels.reshape(shape), header.pixel_format, black)


def _check_fit(kind: SpriteKind, pixel_format: PixelFormat, frames: Sequence[AnyFrame]) -> None:
    if not can_write(kind, pixel_format):
        raise FormatError(
            f"{kind.name} files with {pixel_format} pixels cannot be written",
            remedy="write SPR with the palette, or S16, C16 or BLK in 555 or 565",
        )
    for number, frame in enumerate(frames):
        if frame.pixel_format is not pixel_format:
            raise FormatError(
                f"frame {number} has {frame.pixel_format} pixels in a {pixel_format} sprite"
            )
        if max(frame.width, frame.height) > LONGEST_SIDE:
            raise FormatError(
                f"frame {number} is {frame.width:,} x {frame.height:,}, "
                f"but neither side can be over {LONGEST_SIDE:,}"
            )


def _checked_grid(sprite: Sprite) -> tuple[int, int]:
    if sprite.grid is None or sprite.grid[0] * sprite.grid[1] != len(sprite.frames):
        raise FormatError(f"{count(len(sprite.frames), 'tile')} cannot fill the grid {sprite.grid}")
    if any(tile.pixels.shape != (TILE, TILE) for tile in sprite.frames):
        raise FormatError(f"every tile of a BLK must be {TILE} x {TILE}")
    return sprite.grid


def frame_from_raw(data: bytes, width: int, height: int, pixel_format: PixelFormat) -> Frame:
    """Palette or 16-bit pixels with no padding."""
    item = pixel_type(pixel_format)
    if min(width, height) < 0 or len(data) != width * height * item.itemsize:
        raise FormatError(f"{len(data):,} bytes are not a {width} x {height} picture")
    return Frame(np.frombuffer(data, item).reshape(height, width), pixel_format)


def frame_to_raw(frame: Frame) -> bytes:
    """The inverse of `frame_from_raw`. Black becomes nearly black, since 0 is transparent."""
    return frame.keyed_pixels().tobytes()
