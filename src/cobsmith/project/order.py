"""The order of blocks: agents first, then files, unless a table states its `position`.

A position belongs to its table, so it survives a renaming and the deletion of any file.
"""

from collections.abc import Sequence
from typing import TypeVar

from cobsmith.project.manifest import Table
from cobsmith.project.writer import Keys

_T = TypeVar("_T")


def position_keys(positions: Sequence[int]) -> list[Keys]:
    """For tables in the order they will be read, whose blocks stood at these indexes."""
    usual = list(positions) == list(range(len(positions)))
    return [{} if usual else {"position": position + 1} for position in positions]


def arrange(tabled: Sequence[tuple[Table, _T]], files: Sequence[_T]) -> list[_T]:
    placed = [(table.integer("position", 0, 0, 2**31), block) for table, block in tabled]
    blocks = [*(block for position, block in placed if not position), *files]
    for position, block in sorted(placed, key=lambda pair: pair[0]):
        if position:
            blocks.insert(position - 1, block)
    return blocks
