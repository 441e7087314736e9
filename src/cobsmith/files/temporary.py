"""The names of what cobsmith keeps beside a user's files while it changes them."""

JOURNAL_FOLDER = ".cobsmith-change"
"""It exists only while a change is under way, or after a change was cut short."""
TEMPORARY_SUFFIX = ".cobsmith-tmp"
"""No game scans this extension, so a running game never meets a half-written add-on."""


def is_temporary(name: str) -> bool:
    return name == JOURNAL_FOLDER or name.endswith(TEMPORARY_SUFFIX)
