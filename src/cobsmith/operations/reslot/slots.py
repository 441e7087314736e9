"""Which slot a breed leaves and which it takes, from what the user typed and what the game has."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.contents import bodies_of, genome_assets, open_genome
from cobsmith.addon.creature.genome import breeds_named
from cobsmith.diagnostics import Diagnostic, Location, listing
from cobsmith.edits.free_names import free_slot
from cobsmith.edits.reslot.addon import BreedMove
from cobsmith.errors import CobsmithError
from cobsmith.profiles.breeds import SKELETONS, SPECIES, Breed, Species
from cobsmith.profiles.games import games_of, titles
from cobsmith.profiles.official_breeds import breed_title, may_be_official, official_breeds
from cobsmith.remedies import Means, by, either

if TYPE_CHECKING:
    from cobsmith.game.state.breeds import Slot

FREE = "free"

_TYPED = re.compile(rf"(?:({'|'.join(SPECIES)})[-_: ]?)?([a-z0-9]|{FREE})")
_ALL_THE_SAME = by(Means.INSIST, "move it all the same")


def read_slot(typed: str) -> tuple[Species | None, str]:
    """`x`, `geat-x`, `free` or `geat-free`."""
    found = _TYPED.fullmatch(typed.strip().lower())
    if not found:
        remedy = "write a letter such as x, a digit for Creatures 1, or a species too, as in geat-x"
        raise CobsmithError(f'"{typed}" is not a slot', remedy=remedy)
    return (Species(found[1]) if found[1] else None), found[2]


class SlotChoice:
    def __init__(self, addons: Sequence[AddOn], at: Location, *, force: bool) -> None:
        self._at = at
        self._force = force
        self.warnings: list[Diagnostic] = []
        genomes = [open_genome(asset).genome for addon in addons for asset in genome_assets(addon)]
        # Each slot with its generation.
        self._worn = {breed: each.version for each in genomes for breed in breeds_named(each)}
        self._bodies = {
            body.breed: body.generation or self._worn.get(body.breed, 3)
            for body in bodies_of(*addons)
        }

    def leaving(self, typed: str | None) -> tuple[Breed, int]:
        """The breed to move, and its generation."""
        present = self._worn | self._bodies
        if not present:
            message = "there is no breed here: no body file, and no genome that names a slot"
            raise CobsmithError(message, self._at)
        if typed is None:
            own = [
                b for b, generation in self._worn.items() if b not in official_breeds(generation)
            ]
            fitting = [*self._bodies] or own or [*present]
        else:
            species, slot = read_slot(typed)
            fitting = [b for b in present if b.slot == slot and species in (None, b.species)]
        if not fitting:
            message = (
                f'there is no breed in slot "{typed}" here, only in {listing(sorted(present))}'
            )
            raise CobsmithError(message, self._at)
        if len(fitting) > 1:
            remedy = by(Means.FROM_SLOT, "name the slot to leave", slot=min(fitting).code)
            raise CobsmithError(f"this has slots {listing(sorted(fitting), 8)}", self._at, remedy)
        (old,) = fitting
        if old in official_breeds(present[old]) and not self._force:
            title = breed_title(old, present[old])
            message = f"{title} is an official breed, and other breeds fall back on its files"
            remedy = by(Means.INSIST, "move a breed that only took its slot")
            raise CobsmithError(message, self._at, remedy)
        if old not in self._bodies:
            message = f"only genes and tags change, since no body file of slot {old} is here"
            self.warnings.append(Diagnostic(message, self._at, "move the body files as well"))
        elif old not in self._worn:
            message = f"no genes change, since no genome here wears slot {old}"
            self.warnings.append(Diagnostic(message, self._at, "move the genome as well"))
        return old, present[old]

    def move(
        self, old: Breed, generation: int, typed: str, slots: "list[Slot] | None"
    ) -> BreedMove:
        """`slots` are those of the player's game, if a game was named."""
        species, slot = read_slot(typed)
        if slot == FREE:
            return BreedMove(old, self._free(old, generation, species, slots), generation)
        if slot not in (known := SKELETONS[generation].slots):
            message = f'{titles(games_of(generation)[-1:])} has no slot "{slot}"'
            raise CobsmithError(message, self._at, f"choose from {known[0]} to {known[-1]}")
        new = Breed(species or old.species, slot)
        if new != old:
            self._refuse_taken(new, generation, slots)
        return BreedMove(old, new, generation)

    def _refuse_taken(self, new: Breed, generation: int, slots: "list[Slot] | None") -> None:
        held = (slot.title for slot in slots or () if slot.breed == new and slot.body)
        official = official_breeds(generation).get(new)
        if holder := next(held, official and f"the official breed {official.name}"):
            message = f"slot {new} is taken by {holder}"
            if not self._force:
                raise CobsmithError(message, remedy=either("choose another slot", _ALL_THE_SAME))
            self.warnings.append(Diagnostic(message))
        elif may_be_official(new, generation):
            message = f"slot {new} may be that of an official pack"
            self.warnings.append(Diagnostic(message, remedy="a later letter is safer"))

    def _free(
        self, old: Breed, generation: int, species: Species | None, slots: "list[Slot] | None"
    ) -> Breed:
        if slots is None:
            remedy = by(Means.GAME_FOLDER, "name the game's folder")
            raise CobsmithError("only a game can show which slots are free", remedy=remedy)
        free = (s.breed for s in slots if s.is_free and s.breed not in self._worn | self._bodies)
        return free_slot(old, generation, free, species)
