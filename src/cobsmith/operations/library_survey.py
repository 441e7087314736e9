"""Questions about the collection as a whole: what it holds twice, and which species are free."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.games import Game
from cobsmith.errors import CobsmithError
from cobsmith.library import species
from cobsmith.library.database import reading
from cobsmith.library.duplicates import Duplicates, find_duplicates


class FreeSpecies(NamedTuple):
    gaps: list[species.Gap]
    used: int
    """How many species are taken, in or out of the range that was searched."""


def duplicates(*, within: Sequence[Path] | None = None, index: Path | None = None) -> Duplicates:
    with reading(index) as connection:
        return find_duplicates(connection, within)


def free(
    game: Game,
    group: Sequence[int] = (),
    *,
    first: int | None = None,
    length: int = 1,
    index: Path | None = None,
) -> FreeSpecies:
    """The runs of at least `length` unused species, from `first` on.

    `group` is a family and a genus, a family alone, or empty for species that no family uses.
    """
    profile, last = game.profile, species.last_species(game)
    if any(part > profile.largest_genus for part in group):
        raise CobsmithError(f"{profile.title} has no family or genus over {profile.largest_genus}")
    first = first or species.first_species(game)
    if first > last:
        raise CobsmithError(f"the last species to offer for {profile.title} is {last}")
    with reading(index) as connection:
        used = species.used_species(connection, game, group)
    gaps = [gap for gap in species.gaps(used, first, last) if gap.length >= length]
    return FreeSpecies(gaps, len(used))
