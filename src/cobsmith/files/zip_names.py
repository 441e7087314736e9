"""The names of a zip's members, which many zip programs store without saying in which encoding.

Info-ZIP and macOS write UTF-8 and do not flag it. Windows writes the code page of its country.
UTF-8 can be recognised, but names are too short to tell code pages apart: "Käse" from a German
Windows is valid Shift JIS too. So a code page is named by the user, or else assumed and reported.
"""

import re
import struct
import unicodedata
import zlib
from collections.abc import Sequence
from typing import NamedTuple
from zipfile import ZipInfo

from cobsmith import codepage

ASSUMED_ENCODING = "cp437"
"""What the zip standard prescribes, and so what zipfile has used for a name with no flag."""

UTF8_FLAG = 0x800

_UNICODE_PATH_FIELD = 0x7075
_FIELD_HEADER = struct.Struct("<HH")
# The second byte of a Japanese or Chinese character can be a backslash.
_SURE_BACKSLASH = r"(?<![^\0-\x7f])\\"


class MemberName(NamedTuple):
    text: str
    """With forward slashes."""
    is_assumed: bool = False
    """Whether its encoding could not be told."""


def member_names(members: Sequence[ZipInfo], encoding: str | None) -> list[MemberName]:
    """`encoding` is for the names that are not UTF-8."""
    names = {member: _declared_name(member) for member in members}
    undeclared = [member for member, name in names.items() if name is None]
    if undeclared and (decoded := _decode([_stored_name(m) for m in undeclared], encoding)):
        names.update(zip(undeclared, decoded, strict=True))
    return [
        MemberName(name.replace("\\", "/"))
        if name is not None
        else MemberName(re.sub(_SURE_BACKSLASH, "/", _name(member)), is_assumed=True)
        for member, name in names.items()
    ]


def _decode(stored: Sequence[bytes], encoding: str | None) -> list[str] | None:
    # The line end at the start keeps a name from being taken for a byte order mark.
    if codepage.read_saved(b"\n".join([b"", *stored])).encoding == "utf_8":
        # macOS spells é as an e and an accent, which no script does.
        return [unicodedata.normalize("NFC", name.decode()) for name in stored]
    try:
        return [name.decode(encoding) for name in stored] if encoding else None
    except UnicodeError:
        return None


def _name(member: ZipInfo) -> str:
    """On Windows, `filename` has had its backslashes replaced."""
    return member.orig_filename.partition("\0")[0]


def _stored_name(member: ZipInfo) -> bytes:
    return _name(member).encode(ASSUMED_ENCODING)


def _declared_name(member: ZipInfo) -> str | None:
    """The name, if it is ASCII or the zip says how to read it."""
    name = _name(member)
    if member.flag_bits & UTF8_FLAG or name.isascii():
        return name
    # WinRAR and WinZip add the name in UTF-8, after a version and the stored name's checksum.
    # zipfile reads that field only from Python 3.12 on.
    start = struct.pack("<BI", 1, zlib.crc32(_stored_name(member)))
    fields = member.extra
    while len(fields) >= _FIELD_HEADER.size:
        kind, size = _FIELD_HEADER.unpack_from(fields)
        end = _FIELD_HEADER.size + size
        content, fields = fields[_FIELD_HEADER.size : end], fields[end:]
        if kind == _UNICODE_PATH_FIELD and content.startswith(start):
            return content.removeprefix(start).decode(errors="replace").partition("\0")[0] or None
    return None
