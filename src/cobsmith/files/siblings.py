"""Telling the loose files that a build wrote from other files of the same names.

They and their COB are given one modification time, which ends in digits of our own, since unzipping
also makes times equal. That needs no record on the side, and a file that anyone has changed since
no longer counts. Where a disk keeps times too coarsely, none counts, which is the safe answer.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cobsmith.files.names import suffix_of

_MILLISECOND = 1_000_000
_MARK = 271_800
"""In nanoseconds. Windows keeps them to the hundred."""


def mark_written_with(cob: Path, files: Iterable[Path]) -> None:
    now = cob.stat().st_mtime_ns
    marked = now + (_MARK - now) % _MILLISECOND
    with suppress(OSError):  # Some network drives refuse.
        for file in (cob, *files):
            os.utime(file, ns=(marked, marked))


def was_written_with(cob: Path, file: Path) -> bool:
    time = file.stat().st_mtime_ns
    return time % _MILLISECOND == _MARK and cob.is_file() and cob.stat().st_mtime_ns == time


def was_written_with_cob(file: Path) -> bool:
    """Whether it was written with any COB in its folder."""
    cobs = (entry for entry in file.parent.iterdir() if suffix_of(entry.name) == ".cob")
    return any(was_written_with(cob, file) for cob in cobs)
