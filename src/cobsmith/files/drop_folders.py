"""The names of the folders that dropped files are kept in: making them, and seeing past them."""

import re

from cobsmith.files.names import safe_name

DROPPED_FILES = "Dropped files"
"""The folder that holds the folder of each drop."""

_DIGITS = 6
_DROP_FOLDER = re.compile(
    rf"(?i)^(?:{DROPPED_FILES}/)?[^/]* [0-9a-f]{{{_DIGITS}}}(?: \([0-9]+\))?/"
)


def drop_folder_name(title: str, digest: str, number: int) -> str:
    """`number` counts from 1, for when the name is taken."""
    name = safe_name(f"{title} {digest[:_DIGITS]}")
    return name if number == 1 else f"{name} ({number})"


def without_drop_folder(path: str) -> str:
    """A drop's folder is named after its first file, and so says nothing of its other files."""
    return _DROP_FOLDER.sub("", path)
