"""The callback by which a long job reports its progress."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

_T = TypeVar("_T")

Progress = Callable[[int, int | None], None]
"""Called with the steps done and, if known, the steps in all. Raising from it cancels the job."""


def no_progress(done: int, total: int | None) -> None:
    """The `Progress` of a caller that is not watching."""


def tracked(steps: Collection[_T], progress: Progress) -> Iterator[_T]:
    """One pass of a job. It begins by reporting that no step is done."""
    for done, step in enumerate(steps):
        progress(done, len(steps))
        yield step
    if steps:
        progress(len(steps), len(steps))


def over_all_passes(progress: Progress) -> Progress:
    """For a job of several `tracked` passes. Each adds to the total, so the count never falls."""
    earlier = latest = 0

    def report(done: int, total: int | None) -> None:
        nonlocal earlier, latest
        if done == 0:
            earlier = latest
        latest = earlier + done
        progress(latest, None if total is None else earlier + total)

    return report
