"""Deciding whether a PRAY file is safe to hand to a game, and rebuilding it if so.

The relay vets what it is sent. The client vets again, because it may be talking to any server.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.users import User
from cobsmith.formats.pray import TAG_IDS, Block, read_pray
from cobsmith.limits import Limits
from cobsmith.warp import creatures
from cobsmith.warp.blocks import OpenBlock, pack
from cobsmith.warp.mail import MAIL, NAME_ENDINGS, vet_letter
from cobsmith.warp.vetting.creature import vet_creature


class ParcelKind(StrEnum):
    MAIL = "mail"
    CHAT = "chat"
    CREATURE = "creature"


@dataclass(frozen=True)
class Parcel:
    """A PRAY file that has been vetted and rebuilt."""

    kind: ParcelKind
    pray: bytes
    title: str
    """A mail's subject, a line of chat, or a creature's name."""


def vet(pray: bytes, sender: User, limits: Limits) -> Parcel:
    """Raises a `CobsmithError` that says what is wrong."""
    limits.check("file_bytes", len(pray), "the message's size")
    stored = read_pray(pray, limits).blocks
    kind = _kind_of(stored)
    _check_names(stored)
    tag_bytes = sum(block.content_size for block in stored if block.id in TAG_IDS)
    limits.check("tag_bytes", tag_bytes, "the size of the message's text")
    blocks = [OpenBlock.of(block) for block in stored]
    if kind is ParcelKind.CREATURE:
        blocks, title = vet_creature(blocks, limits)
    else:
        share = replace(limits, tags=limits.tags // len(blocks))
        blocks = [vet_letter(block, sender, share) for block in blocks]
        tags = blocks[0].strings(limits)
        title = tags.get("Subject") or tags.get("Chat Message") or tags.get("Request Type") or ""
    rebuilt = pack(blocks)
    limits.check("file_bytes", len(rebuilt), "the message's size")
    return Parcel(kind, rebuilt, title)


def _kind_of(blocks: list[Block]) -> ParcelKind:
    for block in blocks:
        if block.id not in NAME_ENDINGS and block.id not in creatures.BLOCK_IDS:
            raise CobsmithError(
                f'the {block.id} block "{block.name}" may not be sent over the Warp'
            )
    ids = {block.id for block in blocks}
    if not ids:
        raise CobsmithError("the message has no blocks")
    if ids <= creatures.BLOCK_IDS:
        return ParcelKind.CREATURE
    if ids & creatures.BLOCK_IDS:
        raise CobsmithError("the message mixes a creature with mail or chat")
    return ParcelKind.MAIL if MAIL in ids else ParcelKind.CHAT


def _check_names(blocks: list[Block]) -> None:
    seen = set()
    for block in blocks:
        if not block.after_name:
            raise CobsmithError(f"the name of a {block.id} block has no end")
        if block.name in seen:
            raise CobsmithError(f'two blocks are named "{block.name}"')
        seen.add(block.name)
