"""File names: making them safe on every system, and comparing them as Windows would."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

AnyPath = str | os.PathLike[str]

_FORBIDDEN = r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]'
_DEVICE = r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)"
# In UTF-8. File systems allow 255, and callers add counters and extensions.
_LONGEST = 180


def safe_name(name: str, fallback: str = "unnamed") -> str:
    """`name` as one path component that every system accepts and that is not hidden."""
    name = re.sub(_FORBIDDEN, "_", name).strip(" .\xa0")
    stem, suffix = split_suffix(name)
    stem = stem.encode("utf-8", "replace")[:_LONGEST].decode("utf-8", "ignore").replace("?", "_")
    name = (stem + suffix).rstrip(" .") or fallback
    return f"_{name}" if re.match(_DEVICE, name) else name


def split_suffix(name: str) -> tuple[str, str]:
    """`ball.c16` as `ball` and `.c16`. A long tail after a dot is not an extension."""
    stem, dot, tail = name.rpartition(".")
    return (stem, dot + tail) if stem and 0 < len(tail) <= 12 else (name, "")


def suffix_of(name: str) -> str:
    """The extension in lower case, with its dot."""
    return split_suffix(name)[1].lower()


def as_paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    """A caller may give a single path in place of a list."""
    return [Path(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]


def whole_path(path: AnyPath) -> Path:
    """An absolute path without "..". Links stay as they were named."""
    return Path(os.path.abspath(path))  # noqa: PTH100 - `absolute` would keep each "..".


def names_folder(path: AnyPath) -> bool:
    """Whether a path, as typed, is a folder or ends in a slash."""
    return os.fspath(path).endswith(("/", os.sep)) or Path(path).is_dir()


class UniqueNames:
    """Hands out safe names that stay distinct where case is ignored."""

    def __init__(self) -> None:
        self._last_number: dict[str, int] = {}

    def claim(self, name: str) -> str:
        wanted = candidate = safe_name(name)
        stem, suffix = split_suffix(wanted)
        while name_key(candidate) in self._last_number:
            self._last_number[name_key(wanted)] += 1
            candidate = f"{stem}~{self._last_number[name_key(wanted)]}{suffix}"
        self._last_number[name_key(candidate)] = 1
        return candidate


def name_key(name: str) -> str:
    """A key that is equal for names that Windows or macOS takes for the same file.

    It ignores letter case, spaces at the end (Windows) and how an accent is composed (macOS).
    The library index stores these keys, so a change here needs a migration step there.
    """
    return unicodedata.normalize("NFC", name.rstrip(" ")).upper().casefold()


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A key that sorts 2.png before 10.png."""
    pieces = re.split(r"([0-9]+)", name.rpartition(".")[0].casefold())
    return [int(piece) if n % 2 else piece for n, piece in enumerate(pieces)], name


def names_in(folder: Path) -> list[str]:
    """The sorted names in a folder. A folder that cannot be read counts as empty."""
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 - a Path for each name is slow
    except (OSError, ValueError):
        return []


def locate(folder: Path, relative: str) -> Path:
    """`relative`, written with either slash, under `folder`: spelt as on disk as far as it exists.

    An exact match is preferred to a name that only has the same `name_key`.
    """
    names = [part.rstrip(" ") for part in re.split(r"[/\\]+", relative.replace("\0", ""))]
    if os.name != "nt" and ".." not in names and os.path.lexists(exact := folder.joinpath(*names)):
        return exact
    found = folder
    for name in names:
        if name == "..":
            found = _parent(found)
        elif name:
            found /= _spelling_on_disk(found, name)
    return found


def find_ignoring_case(folder: Path, relative: str) -> Path | None:
    """Like `locate`, but None unless the file or folder exists."""
    found = locate(folder, relative)
    return found if os.path.exists(found) else None  # noqa: PTH110 - Path.exists may raise


def _parent(folder: Path) -> Path:
    """`folder/..`, shortened unless that would lead somewhere else."""
    if folder.name in ("", "..") or os.path.islink(folder):  # noqa: PTH114 - is_symlink may raise
        return folder / ".."
    return folder.parent


def _spelling_on_disk(folder: Path, name: str) -> str:
    if not os.path.lexists(folder / name):
        candidates = names_in(folder)
    elif os.name == "nt":  # Every spelling exists here, but a build must use the file's own.
        candidates = [(folder / name).resolve().name]
    else:
        return name
    key = name_key(name)
    return next((candidate for candidate in candidates if name_key(candidate) == key), name)
