"""The names of the folders that dropped files are kept in: making them, and seeing past them."""

import re

from cobsmith.files.names import safe_name

DROPPED_FILES = "Dropped files"
"""The folder that holds the folder of each drop."""

_DIGITS = 6
_TO_DROP_FOLDER = re.compile(
    rf"(?:.*[/\\])?{DROPPED_FILES}[/\\][^/\\]* [0-9a-f]{{{_DIGITS}}}(?: \([0-9]+\))?[/\\]"
)


def drop_folder_name(title: str, digest: str, number: int) -> str:
    """`number` counts from 1, for when the name is taken."""
    name = safe_name(f"{title} {digest[:_DIGITS]}")
    return name if number == 1 else f"{name} ({number})"


def within_drop(path: str) -> str | None:
    """The path below a drop's folder, which is named after one file and says nothing of the rest.

    None outside a drop. Only its place tells a drop's folder from a user's, such as `Toy 200105`.
    """
    found = _TO_DROP_FOLDER.match(path)
    return path[found.end() :] if found else None
