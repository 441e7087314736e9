"""Mail, chat and invitations to chat: blocks of tags that say who they are from."""

from datetime import datetime

from cobsmith.formats.netbabel.users import User
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.warp.blocks import OpenBlock, pack

MAIL = "MESG"
NAME_ENDINGS = {MAIL: "message", "REQU": "request", "CHAT": "chatmessage"}
"""By the id of each kind of block that a letter can be."""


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
