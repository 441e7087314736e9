"""Changing many files so that a failure or a kill at any point leaves all or none changed.

1. Staging. The journal is written, old files are backed up, and new ones are written beside
   their targets under names that no game reads.
2. Swapping. The journal is renamed to say so. Old files are renamed aside and new ones into place.
3. The ledger is replaced. This one rename is the moment at which the change has happened.
4. Tidying. What was set aside is deleted, and last of all the journal.

Whoever finds a journal looks at the ledger, and either tidies or goes back. Going back only
renames and deletes, so it works on a full disk, and it can itself be cut short and run again.
"""

import errno
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import TEMPORARY_SUFFIX, move, sync_folders
from cobsmith.files.digests import digest_of, digest_of_file
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.records import FileChange, Ledger, Package, Transaction
from cobsmith.game.ledger.store import Journal, Store
from cobsmith.limits import MIB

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


def commit(installation: Installation, proposal: Proposal) -> None:
    store = Store(installation)
    with _explained("nothing was changed"), store.locked():
        _settle(installation, store)
        ledger = store.read_ledger()
        _check_current(installation, proposal, ledger)
        journal = Journal(os.urandom(8).hex(), proposal.changes, _missing_folders(proposal.changes))
        try:
            store.begin_journal(journal)
            _stage(store, journal, proposal)
            _swap(store, journal)
            store.write_ledger(_next_ledger(store, ledger, journal, proposal))
        except BaseException as failure:
            with _explained("the next cobsmith command on this game will put things in order"):
                done = _settle(installation, store)
            if not (done and isinstance(failure, OSError)):
                raise
        with suppress(OSError):  # The change stands, and the next command will tidy up.
            _settle(installation, store)


def recover(installation: Installation) -> list[Diagnostic]:
    """Finish or reverse a transaction that was cut short. Otherwise nothing is written."""
    store = Store(installation)
    if store.journal_file is None:
        return []
    with _explained("an earlier change is still half done"), store.locked():
        done = _settle(installation, store)
    if done is None:
        return []
    outcome = "it has now been finished" if done else "the game is now as it was before it"
    return [Diagnostic(f"an earlier change was cut short; {outcome}", severity=Severity.NOTE)]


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


class _Swap(NamedTuple):
    """A change, and the two temporary names beside its file."""

    change: FileChange
    staged: Path
    aside: Path


def _swaps(journal: Journal) -> Iterator[_Swap]:
    for number, change in enumerate(journal.changes):
        stem = change.path.parent / f".{journal.id}-{number}"
        staged, aside = (Path(f"{stem}-{age}{TEMPORARY_SUFFIX}") for age in ("new", "old"))
        yield _Swap(change, staged, aside)


def _stage(store: Store, journal: Journal, proposal: Proposal) -> None:
    for folder in journal.new_folders:
        folder.mkdir()
    for swap in _swaps(journal):
        path, before, after = swap.change
        if before is not None:
            store.back_up(path, before)
        if after is None:
            continue
        content = proposal.readers[path]()
        if digest_of(content) != after.digest:
            raise _outdated(path)
        with swap.staged.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())


def _swap(store: Store, journal: Journal) -> None:
    swaps = list(_swaps(journal))
    folders = {swap.staged.parent for swap in swaps}
    sync_folders(folders)
    move(store.staging_journal, store.swapping_journal)
    sync_folders([store.folder])
    for swap in swaps:
        if swap.change.before is not None:
            move(swap.change.path, swap.aside)
    for swap in swaps:
        if swap.change.after is not None:
            move(swap.staged, swap.change.path)
    sync_folders(folders)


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


def _settle(installation: Installation, store: Store) -> bool | None:
    """Tidy up after the journal, or go back. Returns whether it took effect; None if no journal."""
    path = store.journal_file
    if path is None:
        return None
    journal, ledger = store.read_journal(path), store.read_ledger()
    for change in journal.changes:
        installation.require_changeable(change.path)
    done = ledger.revision == journal.id
    if done:
        sync_folders([store.folder])
    elif path == store.swapping_journal:
        _swap_back(journal)
        path = move(path, store.staging_journal)
    for swap in _swaps(journal):
        _delete(swap.staged)
        _delete(swap.aside)
    touched = {folder for change in journal.changes for folder in change.path.parents}
    made = ledger.folders if done else journal.new_folders
    for folder in sorted(touched.intersection(made), reverse=True):
        with suppress(OSError):  # It is not empty, or was never made.
            folder.rmdir()
    store.sweep(ledger)
    path.unlink()
    return done


def _swap_back(journal: Journal) -> None:
    swaps = list(_swaps(journal))
    for swap in swaps:
        path, _, after = swap.change
        if after and not swap.staged.exists() and digest_of_file(path) == after.digest:
            move(path, swap.staged)
    for swap in swaps:
        path = swap.change.path
        if swap.aside.exists():
            if os.path.lexists(path):  # Someone has put a file here since. Lose neither.
                move(path, path.with_name(f"{path.name}.{journal.id}.kept"))
            move(swap.aside, path)


def _delete(path: Path) -> None:
    if not os.path.lexists(path):
        return
    try:
        path.unlink()
    except PermissionError:  # Windows will not delete a file that is marked read-only.
        if path.is_symlink():
            raise
        path.chmod(0o600)
        path.unlink()
