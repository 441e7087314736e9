"""Files that arrive as streams, several at a time, and keeping them for good.

The files of a drop stay together in a folder of their own, under their own names, because a COB
finds its RCB and its sprites by name. Nothing that is dropped later can replace them.
"""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import atomic_file, refuse_existing, staged_folder
from cobsmith.files.drop_folders import drop_folder_name
from cobsmith.files.names import safe_name, split_suffix
from cobsmith.files.walk import files_under
from cobsmith.limits import Limits

_DEEPEST = 8


class Drop:
    """Files that were dropped together. They are held to the same limits as a zip's members."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder = folder
        self._limits = limits
        self._files = self._bytes = 0
        self.refused: list[tuple[str, Diagnostic]] = []
        """The name of each file that could not be taken in, and the reason."""

    @property
    def files(self) -> list[Path]:
        return files_in(self.folder)

    @contextmanager
    def receiving(
        self, name: str, announced: int = 0, modified: int = 0
    ) -> Iterator[Callable[[bytes], None]]:
        """Yield a function that writes the next piece of a file. `name` may have folders.

        `modified` is the file's date in milliseconds, if that is known.
        """
        at, size = Location(name), 0
        self._files += 1
        self._limits.check("zip_members", self._files, "the number of files", at)
        self._limits.check("file_bytes", announced, "the file's size", at)
        path = self.folder.joinpath(*map(safe_name, re.split(r"[/\\]+", name)[-_DEEPEST:]))
        refuse_existing(path, force=False)
        with atomic_file(path) as stream:

            def write(piece: bytes) -> None:
                nonlocal size
                size += len(piece)
                self._limits.check("file_bytes", size, "the file's size", at)
                self._limits.check("zip_bytes", self._bytes + size, "the size of all the files", at)
                stream.write(piece)

            yield write
        self._bytes += size
        if 0 < modified < time.time() * 1000:
            os.utime(path, (modified / 1000, modified / 1000))

    def keep(self, parent: Path) -> Path:
        """Move the files to a folder in `parent`. The same files dropped twice are kept once."""
        files = self.files
        if not files:
            raise CobsmithError("no file arrived", remedy="try again")
        title = split_suffix(files[0].relative_to(self.folder).parts[0])[0][:40]
        fingerprint = _fingerprint(self.folder)
        # An earlier copy may have been edited since, and is then the user's work.
        folders = (parent / drop_folder_name(title, fingerprint, n) for n in count(1))
        target = next(f for f in folders if not f.exists() or _fingerprint(f) == fingerprint)
        if not target.exists():
            with staged_folder(target) as staging:
                for entry in list(self.folder.iterdir()):
                    shutil.move(entry, staging)
        return target

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def files_in(folder: Path) -> list[Path]:
    return [file for file in files_under(folder) if isinstance(file, Path)]


def _fingerprint(folder: Path) -> str:
    whole = hashlib.sha256()
    for file in files_in(folder):
        with file.open("rb") as stream:
            whole.update(bytes(file.relative_to(folder)))
            whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()
