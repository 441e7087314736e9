"""Copying a zip with some members renamed, replaced or removed. The rest go back as stored.

zipfile can only inflate a member and deflate it again, which is slow, and it would respell a name
that is not UTF-8. So it lists the members, and their records are copied here.
"""

import struct
import zipfile
import zlib
from collections.abc import Mapping
from io import BytesIO
from typing import IO, NamedTuple

from cobsmith.errors import FormatError
from cobsmith.files.zip_names import UTF8_FLAG, member_names
from cobsmith.files.zips import ENCRYPTED_FLAG, explaining_damage
from cobsmith.limits import Limits

_LOCAL = struct.Struct("<4sHHHHHIIIHH")
_SIZES = struct.Struct("<4sIII")
_CENTRAL = struct.Struct("<4sBBHHHHHIIIHHHHHII")
_END = struct.Struct("<4s4xHHIIH")
_SIZES_FOLLOW_FLAG = 0x8
_MOST_MEMBERS = 0xFFFF
_UNZIP_FIRST = "unzip it first"


class MemberEdit(NamedTuple):
    name: str | None = None
    """The new name within its folder."""
    content: bytes | None = None


Edits = Mapping[str, MemberEdit | None]
"""By the member's path, which may lead into a zip inside. None removes the member."""


def edit_zip(source: IO[bytes], target: IO[bytes], edits: Edits, limits: Limits) -> None:
    """`source` has passed the limits, and `target` is empty. One member is in memory at a time."""
    with explaining_damage(None):
        archive = zipfile.ZipFile(source)
    members, directory, unused = archive.infolist(), list[bytes](), set(edits)
    if len(members) > _MOST_MEMBERS:
        raise FormatError("the zip has too many files to change", remedy=_UNZIP_FIRST)
    source.seek(0)  # A self-extractor's program comes before the first member.
    target.write(source.read(min((member.header_offset for member in members), default=0)))
    for member, (path, _) in zip(members, member_names(members, limits.zip_encoding), strict=True):
        edit = edits.get(path, MemberEdit())
        inner = {at: each for at, each in edits.items() if at.startswith(f"{path}/")}
        unused -= {path, *inner}
        if inner:
            edit = MemberEdit(content=_edited_inner_zip(archive, member, path, inner, limits))
        if edit is not None:
            local, central = _records(member, _stored(source, member), path, edit, target.tell())
            target.write(local)
            directory.append(central)
    if unused:
        raise FormatError(f"{min(unused)} is not in this zip", remedy=_UNZIP_FIRST)
    sizes = (len(directory), len(directory), sum(map(len, directory)), target.tell())
    end = _END.pack(b"PK\5\6", *sizes, len(archive.comment))
    target.writelines([*directory, end, archive.comment])


def edited_zip(data: bytes, edits: Edits, limits: Limits) -> bytes:
    edited = BytesIO()
    edit_zip(BytesIO(data), edited, edits, limits)
    return edited.getvalue()


def _edited_inner_zip(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str, edits: Edits, limits: Limits
) -> bytes:
    # zipfile stops at the stated size only for these methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FormatError(f"{path} is compressed in an unusual way", remedy=_UNZIP_FIRST)
    with explaining_damage(None):
        data = archive.read(member)
    return edited_zip(data, {at.removeprefix(f"{path}/"): e for at, e in edits.items()}, limits)


def _stored(source: IO[bytes], member: zipfile.ZipInfo) -> bytes:
    source.seek(member.header_offset)
    header = source.read(_LOCAL.size)
    if len(header) == _LOCAL.size and header.startswith(b"PK\3\4"):
        *_, name_size, extra_size = _LOCAL.unpack(header)
        source.seek(member.header_offset + _LOCAL.size + name_size + extra_size)
        if len(stored := source.read(member.compress_size)) == member.compress_size:
            return stored
    raise FormatError(f"the zip is damaged at {member.filename}", remedy="download it again")


def _records(
    member: zipfile.ZipInfo, stored: bytes, path: str, edit: MemberEdit, offset: int
) -> tuple[bytes, bytes]:
    """The member itself, and its entry in the directory."""
    flags, method = member.flag_bits, member.compress_type
    checksum, size = member.CRC, member.file_size
    name = member.orig_filename.encode("utf-8" if flags & UTF8_FLAG else "cp437")
    if edit.name is not None:
        old = path.rpartition("/")[2]
        if name.endswith(old.encode()):
            name = name.removesuffix(old.encode()) + edit.name.encode()
        else:
            name, flags = (path.removesuffix(old) + edit.name).encode(), flags | UTF8_FLAG
    if edit.content is not None:
        stored = zlib.compress(edit.content, wbits=-zlib.MAX_WBITS)
        flags, method = flags & UTF8_FLAG, zipfile.ZIP_DEFLATED
        checksum, size = zlib.crc32(edit.content), len(edit.content)
    # A password is checked in a way that depends on the flags, and on AES's extra field.
    is_encrypted = flags & ENCRYPTED_FLAG
    flags, extra = (flags, member.extra) if is_encrypted else (flags & ~_SIZES_FOLLOW_FLAG, b"")
    year, month, day, hour, minute, second = member.date_time
    time, date = hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day
    version, sizes = max(member.extract_version, 20), (checksum, len(stored), size)
    shared = (version, flags, method, time, date, *sizes, len(name))
    made_by = (member.create_version, member.create_system)
    ending = (len(member.comment), 0, member.internal_attr, member.external_attr, offset)
    central = _CENTRAL.pack(b"PK\1\2", *made_by, *shared, len(member.extra), *ending)
    local = _LOCAL.pack(b"PK\3\4", *shared, len(extra)) + name + extra + stored
    if flags & _SIZES_FOLLOW_FLAG:
        local += _SIZES.pack(b"PK\7\10", *sizes)
    return local, central + name + member.extra + member.comment
