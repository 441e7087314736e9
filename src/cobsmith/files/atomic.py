"""Writes that either happen whole or not at all.

Everything is written under a temporary name beside its target, then renamed. That name has an
extension which no game scans, so a running game never meets a half-written add-on.
"""

import os
import stat
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from cobsmith.diagnostics import Location
from cobsmith.errors import OverwriteError
from cobsmith.remedies import Means, by, either

TEMPORARY_SUFFIX = ".cobsmith-tmp"

_IN_USE = (5, 32, 33)  # Windows errors: access denied, sharing violation, lock violation.
_PAUSES = (0.02, 0.1, 0.3, 0.6, 1.0)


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


def refuse_existing(path: Path, *, force: bool) -> None:
    """Raise unless `path` is free, an empty folder, or the user said to replace it."""
    if force or not os.path.lexists(path) or (path.is_dir() and not any(path.iterdir())):
        return
    remedy = either("choose another name", by(Means.OVERWRITE, "replace it"))
    raise OverwriteError("this already exists", Location(str(path)), remedy)


def refuse_file(folder: Path) -> None:
    """Raise if something else is where `folder` is to be."""
    if folder.exists() and not folder.is_dir():
        raise OverwriteError("this is a file, not a folder", Location(str(folder)))


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` when the block ends without an error."""
    with _replacing(path) as temporary, _synced(temporary) as stream:
        yield stream


def write_file(path: Path, content: bytes | Iterable[bytes]) -> None:
    write_files({path: content})


def write_files(contents: Mapping[Path, bytes | Iterable[bytes]]) -> None:
    """Write files that belong together. No file is replaced until all are safely on disk."""
    with ExitStack() as renames:
        for path, content in contents.items():
            with _synced(renames.enter_context(_replacing(path))) as stream:
                stream.writelines([content] if isinstance(content, bytes) else content)


@contextmanager
def staged_folder(path: Path) -> Iterator[Path]:
    """An empty folder whose content moves to `path` when the block ends without an error.

    If `path` exists, it and the folders directly in it keep every entry that was not staged.
    A folder further down, such as a sprite's frames, is replaced whole.
    """
    path = path.resolve()
    refuse_file(path)
    with _parents_of(path):
        staging = _temporary_name(path if path.exists() else path.parent)
        with _blamed_on(path):
            staging.mkdir()
        try:
            yield staging
            if path.exists():
                _swap_entries(staging, path)
            else:
                move(staging, path)
        finally:
            _discard(staging)


def replacements(staging: Path, folder: Path) -> list[tuple[Path, Path]]:
    """Each staged entry, and the place in `folder` that `staged_folder` will give it."""
    entries: list[Path] = []
    for entry in sorted(staging.iterdir()):
        twin = folder / entry.name
        merges = entry.is_dir() and twin.is_dir() and not twin.is_symlink()
        entries += sorted(entry.iterdir()) if merges else [entry]
    return [(entry, folder / entry.relative_to(staging)) for entry in entries]


def sync_folders(folders: Iterable[Path]) -> None:
    """Make renames outlast a power cut, on the systems that let a folder be opened."""
    for folder in folders:
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _swap_entries(staging: Path, folder: Path) -> None:
    displaced = _temporary_name(folder)
    displaced.mkdir()
    with ExitStack() as undo:
        undo.callback(displaced.rmdir)
        for number, (entry, target) in enumerate(replacements(staging, folder)):
            if os.path.lexists(target):
                aside = move(target, displaced / str(number))
                undo.callback(move, aside, target)
            move(entry, target)
            undo.callback(move, target, entry)
        undo.pop_all()
    _discard(displaced)


def _discard(folder: Path) -> None:
    if folder.exists():
        import shutil  # It loads every compression library, which most runs can do without.

        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    if path.is_dir():
        raise OverwriteError("this is a folder", Location(str(path)), "name a file to write")
    with _parents_of(path), _blamed_on(path):
        temporary = _temporary_name(path.parent)
        try:
            yield temporary
            with suppress(OSError):
                temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            move(temporary, path)
        finally:
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("xb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _parents_of(path: Path) -> Iterator[None]:
    """Make the missing folders above `path`, and take them away again after a failure."""
    missing = [parent for parent in path.parents if not parent.exists()]
    if missing:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for parent in missing:
            with suppress(OSError):
                parent.rmdir()
        raise


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """Report a failure under the name the user gave, not the temporary name."""
    try:
        yield
    except OSError as error:
        if error.filename is None or str(error.filename).endswith(TEMPORARY_SUFFIX):
            error.filename, error.filename2 = str(path), None
        raise


def _temporary_name(folder: Path) -> Path:
    return folder / f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}"


def back_up(files: Iterable[Path]) -> dict[Path, Path]:
    """Copy every file, or fail without a copy. Returns each file's backup."""
    backups = {file: _free_name(file) for file in files}
    write_files({backup: file.read_bytes() for file, backup in backups.items()})
    return backups


def _free_name(path: Path) -> Path:
    """An unused name that ends in `.bak`, which no game scans."""
    suffixes = (".bak" if number == 1 else f".{number}.bak" for number in count(1))
    candidates = (path.with_name(path.name + suffix) for suffix in suffixes)
    return next(candidate for candidate in candidates if not os.path.lexists(candidate))
