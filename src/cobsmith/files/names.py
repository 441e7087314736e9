"""File names: making a stranger's safe on every system, and finding one as Windows would."""

import os
import re
from pathlib import Path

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


def names_folder(path: str | os.PathLike[str]) -> bool:
    """Whether a path, as typed, is a folder or asks for one by ending in a slash."""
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
    """What two spellings of a name share if they are one file where case is ignored."""
    if not name.isascii():
        import unicodedata

        name = unicodedata.normalize("NFC", name)  # As macOS compares them.
    return name.upper().casefold()


def find_ignoring_case(folder: Path, relative: str) -> Path | None:
    """The file or folder at `relative`, written with either slash and in any letter case."""
    found = folder
    for part in re.split(r"[/\\]+", relative):
        try:
            if not (found / part).exists():
                part = min(e.name for e in found.iterdir() if name_key(e.name) == name_key(part))
            elif os.name == "nt":  # Any spelling exists here, but a build must use the file's own.
                stored = (found / part).resolve().name
                part = stored if name_key(stored) == name_key(part) else part
        except (OSError, ValueError):
            return None
        found /= part
    return found
