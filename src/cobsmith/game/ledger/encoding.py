"""The ledger and the journal as JSON, which docs/game-folders.md describes.

Paths are stored relative to the game's writable folder, so a game can be moved or copied.
"""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from cobsmith.edits.settle.moves import ClaimMove, MoveKind
from cobsmith.game.ledger.documents import (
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
    Journal,
    Ledger,
    OwnedFile,
    Package,
    Transaction,
)

LEDGER_FORMAT = 2
JOURNAL_FORMAT = 1
_KEYS = {"files": "claims", "fingerprint": "content", "changes": "steps"}
"""A field is stored under its own name, except for these."""
_ADDED_IN_2 = {"disabled": False, "moves": (), "original": None}
"""What a package of format 1 lacks. A ledger is migrated as it is read."""

_START_AFRESH = (
    "put back a copy, or rename the .cobsmith folder to start afresh: "
    "add-ons stay installed, and count as copied in by hand"
)


_Record = Ledger | Journal | Transaction | FileChange | Package | OwnedFile | ClaimMove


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
            typed(entry["exported_set"], str) if entry.get("exported_set") is not None else None,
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


def read_move(entry: Json) -> ClaimMove:
    return ClaimMove(MoveKind(entry["kind"]), typed(entry["old"], str), typed(entry["new"], str))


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
