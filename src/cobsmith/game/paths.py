"""Finding folders the way Windows would, on any system.

The games' paths are written for Windows, which ignores letter case and spaces at the end of a
name. Under Wine they also start with a drive letter that stands for a folder of the prefix.
"""

import os
import re
from pathlib import Path, PureWindowsPath


def name_key(name: str) -> str:
    """Equal for names that Windows takes to be the same."""
    return name.rstrip(" ").casefold()


def names_in(folder: Path) -> list[str]:
    """What a folder holds, in order. One that cannot be read holds nothing."""
    try:
        return sorted(entry.name for entry in folder.iterdir())
    except (OSError, ValueError):
        return []


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, false for a place we may not look into."""
    try:
        return path.is_dir()
    except OSError:
        return False


def subfolders(folder: Path) -> list[Path]:
    return [folder / name for name in names_in(folder) if is_folder(folder / name)]


def locate(base: Path, relative: str) -> Path:
    """`relative`, with either slash, under `base`: spelt as on disk as far as it exists."""
    found = base
    for part in re.split(r"[/\\]+", relative.replace("\0", "")):
        if part.strip() in ("", "."):
            continue
        if part == "..":
            found = found.parent
        elif os.path.lexists(found / part) and part == part.rstrip(" "):
            found /= part
        else:
            alike = (name for name in names_in(found) if name_key(name) == name_key(part))
            found /= next(alike, part.rstrip(" "))
    return found


def is_absolute(written: str) -> bool:
    """Whether a path from any system starts at a root or a drive."""
    return bool(PureWindowsPath(written).anchor)


def local_path(written: str, prefix: Path | None = None) -> Path | None:
    """An absolute path from any system as a path on this one, if it can be one."""
    native = Path(written)
    if native.is_absolute():
        return locate(Path(native.anchor), written[len(native.anchor) :])
    drive = PureWindowsPath(written).drive.lower()
    if prefix is None or not re.fullmatch("[a-z]:", drive):
        return None
    root = prefix / "drive_c" if drive == "c:" else (prefix / "dosdevices" / drive).resolve()
    return locate(root, written[len(drive) :])


def wine_prefix_of(folder: Path) -> Path | None:
    """The Wine prefix that `folder` is inside."""
    return next((above.parent for above in folder.parents if above.name == "drive_c"), None)


def steamapps_of(folder: Path) -> Path | None:
    """The `steamapps` folder of the Steam library that `folder` is inside."""
    return next((above for above in folder.parents if name_key(above.name) == "steamapps"), None)
