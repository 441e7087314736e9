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
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice
from queue import SimpleQueue
from threading import Lock
from typing import IO, Generic, NamedTuple, TypeVar, cast

from cobsmith.concurrency.threads import result_of, submit
from cobsmith.errors import CobsmithError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_BATCHES_AHEAD_PER_PROCESS = 10
_BATCHES_HELD = 2
"""A worker is sent its next batch early, since a thread of a busy process is slow to send it."""


class _Answer(NamedTuple, Generic[_Result]):
    results: list[_Result]
    error: Exception | None = None
    """What stopped the batch, after `results`."""


class _Task(Generic[_Job, _Result]):
    def __init__(self, batch: Sequence[_Job], answer: Future[_Answer[_Result]]) -> None:
        self.batch = batch
        self.answer = answer


def share_out(
    function: Callable[[_Job], _Result],
    batches: Iterable[Sequence[_Job]],
    workers: int,
    command: list[str],
    *,
    helping: bool,
) -> Generator[_Result, None, None]:
    """The results of all the batches, in order. `command` starts a worker.

    If it is `helping`, this process works on a batch whenever it would have to wait.
    """
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def run(batch: Sequence[_Job], worker: _Worker | None = None) -> _Answer[_Result]:
        worker = worker or idle.get()
        try:
            return worker.ask(function, batch)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(workers * _BATCHES_HELD)
    # Unwinding kills the processes first, which frees the threads that wait for them.
    with ExitStack() as pipes, pool, ExitStack() as processes:
        started: list[_Worker] = []
        for _ in range(workers):
            started.append(pipes.enter_context(closing(_Worker(command))))
            processes.callback(started[-1].process.kill)
        processes.callback(pool.shutdown, wait=False, cancel_futures=True)
        for worker in started * _BATCHES_HELD:
            if helping:  # A worker gets no real batch until it has loaded the function.
                submit(pool, partial(run, ()), worker)
            else:
                idle.put(worker)
        tasks = (_Task(batch, submit(pool, run, batch)) for batch in batches)
        pending = deque(islice(tasks, (workers + helping) * _BATCHES_AHEAD_PER_PROCESS))
        while pending:
            while helping and not pending[0].answer.done() and _take_over(function, pending):
                pass
            results, error = result_of(pending.popleft().answer)
            yield from results
            if error is not None:
                raise error
            pending += islice(tasks, 1)


def _take_over(function: Callable[[_Job], _Result], tasks: Iterable[_Task[_Job, _Result]]) -> bool:
    """Work on the first batch that no worker has begun. False if there is no such batch."""
    for task in tasks:
        if task.answer.cancel():
            task.answer = Future()
            task.answer.set_result(_work(function, task.batch))
            return True
    return False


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
        self._sending, self._receiving = Lock(), Lock()

    def ask(self, function: Callable[[_Job], _Result], batch: Sequence[_Job]) -> _Answer[_Result]:
        """Several threads may ask at once. They read the answers in the order of their asking."""
        try:
            with ExitStack() as turn:
                with self._sending:
                    _send((function, batch), self._requests)
                    turn.enter_context(self._receiving)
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
    """Answer batches until the input closes."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    sys.stdout = sys.stderr  # A stray print must not land among the answers.
    # On Windows, writing to a parent that has gone is an invalid argument, not a broken pipe.
    with suppress(EOFError, OSError, pickle.UnpicklingError), answers:
        while True:
            answer = _work(*pickle.load(sys.stdin.buffer))
            if (error := answer.error) is not None:
                trace = "".join(traceback.format_exception(error))
                error.add_note(f"In a worker process:\n{trace}")
            _send(answer, answers)


def _work(function: Callable[[_Job], _Result], batch: Sequence[_Job]) -> _Answer[_Result]:
    results: list[_Result] = []
    for job in batch:
        try:
            results.append(function(job))
        except Exception as error:
            return _Answer(results, error)
    return _Answer(results)


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()
