"""Sprites and COB previews made from the pictures that a source names. This loads numpy."""

from pathlib import Path

from cobsmith.addon.preview import thumbnail_format
from cobsmith.diagnostics import count
from cobsmith.errors import FormatError, located
from cobsmith.files.reading import open_bytes
from cobsmith.formats.fields import Thumbnail
from cobsmith.formats.sprites.codec import encode_sprite, frame_to_raw, read_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import BATCH_PIXELS
from cobsmith.images import folders
from cobsmith.images.colours import convert_frame
from cobsmith.images.large_png import LargePng
from cobsmith.images.load import load_frames
from cobsmith.images.pictures import is_picture, read_picture
from cobsmith.images.sheets import has_plain_border
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game

_LARGEST_C1_SIDE = 1000


def sprite_from(pictures: Path, name: str, limits: Limits) -> bytes:
    """The sprite file `name`, from a folder of frames, a sheet of them, or a single picture."""
    kind = SpriteKind.from_name(name)
    if (
        kind
        and kind is not SpriteKind.BLK
        and pictures.is_file()
        and _may_be_sheet(pictures, limits)
    ):
        loaded = load_frames(pictures, limits=limits)
        if loaded.is_sheet:
            pixel_format = folders.writable_format(kind, None)
            frames = [convert_frame(frame, pixel_format) for frame in loaded.frames]
            with located(str(pictures)):
                return encode_sprite(folders.sprite_of(frames, kind, pixel_format))
    return folders.compile_sprite(pictures, name, limits=limits)


def _may_be_sheet(picture: Path, limits: Limits) -> bool:
    """The first rows of a huge PNG can rule a sheet out, which saves loading all of it."""
    with located(str(picture)):
        large = LargePng.of(open_bytes(picture, limits), str(picture), limits)
    return not large or has_plain_border(next(large.frame(PixelFormat.RGBA).bands(BATCH_PIXELS)))


def thumbnail_from(data: bytes, name: str, number: int, game: Game, limits: Limits) -> Thumbnail:
    """Frame `number` of a sprite file, or a picture, in the pixels of that game's COB."""
    pixel_format = thumbnail_format(game)
    if is_picture(data):
        frames = [read_picture(data, pixel_format, limits)]
    else:
        frames = list(read_sprite(data, name, limits).frames)
    if number >= len(frames):
        raise FormatError(
            f"{name} has {count(len(frames), 'frame')}, so there is no frame {number}",
            remedy="the first frame is number 0",
        )
    frame = convert_frame(frames[number], pixel_format)
    if game is Game.C1 and max(frame.width, frame.height) > _LARGEST_C1_SIDE:
        raise FormatError(
            f"the picture is {frame.width} x {frame.height}",
            remedy=f"make it at most {_LARGEST_C1_SIDE} pixels each way",
        )
    return Thumbnail(frame.width, frame.height, frame_to_raw(frame))
