"""Patterns for paths, which mean the same on every system.

`*` and `?` match within a name, and `**` matches any number of folders. Either slash parts names,
and letter case is ignored. Square brackets are plain text, as they are common in file names.
"""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from cobsmith.files.names import locate, name_key, natural_order
from cobsmith.files.walk import is_clutter

_LEFT_BY_EDITORS = (".bak", ".orig", ".swp", ".tmp", "~")
_ANY_FOLDERS = "**"


def is_pattern(text: str) -> bool:
    """Windows allows neither of these marks in a name."""
    return "*" in text or "?" in text


def is_leftover(name: str) -> bool:
    """Whether a file is hidden, a backup or clutter, and so is never taken without being named."""
    return is_clutter(name) or name.startswith(".") or name.endswith(_LEFT_BY_EDITORS)


def files_matching(folder: Path, pattern: str) -> list[Path]:
    """The files that `pattern` leads to from `folder`, with 2.cos before 10.cos."""
    start, wanted = _split(folder, pattern)
    depth = None if _ANY_FOLDERS in wanted else len(wanted)
    found = [names for names in _names_below(start, depth) if _matches(wanted, names)]
    found.sort(key=lambda names: (names[:-1], natural_order(names[-1])))
    return [start.joinpath(*names) for names in found]


def would_match(folder: Path, pattern: str, file: Path) -> bool:
    """Whether `files_matching` would give `file`, which need not exist."""
    start, wanted = _split(folder, pattern)
    return file.is_relative_to(start) and _matches(wanted, file.relative_to(start).parts)


def covers(pattern: str, names: Sequence[str]) -> bool:
    """Whether `pattern` matches a relative path or a folder on it, as in a .gitignore file.

    A pattern of a single name matches at any depth.
    """
    is_anchored = re.search(r"[/\\][^/\\]", pattern)
    wanted = [*([] if is_anchored else [_ANY_FOLDERS]), *_names(pattern), _ANY_FOLDERS]
    return bool(_names(pattern)) and _matches(wanted, names)


def _names(pattern: str) -> list[str]:
    return [name for name in re.split(r"[/\\]", pattern) if name not in ("", ".")]


def _split(folder: Path, pattern: str) -> tuple[Path, list[str]]:
    """The folder that the plain start of a pattern names, and the rest of the pattern."""
    names = _names(pattern)
    plain = next((n for n, name in enumerate(names) if is_pattern(name)), len(names))
    return locate(folder, "/".join(names[:plain])), names[plain:]


def _names_below(folder: Path, depth: int | None) -> Iterator[tuple[str, ...]]:
    for current, folders, files in os.walk(folder):
        above = Path(current).relative_to(folder).parts
        is_deepest = depth is not None and len(above) + 1 >= depth
        folders[:] = [] if is_deepest else [name for name in folders if not is_leftover(name)]
        yield from ((*above, name) for name in files if not is_leftover(name))


def _matches(wanted: Sequence[str], names: Sequence[str]) -> bool:
    """Follows every way to match at once, so that no pattern takes exponential time."""
    reached = {0}
    for each in wanted:
        if each == _ANY_FOLDERS:
            reached = set(range(min(reached), len(names) + 1))
        else:
            key = name_key(each).replace("[", "[[]")
            left = (n for n in reached if n < len(names))
            reached = {n + 1 for n in left if fnmatchcase(name_key(names[n]), key)}
        if not reached:
            return False
    return len(names) in reached
