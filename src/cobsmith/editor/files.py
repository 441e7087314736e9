"""Dropped files as an add-on's files: pictures become sprites, and the rest stay as they are."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.items import Asset
from cobsmith.edits.rename import require_usable_name
from cobsmith.errors import CobsmithError, FormatError
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import read_bytes
from cobsmith.formats.sprites.codec import encode_sprite, read_sprite
from cobsmith.formats.sprites.header import read_header
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.formats.sprites.records import Sprite
from cobsmith.images.colours import convert_frame
from cobsmith.images.folders import PICTURE_SUFFIXES, picture_files, sprite_of, writable_format
from cobsmith.images.load import load_frames
from cobsmith.profiles.games import Game


class UnusableNameError(FormatError):
    """No script could use the sprite. The same files can go in under another name."""


class Replacement(NamedTuple):
    name: str
    frames_before: int | None
    """None unless it is a sprite."""
    frames_after: int | None

    @property
    def lost_frames(self) -> int:
        return max(0, (self.frames_before or 0) - (self.frames_after or 0))


def contents_of(
    addon: AddOn, files: Sequence[Path], name: str = "", *, keep_frames: bool = False
) -> dict[str, bytes]:
    """The pictures of each folder become one sprite, in the order of their names.

    `name` is for that sprite, or for a file that comes alone. With `keep_frames`, a sprite that is
    replaced keeps the frames for which there is no picture.
    """
    game, name = addon.agents[0].game, name.strip()
    pictures = [file for file in files if suffix_of(file.name) in PICTURE_SUFFIXES]
    contents = {file.name: read_bytes(file, addon.limits) for file in files if file not in pictures}
    if name and len(files) == 1 and not pictures:
        suffix = suffix_of(files[0].name)
        contents = {name if suffix_of(name) == suffix else name + suffix: contents[files[0].name]}
    for folder in dict.fromkeys(file.parent for file in pictures):
        frames = picture_files(folder)
        sprite = name or _common_stem(frames)
        sprite += "" if SpriteKind.from_name(sprite) else game.profile.sprite_suffixes[0]
        if sprite in contents:
            raise FormatError(f"two of these would both be {sprite}", remedy="add them one by one")
        source = folder if len(frames) > 1 else frames[0]
        contents[sprite] = _sprite_from(source, sprite, addon, keep_frames=keep_frames)
    for new in contents:
        if SpriteKind.from_name(new) and not addon.find_asset(new):
            _require_usable_sprite(new, game)
    return contents


def replacements_by(addon: AddOn, contents: dict[str, bytes]) -> list[Replacement]:
    """The files of the add-on that adding `contents` would change."""
    return [
        Replacement(old.name, _frames(addon, name, old.read()), _frames(addon, name, content))
        for name, content in contents.items()
        if (old := addon.find_asset(name)) and old.read() != content
    ]


def _frames(addon: AddOn, name: str, content: bytes) -> int | None:
    if SpriteKind.from_name(name) not in (None, SpriteKind.BLK):
        with suppress(CobsmithError):  # Health reports a damaged sprite.
            return len(read_header(content, name, addon.limits).frames)
    return None


def _require_usable_sprite(name: str, game: Game) -> None:
    suffixes = game.profile.sprite_suffixes
    if game is Game.C1 and suffix_of(name) not in suffixes:
        raise UnusableNameError(f"{game.profile.title} reads only {suffixes[0]} sprites")
    try:
        require_usable_name(name, game)
    except CobsmithError as error:
        cause = error.diagnostics[0]
        raise UnusableNameError(cause.message, remedy=cause.remedy) from None


def _common_stem(frames: Sequence[Path]) -> str:
    """`ball` for `ball_01.png` and its fellows."""
    stem = frames[0].stem
    return (re.sub(r"[-_ ]*[0-9]+$", "", stem) if len(frames) > 1 else stem).lower() or "pict"


def _sprite_from(source: Path, name: str, addon: AddOn, *, keep_frames: bool) -> bytes:
    """A sprite that replaces another has the same kind of pixels."""
    kind, old = SpriteKind.from_name(name) or SpriteKind.C16, _readable(addon.find_asset(name))
    is_kept = old and old.pixel_format in kind.writable_formats
    pixel_format = writable_format(kind, old.pixel_format if old and is_kept else None)
    frames = list(load_frames(source, limits=addon.limits).frames)
    if old and keep_frames and kind is not SpriteKind.BLK:
        frames += old.frames[len(frames) :]
    frames = [convert_frame(frame, pixel_format) for frame in frames]
    return encode_sprite(sprite_of(frames, kind, pixel_format))


def _readable(asset: Asset | None) -> Sprite | None:
    with suppress(CobsmithError):  # Redrawing is how a damaged sprite is mended.
        return read_sprite(asset.read(), asset.name, asset.addon.limits) if asset else None
    return None
