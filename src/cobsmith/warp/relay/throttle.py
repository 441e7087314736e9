"""Allowing only so many attempts in a period."""

import time
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable


class Throttle:
    """A sliding window for each key. Keys are forgotten as they go quiet."""

    def __init__(
        self, attempts: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._attempts = attempts
        self._seconds = seconds
        self._clock = clock
        self._times: OrderedDict[Hashable, deque[float]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._times)

    def allow(self, key: Hashable) -> bool:
        """Count an attempt. One that is not allowed does not count, so waiting always helps."""
        now = self._clock()
        expired = now - self._seconds
        while self._times and next(iter(self._times.values()))[-1] <= expired:
            self._times.popitem(last=False)
        times = self._times.setdefault(key, deque(maxlen=self._attempts))
        if len(times) == self._attempts and times[0] > expired:
            return False
        times.append(now)
        self._times.move_to_end(key)
        return True

    def forget(self, key: Hashable) -> None:
        self._times.pop(key, None)
