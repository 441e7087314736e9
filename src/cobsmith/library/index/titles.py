"""What to call an add-on in a list, and the picture to show beside it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.breed.picture import portrait
from cobsmith.addon.containers.pray_agent import Blueprint
from cobsmith.addon.containers.pray_message import MessageItem
from cobsmith.addon.creature.creature import Creature
from cobsmith.addon.items import Item
from cobsmith.addon.preview import frames_to_show, preview_frames
from cobsmith.claims.summary import excess_text
from cobsmith.codepage import readable
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.png import frame_to_png
from cobsmith.library.records import ListingKind
from cobsmith.profiles.games import Game
from cobsmith.profiles.language_suffix import is_translation

_LONGEST_SIDE = 256
_MOST_TRIES = 8


class Caption(NamedTuple):
    kind: ListingKind
    name: str
    author: str = ""
    description: str = ""
    games: tuple[Game, ...] = ()
    moniker: str = ""


def captions_of(addon: AddOn) -> list[Caption]:
    """A caption for each item, in the order of `ListingKind`."""
    kinds = list(ListingKind)
    captions = sorted(map(_caption, addon.items), key=lambda caption: kinds.index(caption.kind))
    if captions and not any(caption.description.strip() for caption in captions):
        captions[0] = captions[0]._replace(description=next(_help_texts(addon), ""))
    return captions


def _help_texts(addon: AddOn) -> Iterator[str]:
    """Creatures 3 shows no description, so its agents often have only their Agent Help."""
    if excess_text(addon):
        return
    for asset in addon.assets:
        if suffix_of(asset.name) == ".catalogue" and not is_translation(asset.name):
            for entry in read_catalogue(asset.read()).entries:
                if entry.name.startswith("Agent Help "):
                    yield from map(readable, entry.strings[1:2])


def _caption(item: Item) -> Caption:
    if isinstance(item, Creature):
        about = item.description
        return Caption(ListingKind.CREATURE, item.title, "", about, item.games, item.moniker)
    if isinstance(item, MessageItem):
        return Caption(
            ListingKind.MESSAGE, item.subject or item.name, item.sender, item.text, (Game.DS,)
        )
    if isinstance(item, Agent):
        name = item.title if isinstance(item, Blueprint) else readable(item.name)
        author, description = readable(item.author), readable(item.description)
        return Caption(ListingKind(item.kind), name, author, description, item.games)
    return Caption(ListingKind.OTHER, readable(item.name))


def preview_png(addon: AddOn) -> bytes | None:
    """The first picture that is not blank."""
    frame = next((frame for frame in _pictures(addon) if frame.opaque.any()), None)
    return None if frame is None else gallery_png(frame)


def gallery_png(frame: Frame) -> bytes:
    step = math.ceil(max(frame.width, frame.height) / _LONGEST_SIDE)
    black = None if frame.black is None else frame.black[::step, ::step]
    return frame_to_png(Frame(frame.pixels[::step, ::step], frame.pixel_format, black))


def _pictures(addon: AddOn) -> Iterator[Frame]:
    """A breed standing, then what the game would show, and failing that the first sprite."""
    if addon.has_breed and (creature := portrait(addon)):
        yield creature
    pictured = (item for item in addon.items if isinstance(item, Agent | Creature))
    for item in islice(pictured, _MOST_TRIES):
        with suppress(CobsmithError):
            if isinstance(item, Agent):
                yield from preview_frames(item)[:_MOST_TRIES]
            else:
                yield from (photo.frame() for photo in item.photos[::-1][:_MOST_TRIES])
    sprite = next((asset for asset in addon.assets if SpriteKind.from_name(asset.name)), None)
    if sprite is not None:
        with suppress(CobsmithError):
            yield from frames_to_show(sprite)
