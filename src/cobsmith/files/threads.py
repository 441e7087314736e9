"""Running work that releases the GIL, such as deflate, on every core within a memory budget."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from cobsmith.limits import MIB

if TYPE_CHECKING:
    from concurrent.futures import Future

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
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    running: deque[tuple[Future[_Result], int]] = deque()
    in_flight = 0
    try:
        for item, item_size in zip(items, sizes, strict=True):
            while running and in_flight + item_size > _BYTES_IN_FLIGHT:
                in_flight -= running[0][1]
                yield running.popleft()[0].result()
            running.append((pool.submit(work, item), item_size))
            in_flight += item_size
        while running:
            yield running.popleft()[0].result()
    finally:
        pool.shutdown(cancel_futures=True)
