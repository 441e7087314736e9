"""A lock on a folder that leaves nothing in the folder, and that a kill releases.

Where there is `flock`, the folder itself is locked, so readers can share the lock even in a folder
that they may not write to. Windows cannot lock a folder. There a file in the system's temporary
folder stands for it, and only writers take the lock.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError

LOCK_SECONDS = 15.0
_PAUSE = 0.02

_writers: set[tuple[int, str]] = set()
"""Each thread that holds a folder's lock alone, with the folder's real path."""


def is_held(folder: Path) -> bool:
    """Whether this very thread is changing `folder`."""
    return bool(_writers) and _writer(folder) in _writers


@contextmanager
def locked(folder: Path, *, shared: bool = False) -> Iterator[None]:
    """Wait for other runs to finish with `folder`, and keep them out until the block ends."""
    with _system_lock(folder, shared):
        held = set() if shared else {_writer(folder)}
        _writers.update(held)
        try:
            yield
        finally:
            _writers.difference_update(held)


def _writer(folder: Path) -> tuple[int, str]:
    return threading.get_ident(), os.path.realpath(folder)


def _busy(folder: Path) -> CobsmithError:
    message = "another cobsmith is working in this folder"
    return CobsmithError(message, Location(str(folder)), "try again when it has finished")


if sys.platform == "win32":

    @contextmanager
    def _system_lock(folder: Path, shared: bool) -> Iterator[None]:
        if shared:
            yield
            return
        from tempfile import gettempdir

        from filelock import FileLock, Timeout

        from cobsmith.files.digests import digest_of

        name = digest_of(os.fsencode(os.path.normcase(os.path.realpath(folder))))
        try:
            held = FileLock(Path(gettempdir(), f"cobsmith-{name}.lock"), LOCK_SECONDS).acquire()
        except Timeout:
            raise _busy(folder) from None
        with held:
            yield

else:
    import fcntl

    @contextmanager
    def _system_lock(folder: Path, shared: bool) -> Iterator[None]:
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                # The last holder may have renamed the folder, and another may have its name now.
                if _take(descriptor, shared) and os.path.samestat(
                    os.fstat(descriptor), folder.stat()
                ):
                    yield
                    return
            finally:
                with suppress(OSError):  # Closing is not enough if a worker has been forked.
                    fcntl.flock(descriptor, fcntl.LOCK_UN)
                os.close(descriptor)
            if time.monotonic() >= deadline:
                raise _busy(folder)
            time.sleep(_PAUSE)

    def _take(descriptor: int, shared: bool) -> bool:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            pass  # Some network file systems have no locks, and must stay usable.
        return True
