"""Rules about exported creatures."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from cobsmith.addon.addon import AddOn
from cobsmith.addon.creature.names import CreatureBlock
from cobsmith.claims.records import ClaimKind, key
from cobsmith.diagnostics import Location, Severity, listing
from cobsmith.rules.claim_index import Surroundings
from cobsmith.rules.findings import Fault, Question
from cobsmith.rules.registry import ADDONS, PRAY_GAMES, rule

if TYPE_CHECKING:
    from cobsmith.addon.creature.genome import BreedNeed


@rule(
    "creature-incomplete",
    Severity.ERROR,
    on=ADDONS,
    games=PRAY_GAMES,
    effect="the creature is not offered for import, or importing it fails",
)
def creature_incomplete(addon: AddOn) -> Iterator[Fault]:
    """A creature's file lacks one of its blocks, or one is damaged.

    The game needs the life history, the brain and body, a genome for the creature and for each
    unborn child, and every photo that the history names. It lists the creature by a last block of
    tags, which is the first thing that a download cut short loses.
    """
    creatures = addon.creatures
    for creature in creatures:
        yield from map(Fault.of, creature.faults)
    cores = (CreatureBlock.HISTORY.block_id, CreatureBlock.BODY.block_id)
    if not creatures and (core := next((a for a in addon.assets if a.block_id in cores), None)):
        message = "this is part of a creature, but the block of tags that lists it is missing"
        yield Fault(message, core.location, "download the file again")


@rule(
    "breed-missing",
    Severity.WARNING,
    on=ADDONS,
    games=PRAY_GAMES,
    effect="the creature is drawn with the body parts of another breed",
)
def breed_missing(addon: AddOn) -> Iterator[Question]:
    """A creature's genome asks for a breed slot that the game has no body files in.

    It needs `--game`. A breed that is packed in an installed egg agent counts as present, though
    the game unpacks its files only when the first of its eggs is made.
    """
    for creature in addon.creatures:
        if needs := creature.breeds:
            keys = [key(ClaimKind.BREED_SLOT, str(need.breed)) for need in needs]
            yield Question(keys, partial(_absent_breeds, needs, creature.title, creature.locate()))


def _absent_breeds(
    needs: tuple["BreedNeed", ...], name: str, at: Location, around: Surroundings
) -> Iterator[Fault]:
    absent = [need for need in needs if not around.holders(ClaimKind.BREED_SLOT, need.breed)]
    if absent and around.complete:
        message = f"{name} is drawn with the breed in slot {listing(absent)}, which the game lacks"
        yield Fault(message, at, "install the breed before importing the creature")
