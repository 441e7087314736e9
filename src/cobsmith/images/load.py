"""Frames from whatever holds them: a sprite file, a folder, a picture, a sheet or an animation."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.errors import FormatError, located
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import read_bytes
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.header import is_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite
from cobsmith.images.backgrounds import pictures_of
from cobsmith.images.folders import read_pictures, require_pictures
from cobsmith.images.pictures import Picture, is_picture
from cobsmith.images.sheets import looks_like_sheet, split_sheet
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.remedies import Means, by


class LoadedFrames(NamedTuple):
    frames: Sequence[Frame]
    """Never empty. They are RGBA unless they come from a sprite file."""
    sprite: Sprite | None = None
    is_sheet: bool = False
    """Whether the frames were cut from one picture."""


def load_frames(
    path: Path, *, sheet: bool | None = None, limits: Limits = DEFAULT_LIMITS
) -> LoadedFrames:
    """Read frames by content. `sheet` says if a picture is a sheet; by default its look does."""
    with located(str(path)):
        if path.is_dir():
            return LoadedFrames(read_pictures(require_pictures(path), PixelFormat.RGBA, limits))
        data = read_bytes(path, limits)
        if is_picture(data):
            loaded = _from_picture(Picture(data, limits), sheet)
        else:
            loaded = _from_sprite(data, path.name, limits)
        if not loaded.frames:
            raise FormatError("it has no frames")
        return loaded


def _from_picture(picture: Picture, sheet: bool | None) -> LoadedFrames:
    frames = picture.animation(PixelFormat.RGBA)
    if sheet is None:
        sheet = len(frames) == 1 and looks_like_sheet(frames[0])
    if sheet:
        return LoadedFrames(split_sheet(frames[0], has_alpha=picture.has_alpha), is_sheet=True)
    return LoadedFrames(frames)


def _from_sprite(data: bytes, name: str, limits: Limits) -> LoadedFrames:
    if data.startswith((b"PRAY", b"cob2")) or suffix_of(name) in (".cob", ".rcb"):
        remedy = by(Means.UNPACK, "take its sprites out as PNG files")
        raise FormatError("this is an add-on, not a sprite file", remedy=remedy)
    if SpriteKind.from_name(name) is None and not is_sprite(data):
        raise FormatError(
            "this is neither a sprite file nor a picture",
            remedy="cobsmith reads C16, S16, SPR, BLK, M16, N16, S32, PNG, GIF, BMP and JPEG",
        )
    sprite = read_sprite(data, name, limits)
    return LoadedFrames(pictures_of(sprite), sprite)
