"""Which kind of item each type of PRAY tag block is."""

from cobsmith.addon.pray_agent import AGENT_IDS, Egg, PrayAgent
from cobsmith.addon.pray_blocks import BlockItem


def item_class(block_id: str) -> type[BlockItem]:
    if block_id == "EGGS":
        return Egg
    return PrayAgent if block_id in AGENT_IDS else BlockItem
