"""The ledger and the journal as JSON, described in docs/game-folders.md.

Paths are stored relative to the game's writable folder, so a game can be moved or copied.
Nothing that is read is believed: a value of the wrong shape is a damaged file.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cobsmith.errors import FormatError
from cobsmith.game.ledger import Change, Claim, Ledger, Package, Role, Stamp, Step

FORMAT = 1

Json = dict[str, Any]
T = TypeVar("T")


class Journal(NamedTuple):
    """A transaction that has begun."""

    id: str
    steps: tuple[Step, ...]
    new_folders: tuple[Path, ...]
    """Parents first."""


class LedgerFormat:
    def __init__(self, home: Path) -> None:
        self._home = home

    def write_ledger(self, ledger: Ledger) -> bytes:
        return _document(
            revision=ledger.revision,
            packages={number: self._package_json(p) for number, p in ledger.packages.items()},
            folders=[self._path_text(path) for path in ledger.folders],
            history=[self._change_json(change) for change in ledger.history],
        )

    def read_ledger(self, data: bytes) -> Ledger:
        with _reading(data) as document:
            return Ledger(
                _hex(document["revision"]),
                {int(number): self._package(p) for number, p in document["packages"].items()},
                tuple(map(self._path, document["folders"])),
                tuple(map(self._change, document["history"])),
            )

    def write_journal(self, journal: Journal) -> bytes:
        return _document(
            id=journal.id,
            steps=[self._step_json(step) for step in journal.steps],
            new_folders=[self._path_text(path) for path in journal.new_folders],
        )

    def read_journal(self, data: bytes) -> Journal:
        with _reading(data) as document:
            return Journal(
                _hex(document["id"]),
                tuple(map(self._step, document["steps"])),
                tuple(map(self._path, document["new_folders"])),
            )

    def _path_text(self, path: Path) -> str:
        try:
            return Path(os.path.relpath(path, self._home)).as_posix()
        except ValueError:  # On another drive.
            return path.as_posix()

    def _path(self, text: object) -> Path:
        if not isinstance(text, str) or "\0" in text:
            raise ValueError(text)
        return Path(os.path.normpath(self._home / text))

    def _package_json(self, package: Package) -> Json:
        claims = [
            {
                "path": self._path_text(claim.path),
                "role": claim.role,
                "content": _stamp_json(claim.stamp),
                "before": claim.before,
            }
            for claim in package.claims
        ]
        return package._asdict() | {"claims": claims}

    def _package(self, entry: Json) -> Package:
        claims = (
            Claim(
                self._path(c["path"]), Role(c["role"]), _stamp(c["content"]), _digest(c["before"])
            )
            for c in entry["claims"]
        )
        return Package(
            _typed(entry["name"], str),
            tuple(_typed(name, str) for name in entry["agents"]),
            _typed(entry["download"], str),
            _typed(entry["time"], str),
            tuple(claims),
            _typed(entry["uninstalled"], bool),
        )

    def _step_json(self, step: Step) -> Json:
        path = self._path_text(step.path)
        return {"path": path, "before": step.before, "after": _stamp_json(step.after)}

    def _step(self, entry: Json) -> Step:
        return Step(self._path(entry["path"]), _digest(entry["before"]), _stamp(entry["after"]))

    def _change_json(self, change: Change) -> Json:
        return change._asdict() | {
            "steps": [self._step_json(step) for step in change.steps],
            "earlier": {n: p and self._package_json(p) for n, p in change.earlier.items()},
        }

    def _change(self, entry: Json) -> Change:
        return Change(
            _typed(entry["summary"], str),
            _typed(entry["time"], str),
            tuple(map(self._step, entry["steps"])),
            {int(n): None if p is None else self._package(p) for n, p in entry["earlier"].items()},
        )


def _document(**fields: object) -> bytes:
    return json.dumps({"format": FORMAT, **fields}, indent=1).encode() + b"\n"


@contextmanager
def _reading(data: bytes) -> Iterator[Json]:
    try:
        document = json.loads(data)
        if _typed(document["format"], int) > FORMAT:
            raise FormatError(
                f"this record is in format {document['format']}, from a newer cobsmith; "
                f"this one reads up to format {FORMAT}",
                remedy="upgrade cobsmith",
            )
        yield document
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise FormatError(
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


def _stamp_json(stamp: Stamp | None) -> Json | None:
    return None if stamp is None else {k: v for k, v in stamp._asdict().items() if v}


def _stamp(entry: Json | None) -> Stamp | None:
    return None if entry is None else Stamp(_hex(entry["digest"]), _digest(entry.get("look")))
