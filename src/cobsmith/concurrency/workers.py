"""Worker processes that take pickled batches on standard input and answer on standard output.

`multiprocessing` would either fork, which is unsafe beside threads, or run the caller's main
script again in every worker. These are plain interpreters that import only what the work needs.
A worker stops when its input closes, so none outlives a parent that was killed.
"""

import os
import pickle
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO, Any, Generic, NamedTuple, TypeVar, cast

from cobsmith.errors import CobsmithError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_BATCHES_AHEAD_PER_WORKER = 4
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class _Answer(NamedTuple, Generic[_Result]):
    results: list[_Result]
    error: Exception | None = None
    """What stopped the batch, after `results`."""


def share_out(
    function: Callable[[_Job], _Result], batches: Iterable[Sequence[_Job]], workers: int
) -> Generator[_Result, None, None]:
    """The results of all the batches, in order."""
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
            worker = _Worker()
            pipes.callback(worker.close)
            processes.callback(worker.kill)
            idle.put(worker)
        under_way: deque[Future[_Answer[_Result]]] = deque()
        for batch in batches:
            under_way.append(threads.submit(run, batch))
            if len(under_way) >= workers * _BATCHES_AHEAD_PER_WORKER:
                yield from _delivered(under_way.popleft())
        while under_way:
            yield from _delivered(under_way.popleft())


def _delivered(future: Future[_Answer[_Result]]) -> Generator[_Result, None, None]:
    while not future.done():
        with suppress(TimeoutError):
            future.exception(0.2)  # Windows holds Ctrl-C back during a wait with no end.
    answer = future.result()
    yield from answer.results
    if answer.error is not None:
        raise answer.error


class _Worker:
    def __init__(self) -> None:
        # -P keeps the current folder, which may hold a stranger's files, off the import path.
        # In a group of its own, a worker does not get the terminal's Ctrl-C.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    def ask(self, function: Callable[[_Job], _Result], batch: Sequence[_Job]) -> _Answer[_Result]:
        try:
            _send((function, batch), self._requests)
            return cast(_Answer[_Result], pickle.load(self._answers))
        except (OSError, EOFError, pickle.UnpicklingError):
            raise CobsmithError(
                "a worker process ended unexpectedly",
                remedy="the computer may be short of memory: close other programs and try again",
            ) from None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        self._answers.close()
        self._process.wait()


def serve() -> None:
    """The life of a worker."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    sys.stdout = sys.stderr  # A stray print must not land among the answers.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), answers:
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


def _send(message: Any, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()
