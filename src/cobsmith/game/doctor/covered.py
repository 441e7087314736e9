"""Clashes that the rules cannot see, since one side's files were replaced by force."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.claims.records import ClaimKind
from cobsmith.diagnostics import Location, Severity, listing
from cobsmith.files.names import name_key, suffix_of
from cobsmith.game.state.covered import Covered, covered_file, covered_originals, needed_by
from cobsmith.game.state.inventory import InventoryEntry, Status, take_inventory
from cobsmith.game.state.open_game import OpenGame
from cobsmith.profiles.breeds import breed_slot
from cobsmith.profiles.stock import Stock
from cobsmith.remedies import Means, by, either
from cobsmith.rules.checks.name_clashes import breed_slot_clash, file_clash
from cobsmith.rules.findings import Fault, Finding


class _Winner(NamedTuple):
    name: str
    addon: Path | None
    slot: str | None
    """Of the files that it won, if they are a breed's."""


def covered_files(game: OpenGame) -> Iterator[Finding]:
    generation = game.installation.game.profile.generation
    for entry, covered in _losses(game):
        lost = defaultdict(list)
        for path, _, package in covered:
            addon = package.addon_file.path if package.addon_file else None
            lost[_Winner(package.name, addon, breed_slot(path.name, generation))].append(path)
        yield from (_clash(entry, winner, paths) for winner, paths in lost.items())


def _losses(game: OpenGame) -> Iterator[tuple[InventoryEntry, Iterable[Covered]]]:
    stock = Stock((game.installation.game,))
    originals = [
        each
        for each in covered_originals(game)
        if not (stock.file(each.path.name).is_listed or game.scan.stock.is_stock(each.path))
    ]
    addons = {each.path: each.addon for each in game.scan.addons}
    for entry in take_inventory(game):
        if entry.package and entry.status is Status.INSTALLED:
            yield entry, filter(None, (covered_file(game, f) for f in entry.package.loose_files))
        elif entry.path and entry.status is Status.BY_HAND:
            yield entry, needed_by(addons[entry.path], originals)


def _clash(loser: InventoryEntry, winner: _Winner, paths: list[Path]) -> Finding:
    names = [path.name for path in paths]
    message = f"{winner.name} has replaced {listing(names)}, which {loser.name} had in the game"
    remedy = "keep one of them"
    if claims := [(ClaimKind.FILE, name_key(n)) for n in names if suffix_of(n) != ".cos"]:
        remedy = either(remedy, by(Means.SETTLE, "keep both", claims=claims))
    at, other = (Location(str(addon or paths[0])) for addon in (loser.path, winner.addon))
    also = [other] if other != at else []
    # Loose files alone may be a patch, and a hand-copied add-on may only have borrowed the file.
    is_certain = loser.package and loser.path and winner.addon
    severity = None if is_certain else Severity.WARNING
    fault = Fault(message, at, remedy, severity, also, winner=other.file if also else None)
    return (breed_slot_clash if winner.slot else file_clash).finding(fault)
