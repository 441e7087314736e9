"""Filling the library and keeping it up to date. Only files that changed are read."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError
from cobsmith.files.sqlite import transaction
from cobsmith.library import database
from cobsmith.library.index.update import (
    IndexedFile,
    PendingFile,
    forget,
    known_roots,
    plan_update,
    stamps_under,
    store,
)
from cobsmith.library.records import ListingKind
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress
from cobsmith.remedies import Means, by


@dataclass
class Added:
    index: Path
    read: int = 0
    """Files on disk that were new or had changed. A zip counts once."""
    unchanged: int = 0
    gone: int = 0
    addons: int = 0
    """In the files that were read. So too `unreadable`."""
    unreadable: int = 0
    warnings: list[Diagnostic] = field(default_factory=list)


def add(
    paths: Sequence[Path] = (),
    *,
    index: Path | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Added:
    """Index files, folders and zips; with no paths, everything that was added before.

    What is done before an interruption is kept, and the next call goes on from there.
    """
    roots = [_root(path) for path in paths]
    result = Added(database.index_path(index) if roots else database.existing(index))
    with database.writing(index) as connection:
        roots = roots or list(_still_there(known_roots(connection), result))
        plan = plan_update(connection, roots, result.index.resolve(), limits.zip_encoding)
        result.unchanged, result.gone = plan.unchanged, len(plan.gone)
        _warn(result, plan.problems)
        if plan.gone:
            with transaction(connection):
                forget(connection, plan.gone)
        if plan.pending:
            _read(connection, plan.pending, result, limits, progress)
    return result


def remove(paths: Sequence[Path], *, index: Path | None = None) -> int:
    """Take folders or files out of the library, but not off the disk. Returns how many files."""
    with database.writing(database.existing(index)) as connection, transaction(connection):
        files: set[bytes] = set()
        for path in paths:
            if not (held := stamps_under(connection, path.resolve())):
                raise CobsmithError("the library holds nothing from here", Location(str(path)))
            files.update(held)
        forget(connection, files)
    return len(files)


def _root(path: Path) -> Path:
    if not path.is_dir() and not path.is_file():
        remedy = by(Means.LIBRARY_REMOVE, "if it is gone for good, take it out")
        raise CobsmithError("there is no such file or folder", Location(str(path)), remedy)
    return path.resolve()


def _still_there(roots: Iterable[Path], result: Added) -> Iterator[Path]:
    """A missing folder may be on a drive that is unplugged, so its entries stay."""
    for root in roots:
        try:
            yield _root(root)
        except CobsmithError as error:
            _warn(result, error.diagnostics)


def _read(
    connection: sqlite3.Connection,
    pending: Sequence[PendingFile],
    result: Added,
    limits: Limits,
    progress: Progress,
) -> None:
    # The parsers take longer to import than an unchanged folder takes to look through.
    from cobsmith.concurrency.processes import map_in_order
    from cobsmith.library.index.reader import read_file

    def counted(indexed: IndexedFile) -> IndexedFile:
        kinds = [entry.listing.kind for entry in indexed.entries]
        result.read += 1
        result.addons += sum(kind.is_addon for kind in kinds)
        result.unreadable += kinds.count(ListingKind.UNREADABLE)
        _warn(result, indexed.problems)
        return indexed

    with closing(map_in_order(partial(read_file, limits), pending, progress)) as files:
        store(connection, map(counted, files))


def _warn(result: Added, problems: Iterable[Diagnostic]) -> None:
    result.warnings += [problem.as_warning() for problem in problems]
