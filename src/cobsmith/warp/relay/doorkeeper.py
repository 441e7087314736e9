"""Limits on connections, applied before a byte is read, and on attempts within a period."""

import ipaddress
import time
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Hashable

from cobsmith.warp.relay.settings import RelayLimits


def origin_of(address: str) -> str:
    """What counts as one address. With IPv6, one household has a whole /64."""
    if ":" not in address:
        return address
    parsed = ipaddress.IPv6Address(address.partition("%")[0])
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((parsed, 64), strict=False))


class Doorkeeper:
    def __init__(self, limits: RelayLimits) -> None:
        self._limits = limits
        self._attempts = Throttle(limits.address_attempts, limits.attempt_seconds)
        self._open: Counter[str] = Counter()
        self._total = 0

    def enter(self, origin: str) -> str | None:
        """Count a connection in, or name the limit that keeps it out."""
        if self._total >= self._limits.connections:
            return "connections"
        if self._open[origin] >= self._limits.address_connections:
            return "address-connections"
        if not self._attempts.allow(origin):
            return "address-attempts"
        self._open[origin] += 1
        self._total += 1
        return None

    def leave(self, origin: str) -> None:
        self._total -= 1
        self._open[origin] -= 1
        if not self._open[origin]:
            del self._open[origin]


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
        """Count an attempt. A refused attempt does not count, so waiting always helps."""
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
