"""Keeping a user's file beside itself, before it is replaced."""

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from cobsmith.files.atomic import write_files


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
