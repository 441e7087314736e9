"""Knowing a file again, even after the game has converted it for the player's display."""

from cobsmith.errors import CobsmithError
from cobsmith.files.digests import digest_of
from cobsmith.files.names import suffix_of
from cobsmith.game.ledger.records import Fingerprint
from cobsmith.limits import Limits

_CONVERTED_BY_THE_GAME = (".c16", ".s16", ".blk")


def stamp_of(name: str, content: bytes, limits: Limits) -> Fingerprint:
    return Fingerprint(digest_of(content), look_of(name, content, limits))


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
    """By the flags word alone, which is enough to spare other files the loading of numpy."""
    return content[1:4] == bytes(3) and content[0] < 4
