"""Seeded C16 files that behave like real ones: lit, textured shapes on a transparent ground.

They are tuned to the C16 files of published add-ons, which have about 9,000 pixels a frame, are
about half transparent, and deflate to about 31% of their size.
"""

from itertools import count
from pathlib import Path

import numpy as np

from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite
from cobsmith.images.colours import from_rgba


def write_sprites(folder: Path, megabytes: float) -> list[Path]:
    """Write files until they add up to `megabytes`. The same call gives the same bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    paths, size = [], 0
    for number in count():
        if size >= megabytes * 1e6:
            break
        paths.append(folder / f"sprite{number:03}.c16")
        size += paths[-1].write_bytes(encode_sprite(_sprite(np.random.default_rng(number))))
    return paths


def _sprite(random: np.random.Generator) -> Sprite:
    width, height = (random.uniform(40, 150) * random.uniform(0.75, 1.25, 2)).astype(int)
    colours = random.uniform(40, 215, (4, 3)).astype(np.float32)
    grain = random.uniform(0, 0.03)
    frames = [_frame(random, width, height, colours, grain) for _ in range(random.integers(8, 64))]
    return Sprite(SpriteKind.C16, PixelFormat.RGB565, tuple(frames))


def _frame(
    random: np.random.Generator, width: int, height: int, colours: np.ndarray, grain: float
) -> Frame:
    rgba = np.zeros((height, width, 4), np.uint8)
    x = np.linspace(-1, 1, width, dtype=np.float32)
    y = np.linspace(-1, 1, height, dtype=np.float32)[:, None]
    texture = 1 + grain * random.standard_normal((height, width), np.float32)
    for colour in colours:
        across = (x - random.uniform(-0.6, 0.6)) / random.uniform(0.3, 0.75)
        down = (y - random.uniform(-0.6, 0.6)) / random.uniform(0.3, 0.75)
        depth = 1 - across**2 - down**2
        inside = depth > 0
        light = (0.45 + 0.45 * depth - 0.15 * across - 0.15 * down) * texture
        rgba[inside, :3] = (light[inside, None] * colour).clip(8, 255)
        rgba[inside, 3] = 255
    return from_rgba(rgba, PixelFormat.RGB565)
