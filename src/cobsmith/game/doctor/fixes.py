"""The edits that `doctor --fix` makes, which keep the ledger true as files move and change."""

from pathlib import Path

from cobsmith.game.ledger.changeset import Content
from cobsmith.game.ledger.records import FileRole, OwnedFile
from cobsmith.game.state.ownership import Owners


def move(owners: Owners, source: Path, target: Path, reason: str) -> bool:
    """Returns whether it could be done: nothing is replaced, and no link is followed."""
    draft = owners.draft
    taken = draft.digest(target) is not None
    if (
        taken
        or draft.changes(source)
        or not (draft.can_change(source) and draft.can_change(target))
    ):
        return False
    shown = draft.installation.shown
    draft.remove(source, f"it becomes {shown(target)}")
    draft.put(target, draft.content(target.name, source.read_bytes), reason)
    for number, claim in owners.claims_on(source):
        if claim.path == source and claim.stamp:
            moved = claim._replace(path=target, before=claim.before if claim.was_there else None)
            owners.amend(number, claim, moved)
            if claim.before and not claim.was_there:
                owners.grant(number, claim._replace(stamp=None))
    return True


def refresh(owners: Owners, path: Path, content: Content, addon_file: Path) -> bool:
    """Replace a stale file. If cobsmith installed the add-on, uninstalling it will go back."""
    draft = owners.draft
    if not draft.can_change(path):
        return False
    number = owners.package_of(addon_file)
    if number is not None:
        before = owners.original(path)
        for claimant, prior in owners.claims_on(path):
            if claimant == number:
                owners.amend(number, prior, None)
        owners.grant(number, OwnedFile(path, FileRole.UNPACKED, content.stamp, before))
    draft.put(path, content, f"the one in {addon_file.name}")
    return True
