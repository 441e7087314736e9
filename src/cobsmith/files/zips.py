"""The members of a zip, and of the zips inside it, within the limits. Nothing is extracted."""

import bz2
import copy
import io
import lzma
import stat
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, TYPE_CHECKING

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError, FormatError, PassedOverError, UnextractedError, as_error
from cobsmith.files.spool import Spool
from cobsmith.files.walk import HEAD_SIZE, Entry, Unreadable, is_clutter, is_zip, may_end_in_zip
from cobsmith.files.zip_names import MemberName, member_names
from cobsmith.limits import DEFAULT_LIMITS, MIB, Limits
from cobsmith.remedies import Means, by, either
from cobsmith.spans import ByteSource

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

ENCRYPTED_FLAG = 0x1

_ZSTANDARD = 93
_INFLATERS: dict[int, Callable[[IO[bytes]], IO[bytes]]] = {zipfile.ZIP_BZIP2: bz2.BZ2File}
_DAMAGE = [zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError]
if sys.version_info >= (3, 14):
    with suppress(ImportError):  # Python can be built without it.
        from compression import zstd

        _INFLATERS[_ZSTANDARD] = zstd.ZstdFile
        _DAMAGE.append(zstd.ZstdError)

_METHODS_READ = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, *_INFLATERS}
_METHOD_NAMES = {1: "Shrink", 6: "Implode", 9: "Deflate64", _ZSTANDARD: "Zstandard", 98: "PPMd"}
_UNZIP_FIRST = "unzip it first"
_IN_MEMORY_UP_TO = 32 * MIB
_DIRECTORY_ENTRY = b"PK\x01\x02"


def members_of(archive: Entry, limits: Limits = DEFAULT_LIMITS) -> Iterator[Entry | Unreadable]:
    """Every file in `archive`. A zip inside is replaced by its own members."""
    return _Walk(limits).members(archive)


def holds_zip(entry: Entry, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether a file is a zip, or ends in a zip as a self-extractor does. Nothing is run."""
    head = entry.head()
    if is_zip(entry.name, head):
        return True
    if not may_end_in_zip(entry.name, head) or entry.size > limits.file_bytes:
        return False
    try:
        return bool(_opened(entry, limits).infolist())
    except FormatError:
        return False


def _opened(archive: Entry, limits: Limits) -> zipfile.ZipFile:
    source = archive.open()
    with explaining_damage(archive.path):
        return zipfile.ZipFile(_Seekable(source, limits, Location(archive.path)))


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
                nested = holds_zip(entry, self._limits)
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
        opened = _opened(archive, self._limits)
        listed = opened.infolist()
        self._members += len(listed)
        self._bytes += sum(info.file_size for info in listed)
        self._limits.check("zip_members", self._members, "the number of files in the zip", at)
        self._limits.check("zip_bytes", self._bytes, "the zip's inflated size", at)
        obstacles = [_obstacle(info) for info in listed if info.file_size]
        if obstacles and all(obstacles):
            raise PassedOverError(f"it is a zip that {obstacles[0]}", at, _UNZIP_FIRST)
        names = member_names(listed, self._limits.zip_encoding)
        entries, warning = [], _name_warning(names, self._limits.zip_encoding, at)
        for info, (name, is_assumed) in zip(listed, names, strict=True):
            parts = name.split("/")
            if parts[-1] and not any(map(is_clutter, parts)):
                path = f"{archive.path}/{name}"
                head = partial(_head, opened, info, path)
                content = partial(_content, opened, info, path, self._limits)
                members = (*archive.members, name)
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                size, file = info.file_size, archive.disk_file
                doubt = warning if is_assumed else archive.name_warning
                entries.append(
                    Entry(path, parts[-1], size, file, head, content, members, is_link, doubt)
                )
        return sorted(entries, key=lambda entry: (entry.folder, entry.name))


def _name_warning(names: list[MemberName], tried: str | None, at: Location) -> Diagnostic | None:
    example = next((name.text for name in names if name.is_assumed), None)
    if example is None:
        return None
    encodings = f"neither UTF-8 nor {tried}" if tried else "not UTF-8"
    message = f'the names in this zip are {encodings}, so "{example}" may be garbled'
    return Diagnostic(message, at, either(by(Means.ENCODING, "name their encoding"), _UNZIP_FIRST))


def _obstacle(info: zipfile.ZipInfo) -> str | None:
    """What keeps a sound member from being read, as the predicate of a sentence."""
    if info.flag_bits & ENCRYPTED_FLAG:
        return "has a password"
    if info.compress_type in _METHODS_READ:
        return None
    method = _METHOD_NAMES.get(info.compress_type, f"method {info.compress_type}")
    return f"is compressed with {method}, which cobsmith does not read"


def _head(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str) -> bytes:
    return next(_pieces(archive, info, path, HEAD_SIZE), b"")


def _content(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str, limits: Limits
) -> ByteSource:
    limits.check("file_bytes", info.file_size, "the file's size", Location(path))
    pieces = _pieces(archive, info, path, MIB)
    return b"".join(pieces) if info.file_size <= _IN_MEMORY_UP_TO else Spool().keep_pieces(pieces)


def _pieces(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str, size: int
) -> Iterator[bytes]:
    if obstacle := _obstacle(info):
        if not info.file_size:
            return
        raise UnextractedError(f"it {obstacle}", Location(path), _UNZIP_FIRST)
    with explaining_damage(path):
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
    if info.compress_type != zipfile.ZIP_LZMA:
        return _INFLATERS[info.compress_type](stream)
    header = stream.read(9)  # A version and a length, then the settings.
    properties, dictionary = int.from_bytes(header[4:5]), int.from_bytes(header[5:], "little")
    settings = {"lc": properties % 9, "lp": properties // 9 % 5, "pb": properties // 45}
    # The dictionary is allocated at once, and need not be larger than the content.
    settings |= {"id": lzma.FILTER_LZMA1, "dict_size": min(dictionary, info.file_size)}
    return lzma.LZMAFile(stream, format=lzma.FORMAT_RAW, filters=[settings])


@contextmanager
def explaining_damage(path: str | None) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        message = f"the zip needs a feature that cobsmith lacks: {error}"
        raise UnextractedError(message, Location(path), _UNZIP_FIRST) from None
    except tuple(_DAMAGE) as error:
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
