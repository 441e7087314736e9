"""Putting an agent's sprites and sounds in place before its scripts run.

They go in through a transaction, under a package of their own, so `uninstall` and `undo` can take
them out. Like the game, we leave a different file of the same name, unless it is this agent's own.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.agent import Dependency
from cobsmith.caos.classifier import ScriptRole
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.files.names import find_ignoring_case, safe_name
from cobsmith.files.reading import read_bytes
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.records import FileRole, Fingerprint, OwnedFile, Package
from cobsmith.game.ledger.transaction import now
from cobsmith.game.live.payload import Cargo
from cobsmith.game.state.filenames import loose_name
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.packed_files import packed_files
from cobsmith.limits import Limits
from cobsmith.profiles.games import Folder

_DOWNLOAD = "inject"


class Provision(NamedTuple):
    folder: Folder
    name: str
    read: Callable[[], bytes]


def declared(cargo: Cargo) -> tuple[Dependency, ...]:
    return cargo.agent.declared_dependencies if cargo.agent else ()


def provisions(cargo: Cargo, installation: Installation, limits: Limits) -> list[Provision]:
    """The files that came with it: those that it lists, or failing a list, those that it uses."""
    listed = {dependency.name.lower() for dependency in declared(cargo)}
    found = [
        Provision(packed.folder, packed.name, packed.asset.read)
        for packed in (packed_files(cargo.agent.addon, installation) if cargo.agent else ())
        if packed.asset.name.lower() in listed or not packed.asset.packed
    ]
    for path in files_beside(cargo):
        if folder := installation.game.profile.folder_for(path.name):
            name = loose_name(path.name, folder, installation)
            found.append(Provision(folder, name, partial(read_bytes, path, limits)))
    return list({(file.folder, file.name.lower()): file for file in found}.values())


def files_beside(cargo: Cargo) -> Iterator[Path]:
    if cargo.folder is None:
        return
    uses = (use for script in cargo.scripts for use in script.facts.files)
    for names in dict.fromkeys(u.candidates for u in uses if u.role is not ScriptRole.REMOVE):
        paths = (find_ignoring_case(cargo.folder, n) for n in names if n == safe_name(n))
        # A link could lead anywhere on the player's disk.
        if path := next((p for p in paths if p and p.is_file() and not p.is_symlink()), None):
            yield path


class Provisioner:
    """Adds the files of one cargo to a draft."""

    def __init__(self, owners: Owners, cargo: Cargo, *, force: bool) -> None:
        self._owners = owners
        self._draft: ChangeSet = owners.draft
        self._cargo = cargo
        self._force = force

    def provide(self, file: Provision) -> None:
        draft = self._draft
        content = draft.content(file.name, file.read)
        target = draft.place(draft.installation.write_folder(file.folder), file.name)
        present = target if draft.digest(target) else self._elsewhere(file)
        if present and draft.holds(present, content.stamp):
            if self._owners.holders(present):
                self._claim(present, content.stamp)
        elif present and not (self._force or self._is_own(present)):
            draft.warnings.append(
                Diagnostic(
                    f"the game has a different {file.name}, and will use that",
                    Location(str(present)),
                    "inject --force replaces it, and keeps a backup",
                )
            )
        else:
            self._owners.before_displacing(target)
            self._claim(target, content.stamp)
            draft.put(target, content, f"{self._cargo.name} needs it")
            if file.folder is Folder.CATALOGUE:
                message = f"the running game has not read this {file.name}"
                remedy = "restart it to get the agent's help text, and any tags that scripts read"
                draft.warnings.append(Diagnostic(message, Location(str(target)), remedy))

    def _elsewhere(self, file: Provision) -> Path | None:
        """In a folder that the game reads after its own, such as that of a docked game."""
        installation = self._draft.installation
        path = installation.find(file.folder, file.name)
        return None if path and installation.case_sensitive and path.name != file.name else path

    def _is_own(self, path: Path) -> bool:
        holders = self._owners.holders(path)
        return bool(holders) and all(self._cargo.name in package.agents for package in holders)

    def _claim(self, path: Path, stamp: Fingerprint) -> None:
        """Nothing is added where this agent, injected or installed, has that claim already."""
        owners, name, number = self._owners, self._cargo.name, self._package_number()
        claims = owners.claims_on(path)
        own = next((claim for holder, claim in claims if holder == number), None)
        related = [own] if own else [c for n, c in claims if name in self._draft.packages[n].agents]
        if any(claim.stamp and claim.stamp.digest == stamp.digest for claim in related):
            return
        if number is None:
            number = owners.add(Package(f"{name} (injected)", (name,), _DOWNLOAD, now(), ()))
        claim = OwnedFile(path, FileRole.LOOSE, stamp, owners.original(path))
        if own:
            owners.amend(number, own, claim)
        else:
            owners.grant(number, claim)

    def _package_number(self) -> int | None:
        identity = (_DOWNLOAD, (self._cargo.name,), False)
        packages = self._draft.packages.items()
        return next(
            (n for n, p in packages if (p.download, p.agents, p.uninstalled) == identity), None
        )
