"""User ids, and the record that pairs an id with a nickname."""

import re
import struct
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.errors import FormatError
from cobsmith.formats.binary import Reader
from cobsmith.remedies import Means, by, joined

_RECORD = struct.Struct("<6I")


class UserId(NamedTuple):
    """An account on one server, written like `27+1`."""

    uid: int
    hid: int

    def __str__(self) -> str:
        return f"{self.uid}+{self.hid}"

    @classmethod
    def parse(cls, text: str) -> "UserId":
        found = re.fullmatch(r"\s*([0-9]{1,10})\s*\+\s*([0-9]{1,5})\s*", text)
        # The game prints both parts as signed numbers, and a minus sign breaks its file names.
        if not found or not (0 < int(found[1]) < 1 << 31 and 0 < int(found[2]) < 1 << 15):
            raise FormatError(
                f'"{text}" is not a user id',
                remedy=joined(
                    "; ", "an id looks like 27+1", by(Means.WHO, "list the users online")
                ),
            )
        return cls(int(found[1]), int(found[2]))


NOBODY = UserId(0, 0)


class User(NamedTuple):
    id: UserId
    nickname: str


def wire_id(uid: int, hid_field: int) -> UserId:
    """The HID has four bytes on the wire, and real peers leave junk in the upper two."""
    return UserId(uid, hid_field & 0xFFFF)


def read_id(reader: Reader, field: str) -> UserId:
    return wire_id(reader.u32(field), reader.u32(field))


def write_id(user: UserId) -> bytes:
    return struct.pack("<2I", *user)


def read_user(reader: Reader) -> User:
    """The game shows only the nickname, so the first and last names are passed over."""
    reader.u32("the user record's length")
    user = read_id(reader, "the user id")
    first, last, nickname = (reader.u32("a name's length") for _ in range(3))
    reader.take(first + last, "the full name")
    return User(user, codepage.decode(reader.take(nickname, "the nickname")))


def write_user(user: User) -> bytes:
    nickname = codepage.encode(user.nickname, "the nickname")
    return _RECORD.pack(_RECORD.size + len(nickname), *user.id, 0, 0, len(nickname)) + nickname
