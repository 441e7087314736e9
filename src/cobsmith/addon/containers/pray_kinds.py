"""Which kind of item each type of PRAY tag block is.

Most files hold only agents, so the other kinds are imported when one is met.
"""

from cobsmith.addon.containers.pray_agent import AGENT_IDS, Egg, PrayAgent
from cobsmith.addon.containers.pray_blocks import BlockItem
from cobsmith.formats.tags import TagLists

CREATURE_IDS = frozenset({"EXPC", "DSEX", "SFAM", "DFAM", "warp"})


def item_class(block_id: str, lists: TagLists) -> type[BlockItem]:
    if block_id == "EGGS":
        return Egg
    if block_id in AGENT_IDS:
        return _agent_class(lists)
    if block_id in CREATURE_IDS:
        from cobsmith.addon.creature.creature import Creature

        return Creature
    from cobsmith.addon.containers.pray_message import MESSAGE_CLASSES

    return MESSAGE_CLASSES.get(block_id, BlockItem)


def _agent_class(lists: TagLists) -> type[PrayAgent]:
    """A blueprint has no block type of its own, and is known by its picture and its script."""
    if ("Agent Animation Gallery", "pick-ups") not in lists.strings:
        return PrayAgent
    from cobsmith.addon.containers.pray_agent import Blueprint, is_blueprint_script

    return Blueprint if is_blueprint_script(dict(lists.strings).get("Script 1", "")) else PrayAgent
