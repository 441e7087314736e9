"""Mail, chat and invitations to chat: blocks of tags that say who they are from."""

import hashlib
import re
from dataclasses import replace
from datetime import datetime

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.users import User
from cobsmith.formats.pray import read_pray
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.limits import Limits
from cobsmith.warp.blocks import OpenBlock, pack

MAIL = "MESG"
NAME_ENDINGS = {MAIL: "message", "REQU": "request", "CHAT": "chatmessage"}
"""By the id of each kind of block that a letter can be."""

_BOUNCE = "ERR: "
_STAMP_DIGITS = 14
_LIKE_A_FILE_OR_AGENT = re.compile(r"[.\s/\\]")


def stamp_of(time: datetime) -> int:
    """The digits for a block's name: the date, then tenths of a second since midnight.

    The game writes hours, minutes and seconds there. A program can send twice in one second, and
    the recipient would see only one of two blocks with the same name.
    """
    seconds = (time.hour * 60 + time.minute) * 60 + time.second
    return int(f"{time:%Y%m%d}{seconds * 10 + time.microsecond // 100_000:06}")


def compose_mail(sender: User, subject: str, text: str, time: datetime, stamp: int) -> bytes:
    strings = [
        ("Date Sent", f"{time:%Y%m%d%H%M%S}"),
        ("Message", text),
        ("Sender Nickname", sender.nickname),
        ("Sender UserID", str(sender.id)),
        ("Subject", subject),
    ]
    name = f"{sender.id}{stamp}_{NAME_ENDINGS[MAIL]}"
    return pack([OpenBlock(MAIL, name, write_tags(TagLists(strings=strings)))])


def bounce_reason(pray: bytes, subject: str, limits: Limits) -> str | None:
    """The reason, if `pray` is the mail by which Natsue refuses a mail with this subject."""
    try:
        for block in read_pray(pray, limits).blocks:
            if block.id == MAIL:
                limits.check("tag_bytes", block.content_size, "the size of the message's text")
                tags = OpenBlock.of(block).strings(limits)
                if tags.get("Subject", "").strip() == (_BOUNCE + subject).strip():
                    return " ".join(tags.get("Message", "").split()) or "it gave no reason"
    except CobsmithError:
        pass  # It stays in the inbox, where `receive` says what is wrong with it.
    return None


def vet_letter(letter: OpenBlock, sender: User, limits: Limits) -> OpenBlock:
    """The letter with its true sender, under a name that can hide no other block."""
    changes = {"Sender UserID": str(sender.id), "Sender Nickname": sender.nickname}
    return replace(letter.with_tags(changes, limits), name=_harmless_name(letter, sender))


def _harmless_name(letter: OpenBlock, sender: User) -> str:
    """The game finds a block by its name alone, among the blocks of every installed file."""
    uid, hid = sender.id
    if re.fullmatch(rf"{uid}(\+{hid})?[0-9]{{{_STAMP_DIGITS}}}_[A-Za-z_]+", letter.name):
        return letter.name
    if _LIKE_A_FILE_OR_AGENT.search(letter.name):
        raise CobsmithError(f'the {letter.id} block "{letter.name}" is named like a file or agent')
    # Other programs name their letters freely. The same letter must always get the same name.
    digest = hashlib.sha256(letter.name.encode() + b"\0" + letter.content).digest()
    stamp = int.from_bytes(digest) % 10**_STAMP_DIGITS
    ending = "chatupdate" if letter.name.endswith("_chatupdate") else NAME_ENDINGS[letter.id]
    return f"{sender.id}{stamp:0{_STAMP_DIGITS}}_{ending}"
