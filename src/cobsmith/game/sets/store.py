"""A game's sets, which are kept in `.cobsmith/sets.json`.

A set's name is only ever a value in that file, so it may be any line of text.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from cobsmith.diagnostics import Location, did_you_mean
from cobsmith.errors import CobsmithError, located
from cobsmith.files.atomic import write_file
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.documents import (
    Json,
    optional_digest,
    reading,
    texts,
    typed,
    write_document,
)
from cobsmith.game.ledger.store import Store
from cobsmith.remedies import Means, by

FORMAT = 1
_LONGEST_NAME = 100


class SetMember(NamedTuple):
    """Enough of an add-on to know it again after an upgrade, or under another name."""

    name: str
    """Its file's name. For loose files alone, their download's."""
    agents: tuple[str, ...]
    marks: tuple[str, ...]
    """Its classifiers, and the names of the files in it."""
    digest: str | None


class AddOnSet(NamedTuple):
    name: str
    time: str
    """When it was saved, in ISO 8601."""
    members: tuple[SetMember, ...]


def read_sets(data: bytes) -> list[AddOnSet]:
    remedy = "put back a copy, or delete it and save the sets again: no add-on is touched"
    with reading(data, FORMAT, "the list of this game's sets", remedy) as document:
        return [
            AddOnSet(
                typed(entry["name"], str),
                typed(entry["time"], str),
                tuple(map(_member, entry["addons"])),
            )
            for entry in document["sets"]
        ]


def write_sets(sets: Sequence[AddOnSet]) -> bytes:
    entries = [
        {"name": name, "time": time, "addons": [member._asdict() for member in members]}
        for name, time, members in sets
    ]
    return write_document(FORMAT, {"sets": entries})


def _member(entry: Json) -> SetMember:
    name, digest = typed(entry["name"], str), optional_digest(entry["digest"])
    return SetMember(name, texts(entry["agents"]), texts(entry["marks"]), digest)


class SetStore:
    def __init__(self, installation: Installation) -> None:
        self._store = Store(installation)
        self._file = self._store.folder / "sets.json"
        self._at = Location(str(installation.root))

    def all(self) -> list[AddOnSet]:
        if not self._file.is_file():
            return []
        with located(str(self._file)):
            return read_sets(self._file.read_bytes())

    def named(self, name: str) -> AddOnSet:
        sets = self.all()
        if found := find_set(name, sets):
            return found
        hint = did_you_mean(name, (each.name for each in sets))
        remedy = hint or by(Means.LIST_SETS, "see which sets there are")
        raise CobsmithError(f'there is no set called "{name}"', self._at, remedy)

    @contextmanager
    def editing(self) -> Iterator[list[AddOnSet]]:
        """The list is written back when the block ends without an error."""
        with self._store.locked():
            sets = self.all()
            yield sets
            write_file(self._file, write_sets(sorted(sets, key=lambda each: _key(each.name))))


def find_set(name: str, sets: Sequence[AddOnSet]) -> AddOnSet | None:
    return next((each for each in sets if _key(each.name) == _key(name)), None)


def checked_name(name: str) -> str:
    tidy = _tidy(name)
    if not tidy or len(tidy) > _LONGEST_NAME:
        message = f"a set's name must have from 1 to {_LONGEST_NAME} characters"
        raise CobsmithError(message, remedy="choose another name")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in tidy):
        message = "a set's name cannot hold a control character, or bytes that are not text"
        raise CobsmithError(message, remedy="choose another name")
    return tidy


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _key(name: str) -> str:
    return _tidy(name).casefold()
