"""Running work that releases the GIL, such as deflate, on every core within a memory budget."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from cobsmith.limits import MIB

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_BYTES_IN_FLIGHT = 24 * MIB
_WORTH_THREADS = MIB // 2
_MOST_THREADS = 8
_LARGEST_BATCH = MIB
_BATCHES_PER_THREAD = 8


class _Thread(threading.local):
    cores_are_busy = False
    """Whether this thread's pool has work enough for the other cores."""


_this_thread = _Thread()


def map_on_threads(
    work: Callable[[_Item], _Result], items: Sequence[_Item], size: Callable[[_Item], int]
) -> Iterator[_Result]:
    """Like `map`, in order. An item larger than the budget runs alone.

    `work` may call this too, but gets more threads only if its item would leave cores idle.
    """
    sizes = list(map(size, items))
    if len(items) < 2 or sum(sizes) < _WORTH_THREADS or _this_thread.cores_are_busy:
        yield from map(work, items)
        return
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    batches = _batches(sizes, min(_LARGEST_BATCH, sum(sizes) // (threads * _BATCHES_PER_THREAD)))
    share = min(sum(sizes), _BYTES_IN_FLIGHT) // threads

    def batch_size(batch: slice) -> int:
        return sum(sizes[batch])

    def run(batch: slice) -> list[_Result]:
        _this_thread.cores_are_busy = batch_size(batch) <= share
        return list(map(work, items[batch]))

    with ThreadPoolExecutor(threads) as pool:
        for results in map_within(pool, run, batches, batch_size, _BYTES_IN_FLIGHT):
            yield from results


def _batches(sizes: Sequence[int], room: int) -> Iterator[slice]:
    """Runs of items that fit in `room`. Each handing over makes the threads vie for the GIL."""
    start = filled = 0
    for index, size in enumerate(sizes):
        if index > start and filled + size > room:
            yield slice(start, index)
            start, filled = index, 0
        filled += size
    yield slice(start, len(sizes))


def map_within(
    pool: Executor,
    work: Callable[[_Item], _Result],
    items: Iterable[_Item],
    size: Callable[[_Item], int],
    budget: int,
) -> Iterator[_Result]:
    """Like `pool.map`, but the items whose results have not been taken stay within `budget`."""
    pending: deque[tuple[Future[_Result], int]] = deque()
    in_flight = 0
    try:
        for item in items:
            item_size = size(item)
            while pending and in_flight + item_size > budget:
                in_flight -= pending[0][1]
                yield result_of(pending.popleft()[0])
            pending.append((submit(pool, work, item), item_size))
            in_flight += item_size
        while pending:
            yield result_of(pending.popleft()[0])
    finally:
        for future, _ in pending:
            future.cancel()


def submit(pool: Executor, work: Callable[[_Item], _Result], item: _Item) -> Future[_Result]:
    try:
        return pool.submit(work, item)
    except RuntimeError as error:  # Of an open pool, it means no room for a thread's stack.
        raise MemoryError from error


def result_of(future: Future[_Result]) -> _Result:
    while not future.done():
        wait([future], timeout=0.2)  # Windows holds Ctrl+C back during a wait with no end.
    return future.result()
