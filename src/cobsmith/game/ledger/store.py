"""The `.cobsmith` folder in a game: the ledger, the journal, the backups and the lock.

The ledger and the journal are JSON, described in docs/game-folders.md. Paths are stored relative
to the game's writable folder, so a game can be moved or copied.
"""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.edits.settle.moves import MoveKind
from cobsmith.errors import CobsmithError, located
from cobsmith.files.atomic import atomic_file, write_file
from cobsmith.files.digests import digest_of_file
from cobsmith.files.names import names_in
from cobsmith.files.temporary import TEMPORARY_SUFFIX
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.documents import (
    DamagedRecordError,
    Json,
    hexadecimal,
    optional_digest,
    reading,
    typed,
    write_document,
)
from cobsmith.game.ledger.fingerprint import Fingerprint
from cobsmith.game.ledger.records import (
    FileChange,
    FileRole,
    Ledger,
    OwnedFile,
    Package,
    RecordedMove,
    Transaction,
)

LEDGER_FORMAT = 2
JOURNAL_FORMAT = 1
FOLDER_NAME = ".cobsmith"
LOCK_SECONDS = 15.0
_KEYS = {"files": "claims", "fingerprint": "content", "changes": "steps"}
"""A field is stored under its own name, except for these."""
_ADDED_IN_2 = {"disabled": False, "moves": (), "original": None}
"""What a package of format 1 lacks. A ledger is migrated as it is read."""

_START_AFRESH = (
    "put back a copy, or rename the .cobsmith folder to start afresh: "
    "add-ons stay installed, and count as copied in by hand"
)


class Journal(NamedTuple):
    """A transaction that has begun."""

    id: str
    changes: tuple[FileChange, ...]
    new_folders: tuple[Path, ...]
    """Parents first."""


_Record = Ledger | Journal | Transaction | FileChange | Package | OwnedFile | RecordedMove


class LedgerFormat:
    def __init__(self, home: Path) -> None:
        self._home = home

    def write_ledger(self, ledger: Ledger) -> bytes:
        return self._write(ledger, LEDGER_FORMAT)

    def write_journal(self, journal: Journal) -> bytes:
        return self._write(journal, JOURNAL_FORMAT)

    def _write(self, record: Ledger | Journal, version: int) -> bytes:
        return write_document(version, self._json(record))

    def read_ledger(self, data: bytes) -> Ledger:
        with _reading(data, LEDGER_FORMAT) as document:
            if document["format"] < 2:
                _migrate_from_1(document)
            return Ledger(
                hexadecimal(document["revision"]),
                {int(number): self._package(p) for number, p in document["packages"].items()},
                tuple(map(self._path, document["folders"])),
                tuple(map(self._transaction, document["history"])),
            )

    def read_journal(self, data: bytes) -> Journal:
        with _reading(data, JOURNAL_FORMAT) as document:
            return Journal(
                hexadecimal(document["id"]),
                tuple(map(self._change, document["steps"])),
                tuple(map(self._path, document["new_folders"])),
            )

    def _json(self, value: Any) -> Any:
        if isinstance(value, Path):
            try:
                return Path(os.path.relpath(value, self._home)).as_posix()
            except ValueError:  # On another drive.
                return value.as_posix()
        if isinstance(value, Fingerprint):
            return {key: digest for key, digest in value._asdict().items() if digest}
        if isinstance(value, _Record):
            return {_KEYS.get(name, name): self._json(v) for name, v in value._asdict().items()}
        if isinstance(value, Mapping):
            return {number: self._json(package) for number, package in value.items()}
        return list(map(self._json, value)) if isinstance(value, tuple) else value

    def _path(self, text: object) -> Path:
        if not isinstance(text, str) or "\0" in text:
            raise ValueError(text)
        return Path(os.path.normpath(self._home / text))

    def _package(self, entry: Json) -> Package:
        return Package(
            typed(entry["name"], str),
            tuple(typed(name, str) for name in entry["agents"]),
            typed(entry["download"], str),
            typed(entry["time"], str),
            tuple(map(self._owned, entry["claims"])),
            typed(entry["uninstalled"], bool),
            typed(entry["disabled"], bool),
            tuple(map(read_move, entry["moves"])),
            optional_digest(entry["original"]),
        )

    def _owned(self, entry: Json) -> OwnedFile:
        path, role = self._path(entry["path"]), FileRole(entry["role"])
        return OwnedFile(
            path, role, _fingerprint(entry["content"]), optional_digest(entry["before"])
        )

    def _change(self, entry: Json) -> FileChange:
        path = self._path(entry["path"])
        return FileChange(path, optional_digest(entry["before"]), _fingerprint(entry["after"]))

    def _transaction(self, entry: Json) -> Transaction:
        return Transaction(
            typed(entry["summary"], str),
            typed(entry["time"], str),
            tuple(map(self._change, entry["steps"])),
            {int(n): None if p is None else self._package(p) for n, p in entry["earlier"].items()},
        )


def read_move(entry: Json) -> RecordedMove:
    kind = MoveKind(entry["kind"]).value
    return RecordedMove(kind, typed(entry["old"], str), typed(entry["new"], str))


def _migrate_from_1(ledger: Json) -> None:
    for packages in (ledger["packages"], *(each["earlier"] for each in ledger["history"])):
        for package in filter(None, packages.values()):
            package.update(_ADDED_IN_2)


def _reading(data: bytes, newest: int) -> AbstractContextManager[Json]:
    return reading(data, newest, "cobsmith's record of this game", _START_AFRESH)


def _fingerprint(entry: Json | None) -> Fingerprint | None:
    return (
        None
        if entry is None
        else Fingerprint(hexadecimal(entry["digest"]), optional_digest(entry.get("look")))
    )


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
