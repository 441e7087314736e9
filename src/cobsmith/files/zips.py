"""The members of a zip, and of the zips inside it, within the limits. Nothing is extracted."""

import bz2
import copy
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
from typing import IO, TYPE_CHECKING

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
                if nested:
                    yield from self.members(entry)
                else:
                    yield entry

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
    return next(_pieces(archive, info, path, HEAD_SIZE), b"")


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
    with _explained(path):
        if info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with archive.open(info) as member:
                yield from iter(partial(member.read, size), b"")
        else:
            yield from _capped_pieces(archive, info, size)


def _capped_pieces(archive: zipfile.ZipFile, info: zipfile.ZipInfo, size: int) -> Iterator[bytes]:
    """Read a member's data as stored, and inflate it no further than its stated size.

    zipfile caps what a read inflates to only for deflate, and 64 bytes of bzip2 can hold 45 MB.
    """
    stored = copy.copy(info)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, info.compress_size
    del stored.CRC  # It is the checksum of the inflated content.
    left, checksum = info.file_size, 0
    with archive.open(stored) as stream, _inflating(stream, info) as content:
        while piece := content.read(min(size, left)):
            left, checksum = left - len(piece), zlib.crc32(piece, checksum)
            yield piece
    if checksum != info.CRC:
        raise zipfile.BadZipFile("the content does not match its checksum")


def _inflating(stream: IO[bytes], info: zipfile.ZipInfo) -> IO[bytes]:
    if info.compress_type == zipfile.ZIP_BZIP2:
        return bz2.BZ2File(stream)
    if info.compress_type != zipfile.ZIP_LZMA:
        raise NotImplementedError(f"compression method {info.compress_type}")
    header = stream.read(9)  # A version and a length, then the settings.
    properties, dictionary = int.from_bytes(header[4:5]), int.from_bytes(header[5:], "little")
    settings = {"lc": properties % 9, "lp": properties // 9 % 5, "pb": properties // 45}
    # The dictionary is allocated at once, and need not be larger than the content.
    settings |= {"id": lzma.FILTER_LZMA1, "dict_size": min(dictionary, info.file_size)}
    return lzma.LZMAFile(stream, format=lzma.FORMAT_RAW, filters=[settings])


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
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: len(self._source)}
        position = origins[whence] + offset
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
