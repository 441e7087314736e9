"""The members of a zip, and of the zips inside it, within the limits. Nothing is extracted."""

import bz2
import io
import lzma
import stat
import tempfile
import threading
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError, as_error
from cobsmith.files.walk import HEAD_SIZE, Entry, Unreadable, is_clutter, is_zip
from cobsmith.limits import DEFAULT_LIMITS, MIB, Limits
from cobsmith.spans import ByteSource

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_IN_MEMORY_UP_TO = 32 * MIB
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 0x1


def members_of(archive: Entry, limits: Limits = DEFAULT_LIMITS) -> Iterator[Entry | Unreadable]:
    """Every file in `archive`. A zip inside is replaced by its own members."""
    return _Walk(limits).members(archive)


class _Walk:
    """One outermost zip. Its nested zips draw on the same allowance."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._members = 0
        self._bytes = 0

    def members(self, archive: Entry) -> Iterator[Entry | Unreadable]:
        try:
            entries = self._list(archive)
        except (CobsmithError, OSError) as error:
            yield Unreadable(archive.path, as_error(error, archive.path))
            return
        for entry in entries:
            try:
                nested = is_zip(entry.name, entry.head())
            except CobsmithError as error:
                yield Unreadable(entry.path, error)
            else:
                yield from self.members(entry) if nested else [entry]

    def _list(self, archive: Entry) -> list[Entry]:
        at = Location(archive.path)
        self._limits.check("zip_depth", len(archive.members) + 1, "the nesting of zips", at)
        source = archive.open()
        with _explained(archive.path):
            opened = zipfile.ZipFile(_Seekable(source, self._limits, at))
        listed = opened.infolist()
        self._members += len(listed)
        self._bytes += sum(info.file_size for info in listed)
        self._limits.check("zip_members", self._members, "the number of files in the zip", at)
        self._limits.check("zip_bytes", self._bytes, "the zip's inflated size", at)
        entries = []
        for info in listed:
            name = info.filename.replace("\\", "/")
            parts = name.split("/")
            if parts[-1] and not any(map(is_clutter, parts)):
                path = f"{archive.path}/{name}"
                head = partial(_head, opened, info, path)
                content = partial(_content, opened, info, path, self._limits)
                members = (*archive.members, name)
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                size, file = info.file_size, archive.disk_file
                entries.append(Entry(path, parts[-1], size, file, head, content, members, is_link))
        return sorted(entries, key=lambda entry: (entry.folder, entry.name))


def _head(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str) -> bytes:
    head = b""
    for piece in _pieces(archive, info, path, HEAD_SIZE):
        head += piece
        if len(head) >= HEAD_SIZE:
            break
    return head[:HEAD_SIZE]


def _content(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str, limits: Limits
) -> ByteSource:
    limits.check("file_bytes", info.file_size, "the file's size", Location(path))
    pieces = _pieces(archive, info, path, MIB)
    return b"".join(pieces) if info.file_size <= _IN_MEMORY_UP_TO else _Spooled(pieces)


def _pieces(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str, size: int
) -> Iterator[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise FormatError("this file has a password", Location(path), "unzip it yourself first")
    with _explained(path), archive.open(info) as member:
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile puts no cap on what bzip2 or LZMA data inflates to, so feed it in sips.
            size = member.MIN_READ_SIZE = 64  # type: ignore[attr-defined]
        if info.compress_type == zipfile.ZIP_BZIP2:
            member._decompressor = _CappedBzip2(info.file_size)  # type: ignore[attr-defined]
        while piece := member.read(size):
            yield piece


class _CappedBzip2:
    """Even a sip of bzip2 can be 45 MB, so stop at the size that the member states."""

    def __init__(self, size: int) -> None:
        self._decompressor = bz2.BZ2Decompressor()
        self._size = size

    @property
    def eof(self) -> bool:
        return self._decompressor.eof

    def decompress(self, data: bytes) -> bytes:
        return self._decompressor.decompress(data, self._size)


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise FormatError(
            f"the zip needs a feature that cobsmith lacks: {error}",
            Location(path),
            "unzip it yourself first",
        ) from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError) as error:
        raise FormatError(
            f"the zip is damaged or cut short: {error}", Location(path), "download it again"
        ) from None


class _Seekable(io.RawIOBase):
    """A byte source as the stream that zipfile wants, with no handle to keep open."""

    def __init__(self, source: ByteSource, limits: Limits, at: Location) -> None:
        self._source = source
        self._limits = limits
        self._at = at
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, len(self._source))[whence]
        if position < 0:
            raise OSError("an offset lies before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._source[self._position : self._position + len(view)]
        if data.startswith(_DIRECTORY_ENTRY):
            # zipfile builds an object for every member before it says how many there are.
            listed = data.count(_DIRECTORY_ENTRY)
            self._limits.check("zip_members", listed, "the number of files in the zip", self._at)
        view[: len(data)] = data
        self._position += len(data)
        return len(data)


class _Spooled:
    """A large member, kept in a temporary file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as this object
        weakref.finalize(self, self._file.close)
        self._file.writelines(pieces)
        self._size = self._file.tell()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice, /) -> bytes:
        start, stop, _ = part.indices(self._size)
        with self._lock:
            self._file.seek(start)
            return self._file.read(max(0, stop - start))
