"""The slots of the games' own breeds and of the official packs."""

from functools import cache
from typing import NamedTuple

from cobsmith.profiles.breeds import Breed, Species
from cobsmith.profiles.games import games_of
from cobsmith.profiles.stock import SEPARATE_PACK, StockKind, stock_of

# Most official packs of Creatures 3 are known only to lie among these slots. That is unverified.
_PRESUMED = {3: {Species.NORN: "abcdefghijklmn", Species.GRENDEL: "b"}}


class OfficialBreed(NamedTuple):
    name: str
    comes_with_game: bool
    """False for a pack that the player may not have."""


@cache
def official_breeds(generation: int) -> dict[Breed, OfficialBreed]:
    found = {}
    for game in games_of(generation):
        for key, name in stock_of(game, StockKind.BREED).items():
            species, slot = key.split()
            is_included = not name.endswith(SEPARATE_PACK)
            official = OfficialBreed(name.removesuffix(SEPARATE_PACK), is_included)
            found[Breed(Species(species), slot)] = official
    return found


def comes_with_game(breed: Breed, generation: int) -> bool:
    official = official_breeds(generation).get(breed)
    return official is not None and official.comes_with_game


def may_be_official(breed: Breed, generation: int) -> bool:
    presumed = _PRESUMED.get(generation, {}).get(breed.species, "")
    return breed in official_breeds(generation) or breed.slot in presumed


def breed_title(breed: Breed, generation: int) -> str:
    """`Norn D (ChiChi)`, or the slot alone."""
    official = official_breeds(generation).get(breed)
    return f"{breed} ({official.name})" if official else str(breed)
