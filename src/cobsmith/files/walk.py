"""The files under a folder, and the entry that stands for one file on disk or in a zip."""

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError, PassedOverError, as_error
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import open_bytes
from cobsmith.files.recovery import recover_in_passing
from cobsmith.files.temporary import is_temporary
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.spans import ByteSource

HEAD_SIZE = 512

_JUNCTION = 0xA0000003
_CLUTTER = frozenset(
    {".git", ".cobsmith", ".cobsmith-built", "__macosx", ".ds_store", "thumbs.db", "desktop.ini"}
)
# A zip that was meant to span several disks, but fitted on one, has a marker before its start.
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06", b"PK00PK", b"PK\x07\x08PK")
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
    name_warning: Diagnostic | None = None
    """Set if `path` may be garbled. The members of one zip share one warning."""

    @property
    def folder(self) -> str:
        return self.path[: len(self.path) - len(self.name)]

    def read(self) -> bytes:
        return self.open()[:]


class Unreadable(NamedTuple):
    """A file that could not be read, and was set aside so that the rest could be."""

    path: str
    error: CobsmithError

    @property
    def is_passed_over(self) -> bool:
        """Whether it is of a kind that cobsmith does not read, rather than damaged or too large."""
        return isinstance(self.error, PassedOverError)


def is_clutter(name: str) -> bool:
    """Whether a file or folder was left by a system or a tool, not by a person."""
    return name.lower() in _CLUTTER or name.startswith("._") or is_temporary(name)


def is_zip(name: str, head: bytes) -> bool:
    """Whether a file is a zip of other files. Many documents and programs are zips inside."""
    return head.startswith(_ZIP_STARTS) and suffix_of(name) not in _ZIP_BASED


def may_end_in_zip(name: str, head: bytes) -> bool:
    """Whether a zip may follow other bytes: a self-extractor's program, or a server's chatter."""
    return head.startswith(b"MZ") or suffix_of(name) == ".zip"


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
    return (file for file in walk(folder) if isinstance(file, Path) or not file.is_passed_over)


def walk(folder: Path) -> Iterator[Path | Unreadable]:
    """Like `files_under`, but it also names the links that it passes over."""
    pending = [folder]
    while pending:
        current = pending.pop()
        try:
            recover_in_passing(current)
            with os.scandir(current) as listing:
                found = sorted((e for e in listing if not is_clutter(e.name)), key=lambda e: e.name)
            files = [file for e in found if (file := _as_file(current / e.name, e))]
            pending += [current / e.name for e in found[::-1] if _is_real_folder(e)]
        except (OSError, CobsmithError) as error:
            yield Unreadable(str(current), as_error(error))
        else:
            yield from files


def _as_file(path: Path, entry: os.DirEntry[str]) -> Path | Unreadable | None:
    """None for a real folder, a pipe or a device."""
    if entry.is_file(follow_symlinks=False):
        return path
    if _is_real_folder(entry) or not (entry.is_symlink() or entry.is_dir()):
        return None
    # The methods of a `Path` and a `DirEntry` raise for some links, which would hide the folder.
    if os.path.isfile(path):  # noqa: PTH113
        return path
    if os.path.isdir(path):  # noqa: PTH112
        reason, remedy = "it is a link to a folder, which is not followed", "name it by itself"
    else:
        reason, remedy = "it is a link that leads to no file", None
    return Unreadable(str(path), PassedOverError(reason, Location(str(path)), remedy))


def _is_real_folder(entry: os.DirEntry[str]) -> bool:
    """Not a link, nor a Windows junction, which can lead in a circle just as well."""
    if not entry.is_dir(follow_symlinks=False):
        return False
    return getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) != _JUNCTION
