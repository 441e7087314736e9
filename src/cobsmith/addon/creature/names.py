"""The blocks that make up a creature. The engine finds each by a name made from its moniker."""

from enum import Enum


class CreatureBlock(Enum):
    """The value is the block's type, the end of its name, and what people call it."""

    HISTORY = "GLST", ".glist.creature", "life history"
    BODY = "CREA", ".creature", "brain and body"
    GENOME = "GENE", ".genetics", "genome"
    PHOTO = "PHOT", ".photo", "photo"

    def __init__(self, block_id: str, ending: str, title: str) -> None:
        self.block_id = block_id
        self.ending = ending
        self.title = title

    def block_name(self, stem: str, root_id: str) -> str:
        """`stem` is a moniker, or a photo's name."""
        return stem + name_suffix(root_id) + self.ending


def name_suffix(root_id: str) -> str:
    """What follows the moniker in the block names of a creature with this type of root block."""
    return "" if root_id in ("EXPC", "SFAM") else f".{root_id}"
