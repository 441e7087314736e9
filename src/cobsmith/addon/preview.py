"""An agent's preview as pixels, and pictures as previews. Importing this loads numpy."""

import re

from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset
from cobsmith.errors import located
from cobsmith.files.names import name_key
from cobsmith.formats.fields import Thumbnail
from cobsmith.formats.sprites.codec import encode_sprite, frame_from_raw, frame_to_raw, read_sprite
from cobsmith.formats.sprites.header import read_header
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite
from cobsmith.limits import MIB, Limits
from cobsmith.profiles.games import Game

_MOST_PIXELS_TO_SHOW = 24 * MIB


def preview_frames(agent: Agent) -> list[Frame]:
    """What the injector shows, in order. Empty if there is nothing, or its sprite is not packed."""
    preview = agent.preview
    if preview is None:
        return []
    if preview.thumbnail:
        return [thumbnail_frame(preview.thumbnail, agent.game)]
    wanted = name_key(preview.sprite or "")
    asset = next((a for a in reversed(agent.addon.assets) if name_key(a.name) == wanted), None)
    if asset is None:
        return []
    frames = frames_to_show(asset)
    return [frames[n] for n in preview.frames if 0 <= n < len(frames)] or list(frames[:1])


def frames_to_show(asset: Asset) -> tuple[Frame, ...]:
    """A sprite's frames, or no frames if it is too large to decode just for a preview."""
    content, limits = asset.read(), asset.addon.limits
    with located(asset.addon.path, asset.name):
        if read_header(content, asset.name, limits).pixel_count > _MOST_PIXELS_TO_SHOW:
            return ()
        return read_sprite(content, asset.name, limits).frames


def thumbnail_frame(thumbnail: Thumbnail, game: Game) -> Frame:
    return frame_from_raw(
        thumbnail.pixels, thumbnail.width, thumbnail.height, thumbnail_format(game)
    )


def thumbnail_from_picture(picture: bytes, game: Game, limits: Limits) -> Thumbnail:
    frame = _read_picture(picture, thumbnail_format(game), limits)
    return Thumbnail(frame.width, frame.height, frame_to_raw(frame))


def preview_sprite(agent_name: str, picture: bytes, limits: Limits) -> tuple[str, bytes]:
    """The name and content of a one-frame sprite file that shows `picture`."""
    frame = _read_picture(picture, PixelFormat.RGB565, limits)
    stem = "_".join([*re.findall("[a-z0-9]+", agent_name.lower()[:100]), "preview"])
    return f"{stem}.c16", encode_sprite(Sprite(SpriteKind.C16, frame.pixel_format, (frame,)))


def thumbnail_format(game: Game) -> PixelFormat:
    return PixelFormat.PALETTE if game is Game.C1 else PixelFormat.RGB565


def _read_picture(picture: bytes, pixel_format: PixelFormat, limits: Limits) -> Frame:
    from cobsmith.images.pictures import read_picture  # It loads Pillow.

    return read_picture(picture, pixel_format, limits)
