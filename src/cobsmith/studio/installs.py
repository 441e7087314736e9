"""What is installed in each of the player's games, kept until a game's folders change."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.load.companions import find_rcb
from cobsmith.errors import CobsmithError
from cobsmith.files.digests import digest_of_file
from cobsmith.files.names import suffix_of
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.records import FileRole
from cobsmith.game.ledger.store import Store
from cobsmith.game.state.inventory import InventoryEntry, Status
from cobsmith.library.records import fingerprint
from cobsmith.limits import Limits
from cobsmith.operations.game import list_installed
from cobsmith.profiles.games import Folder
from cobsmith.studio.settings import StudioHome


class Installed(NamedTuple):
    """An entry of a game's inventory."""

    entry: InventoryEntry
    keeper: Installation | None
    """The game to uninstall it from. None if that is a docked game that the studio has not met."""

    @property
    def address(self) -> str | None:
        """The page of the installed file itself, if it can be read."""
        unreadable = self.entry.status in (Status.MISSING, Status.UNREADABLE)
        if self.entry.path is None or unreadable:
            return None
        return f"/game/addons/{fingerprint(str(self.entry.path))}"

    @property
    def is_disabled(self) -> bool:
        return self.entry.status is Status.DISABLED

    @property
    def can_switch(self) -> bool:
        """Whether it can be disabled or enabled. What an injection left has agents but no file."""
        path, keeper = self.entry.path, self.keeper
        if path is None:
            return not self.entry.agents
        return self.entry.status is not Status.MISSING and bool(keeper and keeper.may_change(path))

    @property
    def addon_files(self) -> list[str]:
        """The add-on's own file, and a COB's RCB."""
        path = self.entry.path
        rcb = find_rcb(path) if path and suffix_of(path.name) == ".cob" else None
        return [str(file) for file in (path, rcb) if file]

    @property
    def files(self) -> list[str]:
        """With the loose files that were installed along with it."""
        owned = self.entry.package.files if self.entry.package else ()
        return [*self.addon_files, *(str(f.path) for f in owned if f.role is FileRole.LOOSE)]


def as_installed(
    entry: InventoryEntry, game: Installation, games: Sequence[Installation]
) -> Installed:
    if entry.path is None or entry.status is not Status.DOCKED:
        return Installed(entry, game)
    return Installed(entry, next((each for each in games if each.may_change(entry.path)), None))


class Installs:
    def __init__(self, home: StudioHome, limits: Limits) -> None:
        self._home = home
        self._limits = limits
        self._inventory = lru_cache(maxsize=16)(self._take_inventory)

    def of(self, game: Installation) -> list[tuple[str | None, Installed]] | None:
        """Each entry with its digest. None for a game that cannot be read; its page says why."""
        try:
            entries = self._inventory(game.root, _last_touched(game))
        except (CobsmithError, OSError):
            return None
        return [(digest, as_installed(entry, game, self._home.games)) for digest, entry in entries]

    def everywhere(self) -> Iterator[tuple[str | None, Installed]]:
        for game in self._home.games:
            yield from self.of(game) or ()

    def forget(self) -> None:
        self._inventory.cache_clear()

    def _take_inventory(
        self, root: Path, _stamp: object
    ) -> list[tuple[str | None, InventoryEntry]]:
        game = next(game for game in self._home.games if game.root == root)
        inventory = list_installed(root, game.game, limits=self._limits)
        return [(_digest(entry), entry) for entry in inventory.addons]


def _digest(entry: InventoryEntry) -> str | None:
    """The digest by which the library knows the same file, or the download that was settled."""
    if (
        entry.status in (Status.INSTALLED, Status.DISABLED)
        and entry.package
        and entry.package.original
    ):
        return entry.package.original
    owned = entry.package.addon_file if entry.package else None
    if entry.status is Status.INSTALLED and owned and owned.fingerprint:
        return owned.fingerprint.digest
    if entry.path is None or entry.status is Status.MISSING:
        return None
    try:
        return digest_of_file(entry.path)
    except OSError:
        return None


def _last_touched(game: Installation) -> tuple[int, ...]:
    """A value that changes whenever an add-on enters or leaves the game, by whatever means."""
    kinds = (game.game.profile.addon_folder, Folder.MY_CREATURES)
    folders = [game.root, *(folder for kind in kinds for folder in game.read_folders(kind))]
    folders += filter(Path.is_dir, [Store(game).folder])
    return tuple(folder.stat().st_mtime_ns for folder in folders)
