"""How Creatures 3 and Docking Station read a hyphen in a file's name: as the start of a language.

Of the files in a folder that differ only from their first hyphen to their first dot, one is loaded.
"""

import re
from collections.abc import Iterable

# Any two letters would take `toy-ds.agents` for a translation. A region may be in lower case, as
# Docking Station writes the names of what it unpacks.
_LANGUAGE = re.compile(
    "(cs|da|de|en|es|fi|fr|hu|it|ja|ko|nl|no|pl|pt|ru|sv|tr|uk|zh)(-[A-Za-z]{2})?"
)


def hyphen_group(file_name: str) -> str:
    """The name without what the game takes for a language: `my-toy.agents` is `my.agents`."""
    stem, dot, tail = file_name.partition(".")
    return stem.partition("-")[0] + dot + tail


def is_translation(file_name: str) -> bool:
    """Whether what follows the hyphen really is a language, as in `toy-en-GB.agents`."""
    return _LANGUAGE.fullmatch(_suffix(file_name)) is not None


def loaded_one(file_names: Iterable[str]) -> str:
    """The file of a group that an English game loads. If the system decides, the first by name."""

    def preference(name: str) -> tuple[bool, bool, bool, str]:
        suffix = _suffix(name)
        return suffix != "en", suffix != "", not suffix.startswith("en-"), name

    return min(file_names, key=preference)


def _suffix(file_name: str) -> str:
    return file_name.partition(".")[0].partition("-")[2]
