"""An agent's preview as pixels, and pictures as previews. Importing this loads numpy."""

import re

from cobsmith.addon.agent import Agent
from cobsmith.addon.games import Game
from cobsmith.errors import located
from cobsmith.formats.fields import Thumbnail
from cobsmith.formats.sprites.codec import encode_sprite, read_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite
from cobsmith.images.raw import frame_from_raw, frame_to_raw
from cobsmith.limits import Limits


def preview_frames(agent: Agent) -> list[Frame]:
    """What the injector shows, in order. Empty if there is nothing, or its sprite is not packed."""
    preview = agent.preview
    if preview is None:
        return []
    if preview.thumbnail:
        return [thumbnail_frame(preview.thumbnail, agent.game)]
    wanted = (preview.sprite or "").lower()
    asset = next((a for a in reversed(agent.addon.assets) if a.name.lower() == wanted), None)
    if asset is None:
        return []
    with located(agent.addon.path, asset.name):
        frames = read_sprite(asset.read(), asset.name, agent.addon.limits).frames
    return [frames[n] for n in preview.frames if 0 <= n < len(frames)] or list(frames[:1])


def thumbnail_frame(thumbnail: Thumbnail, game: Game) -> Frame:
    return frame_from_raw(thumbnail.pixels, thumbnail.width, thumbnail.height, _format(game))


def thumbnail_from_picture(picture: bytes, game: Game, limits: Limits) -> Thumbnail:
    from cobsmith.images.pictures import read_picture

    frame = read_picture(picture, _format(game), limits)
    return Thumbnail(frame.width, frame.height, frame_to_raw(frame))


def preview_sprite(agent_name: str, picture: bytes, limits: Limits) -> tuple[str, bytes]:
    """The name and content of a one-frame sprite file that shows `picture`."""
    from cobsmith.images.pictures import read_picture

    frame = read_picture(picture, PixelFormat.RGB565, limits)
    stem = "_".join([*re.findall("[a-z0-9]+", agent_name.lower()[:100]), "preview"])
    return f"{stem}.c16", encode_sprite(Sprite(SpriteKind.C16, frame.pixel_format, (frame,)))


def _format(game: Game) -> PixelFormat:
    return PixelFormat.PALETTE if game is Game.C1 else PixelFormat.RGB565
