"""A sprite's frames as Pillow images, for Python programs."""

import os
from pathlib import Path

from PIL import Image

from cobsmith.addon.items import Asset
from cobsmith.errors import located
from cobsmith.files.reading import read_bytes
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.images.backgrounds import pictures_of
from cobsmith.images.colours import to_rgba
from cobsmith.limits import DEFAULT_LIMITS, Limits


def sprite_frames(
    sprite: str | os.PathLike[str] | bytes | Asset, *, limits: Limits = DEFAULT_LIMITS
) -> list[Image.Image]:
    """RGBA images with the pixels that `unpack` writes. A BLK gives its whole background."""
    if isinstance(sprite, Asset):
        data, name, place = sprite.read(), sprite.name, located(sprite.addon.path, sprite.name)
    elif isinstance(sprite, str | os.PathLike):
        path = Path(sprite)
        data, name, place = read_bytes(path, limits), path.name, located(str(path))
    else:
        data, name, place = bytes(sprite), "", located()
    with place:
        frames = pictures_of(read_sprite(data, name, limits))
    return [Image.frombytes("RGBA", (f.width, f.height), to_rgba(f).tobytes()) for f in frames]
