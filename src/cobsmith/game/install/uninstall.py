"""Planning an uninstall, and the reversal of the latest change."""

from collections.abc import Sequence
from pathlib import Path

from cobsmith.diagnostics import Diagnostic
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.plan import SAVED_WORLDS
from cobsmith.game.ledger.records import Change, FileRole, OwnedFile, Package
from cobsmith.game.state.inventory import Listed, Status
from cobsmith.game.state.ownership import Owners, is_needed
from cobsmith.game.state.scan import GameScan, InstalledAddOn

_REASONS = {
    FileRole.ADDON: "cobsmith installed it",
    FileRole.LOOSE: "it came with {}",
    FileRole.UNPACKED: "the game unpacked it from {}",
    FileRole.ARCHIVED: "an old version of {}",
}


def uninstall(owners: Owners, survey: GameScan, entries: Sequence[Listed]) -> None:
    draft = owners.draft
    leaving = {entry.path for entry in entries if not _is_displaced(owners, entry)}
    users = [resident for resident in survey.residents if resident.path not in leaving]
    for entry in sorted(entries, key=lambda entry: -(entry.number or 0)):
        if entry.path and _needs_force(owners, entry):
            _remove_by_force(draft, survey, entry, entry.path)
        if entry.number is not None:
            _release(owners, entry.number, users)
    _release_leftovers(owners, [r for r in survey.residents if r.path in leaving], users)
    if any(entry.agents for entry in entries):
        draft.warnings.append(Diagnostic(SAVED_WORLDS))


def undo(draft: ChangeSet, survey: GameScan, change: Change) -> None:
    for path, before, after in change.steps:
        if draft.digest(path) == before:
            continue
        if draft.can_change(path) and (draft.holds(path, after) or not draft.digest(path)):
            draft.restore(path, before, "as it was before" if before else "it was not there before")
        else:
            draft.keep(path, "it has changed since")
    undone = [draft.packages.pop(n) for n in change.earlier if n in draft.packages]
    draft.packages.update({n: package for n, package in change.earlier.items() if package})
    owners = Owners(draft)
    users = [resident for resident in survey.residents if not draft.changes(resident.path)]
    stepped = {step.path for step in change.steps}
    for package in undone:
        for claim in package.claims:
            since = (
                claim.role is FileRole.UNPACKED and not claim.before and claim.path not in stepped
            )
            if since and not owners.holders(owners.spelt(claim.path)):
                owners.let_go(claim, _REASONS[claim.role].format(package.name), users)


def _is_displaced(owners: Owners, entry: Listed) -> bool:
    """Whether another package was forced into its file's place."""
    path = entry.path
    return entry.status is Status.CHANGED and path is not None and bool(owners.holders(path))


def _needs_force(owners: Owners, entry: Listed) -> bool:
    claim = entry.package.main_claim if entry.package else None
    if claim is None:
        return True
    return entry.status is Status.CHANGED and not _is_displaced(owners, entry)


def _remove_by_force(draft: ChangeSet, survey: GameScan, entry: Listed, path: Path) -> None:
    if entry.package:
        why = "this has been changed since cobsmith installed it"
    else:
        why = "cobsmith did not install this, so it does not know which other files are its own"
    shown = draft.installation.shown(path)
    draft.refuse(why, shown, "--force removes it all the same, and keeps a backup for undo")
    draft.remove(path, "as you asked")
    for resident in survey.residents:
        if resident.path == path and resident.rcb and not entry.package:
            draft.remove(resident.rcb, "its remover")


def _release(owners: Owners, number: int, users: Sequence[InstalledAddOn]) -> None:
    """A file that must stay passes to the package that needs it, or else stays on record."""
    package = owners.draft.packages.pop(number)
    leftovers: list[OwnedFile] = []
    for claim in package.claims:
        user = owners.let_go(claim, _REASONS[claim.role].format(package.name), users)
        heir = owners.package_of(user.path) if user else None
        if heir is not None:
            owners.grant(heir, claim)
        elif user:
            leftovers.append(claim)
    if leftovers:
        owners.store(number, package._replace(claims=tuple(leftovers), uninstalled=True))


def _release_leftovers(
    owners: Owners, gone: list[InstalledAddOn], users: Sequence[InstalledAddOn]
) -> None:
    """Those that were kept for the sake of an add-on which now goes too."""

    def was_kept_for_one(package: Package) -> bool:
        return any(is_needed(r.addon, claim) for r in gone for claim in package.claims)

    for number, package in list(owners.draft.packages.items()):
        if package.uninstalled and was_kept_for_one(package):
            _release(owners, number, users)
