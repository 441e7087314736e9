"""What the game unpacked and should no longer have: files of an old version, or of none at all.

Each check adds its repair to the draft. Whether the draft is ever applied is the caller's choice.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Severity
from cobsmith.errors import CobsmithError
from cobsmith.game.doctor.fixes import refresh
from cobsmith.game.doctor.rules import ORPHAN_FILE, STALE_FILE, finding
from cobsmith.game.ledger.records import FileRole, OwnedFile
from cobsmith.game.state.ownership import Owners, is_needed
from cobsmith.game.state.packed_files import suits
from cobsmith.game.state.scan import GameScan, PackedFileOwner
from cobsmith.profiles.games import Folder
from cobsmith.rules.findings import Finding

# A player may well have a newer one of these than the one that an agent carries.
_NEVER_STALE = (Folder.MY_AGENTS, Folder.MY_CREATURES)


def stale_files(owners: Owners, survey: GameScan) -> Iterator[Finding]:
    for packers in survey.packers.values():
        wanting = [
            packer
            for packer in packers
            if packer.packed.declared and packer.packed.folder not in _NEVER_STALE
            if suits(packer.resident.addon, survey.installation)
        ]
        for packer in wanting[-1:]:
            for path in _copies_in_use(survey, packer):
                if found := _examine_copy(owners, survey, path, packer):
                    yield found


def orphan_files(owners: Owners, survey: GameScan, strays: Sequence[AddOn]) -> Iterator[Finding]:
    """`strays` are add-ons that are out of the game's sight, but may be brought back."""
    draft = owners.draft
    addons = [*(resident.addon for resident in survey.residents), *strays]
    for number, package in list(draft.packages.items()):
        for claim in package.claims if owners.is_gone(package) else ():
            path = owners.spelt(claim.path)
            if _is_orphan(owners, claim, path) and not any(is_needed(a, claim) for a in addons):
                draft.remove(path, f"{package.name} is gone")
                owners.amend(number, claim, None)
                message = f"{path.name} came with {package.name}, which is gone"
                yield finding(ORPHAN_FILE, message, [path], "delete it", fixed=True)


def _copies_in_use(survey: GameScan, packer: PackedFileOwner) -> list[Path]:
    """The first in the shared folders, and each world's own."""
    kind, name = packer.packed.folder, packer.packed.name
    shared = survey.installation.read_folders(kind)
    copies = survey.copies(kind, name)
    return [path for path in copies if path == copies[0] or path.parent not in shared]


def _examine_copy(
    owners: Owners, survey: GameScan, path: Path, packer: PackedFileOwner
) -> Finding | None:
    if owners.draft.changes(path) or survey.unpackers(path):
        return None
    claims = [claim for _, claim in owners.claims_on(path) if owners.draft.holds(path, claim.stamp)]
    if any(claim.role is FileRole.LOOSE for claim in claims):
        return None  # The player installed it in place of the packed one.
    if all(claim.was_there for claim in claims):
        if survey.stock.may_be_stock(path):
            return None
        if survey.is_of_unknown_origin(path):
            return _perhaps_stale(path, packer.resident.path)
    return _stale(owners, path, packer)


def _perhaps_stale(path: Path, addon_file: Path) -> Finding:
    found = finding(
        STALE_FILE,
        f"the game uses a {path.name} that is not the one in {addon_file.name}; "
        "it is left from an older version, or else it came with the game",
        [path, addon_file],
        f'if it is not the game\'s own, replace it with: cobsmith install --force "{addon_file}"',
        fixed=False,
    )
    return found._replace(severity=Severity.WARNING)


def _stale(owners: Owners, path: Path, packer: PackedFileOwner) -> Finding | None:
    draft, (resident, packed) = owners.draft, packer
    try:
        content = draft.content(packed.name, packed.asset.read)
    except CobsmithError:
        return None  # The damaged add-on is reported for itself.
    # A docked game's folder is not ours to change, but ours is searched before it.
    shadow = draft.installation.write_folder(packed.folder) / packed.name
    target = path if draft.installation.may_change(path) else shadow
    return finding(
        STALE_FILE,
        f"the game uses a {path.name} that is not the one in {resident.path.name}",
        [path, resident.path],
        "delete it, and the game will unpack the right one",
        fixed=refresh(owners, target, content, resident.path),
    )


def _is_orphan(owners: Owners, claim: OwnedFile, path: Path) -> bool:
    draft = owners.draft
    if claim.role is FileRole.ARCHIVED or claim.stamp is None or claim.before is not None:
        return False
    unchanged = draft.can_change(path) and draft.holds(path, claim.stamp)
    return unchanged and all(map(owners.is_gone, owners.holders(path)))
