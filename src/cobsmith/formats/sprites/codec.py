"""Sprite files to records and back.

A sprite that was not edited is written as the bytes it was read from, however odd they are.
Any other sprite is encoded in the way that every game accepts: frames in order, with true offsets.
"""

from dataclasses import replace

import numpy as np

from cobsmith.diagnostics import count
from cobsmith.errors import FormatError
from cobsmith.formats.binary import Writer
from cobsmith.formats.sprites.c16_decoder import decode_c16
from cobsmith.formats.sprites.c16_encoder import encode_c16
from cobsmith.formats.sprites.header import ENTRY_SIZE, FrameEntry, SpriteHeader, read_header
from cobsmith.formats.sprites.kinds import TILE, PixelFormat, SpriteKind, can_write
from cobsmith.formats.sprites.records import Frame, Origin, Sprite, pixel_type
from cobsmith.limits import DEFAULT_LIMITS, Limits

_LARGEST = 0xFFFF


def read_sprite(data: bytes, name: str = "", limits: Limits = DEFAULT_LIMITS) -> Sprite:
    """Parse a sprite file of any kind. The content decides which; `name` only breaks ties."""
    header = read_header(data, name, limits)
    if header.kind is SpriteKind.C16:
        frames = decode_c16(data, header)
    elif header.pixel_format is PixelFormat.RGBA:
        from cobsmith.formats.sprites.s32 import decode_s32  # It loads Pillow.

        frames = decode_s32(data, header)
    else:
        frames = [_plain_frame(data, entry, header) for entry in header.frames]
    sprite = Sprite(header.kind, header.pixel_format, tuple(frames), header.grid)
    return replace(sprite, origin=Origin(data, sprite, data[header.data_end :]))


def write_sprite(sprite: Sprite) -> bytes:
    """The inverse of `read_sprite`."""
    origin = sprite.origin
    if origin is None or sprite.kind is not origin.sprite.kind:
        return encode_sprite(sprite)
    return origin.data if sprite == origin.sprite else encode_sprite(sprite) + origin.trailing


def encode_sprite(sprite: Sprite) -> bytes:
    """The canonical encoding, whatever the sprite was read from."""
    _check_fit(sprite)
    writer = Writer()
    if sprite.kind is not SpriteKind.SPR:
        compressed = 2 if sprite.kind is SpriteKind.C16 else 0
        wide_green = 1 if sprite.pixel_format is PixelFormat.RGB565 else 0
        writer.u32(compressed | wide_green, "the flags")
    if sprite.kind is SpriteKind.BLK:
        columns, rows = _checked_grid(sprite)
        writer.u16(columns, "the width in tiles")
        writer.u16(rows, "the height in tiles")
    writer.u16(len(sprite.frames), "the number of frames")
    start = writer.getvalue()
    if sprite.kind is SpriteKind.C16:
        return b"".join([start, *encode_c16(sprite.frames, len(start))])

    is_blk = sprite.kind is SpriteKind.BLK
    # Every real BLK states offsets that are 4 short.
    offset = len(start) + ENTRY_SIZE * len(sprite.frames) - (4 if is_blk else 0)
    for frame in sprite.frames:
        writer.u32(offset, "a frame's offset")
        writer.u16(frame.width, "a frame's width")
        writer.u16(frame.height, "a frame's height")
        offset += frame.pixels.nbytes
    for frame in sprite.frames:
        writer.raw((frame.pixels if is_blk else frame.keyed_pixels()).tobytes())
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


def _check_fit(sprite: Sprite) -> None:
    if not can_write(sprite.kind, sprite.pixel_format):
        raise FormatError(
            f"{sprite.kind.name} files with {sprite.pixel_format} pixels cannot be written",
            remedy="write SPR with the palette, or S16, C16 or BLK in 555 or 565",
        )
    for number, frame in enumerate(sprite.frames):
        if frame.pixel_format is not sprite.pixel_format:
            raise FormatError(
                f"frame {number} has {frame.pixel_format} pixels in a {sprite.pixel_format} sprite"
            )
        if max(frame.pixels.shape) > _LARGEST:
            raise FormatError(
                f"frame {number} is {frame.width:,} x {frame.height:,}, "
                f"but neither side can be over {_LARGEST:,}"
            )


def _checked_grid(sprite: Sprite) -> tuple[int, int]:
    if sprite.grid is None or sprite.grid[0] * sprite.grid[1] != len(sprite.frames):
        raise FormatError(f"{count(len(sprite.frames), 'tile')} cannot fill the grid {sprite.grid}")
    if any(tile.pixels.shape != (TILE, TILE) for tile in sprite.frames):
        raise FormatError(f"every tile of a BLK must be {TILE} x {TILE}")
    return sprite.grid


def frame_from_raw(
    data: bytes, width: int, height: int, pixel_format: PixelFormat, *, bottom_up: bool = False
) -> Frame:
    """Palette or 16-bit pixels with no padding. A C1 COB stores its rows `bottom_up`."""
    item = pixel_type(pixel_format)
    if min(width, height) < 0 or len(data) != width * height * item.itemsize:
        raise FormatError(f"{len(data):,} bytes are not a {width} x {height} picture")
    pixels = np.frombuffer(data, item).reshape(height, width)
    return Frame(pixels[::-1] if bottom_up else pixels, pixel_format)


def frame_to_raw(frame: Frame, *, bottom_up: bool = False) -> bytes:
    """The inverse of `frame_from_raw`. Black becomes nearly black, since 0 is transparent."""
    pixels = frame.keyed_pixels()
    return (pixels[::-1] if bottom_up else pixels).tobytes()
