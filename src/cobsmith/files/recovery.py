"""What a reader does so as never to see half of a folder's transaction.

Nearly every command comes here, and nearly always finds nothing to do. So the journal's code is
imported only when there is a journal.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from cobsmith.diagnostics import Diagnostic
from cobsmith.files.lock import is_held, locked
from cobsmith.files.temporary import JOURNAL_FOLDER

_Listener = Callable[[list[Diagnostic]], None]
_LISTENER: ContextVar[_Listener] = ContextVar("recovery_listener")


def folder_of(path: Path) -> Path:
    """The folder whose lock and journal cover a project, a source file or an add-on."""
    return path if os.path.isdir(path) else path.parent  # noqa: PTH112 (it never raises)


def recover(folder: Path) -> list[Diagnostic]:
    """Wait for a change that is under way, or clear up after a change that was cut short."""
    if not _has_journal(folder):
        return []
    from cobsmith.files.journal import Journal

    with locked(folder):
        return Journal(folder).recover()


def recover_in_passing(folder: Path) -> None:
    """`recover`, for a caller that has no warnings to return. The listener is told instead."""
    if notes := recover(folder):
        _LISTENER.get(_log)(notes)


@contextmanager
def telling_recoveries(listener: _Listener) -> Iterator[None]:
    """Outside such a block, what `recover_in_passing` has to say is logged."""
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)


@contextmanager
def collecting_recoveries() -> Iterator[list[Diagnostic]]:
    """For a caller that returns warnings. If the block fails, the listener is told after all."""
    notes: list[Diagnostic] = []
    try:
        with telling_recoveries(notes.extend):
            yield notes
    except BaseException:
        _LISTENER.get(_log)(notes)
        raise


def _log(notes: list[Diagnostic]) -> None:
    import logging

    for note in notes:
        logging.getLogger("cobsmith").warning("%s: %s", note.at, note.message)


@contextmanager
def reading(folder: Path) -> Iterator[list[Diagnostic]]:
    """Keep transactions out of `folder` until the block ends. Gives what recovery had to say."""
    notes: list[Diagnostic] = []
    while True:
        with ExitStack() as stack:
            if not is_held(folder):
                with suppress(OSError):  # The reader will say what is wrong with the folder.
                    stack.enter_context(locked(folder, shared=True))
            if not _has_journal(folder):
                yield notes
                return
        notes += recover(folder)


def _has_journal(folder: Path) -> bool:
    return os.path.lexists(folder / JOURNAL_FOLDER) and not is_held(folder)
