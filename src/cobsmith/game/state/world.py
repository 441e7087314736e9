"""A game folder as the surroundings that the rules compare add-ons against.

Add-ons, start-up scripts and catalogues are read whole. Sprites and sounds run to hundreds of
megabytes, so one is read only when a rule asks about its name.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from cobsmith.claims.records import ClaimKind, Standing, Summary, names_in
from cobsmith.claims.summary import summarise_loose
from cobsmith.errors import CobsmithError
from cobsmith.files.walk import disk_entry
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.records import FileRole
from cobsmith.game.paths import name_key
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.scan import GameScan
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.breeds import breed_slot
from cobsmith.profiles.games import Folder, Game

FEWEST_STOCK_SPRITES = 20
"""Every game comes with many more, for its creatures alone."""

_NOT_LOOSE = (Folder.MAIN, Folder.BOOTSTRAP, Folder.MY_WORLDS, Folder.MY_AGENTS, Folder.OBJECTS)


def game_world(installation: Installation, limits: Limits = DEFAULT_LIMITS) -> "GameWorld":
    owners = Owners(ChangeSet(installation, limits))
    return GameWorld(owners, GameScan(installation, limits))


class GameWorld:
    """The game without the files that the owners' draft replaces or removes."""

    def __init__(self, owners: Owners, survey: GameScan, *, with_addons: bool = True) -> None:
        self._owners = owners
        self._survey = survey
        self._with_addons = with_addons
        self._installation = survey.installation
        self._loose: dict[Path, Summary | None] = {}

    @property
    def games(self) -> frozenset[Game]:
        return self._installation.playable

    @cached_property
    def has_stock(self) -> bool:
        sprites = {name for name, (kind, _) in self._files.items() if kind is Folder.IMAGES}
        return len(sprites.difference(self._survey.packers)) >= FEWEST_STOCK_SPRITES

    def holding(self, keys: Collection[str]) -> Iterable[Summary]:
        names, slots = names_in(keys, ClaimKind.FILE), names_in(keys, ClaimKind.BREED_SLOT)
        generation = self._installation.game.profile.generation
        files = [
            path
            for name, (kind, path) in self._files.items()
            if kind is Folder.CATALOGUE or name in names or breed_slot(name, generation) in slots
        ]
        loose = map(self._summary, (*self._survey.stock.scripts, *files))
        return [summary for summary in (*self._addons(), *loose) if summary]

    def stock_scripts(self) -> list[Summary]:
        """The start-up scripts that came with the game."""
        summaries = filter(None, map(self._summary, self._survey.stock.scripts))
        return [summary for summary in summaries if summary.standing is Standing.STOCK]

    def _addons(self) -> Iterator[Summary | None]:
        for resident in self._survey.residents if self._with_addons else ():
            if not self._owners.draft.changes(resident.path):
                yield self._survey.summary(resident)

    @cached_property
    def _files(self) -> dict[str, tuple[Folder, Path]]:
        """By lower-case name, the one that the game comes to first."""
        found: dict[str, tuple[Folder, Path]] = {}
        for kind, (first, *_) in self._installation.searched.items():
            for folder in [] if kind in _NOT_LOOSE else self._installation.read_folders(kind):
                for path in self._survey.files_in(folder):
                    if not self._owners.draft.changes(first / path.name):
                        found.setdefault(name_key(path.name), (kind, path))
        return found

    def _summary(self, path: Path) -> Summary | None:
        if path not in self._loose:
            try:
                self._loose[path] = self._summarise(path)
            except (CobsmithError, OSError):
                self._loose[path] = None
        return self._loose[path]

    def _summarise(self, path: Path) -> Summary | None:
        owners, survey = self._owners, self._survey
        claims = owners.claims_on(path)
        ours = any(c.role is FileRole.LOOSE and not c.was_there for _, c in claims)
        if owners.draft.changes(path) or (not ours and self._stands_for_an_addon(path)):
            return None
        stock = not any(owners.draft.holds(path, c.stamp) and not c.was_there for _, c in claims)
        game = self._installation.game
        return summarise_loose(
            disk_entry(path, survey.limits), survey.limits, game=game, stock=stock
        )

    def _stands_for_an_addon(self, path: Path) -> bool:
        """Whether the file was unpacked from an add-on that is here, in any of its versions."""
        packers = self._survey.packers.get(name_key(path.name), [])
        if not any(not self._owners.draft.changes(resident.path) for resident, _ in packers):
            return False
        return bool(self._survey.unpackers(path)) or not self._survey.stock.may_be_stock(path)
