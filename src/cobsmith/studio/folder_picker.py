"""Walking the computer's folders to choose one. Only the names of folders are given out."""

import os
from collections.abc import Callable
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.game.detect.host import Host

_MOST_SHOWN = 1_000


class FolderView(NamedTuple):
    path: Path
    folders: list[Path]
    unlisted: int
    shortcuts: list[Path]
    """The home folder, its usual children, and the drives."""


def look_into(typed: str = "") -> FolderView:
    """List the folders in `typed`, or in the user's home folder if nothing was typed."""
    home = Host.current().home
    path = folder_named(typed) if typed.strip() else home
    with os.scandir(path) as entries:
        names = [entry.name for entry in entries if _is_folder(entry)]
    names.sort(key=lambda name: (name.startswith("."), name.casefold()))
    usual = [home, *(home / name for name in ("Downloads", "Documents", "Desktop"))]
    drives = [f"{letter}:\\" for letter in ascii_uppercase] if os.name == "nt" else ["/"]
    return FolderView(
        path,
        [path / name for name in names[:_MOST_SHOWN]],
        max(0, len(names) - _MOST_SHOWN),
        [place for place in (*usual, *map(Path, drives)) if _is_folder(place)],
    )


def folder_named(typed: str) -> Path:
    return _named(typed, _is_folder, "folder")


def path_named(typed: str) -> Path:
    return _named(typed, os.path.exists, "file or folder")


def _named(typed: str, is_there: Callable[[Path], bool], what: str) -> Path:
    """A path as it was typed or pasted: Windows puts quotes around a copied path."""
    text = typed if is_there(Path(typed)) else typed.strip().strip('"')
    from_home = text[1:].lstrip("/\\") if text.startswith("~") else text
    path = Host.current().home / from_home
    if not text or not is_there(path):
        raise CobsmithError(f"there is no such {what}", Location(text or None))
    return path.resolve()


def _is_folder(entry: os.DirEntry[str] | Path) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
