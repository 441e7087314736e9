"""Writes that either happen whole or not at all.

A lone file or a new folder is written under a temporary name, and then renamed. Anything more
takes a transaction.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from cobsmith.diagnostics import Location
from cobsmith.errors import OverwriteError
from cobsmith.files.digests import digest_of
from cobsmith.files.lock import locked
from cobsmith.files.names import whole_path
from cobsmith.files.recovery import folder_of, recover_in_passing
from cobsmith.files.swaps import blamed_on, delete, move, new_file
from cobsmith.files.temporary import TEMPORARY_SUFFIX
from cobsmith.files.transaction import Content, refuse_folder, transaction
from cobsmith.remedies import Means, by, either


def refuse_existing(path: Path, *, force: bool) -> None:
    """Raise unless `path` is free, an empty folder, or the user said to replace it."""
    recover_in_passing(folder_of(path))
    if not force and os.path.lexists(path) and (not path.is_dir() or any(path.iterdir())):
        remedy = either("choose another name", by(Means.OVERWRITE, "replace it"))
        raise OverwriteError("this already exists", Location(str(path)), remedy)


def refuse_file(folder: Path) -> None:
    """Raise if something else is where `folder` is to be."""
    if folder.exists() and not folder.is_dir():
        raise OverwriteError("this is a file, not a folder", Location(str(folder)))


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` when the block ends without an error."""
    refuse_folder(path)
    temporary = path.parent / f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}"
    with _made(path.parent), blamed_on(path):
        try:
            with new_file(temporary, like=path) as stream:
                yield stream
            move(temporary, path)
        finally:
            with suppress(OSError):
                temporary.unlink()


def write_file(path: Path, content: Content) -> None:
    with atomic_file(path) as stream:
        stream.writelines([content] if isinstance(content, bytes) else content)


def write_files(contents: Mapping[Path, Content]) -> None:
    """Write files that belong together, in a transaction of the folder that holds them all."""
    if len(contents) > 1:
        folder = common_folder(contents)
        with _made(folder), transaction(folder) as change:
            change.write(contents)
        return
    for path, content in contents.items():
        recover_in_passing(path.parent)
        write_file(path, content)


def common_folder(files: Iterable[Path]) -> Path:
    """The innermost folder that holds all of `files`."""
    folders = {file.parent for file in files}
    if len(folders) == 1:
        return folders.pop()
    return Path(os.path.commonpath([whole_path(folder) for folder in folders]))


@contextmanager
def staged_folder(path: Path, *, force: bool = True) -> Iterator[Path]:
    """An empty folder whose content moves to `path` when the block ends without an error.

    If `path` exists, it and the folders directly in it keep every entry that was not staged.
    A folder further down, such as a sprite's frames, is replaced whole. Without `force`, `path`
    must be free or empty, also once another run that is making it has finished.
    """
    refuse_file(path)
    refuse_existing(path, force=force)
    target = path.resolve()
    holder = target.parent / f".{digest_of(os.fsencode(target.name))[:12]}{TEMPORARY_SUFFIX}"
    if not target.exists() or holder.exists():
        with _made(target.parent), _staging_in(holder, target) as staging:
            if not target.exists():
                yield staging
                with blamed_on(path):
                    move(staging, target)
                return
    with transaction(target) as change:
        refuse_existing(path, force=force)
        staging = change.scratch_folder()
        yield staging
        change.move_in(dict(replacements(staging, target)))


@contextmanager
def _staging_in(holder: Path, target: Path) -> Iterator[Path]:
    """An empty folder in `holder`, which is locked meanwhile and deleted afterwards.

    Each `target` has one holder, so a second run waits for the first, and the next run clears
    away what a killed run left.
    """
    with ExitStack() as stack:
        with blamed_on(target):
            if holder.is_symlink():
                holder.unlink()
            while not _lock_anew(holder, stack):
                pass
        staging = holder / "staging"
        try:
            with blamed_on(target):
                delete(staging)
                staging.mkdir()
            yield staging
        finally:
            with suppress(OSError):
                delete(holder)


def _lock_anew(folder: Path, stack: ExitStack) -> bool:
    """Make and lock `folder`. Returns False if the last holder of the lock has deleted it."""
    with suppress(FileExistsError):
        folder.mkdir()
    try:
        stack.enter_context(locked(folder))
    except FileNotFoundError:
        return False
    folder.mkdir(exist_ok=True)  # On Windows the lock outlives the folder.
    return True


def replacements(staging: Path, folder: Path) -> list[tuple[Path, Path]]:
    """Each staged entry, and the place in `folder` that `staged_folder` will give it."""
    entries: list[Path] = []
    for entry in sorted(staging.iterdir()):
        twin = folder / entry.name
        merges = entry.is_dir() and twin.is_dir() and not twin.is_symlink()
        entries += sorted(entry.iterdir()) if merges else [entry]
    return [(entry, folder / entry.relative_to(staging)) for entry in entries]


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Make `folder` and the missing folders above it, and take them away again after a failure."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    if missing:
        folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
        raise


def backup_name(path: Path) -> Path:
    """An unused name that ends in `.bak`, which no game scans."""
    suffixes = (".bak" if number == 1 else f".{number}.bak" for number in count(1))
    candidates = (path.with_name(path.name + suffix) for suffix in suffixes)
    return next(candidate for candidate in candidates if not os.path.lexists(candidate))
