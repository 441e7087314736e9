"""Limits on connections, applied before a byte is read."""

import ipaddress
from collections import Counter

from cobsmith.warp.relay.settings import RelayLimits
from cobsmith.warp.relay.throttle import Throttle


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
