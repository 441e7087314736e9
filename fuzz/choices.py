"""An input as a run of choices, for code that only well-formed input can reach."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

_T = TypeVar("_T")


class Choices:
    """True while bytes are left. After that, every choice is the first option."""

    def __init__(self, data: bytes) -> None:
        self._left = list(reversed(data))

    def __bool__(self) -> bool:
        return bool(self._left)

    def pick(self, options: Sequence[_T]) -> _T:
        number = self._byte() + (256 * self._byte() if len(options) > 256 else 0)
        return options[number % len(options)]

    def _byte(self) -> int:
        return self._left.pop() if self._left else 0


def some_choices() -> list[bytes]:
    """Seeds. Any bytes will do."""
    return [Random(seed).randbytes(32) for seed in range(40)]
