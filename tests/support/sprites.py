"""Sprites for tests, and sprite files spelt out byte by byte without the code under test."""

import struct

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cobsmith.formats.sprites.kinds import TILE, PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite, pixel_type

PALETTE, RGB555, RGB565, RGBA = PixelFormat
WRITABLE = [(kind, form) for kind in SpriteKind for form in kind.writable_formats]


def frame(rows, pixel_format=RGB565, black=None):
    mask = None if black is None else np.array(black, bool)
    return Frame(np.array(rows, pixel_type(pixel_format)), pixel_format, mask)


def empty_frame(width=0, height=0, pixel_format=RGB565):
    return frame(np.zeros((height, width)), pixel_format)


def noise(width, height, pixel_format=RGB565, seed=0):
    """Random colours, a third of them transparent."""
    random = np.random.default_rng(seed)
    top = {PALETTE: 1 << 8, RGB555: 1 << 15, RGB565: 1 << 16}[pixel_format]
    values = random.integers(1, top, (height, width)) * (random.random((height, width)) > 0.33)
    return frame(values, pixel_format)


def sprite(*frames, kind=SpriteKind.C16):
    return Sprite(kind, frames[0].pixel_format, frames)


def sample(kind, pixel_format):
    """A small sprite of any kind that can be written."""
    if kind is not SpriteKind.BLK:
        return sprite(*(noise(4 + n, 6 - n, pixel_format, n) for n in range(3)), kind=kind)
    solid = np.ones((TILE, TILE), bool)
    tiles = [
        frame(noise(TILE, TILE, pixel_format, n).pixels, pixel_format, solid) for n in range(6)
    ]
    return Sprite(kind, pixel_format, tuple(tiles), (3, 2))


@st.composite
def sprites(draw, kind, pixel_format):
    values = st.sampled_from([0, 0, 1]) | st.integers(0, 255 if pixel_format is PALETTE else 65535)
    grid, shapes = None, draw(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=5))
    if kind is SpriteKind.BLK:
        grid = draw(st.tuples(st.integers(1, 2), st.integers(1, 2)))
        shapes = [(TILE, TILE)] * (grid[0] * grid[1])
    frames = []
    for shape in shapes:
        black = np.ones(shape, bool) if kind is SpriteKind.BLK else None
        if kind is SpriteKind.C16:
            black = draw(st.none() | arrays(bool, shape))
        pixels = draw(arrays(pixel_type(pixel_format), shape, elements=values))
        frames.append(Frame(pixels, pixel_format, black))
    return Sprite(kind, pixel_format, tuple(frames), grid)


def words(*values):
    return struct.pack(f"<{len(values)}H", *values)


def clear(length):
    return words(length << 1)


def colour(*pixels):
    return words(len(pixels) << 1 | 1, *pixels)


END = words(0)


def c16_file(*frames, flags=3, gap=b""):
    """Each frame is its width and its rows of runs. `gap` goes before every row."""
    offset = 6 + sum(4 + 4 * len(rows) for _, rows in frames)
    table, body = struct.pack("<IH", flags, len(frames)), b""
    for width, rows in frames:
        for number, row in enumerate(rows):
            body += gap
            table += struct.pack("<I", offset + len(body))
            table += words(width, len(rows)) if number == 0 else b""
            body += row + END
        body += END
    return table + body


def blank_c16(width, height):
    """Every row is the same two bytes."""
    row = 10 + 4 * height
    table = struct.pack("<IHIHH", 3, 1, row, width, height) + struct.pack("<I", row) * (height - 1)
    return table + bytes(4)


def s16_file(entries, body, flags=1):
    """Each entry is an offset from the start of `body`, a width and a height."""
    start = 6 + 8 * len(entries)
    table = b"".join(struct.pack("<IHH", start + at, w, h) for at, w, h in entries)
    return struct.pack("<IH", flags, len(entries)) + table + body
