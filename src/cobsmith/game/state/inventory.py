"""What is installed in a game, by cobsmith or by hand, and finding one entry by name."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from cobsmith.diagnostics import Location, did_you_mean, listing
from cobsmith.errors import CobsmithError
from cobsmith.files.names import split_suffix
from cobsmith.game.ledger.records import FileRole, Package
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.packed_files import agent_names, is_creature
from cobsmith.game.state.scan import GameScan


class Status(StrEnum):
    INSTALLED = "installed"
    CHANGED = "changed"
    """Installed by cobsmith, and replaced or edited since."""
    MISSING = "missing"
    """Installed by cobsmith, and deleted or moved since."""
    BY_HAND = "by-hand"
    UNREADABLE = "unreadable"


class Listed(NamedTuple):
    name: str
    agents: tuple[str, ...]
    status: Status
    path: Path | None
    """None for loose files that came with no add-on."""
    number: int | None = None
    package: Package | None = None


def take_inventory(owners: Owners, survey: GameScan) -> list[Listed]:
    listed = [
        _listed_package(owners, number, package)
        for number, package in owners.draft.packages.items()
        if not package.uninstalled
    ]
    ours = {entry.path for entry in listed}
    for resident in survey.residents:
        # The game exports creatures itself, so one that is there was not "copied in".
        if resident.path not in ours and not is_creature(resident.addon):
            names = agent_names(resident.addon)
            listed.append(Listed(resident.path.name, names, Status.BY_HAND, resident.path))
    for path in (Path(unreadable.path) for unreadable in survey.unreadable):
        if path not in ours:
            listed.append(Listed(path.name, (), Status.UNREADABLE, path))
    return sorted(listed, key=lambda entry: entry.name.casefold())


def find_listed(name: str, inventory: list[Listed], game_folder: Path) -> list[Listed]:
    """The entry that a file's or an agent's name stands for, or all that came in one download."""
    wanted = {name.strip().casefold(), PureWindowsPath(name).name.casefold()}

    def matching(names_of: Callable[[Listed], Iterable[str]]) -> list[Listed]:
        return [e for e in inventory if any(n.casefold() in wanted for n in names_of(e))]

    for names_of in (_file_names, _agent_names, _stems):
        found = matching(names_of)
        found = [entry for entry in found if entry.path == Path(name).absolute()] or found
        found = [entry for entry in found if entry.package] or found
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
        did_you_mean(name, known) or "`cobsmith list` shows what is",
    )


def _listed_package(owners: Owners, number: int, package: Package) -> Listed:
    claim = package.main_claim
    if claim is None:
        return Listed(package.name, package.agents, Status.INSTALLED, None, number, package)
    path = owners.spelt(claim.path)
    if owners.draft.holds(path, claim.stamp):
        status = Status.INSTALLED
    else:
        status = Status.CHANGED if owners.draft.digest(path) else Status.MISSING
    return Listed(path.name, package.agents, status, path, number, package)


def _file_names(entry: Listed) -> list[str]:
    return [entry.name, *([entry.package.name] if entry.package else [])]


def _agent_names(entry: Listed) -> Iterable[str]:
    return entry.agents


def _stems(entry: Listed) -> list[str]:
    return [split_suffix(name)[0] for name in _file_names(entry)]


def _download_names(entry: Listed) -> list[str]:
    name = entry.package.download if entry.package else None
    return [name, split_suffix(name)[0]] if name else []


def _loose_names(entry: Listed) -> Iterator[str]:
    if entry.package and entry.path is None:
        yield from (
            claim.path.name for claim in entry.package.claims if claim.role is FileRole.LOOSE
        )
