"""What is installed in a game, by cobsmith or by hand, and finding an entry by name."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import cache
from operator import attrgetter
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from cobsmith.diagnostics import Location, did_you_mean, listing
from cobsmith.errors import CobsmithError
from cobsmith.files.names import split_suffix
from cobsmith.game.ledger.records import FileRole, Package
from cobsmith.game.state.filenames import is_hidden
from cobsmith.game.state.open_game import OpenGame
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by, joined


class Status(StrEnum):
    INSTALLED = "installed"
    CHANGED = "changed"
    """Installed by cobsmith, and replaced or edited since."""
    MISSING = "missing"
    """Installed by cobsmith, and deleted or moved since."""
    BY_HAND = "by-hand"
    DOCKED = "docked"
    """In the Creatures 3 that this Docking Station is docked with."""
    UNREADABLE = "unreadable"
    DISABLED = "disabled"
    """Put aside, however it came into the game."""


class InventoryEntry(NamedTuple):
    name: str
    agents: tuple[str, ...]
    status: Status
    path: Path | None
    """None for loose files that came with no add-on."""
    number: int | None = None
    package: Package | None = None

    @property
    def title(self) -> str:
        return self.package.title if self.package else self.name


def take_inventory(game: OpenGame) -> list[InventoryEntry]:
    packages = game.owners.packages.items()
    entries = [
        _package_entry(game, n, package) for n, package in packages if not package.uninstalled
    ]
    recorded = {entry.path for entry in entries}
    for path, addon, _ in game.scan.addons:
        # The game exports creatures itself, so a creature was not "copied in".
        if path not in recorded and not addon.is_creature:
            status = _unrecorded(game, path, Status.BY_HAND)
            entries.append(InventoryEntry(path.name, addon.agent_names, status, path))
    for path in (Path(unreadable.path) for unreadable in game.scan.unreadable):
        if path not in recorded:
            status = _unrecorded(game, path, Status.UNREADABLE)
            entries.append(InventoryEntry(path.name, (), status, path))
    agents = {each.path: each.addon.agent_names for each in game.scan.disabled}
    for path in game.scan.disabled_files:
        if path not in recorded and not game.installation.only_reads(path.parent):
            entries.append(InventoryEntry(path.name, agents.get(path, ()), Status.DISABLED, path))
    return sorted(entries, key=lambda entry: entry.name.casefold())


def entries_named(
    game: OpenGame, names: Iterable[str], *, disabled: bool | None = None
) -> list[InventoryEntry]:
    """A name is a file's or an agent's, or else a download's, which stands for all that it brought.

    Among namesakes, the entry is meant that is `disabled`, or that is not.
    """
    inventory, root = cache(lambda: take_inventory(game)), game.installation.root
    named = (entry for name in names for entry in _find(name, inventory(), root, disabled))
    return list(dict.fromkeys(named))


def _find(
    name: str, inventory: list[InventoryEntry], game_folder: Path, disabled: bool | None
) -> list[InventoryEntry]:
    wanted = {name.strip().casefold(), PureWindowsPath(name).name.casefold()}

    def matching(names_of: Callable[[InventoryEntry], Iterable[str]]) -> list[InventoryEntry]:
        return [e for e in inventory if any(n.casefold() in wanted for n in names_of(e))]

    for names_of in (_file_names, attrgetter("agents"), _stems):
        found = matching(names_of)
        found = [entry for entry in found if entry.path == Path(name).absolute()] or found
        found = [entry for entry in found if (entry.status is Status.DISABLED) is disabled] or found
        found = [entry for entry in found if entry.package] or found
        if len({entry.path for entry in found}) == 1 and found[0].path:
            # Several were forced into one place, and the add-on that lies there is meant.
            found = [entry for entry in found if entry.status is not Status.CHANGED][-1:] or found
        if len(found) > 1:
            raise CobsmithError(
                f'"{name}" could mean {listing([str(e.path or e.name) for e in found])}',
                remedy="name the file",
            )
        if found:
            return found
    if found := matching(_download_names) or matching(_loose_names):
        return found
    known = [n for entry in inventory for n in (entry.name, *entry.agents)]
    raise CobsmithError(
        f'nothing called "{name}" is installed',
        Location(str(game_folder)),
        did_you_mean(name, known) or by(Means.LIST, "see what is installed"),
    )


def require_own_folder(game: OpenGame, entry: InventoryEntry, verb: str) -> None:
    if entry.path is None or not game.installation.only_reads(entry.path):
        return
    at, root = Location(str(entry.path)), entry.path.parent.parent
    if entry.status is not Status.DOCKED:
        message = "this is in a folder that the game only reads, and cobsmith changes nothing there"
        raise CobsmithError(message, at, "to be rid of it, move it out of that folder yourself")
    title = Game.C3.profile.title
    there = by(Means.FOUND_GAME, f'"{root}"', path=root, title=title)
    message = f"this is installed in {title}, and is seen here because the games are docked"
    raise CobsmithError(message, at, joined(": ", f"{verb} it in that game", there))


def is_displaced(game: OpenGame, entry: InventoryEntry) -> bool:
    """Whether another package was forced into the place of the entry's file."""
    path = entry.path
    return entry.status is Status.CHANGED and path is not None and bool(game.owners.holders(path))


def _unrecorded(game: OpenGame, path: Path, status: Status) -> Status:
    installation = game.installation
    return Status.DOCKED if installation.docked and installation.only_reads(path) else status


def _package_entry(game: OpenGame, number: int, package: Package) -> InventoryEntry:
    owned = package.addon_file
    if owned is None:
        status = Status.DISABLED if package.disabled else Status.INSTALLED
        return InventoryEntry(package.name, package.agents, status, None, number, package)
    path = game.changes.spelt(owned.path)
    if is_hidden(path) and game.changes.digest(path):
        status = Status.DISABLED
    elif game.changes.holds(path, owned.fingerprint):
        status = Status.INSTALLED
    else:
        status = Status.CHANGED if game.changes.digest(path) else Status.MISSING
    return InventoryEntry(path.name, package.agents, status, path, number, package)


def _file_names(entry: InventoryEntry) -> list[str]:
    return [entry.name, *([entry.package.name] if entry.package else [])]


def _stems(entry: InventoryEntry) -> list[str]:
    return [split_suffix(name)[0] for name in _file_names(entry)]


def _download_names(entry: InventoryEntry) -> list[str]:
    names = (entry.package.download, entry.package.exported_set) if entry.package else ()
    return [each for name in names if name for each in (name, split_suffix(name)[0])]


def _loose_names(entry: InventoryEntry) -> Iterator[str]:
    if entry.package and entry.path is None:
        yield from (f.path.name for f in entry.package.files if f.role is FileRole.LOOSE)
