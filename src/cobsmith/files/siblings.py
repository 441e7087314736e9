"""Telling the loose files that a build wrote from other files of the same names.

They are given the very modification time of their COB. That needs no record on the side, and a
file that anyone has changed since no longer counts.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cobsmith.files.names import suffix_of


def mark_written_with(cob: Path, files: Iterable[Path]) -> None:
    status = cob.stat()
    # Some network drives refuse, which only means that the next build asks before replacing.
    with suppress(OSError):
        for file in files:
            os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def was_written_with(cob: Path, file: Path) -> bool:
    return cob.is_file() and cob.stat().st_mtime_ns == file.stat().st_mtime_ns


def was_written_with_cob(file: Path) -> bool:
    """Whether it was written with any COB in its folder."""
    cobs = (entry for entry in file.parent.iterdir() if suffix_of(entry.name) == ".cob")
    return any(was_written_with(cob, file) for cob in cobs)
