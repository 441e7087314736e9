"""Data for the studio's pictures and tables of breeds."""

from pathlib import Path
from typing import NamedTuple

from fastapi import Response

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.body import Age, Body
from cobsmith.addon.breed.contents import sound_genomes
from cobsmith.addon.breed.picture import portrait_age
from cobsmith.addon.creature.genome import breeds_needed
from cobsmith.addon.items import Asset
from cobsmith.errors import CobsmithError
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.png import frame_to_png
from cobsmith.library.index.breeds import bodies_around
from cobsmith.library.records import Listing
from cobsmith.limits import Limits
from cobsmith.profiles.breeds import PARTS, Breed

_MOST_SHOWN = 8


class AgeView(NamedTuple):
    age: Age
    without_sprite: list[str]
    """The titles of parts, as are `without_att`."""
    without_att: list[str]


class BodyView(NamedTuple):
    breed: Breed
    ages: list[AgeView]
    """Each age that has a sprite."""
    portrait: Age | None


def body_view(body: Body[Asset]) -> BodyView:
    def view(age: Age) -> AgeView:
        drawn = [part for part in PARTS if body.has(part, age)]
        return AgeView(
            age,
            [PARTS[part] for part in body.skeleton.parts if part not in drawn],
            [PARTS[part] for part in drawn if not body.has(part, age, is_att=True)],
        )

    return BodyView(body.breed, [view(age) for age in body.drawn_ages], portrait_age(body))


def body_views(bodies: list[Body[Asset]]) -> list[BodyView]:
    return [body_view(body) for body in bodies[:_MOST_SHOWN]]


def loose_bodies(listing: Listing, limits: Limits) -> list[Body[Asset]]:
    """What is no longer there has no picture, but its page still opens."""
    try:
        return bodies_around(listing.path, Path(listing.download), limits)
    except (CobsmithError, OSError):
        return []


def genome_views(addon: AddOn) -> dict[str, list[str]]:
    """The slots that each genome wears, by its file's name."""
    return {
        asset.name: [need.title(genome.version) for need in breeds_needed(genome)]
        for asset, genome in sound_genomes(addon)
    }


def picture_reply(picture: Frame | None) -> Response:
    if picture is None:
        raise CobsmithError("no part of this creature can be drawn")
    return Response(frame_to_png(picture), media_type="image/png")
