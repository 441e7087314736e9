"""A zip with some members renamed or replaced. Every other member goes back as it was stored.

zipfile can only inflate a member and deflate it again, which is slow, and it would respell a name
that is not UTF-8. So it lists the members, and their records are copied here.
"""

import io
import struct
import zipfile
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from cobsmith.errors import FormatError
from cobsmith.files.zip_names import member_names
from cobsmith.limits import Limits

_LOCAL = struct.Struct("<4sHHHHHIIIHH")
_CENTRAL = struct.Struct("<4sBBHHHHHIIIHHHHHII")
_END = struct.Struct("<4s4xHHIIH")
_SIZES_FOLLOW, _UTF_8 = 0x8, 0x800
_MOST_MEMBERS = 0xFFFF


class MemberEdit(NamedTuple):
    name: str | None = None
    """The new name within its folder."""
    content: bytes | None = None


def edit_zip(data: bytes, edits: Mapping[tuple[str, ...], MemberEdit], limits: Limits) -> bytes:
    """`edits` are by `Entry.members`, so they reach into nested zips. `data` is a sound zip."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if len(members) > _MOST_MEMBERS:
            raise FormatError("the zip has too many files to change", remedy="unzip it first")
        # A self-extractor's program comes before the first member.
        body = bytearray(data[: min(member.header_offset for member in members)])
        directory = bytearray()
        for member, name in zip(members, member_names(members, limits.zip_encoding), strict=True):
            edit = edits.get((name.text,), MemberEdit())
            if inner := {at[1:]: e for at, e in edits.items() if at[0] == name.text and at[1:]}:
                edit = MemberEdit(content=edit_zip(archive.read(member), inner, limits))
            local, central = _records(member, _stored(data, member), name.text, edit, len(body))
            body += local
            directory += central
        sizes = (len(members), len(members), len(directory), len(body), len(archive.comment))
        return bytes(body + directory + _END.pack(b"PK\5\6", *sizes) + archive.comment)


def _stored(data: bytes, member: zipfile.ZipInfo) -> bytes:
    *_, name_size, extra_size = _LOCAL.unpack_from(data, member.header_offset)
    start = member.header_offset + _LOCAL.size + name_size + extra_size
    return data[start : start + member.compress_size]


def _records(
    member: zipfile.ZipInfo, stored: bytes, path: str, edit: MemberEdit, offset: int
) -> tuple[bytes, bytes]:
    """The member itself, and its entry in the directory."""
    flags, method = member.flag_bits & ~_SIZES_FOLLOW, member.compress_type
    checksum, size = member.CRC, member.file_size
    name = member.orig_filename.encode("utf-8" if flags & _UTF_8 else "cp437")
    if edit.name is not None:
        old = path.rpartition("/")[2]
        if name.endswith(old.encode()):
            name = name.removesuffix(old.encode()) + edit.name.encode()
        else:
            name, flags = (path.removesuffix(old) + edit.name).encode(), flags | _UTF_8
    if edit.content is not None:
        stored = zlib.compress(edit.content, wbits=-zlib.MAX_WBITS)
        flags, method = flags & _UTF_8, zipfile.ZIP_DEFLATED
        checksum, size = zlib.crc32(edit.content), len(edit.content)
    year, month, day, hour, minute, second = member.date_time
    time, date = hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day
    version = max(member.extract_version, 20)
    shared = (version, flags, method, time, date, checksum, len(stored), size, len(name))
    made_by = (member.create_version, member.create_system)
    ending = (len(member.comment), 0, member.internal_attr, member.external_attr, offset)
    central = _CENTRAL.pack(b"PK\1\2", *made_by, *shared, len(member.extra), *ending)
    local = _LOCAL.pack(b"PK\3\4", *shared, 0)
    return local + name + stored, central + name + member.extra + member.comment
