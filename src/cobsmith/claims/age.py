"""What the player may be told of two versions of an add-on: newer, older, or two editions."""

import re
from enum import Enum, auto

from cobsmith.claims.versions import recency


class Age(Enum):
    """What their names say of one version of an add-on, set against another version."""

    NEWER = auto()
    OLDER = auto()
    SAME = auto()
    """Both state one version number, so they are editions of that version."""
    UNKNOWN = auto()


# Stricter than `recency`, since this is told to the player: "Creatures 3" states no version.
_STATED = re.compile(
    r"(?:(?<![a-z])v|version[ _]?)([0-9]+(?:[._][0-9]+)*)|(?<![0-9])([0-9]+(?:\.[0-9]+)+)"
)


def age_of(path: str, other: str) -> Age:
    """Each path starts at its download's name. A name with no version is the first release's."""
    own, others = stated_version(path), stated_version(other)
    if own and own == others:
        return Age.SAME
    first, second = ((version, *recency(p)[::2]) for version, p in ((own, path), (others, other)))
    return Age.NEWER if first > second else Age.OLDER if first < second else Age.UNKNOWN


def stated_version(path: str) -> list[int]:
    """The version in the file's own name, or else in the nearest folder or zip that has one."""
    found = _STATED.findall(path.lower())
    return [int(number) for number in re.split("[._]", "".join(found[-1]))] if found else []
