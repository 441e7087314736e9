"""The files under a folder, and the entry that stands for one file on disk or in a zip."""

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import open_bytes
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.spans import ByteSource

HEAD_SIZE = 512

_JUNCTION = 0xA0000003
_CLUTTER = frozenset(
    {".git", ".cobsmith", ".cobsmith-built", "__macosx", ".ds_store", "thumbs.db", "desktop.ini"}
)
_ZIP_BASED = frozenset({".docx", ".xlsx", ".pptx", ".odt", ".ods", ".jar", ".kra", ".ora"})


class Entry(NamedTuple):
    """A file on disk or in a zip."""

    path: str
    """As shown to the user. A member's is its zip's, a slash, and its name in the zip."""
    name: str
    size: int
    disk_file: Path
    """The file itself, or the outermost zip."""
    head: Callable[[], bytes]
    """The first `HEAD_SIZE` bytes."""
    open: Callable[[], ByteSource]
    members: tuple[str, ...] = ()
    """The member's name in each zip on the way in, with forward slashes. Never use as a path."""
    is_link: bool = False
    """Whether it is a member that was zipped as a symbolic link, and so holds only a path."""

    @property
    def folder(self) -> str:
        return self.path[: len(self.path) - len(self.name)]

    def read(self) -> bytes:
        return self.open()[:]


class Unreadable(NamedTuple):
    """A file that could not be read, and was set aside so that the rest could be."""

    path: str
    error: CobsmithError


def is_clutter(name: str) -> bool:
    """Whether a file or folder was left by a system or a tool, not by a person."""
    return name.lower() in _CLUTTER or name.startswith("._")


def is_zip(name: str, head: bytes) -> bool:
    """Whether a file is a zip of other files. Many documents and programs are zips inside."""
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06")) and suffix_of(name) not in _ZIP_BASED


def disk_entry(path: Path, limits: Limits = DEFAULT_LIMITS) -> Entry:
    def head() -> bytes:
        with path.open("rb") as stream:
            return stream.read(HEAD_SIZE)

    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        content = open_bytes(path, limits)  # A pipe can be read only once.
        return Entry(
            str(path), path.name, len(content), path, lambda: content[:HEAD_SIZE], lambda: content
        )
    return Entry(str(path), path.name, status.st_size, path, head, lambda: open_bytes(path, limits))


def files_under(folder: Path) -> Iterator[Path | Unreadable]:
    """The regular files in and below `folder`, in order. Links to folders are not followed."""
    pending = [folder]
    while pending:
        current = pending.pop()
        try:
            with os.scandir(current) as listing:
                found = sorted((e for e in listing if not is_clutter(e.name)), key=lambda e: e.name)
            files = [current / e.name for e in found if e.is_file()]
            pending += [current / e.name for e in found[::-1] if _is_real_folder(e)]
        except OSError as error:
            yield Unreadable(str(current), as_error(error))
        else:
            yield from files


def _is_real_folder(entry: os.DirEntry[str]) -> bool:
    """Not a link, nor a Windows junction, which can lead in a circle just as well."""
    if not entry.is_dir(follow_symlinks=False):
        return False
    return getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) != _JUNCTION
