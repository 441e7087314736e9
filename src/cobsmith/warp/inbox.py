"""What a client has been delivered, and which of the server's pings it may answer.

A ping does not say what it is about, and Natsue may send two messages before their two pings. So
a ping is answered only when everything that came before it has been acknowledged.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from cobsmith.formats.netbabel.circuits import GREATEST_CIRCUIT_NUMBER, AcceptCircuit, OpenCircuit
from cobsmith.formats.netbabel.users import UserId

# Roughly what Python needs to hold a `Received`, so that empty messages cannot pile up for free.
_OVERHEAD = 256


@dataclass(frozen=True)
class Received:
    number: int
    sender: UserId
    pray: bytes


@dataclass(frozen=True)
class _Ping:
    messages_before: int
    answer: AcceptCircuit


class Inbox:
    def __init__(self, capacity: int, answer: Callable[[AcceptCircuit], None]) -> None:
        self._free_bytes = capacity
        self._answer = answer
        self._waiting: deque[Received] = deque()
        self._pings: deque[_Ping] = deque(maxlen=GREATEST_CIRCUIT_NUMBER)
        self._messages = 0
        self._first_unacknowledged = 0
        self._acknowledged_early: set[int] = set()
        self.overflowed = False
        """Whether a message was left out. No later ping is answered, so the server keeps it."""

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, sender: UserId, pray: bytes) -> None:
        self.overflowed |= len(pray) + _OVERHEAD > self._free_bytes
        if not self.overflowed:
            self._free_bytes -= len(pray) + _OVERHEAD
            self._waiting.append(Received(self._messages, sender, pray))
        self._messages += 1

    def take(self) -> Received:
        received = self._waiting.popleft()
        self._free_bytes += len(received.pray) + _OVERHEAD
        return received

    def ping(self, circuit: OpenCircuit) -> None:
        self._pings.append(_Ping(self._messages, AcceptCircuit(circuit.opener, circuit.number)))
        self._answer_pings()

    def acknowledge(self, number: int) -> None:
        self._acknowledged_early.add(number)
        while self._first_unacknowledged in self._acknowledged_early:
            self._acknowledged_early.remove(self._first_unacknowledged)
            self._first_unacknowledged += 1
        self._answer_pings()

    def _answer_pings(self) -> None:
        while self._pings and self._pings[0].messages_before <= self._first_unacknowledged:
            self._answer(self._pings.popleft().answer)
