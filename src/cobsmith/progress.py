"""The callback by which a long job reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int | None], None]
"""Called with the steps done and, if known, the steps in all. Raising from it cancels the job."""


def no_progress(done: int, total: int | None) -> None:
    """The `Progress` of a caller that is not watching."""
