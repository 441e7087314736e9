"""Reading files within the limits, and large files only as far as they are needed."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from cobsmith import codepage
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, located
from cobsmith.limits import DEFAULT_LIMITS, MIB, Limits
from cobsmith.spans import ByteSource

_READ_WHOLE_UP_TO = 4 * MIB
_WINDOW = 512
_UNSAVED: ContextVar[Mapping[str, bytes] | None] = ContextVar("unsaved", default=None)


class FileBytes:
    """A file that slices like `bytes`.

    It holds no handle between reads, so there is nothing to close, and Windows lets the file be
    replaced. Reading after such a change is an error, never a mix of old and new.
    """

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        status = path.stat()
        self._size, self._modified = status.st_size, status.st_mtime_ns
        self._window = (0, b"")
        """The offset and the bytes of the part that is in memory."""

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice, /) -> bytes:
        start, stop, _ = part.indices(self._size)
        first, held = self._window
        if first <= start and stop <= first + len(held):
            return held[start - first : max(start, stop) - first]
        if stop - start > _WINDOW:
            return self._read(start, stop - start)
        held = self._read(start, _WINDOW)
        self._window = (start, held)
        return held[: max(0, stop - start)]

    def _read(self, start: int, size: int) -> bytes:
        with self._path.open("rb", buffering=_WINDOW) as stream:
            status = os.fstat(stream.fileno())
            if (status.st_size, status.st_mtime_ns) != (self._size, self._modified):
                raise CobsmithError(
                    "the file changed while it was in use",
                    Location(str(self._path)),
                    "open it again",
                )
            stream.seek(start)
            return stream.read(size)

    def detach_from(self, path: Path) -> None:
        """Load the content if it comes from `path`, which is about to be replaced."""
        if same_file(self._path, path):
            self._window = (0, self[:])


@contextmanager
def as_if_saved(contents: Mapping[Path, bytes]) -> Iterator[None]:
    """Within the block, these contents are read in place of the files, which must exist."""
    token = _UNSAVED.set({os.path.realpath(path): data for path, data in contents.items()})
    try:
        yield
    finally:
        _UNSAVED.reset(token)


def unsaved_content(path: Path) -> bytes | None:
    contents = _UNSAVED.get()
    return contents.get(os.path.realpath(path)) if contents else None


def open_bytes(path: Path, limits: Limits = DEFAULT_LIMITS) -> ByteSource:
    """The content of a file; a large file is read on demand."""
    if (unsaved := unsaved_content(path)) is not None:
        return unsaved
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise CobsmithError("this is a folder, not a file", Location(str(path)))
    limits.check("file_bytes", status.st_size, "the file's size", Location(str(path)))
    if status.st_size > _READ_WHOLE_UP_TO:
        return FileBytes(path)
    if stat.S_ISREG(status.st_mode):
        return path.read_bytes()
    with path.open("rb") as stream, located(str(path)):
        return read_stream(stream, limits)


def read_bytes(path: Path, limits: Limits = DEFAULT_LIMITS) -> bytes:
    return open_bytes(path, limits)[:]


def read_text(path: Path, limits: Limits = DEFAULT_LIMITS) -> str:
    """A text file, however it was saved. Line ends are left alone."""
    with located(str(path)):
        return codepage.decode_saved(read_bytes(path, limits))


def read_stream(stream: BinaryIO, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """The rest of a stream of unknown length."""
    pieces, size = [], 0
    while piece := stream.read(_READ_WHOLE_UP_TO):
        size += len(piece)
        limits.check("file_bytes", size, "the file's size")
        pieces.append(piece)
    return b"".join(pieces)


def same_file(first: Path, second: Path) -> bool:
    """Whether both exist and are one file, through whatever links or spelling."""
    try:
        return first.samefile(second)
    except OSError:
        return False


def holds(path: Path, content: bytes) -> bool:
    """Whether `path` is a file with exactly this content."""
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
