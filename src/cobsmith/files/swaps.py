"""Putting several files in place by renames alone, and taking them back.

Each new file waits under a temporary name. Every old file is renamed aside, and then every new
file is renamed into place. Going back only renames, so it works on a full disk, and it can itself
be cut short and run again. A game's transactions and a folder's transactions both work this way.
"""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.files.digests import digest_of, digest_of_file
from cobsmith.files.temporary import TEMPORARY_SUFFIX

_IN_USE = (5, 32, 33)  # Windows errors: access denied, sharing violation, lock violation.
_PAUSES = (0.02, 0.1, 0.3, 0.6, 1.0)


class Swap(NamedTuple):
    """A file or folder that is added, replaced or removed."""

    path: Path
    staged: Path | None
    """Where the new content waits. None for a removal."""
    aside: Path | None
    """Where the old content goes. None if there is no old content."""
    digest: str | None
    """Of the new content, to tell it from a later edit. With None, any content is taken back."""

    @property
    def is_in_place(self) -> bool:
        """Whether the new content is at `path`."""
        if self.staged is None or os.path.lexists(self.staged) or not os.path.lexists(self.path):
            return False
        return self.digest is None or self.digest == digest_of_entry(self.path)

    @property
    def has_lost_original(self) -> bool:
        """Whether the old content was set aside and has gone, so that there is no way back."""
        if self.aside is None or os.path.lexists(self.aside):
            return False
        return self.is_in_place or not os.path.lexists(self.path)


def swap_in(swaps: Sequence[Swap]) -> None:
    for swap in swaps:
        if swap.aside:
            move(swap.path, swap.aside)
    for swap in swaps:
        if swap.staged:
            move(swap.staged, swap.path)
    sync_folders({swap.path.parent for swap in swaps})


def swap_back(swaps: Sequence[Swap], mark: str) -> list[Diagnostic]:
    """Reverse as much of `swap_in` as was done. Returns a warning for each file kept by `mark`."""
    for swap in swaps:
        if swap.staged and swap.is_in_place:
            move(swap.path, swap.staged)
    olds = [(swap.aside, swap.path) for swap in swaps if swap.aside and os.path.lexists(swap.aside)]
    warnings = [warning for aside, path in olds for warning in put_back(aside, path, mark)]
    sync_folders({swap.path.parent for swap in swaps})
    return warnings


def put_back(aside: Path, path: Path, mark: str) -> list[Diagnostic]:
    """Move old content to its place. Other content that is there is kept as `NAME.mark.kept`."""
    warnings = []
    is_copy = path.is_file() and digest_of_file(path) == digest_of_file(aside)
    if os.path.lexists(path) and not is_copy:
        kept = move(path, path.with_name(f"{path.name}.{mark}.kept"))
        message = f"the original is back, and what was here in its place is kept as {kept.name}"
        warnings.append(Diagnostic(message, Location(str(path))))
    move(aside, path)
    return warnings


def digest_of_entry(path: Path) -> str | None:
    """The digest of a file, or of a folder's names and content."""
    if path.is_symlink() or not path.is_dir():
        return digest_of_file(path)
    entries = [(entry.name, digest_of_entry(entry)) for entry in path.iterdir()]
    return digest_of(ascii(sorted(entries)).encode())


def move(source: Path, target: Path) -> Path:
    """Rename over whatever is there. On Windows, wait out a virus scanner that holds the file."""
    for pause in _PAUSES:
        try:
            return source.replace(target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    return source.replace(target)


def delete(path: Path | None) -> None:
    """Remove a file, a link or a whole folder, if it is there."""
    if path is None or not os.path.lexists(path):
        return
    if path.is_dir() and not path.is_symlink():
        import shutil  # It loads every compression library, which most runs can do without.

        shutil.rmtree(path)
        return
    try:
        path.unlink()
    except PermissionError:  # Windows will not delete a file that is marked read-only.
        if path.is_symlink():
            raise
        path.chmod(0o600)
        path.unlink()


@contextmanager
def new_file(path: Path, like: Path | None = None) -> Iterator[BinaryIO]:
    """A file that is safely on disk when the block ends, with the permissions of `like`."""
    with path.open("xb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
    if like is not None:
        with suppress(OSError):
            path.chmod(like.stat().st_mode & 0o7777)


def sync_folders(folders: Iterable[Path]) -> None:
    """Make renames outlast a power cut, on the systems that let a folder be opened."""
    for folder in folders:
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Report a failure under the name the user gave, not the temporary name."""
    try:
        yield
    except OSError as error:
        if error.filename is None or str(error.filename).endswith(TEMPORARY_SUFFIX):
            error.filename, error.filename2 = str(path), None
        raise
