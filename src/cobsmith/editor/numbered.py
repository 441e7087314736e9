"""Finding a part of an add-on by a number that a page gave out earlier."""

from collections.abc import Sequence
from typing import TypeVar

from cobsmith.errors import CobsmithError
from cobsmith.remedies import Means, by

_T = TypeVar("_T")


def nth(things: Sequence[_T], number: int, what: str) -> _T:
    """The page may be out of date, so a number that is out of range is no crash."""
    if not 0 <= number < len(things):
        raise CobsmithError(f"there is no such {what}", remedy=by(Means.RELOAD, "open it again"))
    return things[number]
