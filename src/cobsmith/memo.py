"""Work that is kept from one round of a job to the next, for a job that follows every keystroke.

The language server checks an add-on again and again, through the same functions as `check`. The
costly steps among them ask the present `Memo` first. Outside a round there is no memo, and they
just do their work. Whatever a round did not use is forgotten when it ends, so memory stays flat.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

_T = TypeVar("_T")
_PRESENT: ContextVar["Memo | None"] = ContextVar("memo", default=None)


class Memo:
    """Only one round may be under way at a time."""

    def __init__(self) -> None:
        self._earlier: dict[Hashable, Any] = {}
        self._used: dict[Hashable, Any] = {}

    @contextmanager
    def round(self) -> Iterator[None]:
        token = _PRESENT.set(self)
        try:
            yield
        finally:
            _PRESENT.reset(token)
            self._earlier, self._used = self._used, {}

    def recall(self, key: Hashable, make: Callable[[], _T]) -> _T:
        if key not in self._used:
            self._used[key] = self._earlier.pop(key) if key in self._earlier else make()
        kept: _T = self._used[key]
        return kept


def present_memo() -> Memo | None:
    return _PRESENT.get()


def recall(key: Hashable, make: Callable[[], _T]) -> _T:
    """What `make` gives, or gave for an equal key. The key must hold all that it depends on."""
    memo = _PRESENT.get()
    return memo.recall(key, make) if memo else make()
