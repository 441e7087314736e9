"""A creature's root block: turning an export into a traveller, and turning a traveller back.

Only names and the root's tags differ between the two. The history, body, genomes and photos go
through untouched.
"""

from contextlib import suppress
from dataclasses import replace

from cobsmith.addon.creature.names import CreatureBlock, name_suffix
from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.users import UserId
from cobsmith.formats.pray import MAGIC, Block, PrayFile, read_pray, write_pray
from cobsmith.limits import Limits
from cobsmith.warp.blocks import OpenBlock, pack

ROOT = "warp"
BLOCK_IDS = frozenset({ROOT, *(block.block_id for block in CreatureBlock)})

_DS_ROOTS = ("DSEX", "DFAM", ROOT)
_C3_ROOTS = ("EXPC", "SFAM")
_REJECT = "Pray Extra reject"
_NOT_DELIVERED = 4


def as_outgoing(export: bytes, sender: UserId, limits: Limits) -> bytes:
    blocks = read_pray(export, limits).blocks if export.startswith(MAGIC) else []
    roots = [block for block in blocks if block.id in _DS_ROOTS]
    if len(roots) != 1:
        raise _why_not_sendable(blocks, len(roots))
    (root,) = roots
    old, new = name_suffix(root.id), name_suffix(ROOT)
    opened = [
        replace(OpenBlock.of(block), name=block.name.replace(old, new, 1)) for block in blocks
    ]
    tags = _journey_tags(sender, reject=0)
    return pack(
        replace(block.with_tags(tags, limits), id=ROOT) if block.id == root.id else block
        for block in opened
    )


def as_returned(pray: bytes, meant_for: UserId, limits: Limits) -> bytes | None:
    """The creature marked as Natsue marks a returned creature. None if there is no creature.

    It goes only to the game that sent it, so it is returned however faulty, as it was stored.
    """
    try:
        blocks = [block for block in read_pray(pray).blocks if block.id in BLOCK_IDS]
    except CobsmithError:
        return None
    if not any(block.id in (ROOT, CreatureBlock.BODY.block_id) for block in blocks):
        return None
    with suppress(CobsmithError):  # A root that cannot be read goes back without the mark.
        if root := _root_of(blocks, limits):
            marked = OpenBlock.of(root).with_tags(_journey_tags(meant_for, _NOT_DELIVERED), limits)
            blocks[blocks.index(root)] = root.with_content(marked.content)
    return write_pray(PrayFile(blocks))


def is_returned(pray: bytes, limits: Limits) -> bool:
    """Whether it is a creature that is marked as having been sent back."""
    return _returned_root(pray, limits) is not None


def is_return_of(arrived: bytes, sent: bytes, limits: Limits) -> bool:
    root, own = _returned_root(arrived, limits), _root_of(read_pray(sent, limits).blocks, limits)
    return root is not None and own is not None and root.name == own.name


def _returned_root(pray: bytes, limits: Limits) -> Block | None:
    try:
        root = _root_of(read_pray(pray, limits).blocks, limits)
        return root if root and OpenBlock.of(root).integers(limits).get(_REJECT) else None
    except CobsmithError:
        return None


def _root_of(blocks: list[Block], limits: Limits) -> Block | None:
    root = next((block for block in blocks if block.id == ROOT), None)
    if root is not None:
        limits.check("tag_bytes", root.content_size, "the size of the creature's tags")
    return root


def _journey_tags(user: UserId, reject: int) -> dict[str, int | str]:
    return {_REJECT: reject, "Pray Extra foe": 0, "Last Network User": str(user)}


def _why_not_sendable(blocks: list[Block], roots: int) -> CobsmithError:
    if roots:
        return CobsmithError(f"the file holds {roots} creatures", remedy="export each on its own")
    if any(block.id in _C3_ROOTS for block in blocks):
        return CobsmithError(
            "this creature is from Creatures 3, and the Warp carries those of Docking Station",
            remedy="import it into Docking Station, and export it from there",
        )
    return CobsmithError(
        "this is not an exported creature",
        remedy="choose a .ds.creature file from Docking Station's My Creatures folder",
    )
