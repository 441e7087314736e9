"""A background's tiles as one picture, and back. Tiles go down each column in turn."""

from collections.abc import Sequence

import numpy as np

from cobsmith.formats.sprites.kinds import TILE, PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite, pixel_type


def pictures_of(sprite: Sprite) -> Sequence[Frame]:
    """What a person would call the sprite's pictures: its frames, or a BLK's whole background."""
    if sprite.grid is None:
        return sprite.frames
    columns, rows = sprite.grid
    is_rgba = sprite.pixel_format is PixelFormat.RGBA
    shape = (rows * TILE, columns * TILE, *([4] if is_rgba else []))
    pixels = np.empty(shape, pixel_type(sprite.pixel_format))
    for number, tile in enumerate(sprite.frames):
        column, row = divmod(number, rows)
        pixels[_band(row), _band(column)] = tile.pixels
    return [Frame(pixels, sprite.pixel_format, None if is_rgba else np.broadcast_to(True, shape))]


def background_from(picture: Frame) -> Sprite:
    """A 555 or 565 picture as a BLK. Black fills what is transparent, and pads the last tiles."""
    padding = ((0, -picture.height % TILE), (0, -picture.width % TILE))
    pixels = np.pad(picture.pixels, padding)
    rows, columns = pixels.shape[0] // TILE, pixels.shape[1] // TILE
    black = np.broadcast_to(True, (TILE, TILE))
    tiles = tuple(
        Frame(pixels[_band(row), _band(column)], picture.pixel_format, black)
        for column in range(columns)
        for row in range(rows)
    )
    return Sprite(SpriteKind.BLK, picture.pixel_format, tiles, (columns, rows))


def _band(number: int) -> slice:
    return slice(number * TILE, (number + 1) * TILE)
