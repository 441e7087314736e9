"""The files that some paths stand for, each COB with its RCB.

This imports no parser, so that looking through an unchanged collection starts quickly.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.files.walk import Unreadable, files_under


class DiskFile(NamedTuple):
    path: Path
    rcb: Path | None = None
    """The RCB of the same stem beside it."""


def list_files(paths: Iterable[Path]) -> Iterator[DiskFile | Unreadable]:
    """The files that `paths` stand for, each once. None is opened."""
    rcbs_in, seen = cache(_rcbs_in), set()
    for path in paths:
        for file in files_under(path) if path.is_dir() else [path]:
            if isinstance(file, Unreadable):
                yield file
            elif file not in seen:
                seen.add(file)
                stem, suffix = split_suffix(file.name.lower())
                yield DiskFile(file, rcbs_in(file.parent).get(stem) if suffix == ".cob" else None)


def _rcbs_in(folder: Path) -> dict[str, Path]:
    try:
        return {p.stem.lower(): p for p in folder.iterdir() if suffix_of(p.name) == ".rcb"}
    except OSError:
        return {}
