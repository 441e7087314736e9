"""Turning Ctrl+C and its relatives into an event, so that work ends at a safe point.

`loop.add_signal_handler` does not exist on Windows. A plain handler works on every system, because
the event loop wakes for a signal.
"""

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# SIGBREAK is Ctrl+Break, and the only one that a program can send to another on Windows.
_NAMES = ("SIGINT", "SIGTERM", "SIGBREAK")


@contextmanager
def stop_requests() -> Iterator[asyncio.Event]:
    loop, requested = asyncio.get_running_loop(), asyncio.Event()
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                earlier = signal.signal(number, lambda *_: loop.call_soon_threadsafe(requested.set))
                restore.callback(signal.signal, number, earlier)
        yield requested
