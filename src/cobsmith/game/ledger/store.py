"""The `.cobsmith` folder in a game: the ledger, the journal, the backups and the lock.

The ledger and the journal are JSON, described in docs/game-folders.md. Paths are stored relative
to the game's writable folder, so a game can be moved or copied. Nothing that is read is believed:
a value of the wrong shape is a damaged file.
"""

import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError, located
from cobsmith.files.atomic import atomic_file, write_file
from cobsmith.files.digests import digest_of_file
from cobsmith.files.names import names_in
from cobsmith.files.temporary import TEMPORARY_SUFFIX
from cobsmith.game.installation import Installation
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

Json = dict[str, Any]
T = TypeVar("T")


class DamagedRecordError(FormatError):
    """The ledger or the journal cannot be read."""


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
        return json.dumps({"format": version, **self._json(record)}, indent=1).encode() + b"\n"

    def read_ledger(self, data: bytes) -> Ledger:
        with _reading(data, LEDGER_FORMAT) as document:
            if document["format"] < 2:
                _migrate_from_1(document)
            return Ledger(
                _hex(document["revision"]),
                {int(number): self._package(p) for number, p in document["packages"].items()},
                tuple(map(self._path, document["folders"])),
                tuple(map(self._transaction, document["history"])),
            )

    def read_journal(self, data: bytes) -> Journal:
        with _reading(data, JOURNAL_FORMAT) as document:
            return Journal(
                _hex(document["id"]),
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
            _typed(entry["name"], str),
            tuple(_typed(name, str) for name in entry["agents"]),
            _typed(entry["download"], str),
            _typed(entry["time"], str),
            tuple(map(self._owned, entry["claims"])),
            _typed(entry["uninstalled"], bool),
            _typed(entry["disabled"], bool),
            tuple(map(read_move, entry["moves"])),
            _digest(entry["original"]),
        )

    def _owned(self, entry: Json) -> OwnedFile:
        path, role = self._path(entry["path"]), FileRole(entry["role"])
        return OwnedFile(path, role, _fingerprint(entry["content"]), _digest(entry["before"]))

    def _change(self, entry: Json) -> FileChange:
        path = self._path(entry["path"])
        return FileChange(path, _digest(entry["before"]), _fingerprint(entry["after"]))

    def _transaction(self, entry: Json) -> Transaction:
        return Transaction(
            _typed(entry["summary"], str),
            _typed(entry["time"], str),
            tuple(map(self._change, entry["steps"])),
            {int(n): None if p is None else self._package(p) for n, p in entry["earlier"].items()},
        )


def read_move(entry: Json) -> RecordedMove:
    return RecordedMove(*(_typed(entry[field], str) for field in RecordedMove._fields))


def _migrate_from_1(ledger: Json) -> None:
    for packages in (ledger["packages"], *(each["earlier"] for each in ledger["history"])):
        for package in filter(None, packages.values()):
            package.update(_ADDED_IN_2)


@contextmanager
def _reading(data: bytes, newest: int) -> Iterator[Json]:
    try:
        document = json.loads(data)
        if _typed(document["format"], int) > newest:
            raise FormatError(
                f"this record is in format {document['format']}, from a newer cobsmith; "
                f"this one reads up to format {newest}",
                remedy="upgrade cobsmith",
            )
        yield document
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise DamagedRecordError(
            "cobsmith's record of this game is damaged",
            remedy="put back a copy, or rename the .cobsmith folder to start afresh: "
            "add-ons stay installed, and count as copied in by hand",
        ) from None


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def _hex(value: object) -> str:
    """Ids and digests become parts of file names."""
    text = _typed(value, str)
    if not re.fullmatch("[0-9a-f]{1,64}", text):
        raise ValueError(text)
    return text


def _digest(value: object) -> str | None:
    return None if value is None else _hex(value)


def _fingerprint(entry: Json | None) -> Fingerprint | None:
    return None if entry is None else Fingerprint(_hex(entry["digest"]), _digest(entry.get("look")))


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
