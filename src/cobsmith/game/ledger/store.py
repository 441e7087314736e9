"""The `.cobsmith` folder in a game: the ledger, the journal, the backups and the lock."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, located
from cobsmith.files.atomic import atomic_file, write_file
from cobsmith.files.digests import digest_of_file
from cobsmith.files.names import names_in
from cobsmith.files.temporary import TEMPORARY_SUFFIX
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.documents import (
    DamagedRecordError,
)
from cobsmith.game.ledger.encoding import LedgerFormat
from cobsmith.game.ledger.records import (
    Journal,
    Ledger,
)

FOLDER_NAME = ".cobsmith"
LOCK_SECONDS = 15.0


class Store:
    """Nothing is created until the lock is taken, so an untouched game can be read too."""

    def __init__(self, installation: Installation) -> None:
        self.folder = installation.home / FOLDER_NAME
        self.archive = self.folder / "earlier"
        """Old versions of add-ons, under their own names."""
        self.staging_journal = self.folder / "journal-staging.json"
        self.swapping_journal = self.folder / "journal-swapping.json"
        self.rescued = self.folder / "rescued"
        """Files that a change had set aside, and whose names went with its journal."""
        self._spare_journal = self.folder / f"spare-journal{TEMPORARY_SUFFIX}"
        self._ledger = self.folder / "ledger.json"
        self._backups = self.folder / "backups"
        self._lock = self.folder / "lock"
        self._may_change = installation.may_change
        self._format = LedgerFormat(installation.home)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system releases the lock if this run is killed."""
        from filelock import FileLock, Timeout

        for path in (self.folder, self._backups, self.archive, self.rescued, self._lock):
            if path.is_symlink() or not self._may_change(path.resolve()):
                raise CobsmithError(
                    "this is a symbolic link, and cobsmith keeps its records only in the game",
                    Location(str(path)),
                    "put the real thing in its place",
                )
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self._lock, timeout=LOCK_SECONDS).acquire()
        except Timeout:
            raise CobsmithError(
                "another cobsmith is changing this game",
                Location(str(self.folder.parent)),
                "try again when it has finished",
            ) from None
        with held:
            yield

    def read_ledger(self) -> Ledger:
        if not self._ledger.is_file():
            return Ledger()
        with located(str(self._ledger)):
            return self._format.read_ledger(self._ledger.read_bytes())

    def write_ledger(self, ledger: Ledger) -> None:
        write_file(self._ledger, self._format.write_ledger(ledger))

    @property
    def journal_file(self) -> Path | None:
        """The journal of a transaction that is under way, or that was cut short."""
        return next((p for p in (self.swapping_journal, self.staging_journal) if p.is_file()), None)

    def read_journal(self, path: Path) -> Journal | None:
        """The journal at `path`, or else its spare copy. None if both are damaged or gone."""
        for file in (path, self._spare_journal):
            with suppress(DamagedRecordError, FileNotFoundError), located(str(file)):
                return self._format.read_journal(file.read_bytes())
        return None

    def begin_journal(self, journal: Journal) -> None:
        """Only the journal knows the names of the files that are set aside, so it has a copy."""
        for file in (self.staging_journal, self._spare_journal):
            write_file(file, self._format.write_journal(journal))

    def backup(self, digest: str) -> Path:
        """Where the backup of some content is, or would be."""
        return self._backups / digest

    def back_up(self, path: Path, digest: str) -> None:
        if digest_of_file(self.backup(digest)) != digest:
            with path.open("rb") as source, atomic_file(self.backup(digest)) as copy:
                shutil.copyfileobj(source, copy)

    def backup_size(self, digest: str) -> int:
        path = self.backup(digest)
        return path.stat().st_size if path.is_file() else 0

    def sweep(self, ledger: Ledger) -> None:
        """Delete the backups that `ledger` has no use for, and what a killed run half wrote."""
        needed = ledger.backups_needed()
        for name in names_in(self._backups):
            if name not in needed and self.backup(name).is_file():
                self.backup(name).unlink()
        for name in names_in(self.folder):
            if name.endswith(TEMPORARY_SUFFIX):
                (self.folder / name).unlink()
