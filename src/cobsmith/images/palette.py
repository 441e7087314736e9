"""The Creatures 1 palette, and finding colours in it.

The palette repeats colours, so an editor that saves a frame as RGB would lose indices. But it has
only 6 bits a channel: the pictures we write tell repeats apart by the 2 bits that are left over.
"""

from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from cobsmith.formats.sprites.records import Mask, Pixels

OPAQUE = np.uint32(0xFF00_0000)
"""The alpha of a packed colour that is drawn. Alone, it is black."""

# Windows keeps the entries at both ends, and whether the game draws 243 to 245 is not known.
_SAFE = range(11, 243)
_NUDGES = [(0, 0, 0), *(n for n in product(range(3), repeat=3) if len(set(n)) > 1)]
_PIXELS_AT_ONCE = 1 << 20
_COLOURS_AT_ONCE = 4096


@cache
def palette_rgba() -> Pixels:
    """256 distinct RGBA colours, each the game's own times 4, give or take the spare bits."""
    text = Path(__file__).with_name("c1-palette.txt").read_text(encoding="ascii")
    colours = np.full((256, 4), 255, np.uint8)
    colours[:, :3] = np.array(text.split(), np.uint8).reshape(256, 3) * 4
    seen: Counter[bytes] = Counter()
    for index in [0, *_SAFE, *(n for n in range(1, 256) if n not in _SAFE)]:
        colour = colours[index].tobytes()
        colours[index, :3] += np.array(_NUDGES[seen[colour]], np.uint8)
        seen[colour] += 1
    colours[0, 3] = 0
    colours.flags.writeable = False
    return colours


def is_game_palette(rgb: bytes) -> bool:
    """Whether a picture's palette is the game's, however it was scaled to 8 bits."""
    if len(rgb) != 768:
        return False
    theirs = np.frombuffer(rgb, np.uint8).reshape(256, 3).astype(np.int16)
    return bool(np.abs(theirs - palette_rgba()[:, :3]).max() <= 3)


def quantise(packed_rgba: Pixels, opaque: Mask) -> Pixels:
    """The nearest index for each opaque pixel, without dithering, and 0 for other pixels."""
    packed = packed_rgba[opaque]
    packed |= OPAQUE
    colours, uses = np.unique(packed, return_counts=True)
    known = palette_rgba().view("<u4")[:, 0]
    order = np.argsort(known)
    found = order[np.searchsorted(known, colours, sorter=order).clip(max=255)]
    exact = known[found] == colours
    # In a picture that did not come from a sprite, a match with a reserved entry is chance.
    if 2 * uses[exact].sum() < len(packed):
        exact[:] = False
    others = np.flatnonzero(~exact)
    for start in range(0, len(others), _COLOURS_AT_ONCE):
        part = others[start : start + _COLOURS_AT_ONCE]
        found[part] = _nearest(colours[part].view(np.uint8).reshape(-1, 4))
    drawn = np.empty(len(packed), np.uint8)
    for start in range(0, len(packed), _PIXELS_AT_ONCE):
        stretch = slice(start, start + _PIXELS_AT_ONCE)
        drawn[stretch] = found[np.searchsorted(colours, packed[stretch])]
    indices = np.zeros(opaque.shape, np.uint8)
    indices[opaque] = drawn
    return indices


def _nearest(colours: Pixels) -> Pixels:
    safe = palette_rgba()[_SAFE, :3].astype(np.int32)
    distances = (safe * safe).sum(axis=1) - 2 * colours[:, :3].astype(np.int32) @ safe.T
    nearest: Pixels = (distances.argmin(axis=1) + _SAFE.start).astype(np.uint8)
    return nearest
