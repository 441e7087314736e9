"""Knowing a file again, even after the game has converted it for the player's display."""

from typing import NamedTuple

from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.limits import Limits

_CONVERTED_BY_THE_GAME = (".c16", ".s16", ".blk")


class Fingerprint(NamedTuple):
    digest: str
    """The SHA-256 of the content, which is also the name of its backup."""
    look: str | None = None
    """For a sprite, a digest that survives the game's conversion between 555 and 565."""


def look_of(name: str, content: bytes, limits: Limits) -> str | None:
    if suffix_of(name) not in _CONVERTED_BY_THE_GAME:
        return None
    from cobsmith.images.compare import fingerprint

    try:
        return fingerprint(content, name, limits)
    except CobsmithError:
        return None  # The game cannot convert it either.


def is_same_content(first: bytes, second: bytes, limits: Limits) -> bool:
    if first == second or not (_is_sixteen_bit(first) and _is_sixteen_bit(second)):
        return first == second
    from cobsmith.images.compare import same_but_for_conversion

    return same_but_for_conversion(first, second, limits)


def _is_sixteen_bit(content: bytes) -> bool:
    """Judged by the flags word alone, which is enough to spare other files the loading of numpy."""
    return content[1:4] == bytes(3) and content[0] < 4
