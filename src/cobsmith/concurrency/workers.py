"""Worker processes that take pickled batches on standard input and answer on standard output.

These are plain interpreters, driven from a thread pool, since neither ready-made process pool will
do. ProcessPoolExecutor forks, which is unsafe beside threads, or runs the caller's main script
again in every worker. loky 3.7 takes 45 ms to import, imports from the current folder, which may
hold a stranger's files, and leaves its workers running when their parent is killed. A worker here
stops when its input closes.
"""

import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from queue import SimpleQueue
from typing import IO, Generic, NamedTuple, TypeVar, cast

from cobsmith.concurrency.threads import map_within
from cobsmith.errors import CobsmithError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_BATCHES_AHEAD_PER_WORKER = 4


class _Answer(NamedTuple, Generic[_Result]):
    results: list[_Result]
    error: Exception | None = None
    """What stopped the batch, after `results`."""


def share_out(
    function: Callable[[_Job], _Result],
    batches: Iterable[Sequence[_Job]],
    workers: int,
    command: list[str],
) -> Generator[_Result, None, None]:
    """The results of all the batches, in order. `command` starts a worker."""
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def run(batch: Sequence[_Job]) -> _Answer[_Result]:
        worker = idle.get()
        try:
            return worker.ask(function, batch)
        finally:
            idle.put(worker)

    # Unwinding kills the processes first, which frees the threads that wait for them.
    with ExitStack() as pipes, ThreadPoolExecutor(workers) as threads, ExitStack() as processes:
        for _ in range(workers):
            worker = pipes.enter_context(closing(_Worker(command)))
            processes.callback(worker.process.kill)
            idle.put(worker)
        ahead = workers * _BATCHES_AHEAD_PER_WORKER
        for answer in map_within(threads, run, batches, lambda _: 1, ahead):
            yield from answer.results
            if answer.error is not None:
                raise answer.error


class _Worker:
    def __init__(self, command: list[str]) -> None:
        # In a group of its own, a worker does not get the terminal's Ctrl+C.
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._answers = cast(IO[bytes], self.process.stdout)

    def ask(self, function: Callable[[_Job], _Result], batch: Sequence[_Job]) -> _Answer[_Result]:
        try:
            _send((function, batch), self._requests)
            return cast(_Answer[_Result], pickle.load(self._answers))
        except (OSError, EOFError, pickle.UnpicklingError):
            raise CobsmithError(
                "a worker process ended unexpectedly",
                remedy="the computer may be short of memory: close other programs and try again",
            ) from None

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        self._answers.close()
        self.process.wait()


def serve() -> None:
    """Answer batches until the input closes. This is a worker's main function."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    sys.stdout = sys.stderr  # A stray print must not land among the answers.
    # On Windows, writing to a parent that has gone is an invalid argument, not a broken pipe.
    with suppress(EOFError, OSError, pickle.UnpicklingError), answers:
        while True:
            _send(_work(*pickle.load(sys.stdin.buffer)), answers)


def _work(function: Callable[[_Job], _Result], batch: Sequence[_Job]) -> _Answer[_Result]:
    results: list[_Result] = []
    for job in batch:
        try:
            results.append(function(job))
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            return _Answer(results, error)
    return _Answer(results)


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()
