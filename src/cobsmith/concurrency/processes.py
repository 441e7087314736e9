"""Doing the same work for many files on all the cores, with the results in order.

A job starts in this process, and is shared out only once it has proved slow enough to repay the
start of workers. Only a few batches are under way at a time, so memory does not grow with the job.
"""

import os
import sys
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

from cobsmith.concurrency.starting import worker_command
from cobsmith.diagnostics import LISTS_IN_FULL, listing_in_full
from cobsmith.progress import Progress, no_progress

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_TRIAL_SECONDS = 0.15
_WORTH_SHARING_SECONDS = 1.0
_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 32
# One process consumes the results, and it cannot keep up with more.
_MOST_WORKERS = 8


def map_in_order(
    function: Callable[[_Job], _Result],
    jobs: Sequence[_Job],
    progress: Progress = no_progress,
    *,
    workers: int | None = None,
) -> Generator[_Result, None, None]:
    """`function(job)` for each job. The function, the jobs and the results must pickle.

    An error from `function` or `progress`, Ctrl+C, or closing the generator ends the workers.
    `workers` fixes their number, where 0 means this process alone.
    """
    progress(0, len(jobs))
    with closing(_results(function, jobs, workers)) as results:
        for done, result in enumerate(results, 1):
            yield result
            progress(done, len(jobs))


def _results(
    function: Callable[[_Job], _Result], jobs: Sequence[_Job], workers: int | None
) -> Generator[_Result, None, None]:
    if not (command := worker_command()):
        workers = 0
    done, seconds = 0, 0.0
    while done < len(jobs) and not workers:
        start = time.perf_counter()
        result = function(jobs[done])
        done, seconds = done + 1, seconds + time.perf_counter() - start
        yield result
        left = len(jobs) - done
        slow = seconds > _TRIAL_SECONDS and seconds / done * left > _WORTH_SHARING_SECONDS
        if workers is None and slow:
            workers = _useful_workers(left)
    if workers:
        from cobsmith.concurrency.workers import share_out  # A quick job never loads subprocess.

        size = min(_LARGEST_BATCH, 1 + int(_BATCH_SECONDS * done / seconds)) if done else 1
        batches = (jobs[start : start + size] for start in range(done, len(jobs), size))
        work = partial(_worded, LISTS_IN_FULL.get(), function)
        yield from share_out(work, batches, workers, command)


def _worded(in_full: bool, function: Callable[[_Job], _Result], job: _Job) -> _Result:
    """A worker words its messages as the process that started it does."""
    with listing_in_full(in_full):
        return function(job)


def _useful_workers(jobs: int) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers = min(cores, jobs, _MOST_WORKERS)
    return workers if workers > 1 else 0
