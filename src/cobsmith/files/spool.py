"""Keeping large content, such as a build's blocks or a zip's member, in a temporary file."""

import os
import threading
import weakref
from collections.abc import Iterable
from typing import BinaryIO

from cobsmith.limits import MIB
from cobsmith.spans import ByteSource, Span

_ROOM_IN_MEMORY = 32 * MIB


class Spool:
    """Threads may share it. Its file goes when nothing that was kept is in use any more."""

    def __init__(self) -> None:
        self._room, self._size = _ROOM_IN_MEMORY, 0
        self._file: BinaryIO | None = None
        self._lock = threading.Lock()

    def keep(self, content: ByteSource) -> ByteSource:
        """`content` itself while there is room in memory, and after that a copy on disk."""
        if not isinstance(content, bytes):
            return content  # It is on disk already.
        with self._lock:
            if len(content) <= self._room:
                self._room -= len(content)
                return content
        return self.keep_pieces([content])

    def keep_pieces(self, pieces: Iterable[bytes]) -> ByteSource:
        with self._lock:
            file = self._opened()
            start = file.seek(0, os.SEEK_END)
            file.writelines(pieces)
            file.flush()
            self._size = file.tell()
            return Span(self, start, self._size - start)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice, /) -> bytes:
        start, stop, _ = part.indices(self._size)
        with self._lock:
            file = self._opened()
            file.seek(start)
            return file.read(max(0, stop - start))

    def _opened(self) -> BinaryIO:
        if self._file is None:
            from tempfile import TemporaryFile  # Few runs need it.

            self._file = TemporaryFile(prefix="cobsmith-")  # noqa: SIM115 - `finalize` closes it.
            weakref.finalize(self, self._file.close)
        return self._file
