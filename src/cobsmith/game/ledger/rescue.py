"""Clearing up after a change that was cut short, when its journal is damaged.

The files that the change had set aside are still in the game's folders, under hidden names. The
ledger knows most of them by their content. Any other file is moved to where the player can see it.
"""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.files.digests import digest_of_file
from cobsmith.files.swaps import delete, put_back
from cobsmith.files.temporary import TEMPORARY_SUFFIX
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.records import Ledger
from cobsmith.game.ledger.store import Store
from cobsmith.remedies import Means, by

_HIDDEN = re.compile(rf"\.([0-9a-f]{{16}})-[0-9]+-(old|new){re.escape(TEMPORARY_SUFFIX)}")


def rescue(installation: Installation, store: Store, journal_file: Path) -> list[Diagnostic]:
    ledger = store.read_ledger()
    names, warnings = _names_by_content(ledger), []
    for file, change_id, age in _hidden_files(installation):
        # A change that reached the ledger has its old files among the backups.
        if age == "new" or change_id == ledger.revision:
            delete(file)
            continue
        known = names.get((file.parent.resolve(), digest_of_file(file) or ""), [])
        if vacated := [path for path in known if digest_of_file(path) != digest_of_file(file)]:
            warnings += put_back(file, vacated[0], change_id)
        else:
            warnings.append(_bring_to_light(file, store))
    store.sweep(ledger)
    journal_file.unlink()
    summary = Diagnostic(
        "an earlier change was cut short, and its journal is damaged; the files that it had taken "
        "away are back, but any file that it had added is still there",
        Location(str(installation.home)),
        by(Means.LIST, "look for an add-on that you did not copy in"),
    )
    return [summary, *warnings]


def _hidden_files(installation: Installation) -> Iterator[tuple[Path, str, str]]:
    """Each temporary file of a transaction, with the transaction's id and `old` or `new`."""
    files = {file for top in installation.territory for file in top.rglob(f".*{TEMPORARY_SUFFIX}")}
    for file in sorted(files):
        if (found := _HIDDEN.fullmatch(file.name)) and installation.may_change(file):
            yield file, found[1], found[2]


def _names_by_content(ledger: Ledger) -> dict[tuple[Path, str], list[Path]]:
    """The paths that the ledger's files have, by their real folder and their digest."""
    names: dict[tuple[Path, str], list[Path]] = {}
    for package in ledger.packages.values():
        for owned in package.files:
            if owned.fingerprint:
                key = owned.path.parent.resolve(), owned.fingerprint.digest
                names.setdefault(key, []).append(owned.path)
    return names


def _bring_to_light(file: Path, store: Store) -> Diagnostic:
    place = store.rescued / file.parent.name / file.name.removesuffix(TEMPORARY_SUFFIX).lstrip(".")
    place.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(file, place)
    message = f"this file was taken from {file.parent.name}, and its name is lost"
    return Diagnostic(message, Location(str(place)), "if you need it, name it and move it back")
