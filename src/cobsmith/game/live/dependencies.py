"""Putting an agent's sprites and sounds in place before its scripts run.

They go in through a transaction, under a package of their own, so they can be uninstalled. As in
the game, a different file of the same name is left alone, unless it is this agent's own.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.agent import Dependency
from cobsmith.addon.load.companions import find_loose_file
from cobsmith.caos.classifier import ScriptRole
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.files.names import name_key
from cobsmith.files.reading import read_bytes
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.fingerprint import Fingerprint
from cobsmith.game.ledger.records import FileRole, Package
from cobsmith.game.ledger.transaction import now
from cobsmith.game.live.payload import Payload
from cobsmith.game.state.filenames import loose_name
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.packed_files import packed_files
from cobsmith.limits import Limits
from cobsmith.profiles.games import Folder
from cobsmith.remedies import Means, by

_DOWNLOAD = "inject"


class Provision(NamedTuple):
    folder: Folder
    name: str
    read: Callable[[], bytes]


def declared(payload: Payload) -> tuple[Dependency, ...]:
    return payload.agent.declared_dependencies if payload.agent else ()


def provisions(payload: Payload, installation: Installation, limits: Limits) -> list[Provision]:
    """The files that came with the add-on and that it lists, or failing a list, that it uses."""
    listed = {dependency.name.lower() for dependency in declared(payload)}
    found = [
        Provision(packed.folder, packed.name, packed.asset.read)
        for packed in (packed_files(payload.agent.addon, installation) if payload.agent else ())
        if packed.asset.name.lower() in listed or not packed.asset.packed
    ]
    for path in files_beside(payload):
        if folder := installation.game.profile.folder_for(path.name):
            name = loose_name(path.name, folder, installation)
            found.append(Provision(folder, name, partial(read_bytes, path, limits)))
    return list({(file.folder, name_key(file.name)): file for file in found}.values())


def files_beside(payload: Payload) -> Iterator[Path]:
    if payload.folder is None:
        return
    uses = (use for script in payload.scripts for use in script.facts.files)
    for names in dict.fromkeys(u.candidates for u in uses if u.role is not ScriptRole.REMOVE):
        paths = (find_loose_file(payload.folder, name) for name in names)
        # A link could lead anywhere on the player's disk.
        if path := next((p for p in paths if p and not p.is_symlink()), None):
            yield path


class Provisioner:
    """Plans putting the files of one payload in the game."""

    def __init__(self, game: OpenGame, payload: Payload, *, force: bool) -> None:
        self._owners, self._changes = game.owners, game.changes
        self._installation = game.installation
        self._payload = payload
        self._force = force

    def provide(self, file: Provision) -> Iterator[Diagnostic]:
        """Plan for one file, and yield any warnings about it."""
        changes = self._changes
        content = changes.content(file.name, file.read)
        target = changes.spelt(self._installation.write_folder(file.folder) / file.name)
        present = target if changes.digest(target) else self._elsewhere(file)
        if present and changes.holds(present, content.fingerprint):
            if self._owners.holders(present):
                self._own(present, content.fingerprint)
        elif present and not (self._force or self._is_own(present)):
            message = f"the game has a different {file.name}, and will use that"
            remedy = by(Means.INSIST, "replace it; a backup is kept")
            yield Diagnostic(message, Location(str(present)), remedy)
        else:
            self._owners.before_displacing(target)
            self._own(target, content.fingerprint)
            changes.put(target, content, f"{self._payload.name} needs it")

    def _elsewhere(self, file: Provision) -> Path | None:
        """The file in a folder that the game reads after its own, such as that of a docked game."""
        installation = self._installation
        path = installation.find(file.folder, file.name)
        return None if path and installation.case_sensitive and path.name != file.name else path

    def _is_own(self, path: Path) -> bool:
        holders = self._owners.holders(path)
        return bool(holders) and all(self._payload.name in package.agents for package in holders)

    def _own(self, path: Path, fingerprint: Fingerprint) -> None:
        """Nothing is added where this agent, injected or installed, owns that content already."""
        owners, name = self._owners, self._payload.name
        injected = (n for n, p in owners.packages.items() if _is_injection_of(p, name))
        number, records = next(injected, None), owners.records_of(path)
        related = [f for n, f in records if n == number]
        related = related or [f for n, f in records if name in owners.packages[n].agents]
        if any(f.fingerprint and f.fingerprint.digest == fingerprint.digest for f in related):
            return
        if number is None:
            number = owners.add(Package(f"{name} (injected)", (name,), _DOWNLOAD, now(), ()))
        owners.take_over(number, path, FileRole.LOOSE, fingerprint)


def _is_injection_of(package: Package, agent: str) -> bool:
    return package.download == _DOWNLOAD and package.agents == (agent,) and not package.uninstalled
