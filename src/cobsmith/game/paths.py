"""Following the games' paths on any system, and placing a folder within Wine or Steam.

The games' paths are written for Windows. Under Wine they start with a drive letter that stands for
a folder of the prefix.
"""

import re
from pathlib import Path, PureWindowsPath

from cobsmith.files.names import locate, name_key, names_in


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, false for a place we may not look into."""
    try:
        return path.is_dir()
    except OSError:
        return False


def subfolders(folder: Path) -> list[Path]:
    return [folder / name for name in names_in(folder) if is_folder(folder / name)]


def is_absolute(written: str) -> bool:
    """Whether a path from any system starts at a root or a drive."""
    return bool(PureWindowsPath(written).anchor)


def local_path(written: str, prefix: Path | None = None) -> Path | None:
    """An absolute path from any system as a path on this system, if it has a meaning here."""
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
