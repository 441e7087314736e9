"""A background's tiles as one picture, and back. Tiles go down each column in turn.

A BLK states its grid. The backgrounds of Creatures 1 and 2 are ordinary sprite files, known only
by the number and size of their frames.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cobsmith.formats.sprites.kinds import TILE, PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite, pixel_type


class _Grid(NamedTuple):
    columns: int
    rows: int
    tile_width: int = TILE
    tile_height: int = TILE

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows * self.tile_height, self.columns * self.tile_width

    def places(self) -> list[tuple[slice, slice]]:
        width, height = self.tile_width, self.tile_height
        return [
            (slice(row * height, (row + 1) * height), slice(column * width, (column + 1) * width))
            for column in range(self.columns)
            for row in range(self.rows)
        ]


_CLASSIC = {SpriteKind.SPR: _Grid(58, 8, 144, 150), SpriteKind.S16: _Grid(58, 16, 144, 150)}


def pictures_of(sprite: Sprite) -> Sequence[Frame]:
    """What a person would call the sprite's pictures: its frames, or a BLK's whole background."""
    return sprite.frames if sprite.grid is None else [_join(sprite, _Grid(*sprite.grid))]


def background_from(picture: Frame) -> Sprite:
    """A 555 or 565 picture as a BLK. Black fills what is transparent, and pads the last tiles."""
    pixels = np.pad(picture.pixels, ((0, -picture.height % TILE), (0, -picture.width % TILE)))
    grid = _Grid(pixels.shape[1] // TILE, pixels.shape[0] // TILE)
    black = np.broadcast_to(True, (TILE, TILE))
    tiles = tuple(Frame(pixels[place], picture.pixel_format, black) for place in grid.places())
    return Sprite(SpriteKind.BLK, picture.pixel_format, tiles, (grid.columns, grid.rows))


def classic_background(sprite: Sprite) -> Frame | None:
    """The whole picture, if this is the background of Creatures 1 or 2."""
    grid = _CLASSIC.get(sprite.kind)
    if grid is None or len(sprite.frames) != grid.columns * grid.rows:
        return None
    if any((f.width, f.height) != (grid.tile_width, grid.tile_height) for f in sprite.frames):
        return None
    return _join(sprite, grid)


def classic_tiles(picture: Frame, kind: SpriteKind) -> list[Frame] | None:
    """The frames of a Creatures 1 or 2 background, if the picture is exactly that size."""
    grid = _CLASSIC.get(kind)
    if grid is None or picture.pixels.shape != grid.shape:
        return None
    return [Frame(picture.pixels[place], picture.pixel_format) for place in grid.places()]


def _join(sprite: Sprite, grid: _Grid) -> Frame:
    is_rgba = sprite.pixel_format is PixelFormat.RGBA
    shape = (*grid.shape, 4) if is_rgba else grid.shape
    pixels = np.empty(shape, pixel_type(sprite.pixel_format))
    for place, tile in zip(grid.places(), sprite.frames, strict=True):
        pixels[place] = tile.pixels
    solid = sprite.kind is SpriteKind.BLK and not is_rgba
    return Frame(pixels, sprite.pixel_format, np.broadcast_to(True, shape) if solid else None)
