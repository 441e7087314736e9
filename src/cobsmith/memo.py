"""Work that is kept from one round of a job to the next, for a job that follows every keystroke.

The language server checks an add-on again and again, through the same functions as `check`. The
costly steps among them ask the present `Memo` first. Outside a round there is no memo, and they
just do their work. Whatever a round did not use is forgotten when it ends, so memory stays flat.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, TypeVarTuple

_T = TypeVar("_T")
_Ts = TypeVarTuple("_Ts")
_PRESENT: ContextVar["Memo | None"] = ContextVar("memo", default=None)


class Memo:
    """Only one round may be under way at a time."""

    def __init__(self) -> None:
        self._earlier: dict[Hashable, deque[Any]] = {}
        self._left: dict[Hashable, deque[Any]] = defaultdict(deque)

    @contextmanager
    def round(self) -> Iterator[None]:
        token = _PRESENT.set(self)
        try:
            yield
        finally:
            _PRESENT.reset(token)
            self._earlier, self._left = self._left, defaultdict(deque)

    def take(self, key: Hashable) -> Any:
        """The next thing that the round before left under `key`, or None. It is given only once."""
        waiting = self._earlier.get(key)
        return waiting.popleft() if waiting else None

    def left(self, key: Hashable) -> Any:
        """The last thing that this round has left under `key`, or None."""
        return self._left[key][-1] if key in self._left else None

    def leave(self, key: Hashable, work: object) -> None:
        """For the next round to take."""
        self._left[key].append(work)


def present_memo() -> Memo | None:
    return _PRESENT.get()


def recall(function: Callable[[*_Ts], _T], *arguments: *_Ts) -> _T:
    """Call `function`, unless the round before did so. It must depend on its arguments alone."""
    if (memo := _PRESENT.get()) is None:
        return function(*arguments)
    key = (function, arguments)
    result: _T | None = memo.take(key)
    result = function(*arguments) if result is None else result
    memo.leave(key, result)
    return result
