"""Rules about exported creatures."""

from collections.abc import Iterator

from cobsmith.addon.addon import AddOn
from cobsmith.addon.creature.names import CreatureBlock
from cobsmith.diagnostics import Severity
from cobsmith.rules.findings import Fault
from cobsmith.rules.registry import ADDONS, PRAY_GAMES, rule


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
