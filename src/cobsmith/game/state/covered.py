"""The loose files that a later package was forced over. Only their backups are left."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.game.ledger.records import OwnedFile, Package
from cobsmith.game.state.open_game import OpenGame


class Covered(NamedTuple):
    path: Path
    backup: Path
    by: Package
    """The package whose file lies at `path` now."""


def covered_file(game: OpenGame, owned: OwnedFile) -> Covered | None:
    """None if the file is in place, or if what took its place belongs to no package."""
    path = game.changes.spelt(owned.path)
    if owned.fingerprint is None or game.changes.holds(path, owned.fingerprint):
        return None
    holders = game.owners.holders(path)
    backup = game.store.backup(owned.fingerprint.digest)
    return Covered(path, backup, holders[-1]) if holders else None


def covered_originals(game: OpenGame) -> Iterator[Covered]:
    """What packages replaced that no package had brought: stock, or files copied in by hand."""
    originals = {
        game.changes.spelt(owned.path): game.store.backup(owned.before)
        for package in game.owners.packages.values()
        for owned in package.loose_files
        if owned.before and not owned.was_there
    }
    for path, backup in originals.items():
        # The player may have put the original back, and then no package holds the place.
        if backup.is_file() and (holders := game.owners.holders(path)):
            yield Covered(path, backup, holders[-1])


def needed_by(addon: AddOn, originals: Iterable[Covered]) -> list[Covered]:
    """For a hand-copied add-on, all there is to go by is the files that it names."""
    return [
        each
        for each in originals
        if addon.needs(each.path.name) and not addon.find_asset(each.path.name)
    ]
