"""Doing the same work for many files on all the cores, with the results in order.

A job starts in this process, and is shared out only once it has proved slow enough to repay the
start of workers. This process goes on working beside them, so no time is lost while they start.
Only a few batches are under way at a time, so memory does not grow with the job.
"""

import os
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

from cobsmith.concurrency.starting import worker_command
from cobsmith.diagnostics import LISTS_IN_FULL, listing_in_full
from cobsmith.progress import Progress, no_progress

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_TRIAL_SECONDS = 0.03
_WORTH_SHARING_SECONDS = 0.5
_BATCH_SECONDS = 0.02
_LARGEST_BATCH = 32
# One process consumes the results, and it cannot keep up with more.
_MOST_WORKERS = 7


def map_in_order(
    function: Callable[[_Job], _Result],
    jobs: Sequence[_Job],
    progress: Progress = no_progress,
    *,
    workers: int | None = None,
) -> Generator[_Result, None, None]:
    """`function(job)` for each job. The function, the jobs and the results must pickle.

    An error from `function` or `progress`, Ctrl+C, or closing the generator ends the workers.
    `workers` fixes their number and leaves all the work to them, where 0 means this process alone.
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
    helping = workers is None
    done, began = 0, time.perf_counter()
    while done < len(jobs) and not workers:
        yield function(jobs[done])
        done, seconds = done + 1, time.perf_counter() - began
        left = len(jobs) - done
        slow = seconds > _TRIAL_SECONDS and seconds / done * left > _WORTH_SHARING_SECONDS
        if workers is None and slow:
            workers = _useful_workers(left)
    if not workers:
        return
    from cobsmith.concurrency.workers import share_out  # A quick job never loads subprocess.

    def batches(start: int, processes: int) -> Iterator[Sequence[_Job]]:
        """Each is sized by the pace so far, since the first jobs are slowed by imports."""
        while start < len(jobs):
            pace = done / processes / (time.perf_counter() - began) if helping else 0
            size = min(_LARGEST_BATCH, 1 + int(_BATCH_SECONDS * pace))
            yield jobs[start : start + size]
            start += size

    work = partial(_worded, LISTS_IN_FULL.get(), function)
    shared = share_out(work, batches(done, workers + 1), workers, command, helping=helping)
    with closing(shared):
        for result in shared:
            done += 1
            yield result


def _worded(in_full: bool, function: Callable[[_Job], _Result], job: _Job) -> _Result:
    """A worker words its messages as the process that started it does."""
    with listing_in_full(in_full):
        return function(job)


def _useful_workers(jobs: int) -> int:
    """Besides this process."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(0, min(cores - 1, jobs - 1, _MOST_WORKERS))
