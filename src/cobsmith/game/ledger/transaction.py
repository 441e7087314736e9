"""Changing many files so that a failure or a kill at any point leaves all or none changed.

1. Staging. The journal is written, old files are backed up, and new ones are written beside
   their targets under names that no game reads.
2. Swapping. The journal is renamed to say so. Old files are renamed aside and new ones into place.
3. The ledger is replaced. This one rename is the moment at which the change has happened.
4. Tidying. What was set aside is deleted, and last of all the journal.

Whoever finds a journal looks at the ledger, and either tidies or goes back.
"""

import errno
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import atomic_file
from cobsmith.files.digests import digest_of, digest_of_file
from cobsmith.files.swaps import Swap, delete, move, new_file, swap_back, swap_in, sync_folders
from cobsmith.files.temporary import TEMPORARY_SUFFIX
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.documents import DamagedRecordError
from cobsmith.game.ledger.records import FileChange, Journal, Ledger, Package, Transaction
from cobsmith.game.ledger.rescue import rescue
from cobsmith.game.ledger.store import Store
from cobsmith.limits import MIB
from cobsmith.progress import Progress, no_progress, tracked

TRANSACTIONS_KEPT = 20
BACKUP_BYTES_KEPT = 256 * MIB

_NOT_ALLOWED = "close the game, and check that you may write to its folder"
_REMEDIES = {
    errno.ENOSPC: "free some space on that disk",
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), _NOT_ALLOWED),
}


class OutdatedPlanError(CobsmithError):
    """The game's folders are no longer as they were when the plan was made."""


class Proposal(NamedTuple):
    """A transaction that has been worked out, for one state of the ledger."""

    summary: str
    revision: str
    changes: tuple[FileChange, ...]
    readers: Mapping[Path, Callable[[], bytes]]
    """The new content of each change that has any."""
    packages: Mapping[int, Package]
    is_undo: bool = False
    """Whether it takes the latest transaction out of the history, rather than adding itself."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def commit(
    installation: Installation, proposal: Proposal, progress: Progress = no_progress
) -> None:
    store = Store(installation)
    with _explained("nothing was changed"), store.locked():
        _conclude(installation, store)
        ledger = store.read_ledger()
        _check_current(installation, proposal, ledger)
        journal = Journal(os.urandom(8).hex(), proposal.changes, _missing_folders(proposal.changes))
        try:
            store.begin_journal(journal)
            _stage(store, journal, proposal, progress)
            _swap(store, journal)
            store.write_ledger(_next_ledger(store, ledger, journal, proposal))
        except BaseException as failure:
            with _explained("the next cobsmith command on this game will put things in order"):
                _conclude(installation, store)
                done = store.read_ledger().revision == journal.id
            if not (done and isinstance(failure, OSError)):
                raise
        with suppress(OSError):  # The change stands, and the next command will tidy up.
            _conclude(installation, store, will_retry=True)


def recover(installation: Installation) -> list[Diagnostic]:
    """Finish or reverse a transaction that was cut short. Otherwise nothing is written."""
    store = Store(installation)
    if store.journal_file is None:
        return []
    with _explained("an earlier change is still half done"), store.locked():
        return _conclude(installation, store)


@contextmanager
def _explained(outcome: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path = None if error.filename is None else Path(error.filename)
        if path and path.name.endswith(TEMPORARY_SUFFIX):
            path = path.parent
        raise CobsmithError(
            f"{error.strerror or error}; {outcome}",
            Location(str(path) if path else None),
            _REMEDIES.get(error.errno or 0),
        ) from error


def _check_current(installation: Installation, proposal: Proposal, ledger: Ledger) -> None:
    if ledger.revision != proposal.revision:
        raise _outdated(installation.home)
    for change in proposal.changes:
        installation.require_changeable(change.path)
        if change.path.is_symlink() or digest_of_file(change.path) != change.before:
            raise _outdated(change.path)


def _outdated(path: Path) -> OutdatedPlanError:
    return OutdatedPlanError(
        "this has changed since the plan was made, so nothing was done",
        Location(str(path)),
        "try again",
    )


def _missing_folders(changes: Iterable[FileChange]) -> tuple[Path, ...]:
    folders = {folder for change in changes if change.after for folder in change.path.parents}
    return tuple(sorted(folder for folder in folders if not folder.exists()))


def _swaps(journal: Journal) -> Iterator[Swap]:
    for number, (path, before, after) in enumerate(journal.changes):
        stem = path.parent / f".{journal.id}-{number}"
        staged, aside = (Path(f"{stem}-{age}{TEMPORARY_SUFFIX}") for age in ("new", "old"))
        digest = after.digest if after else None
        yield Swap(path, staged if after else None, aside if before else None, digest)


def _stage(store: Store, journal: Journal, proposal: Proposal, progress: Progress) -> None:
    for folder in journal.new_folders:
        folder.mkdir()
    for change, swap in zip(tracked(journal.changes, progress), _swaps(journal), strict=True):
        if change.before is not None:
            store.back_up(change.path, change.before)
        if swap.staged is None:
            continue
        content = proposal.readers[change.path]()
        if digest_of(content) != swap.digest:
            raise _outdated(change.path)
        with new_file(swap.staged) as stream:
            stream.write(content)


def _swap(store: Store, journal: Journal) -> None:
    swaps = list(_swaps(journal))
    sync_folders({swap.path.parent for swap in swaps})
    move(store.staging_journal, store.swapping_journal)
    sync_folders([store.folder])
    swap_in(swaps)


def _next_ledger(store: Store, ledger: Ledger, journal: Journal, proposal: Proposal) -> Ledger:
    if proposal.is_undo:
        history = ledger.history[:-1]
    else:
        earlier = {
            number: ledger.packages.get(number)
            for number in sorted({*ledger.packages, *proposal.packages})
            if ledger.packages.get(number) != proposal.packages.get(number)
        }
        latest = Transaction(proposal.summary, now(), proposal.changes, earlier)
        history = _trimmed(store, (*ledger.history, latest))
    folders = {folder for folder in (*ledger.folders, *journal.new_folders) if folder.is_dir()}
    return Ledger(journal.id, proposal.packages, tuple(sorted(folders)), history)


def _trimmed(store: Store, history: tuple[Transaction, ...]) -> tuple[Transaction, ...]:
    """As much of the history as the bounds allow, and always the latest transaction."""
    kept, size = 0, 0
    for transaction in reversed(history[-TRANSACTIONS_KEPT:]):
        size += sum(
            store.backup_size(change.before) for change in transaction.changes if change.before
        )
        if kept and size > BACKUP_BYTES_KEPT:
            break
        kept += 1
    return history[-kept:]


def _conclude(
    installation: Installation, store: Store, *, will_retry: bool = False
) -> list[Diagnostic]:
    """Tidy up after the journal, if there is a journal, or go back. Says what came of it.

    With `will_retry`, an emptied folder that cannot be deleted keeps the journal for the next
    command. That command only warns, so a folder that some program holds open blocks nothing.
    """
    path = store.journal_file
    if path is None:
        return []
    journal = store.read_journal(path)
    if journal is None:
        return rescue(installation, store, path)
    for change in journal.changes:
        installation.require_changeable(change.path)
    try:
        ledger = store.read_ledger()
    except DamagedRecordError:
        _go_back(store, journal)  # The advice is to start afresh, which must leave nothing hidden.
        _delete_temporary_files(journal)
        raise
    done = ledger.revision == journal.id
    if done:
        sync_folders([store.folder])
    warnings = [] if done else _go_back(store, journal)
    _delete_temporary_files(journal)
    touched = {folder for change in journal.changes for folder in change.path.parents}
    made = ledger.folders if done else journal.new_folders
    for folder in sorted(touched.intersection(made), reverse=True):
        try:
            if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
                folder.rmdir()
        except OSError as error:
            if will_retry:
                raise
            message = f"this folder is no longer needed, and cannot be deleted: {error.strerror}"
            warnings.append(Diagnostic(message, Location(str(folder))))
    store.sweep(ledger)
    delete(store.journal_file)
    outcome = "it has now been finished" if done else "the game is now as it was before it"
    note = Diagnostic(f"an earlier change was cut short; {outcome}", severity=Severity.NOTE)
    return [note, *warnings]


def _go_back(store: Store, journal: Journal) -> list[Diagnostic]:
    if store.journal_file != store.swapping_journal:
        return []
    swaps = list(_swaps(journal))
    for change, swap in zip(journal.changes, swaps, strict=True):
        if change.before and swap.aside and swap.has_lost_original:
            _copy_backup(store, change.path, change.before, swap.aside)
    warnings = swap_back(swaps, journal.id)
    move(store.swapping_journal, store.staging_journal)
    return warnings


def _copy_backup(store: Store, path: Path, digest: str, aside: Path) -> None:
    """For an old file that was set aside, and that someone has deleted since."""
    if digest_of_file(store.backup(digest)) != digest:
        raise CobsmithError(
            "an earlier change was cut short, and both this file and its backup have gone",
            Location(str(path)),
            f"put a copy here, or delete {store.swapping_journal} to keep the game as it is now",
        )
    with store.backup(digest).open("rb") as backup, atomic_file(aside) as copy:
        shutil.copyfileobj(backup, copy)


def _delete_temporary_files(journal: Journal) -> None:
    for swap in _swaps(journal):
        delete(swap.staged)
        delete(swap.aside)
