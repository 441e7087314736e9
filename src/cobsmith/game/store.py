"""The `.cobsmith` folder of a game: its ledger, its backups, and the lock that guards them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, located
from cobsmith.files.atomic import TEMPORARY_SUFFIX, atomic_file, write_file
from cobsmith.files.digests import digest_of_file
from cobsmith.game.installation import Installation
from cobsmith.game.ledger import Ledger
from cobsmith.game.ledger_format import Journal, LedgerFormat
from cobsmith.game.paths import names_in

FOLDER_NAME = ".cobsmith"
LOCK_SECONDS = 15.0


class Store:
    """Making one touches nothing, so it serves a game that cobsmith has never changed too."""

    def __init__(self, installation: Installation) -> None:
        self.folder = installation.home / FOLDER_NAME
        self.archive = self.folder / "earlier"
        """Old versions of add-ons, under their own names."""
        self.staging_journal = self.folder / "journal-staging.json"
        self.swapping_journal = self.folder / "journal-swapping.json"
        self._ledger = self.folder / "ledger.json"
        self._backups = self.folder / "backups"
        self._lock = self.folder / "lock"
        self._may_change = installation.may_change
        self._format = LedgerFormat(installation.home)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system lets go of the lock if this one is killed."""
        from filelock import FileLock, Timeout

        for path in (self.folder, self._backups, self.archive, self._lock):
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

    def read_journal(self, path: Path) -> Journal:
        with located(str(path)):
            return self._format.read_journal(path.read_bytes())

    def begin_journal(self, journal: Journal) -> None:
        write_file(self.staging_journal, self._format.write_journal(journal))

    def backup(self, digest: str) -> Path:
        """Where the backup of some content is, if there is one."""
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
