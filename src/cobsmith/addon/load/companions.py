"""Pairing a C1 COB with the files that travel beside it: its RCB, sprites and sounds.

The Injector runs the RCB that has the COB's stem, in any letter case. This module imports no
parser, so that looking through an unchanged library starts quickly.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.files.names import (
    find_ignoring_case,
    name_key,
    names_in,
    safe_name,
    split_suffix,
    suffix_of,
)
from cobsmith.files.walk import Unreadable, walk


class DiskFile(NamedTuple):
    path: Path
    rcb: Path | None = None


def is_rcb(name: str) -> bool:
    return suffix_of(name) == ".rcb"


def rcb_name(cob: str) -> str:
    """The name of a COB's RCB, or its path if `cob` is a path."""
    return f"{split_suffix(cob)[0]}.rcb"


def is_rcb_of(file: str, cob: str) -> bool:
    """Both are names, or both are paths."""
    return name_key(file) == name_key(rcb_name(cob))


def find_rcb(cob: Path) -> Path | None:
    return find_ignoring_case(cob.parent, rcb_name(cob.name))


def find_loose_file(folder: Path, name: str) -> Path | None:
    """The sprite or sound that a script names. A stranger's name never leads out of `folder`."""
    path = find_ignoring_case(folder, name) if name == safe_name(name) else None
    return path if path and path.is_file() else None


def list_files(paths: Iterable[Path]) -> Iterator[DiskFile | Unreadable]:
    """Each file at or under `paths` once, and each COB with its RCB. No file is opened."""
    rcbs_in, seen = cache(_rcbs_in), set()
    for path in paths:
        for file in walk(path) if path.is_dir() else [path]:
            if isinstance(file, Unreadable):
                yield file
            elif file not in seen:
                seen.add(file)
                rcbs = rcbs_in(file.parent) if suffix_of(file.name) == ".cob" else None
                yield DiskFile(file, rcbs.get(name_key(rcb_name(file.name))) if rcbs else None)


def _rcbs_in(folder: Path) -> dict[str, Path]:
    """One listing for all the COBs of a folder, where `find_rcb` could need a listing for each."""
    return {name_key(name): folder / name for name in names_in(folder) if is_rcb(name)}
