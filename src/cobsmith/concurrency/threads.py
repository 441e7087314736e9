"""Running work that releases the GIL, such as deflate, on every core within a memory budget.

This uses plain threads because importing concurrent.futures takes as long as inflating 5 MB.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Generic, TypeVar

from cobsmith.limits import MIB

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_BYTES_IN_FLIGHT = 24 * MIB
_WORTH_THREADS = MIB // 2


def map_on_threads(
    work: Callable[[_Item], _Result], items: Sequence[_Item], size: Callable[[_Item], int]
) -> Iterator[_Result]:
    """Like `map`, in order. An item larger than the budget runs alone."""
    sizes = [size(item) for item in items]
    if len(items) < 2 or sum(sizes) < _WORTH_THREADS:
        yield from map(work, items)
        return
    queue: SimpleQueue[_Task[_Result] | None] = SimpleQueue()
    cores = min(os.cpu_count() or 1, 8)
    threads = [threading.Thread(target=_serve, args=[queue], daemon=True) for _ in range(cores)]
    pending: deque[tuple[_Task[_Result], int]] = deque()
    in_flight = 0
    for thread in threads:
        thread.start()
    try:
        for item, item_size in zip(items, sizes, strict=True):
            while pending and in_flight + item_size > _BYTES_IN_FLIGHT:
                in_flight -= pending[0][1]
                yield pending.popleft()[0].result()
            pending.append((_Task(partial(work, item)), item_size))
            queue.put(pending[-1][0])
            in_flight += item_size
        while pending:
            yield pending.popleft()[0].result()
    finally:
        for task, _ in pending:
            task.cancelled = True
        for _thread in threads:
            queue.put(None)
        for thread in threads:
            thread.join()


@contextmanager
def meanwhile(call: Callable[[], _Result]) -> Iterator[Callable[[], _Result]]:
    """Run `call` on a thread during the block, which is given a way to wait for its result."""
    task = _Task(call)
    thread = threading.Thread(target=task.run, daemon=True)
    thread.start()
    try:
        yield task.result
    finally:
        thread.join()


class _Task(Generic[_Result]):
    def __init__(self, call: Callable[[], _Result]) -> None:
        self.cancelled = False
        self._call = call
        self._done = threading.Event()
        self._error: BaseException | None = None

    def run(self) -> None:
        try:
            self._value = self._call()
        except BaseException as error:
            self._error = error
        self._done.set()

    def result(self) -> _Result:
        self._done.wait()
        if self._error:
            raise self._error
        return self._value


def _serve(queue: SimpleQueue[_Task[_Result] | None]) -> None:
    while task := queue.get():
        if not task.cancelled:
            task.run()
