"""Reading folders into the library in the background, one request after another."""

import threading
from collections.abc import Sequence
from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location, Severity, count
from cobsmith.errors import FAILURES, as_error
from cobsmith.library.records import ListingKind, Query
from cobsmith.limits import Limits
from cobsmith.operations.library.add import add
from cobsmith.operations.library.query import browse

_MOST_UNREADABLE = 1000


class _CancelledError(Exception):
    pass


class Scanner:
    def __init__(self, index: Path | None, limits: Limits) -> None:
        self._index = index
        self._limits = limits
        self._lock = threading.Lock()
        self._waiting: list[tuple[Sequence[Path], bool]] = []
        self._worker: threading.Thread | None = None
        self._cancelled = False
        self.done = 0
        self.total: int | None = None
        self.notes: list[Diagnostic] = []
        """What the user has yet to dismiss."""

    @property
    def running(self) -> bool:
        return self._worker is not None

    def start(self, paths: Sequence[Path], *, reports: bool = False) -> None:
        """Queue a scan. With `reports`, for a folder just opened, unreadable files get notes."""
        with self._lock:
            self._waiting.append((paths, reports))
            if reports:
                self.notes = []
            if self._worker is None:
                self._worker = threading.Thread(target=self._work, name="scanner", daemon=True)
                self._worker.start()

    def cancel(self) -> None:
        """Returns once the scan has stopped. What it has read is kept."""
        with self._lock:
            self._waiting.clear()
            self._cancelled = True
        self.wait()

    def wait(self, seconds: float | None = None) -> None:
        if worker := self._worker:
            worker.join(seconds)

    def _work(self) -> None:
        try:
            while job := self._next():
                self._scan(*job)
        except BaseException:
            self._worker = None
            raise

    def _next(self) -> tuple[Sequence[Path], bool] | None:
        with self._lock:
            self._cancelled, self.done, self.total = False, 0, None
            if self._waiting:
                return self._waiting.pop(0)
            self._worker = None
            return None

    def _scan(self, paths: Sequence[Path], reports: bool) -> None:
        # A folder may be on a drive that is unplugged. With no paths, `add` would read all.
        present = [path for path in paths if path.exists()]
        try:
            if present:
                added = add(present, index=self._index, limits=self._limits, progress=self._tick)
                # A damaged file that the library knew already draws no warning of its own.
                self.notes += added.warnings or (self._unreadable(present) if reports else [])
        except _CancelledError:
            message = f"stopped after {count(self.done, 'file')}"
            remedy = 'choose "Look again", under Folders, to go on from there'
            self.notes.append(Diagnostic(message, remedy=remedy, severity=Severity.NOTE))
        except FAILURES as error:
            self.notes += as_error(error).diagnostics

    def _tick(self, done: int, total: int | None) -> None:
        self.done, self.total = done, total
        if self._cancelled:
            raise _CancelledError

    def _unreadable(self, paths: Sequence[Path]) -> list[Diagnostic]:
        bad = Query(kinds=(ListingKind.UNREADABLE,), within=tuple(paths))
        notes = [
            Diagnostic(listing.description, Location(listing.path), severity=Severity.ERROR)
            for listing in browse(bad, size=_MOST_UNREADABLE, index=self._index).listings
        ]
        anything = bad._replace(kinds=tuple(ListingKind))
        if browse(anything, size=1, index=self._index).listings:
            return notes
        remedy = (
            "add-ons end in .agents, .agent, .cob or .creature, and may come in a zip; "
            "a RAR or 7z archive has to be extracted first"
        )
        return [Diagnostic("no add-on was found in that", remedy=remedy)]
