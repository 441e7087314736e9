"""Planning an uninstall or an undo, and what becomes of a file when its package gives it up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location, Severity, listing, listing_in_full
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.ledger.records import FileRole, OwnedFile
from cobsmith.game.state.filenames import is_hidden
from cobsmith.game.state.hiding import follow_packages
from cobsmith.game.state.inventory import InventoryEntry, Status, is_displaced, require_own_folder
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.ownership import is_needed
from cobsmith.game.state.scan import InstalledAddOn
from cobsmith.remedies import Means, by, either

SAVED_WORLDS = (
    "objects that are already in a saved world still need their sprites and sounds, so remove "
    "them from your worlds first"
)
BRING_BACK = by(Means.UNDO, "you can bring the files back")
_UNDO_THE_REST = "undo the rest and give this step up"
_REASONS = {
    FileRole.ADDON: "cobsmith installed it",
    FileRole.LOOSE: "it came with {}",
    FileRole.UNPACKED: "the game unpacked it from {}",
    FileRole.ARCHIVED: "an old version of {}",
}


def uninstall(game: OpenGame, entries: Sequence[InventoryEntry]) -> Plan:
    for entry in entries:
        require_own_folder(game, entry, "uninstall")
    leaving = {entry.path for entry in entries if not is_displaced(game, entry)}
    addons = game.scan.all_addons
    staying = [installed for installed in addons if installed.path not in leaving]
    refusals = []
    for entry in sorted(entries, key=lambda entry: entry.number or 0, reverse=True):
        if entry.path and (entry.package is None or _is_edited(game, entry)):
            refusals.append(_remove_by_force(game, entry, entry.path))
        if entry.number is not None:
            _release(game, entry.number, staying)
    # Files that were kept only for the sake of an add-on which now goes too.
    gone = [installed.addon for installed in addons if installed.path in leaving]
    for number, package in list(game.owners.packages.items()):
        if package.uninstalled and any(is_needed(a, f) for a in gone for f in package.files):
            _release(game, number, staying)
    follow_packages(game, [each.addon for each in staying if not is_hidden(each.path)])
    has_agents = any(entry.agents for entry in entries)
    warnings = [Diagnostic(SAVED_WORLDS, remedy=BRING_BACK)] if has_agents else []
    earlier = [path for entry in entries for path in _earlier_copies(game, entry)]
    with listing_in_full(False):  # The history keeps the summary as a title.
        summary = f"uninstall {listing(entry.title for entry in entries)}".rstrip()
        if earlier:
            summary += f", which leaves the earlier {listing(path.name for path in earlier)}"
    for path in earlier:
        message = f"{path.name} was in the game before, and will be in it afterwards"
        remedy = by(Means.UNINSTALL, "to be rid of that copy too, uninstall it next", path=path)
        warnings.append(Diagnostic(message, Location(game.installation.shown(path)), remedy))
    refusals += _missing_backups(game, "uninstall the rest")
    return replace(game.plan(summary, warnings), refusals=refusals)


def undo(game: OpenGame) -> Plan:
    """An undo uses its step of the history up, so it is refused unless it can put all back."""
    if not game.ledger.history:
        return game.plan("undo")
    changes, owners, latest = game.changes, game.owners, game.ledger.history[-1]
    refusals, left = [], []
    for path, before, after in latest.changes:
        if changes.digest(path) == before:
            continue
        if changes.can_change(path) and (changes.holds(path, after) or not changes.digest(path)):
            changes.restore(
                path, before, "as it was before" if before else "it was not there before"
            )
        else:
            changes.keep(path, "it has changed since")
            if before:
                message = "this has changed since, so what was here before cannot be put back"
                remedy = either("move it away", by(Means.INSIST, _UNDO_THE_REST))
                refusals.append(_refusal(game, path, message, remedy))
            else:
                left.append(game.installation.shown(path))
    undone = [owners.packages.pop(number) for number in latest.earlier if number in owners.packages]
    for number, earlier in latest.earlier.items():
        if earlier:
            owners.store(number, earlier)
    staying = game.untouched_addons(with_disabled=True)
    written = {change.path for change in latest.changes}
    for package in undone:
        for owned in package.files:
            unpacked_since = owned.role is FileRole.UNPACKED and owned.path not in written
            if (
                unpacked_since
                and not owned.before
                and not owners.holders(changes.spelt(owned.path))
            ):
                let_go(game, owned, _REASONS[owned.role].format(package.name), staying)
    refusals += _missing_backups(game, _UNDO_THE_REST)
    message = f"what has changed since stays in the game, as if copied in by hand: {listing(left)}"
    warnings = [Diagnostic(message, remedy="delete what you do not want")] if left else []
    plan = game.plan(f'undo "{latest.summary}"', warnings, is_undo=True)
    return replace(plan, refusals=refusals)


def _missing_backups(game: OpenGame, insisting: str) -> list[Diagnostic]:
    message = "the backup of this file is missing or damaged, so it cannot be put back"
    remedy = either("bring back .cobsmith/backups from a copy", by(Means.INSIST, insisting))
    return [_refusal(game, path, message, remedy) for path in game.changes.unrestorable]


def _refusal(game: OpenGame, path: Path, message: str, remedy: str) -> Diagnostic:
    return Diagnostic(message, Location(game.installation.shown(path)), remedy, Severity.ERROR)


def let_go(
    game: OpenGame, owned: OwnedFile, reason: str, staying: Iterable[InstalledAddOn]
) -> InstalledAddOn | None:
    """Remove or restore a file of a package that has left, as far as that harms nothing.

    If the file is kept because an add-on that is staying needs it, that add-on is returned.
    """
    changes, path = game.changes, game.changes.spelt(owned.path)
    if changes.digest(path) is None and (owned.before is None or owned.was_there):
        return None
    if why := _why_kept(game, owned, path):
        changes.keep(path, why)
    elif covered := _covered_backup(game, path):
        changes.restore(path, covered, "another add-on's, which this one had replaced")
    elif owned.was_there:
        changes.keep(path, "it was there before")
    elif owned.before is not None:
        changes.restore(path, owned.before, "as it was before")
    elif user := next((user for user in staying if _relies_on(game, user, owned)), None):
        changes.keep(path, f"{user.path.name} needs it too")
        return user
    else:
        changes.remove(path, reason)
    return None


def _earlier_copies(game: OpenGame, entry: InventoryEntry) -> list[Path]:
    """The add-on files that are left as they were before the entry's package came."""
    return [
        owned.path
        for owned in (entry.package.files if entry.package else ())
        if owned.role is FileRole.ADDON and game.scan.is_scanned(owned.path.name)
        if owned.before and game.changes.digest(game.changes.spelt(owned.path)) == owned.before
    ]


def _why_kept(game: OpenGame, owned: OwnedFile, path: Path) -> str | None:
    if not game.changes.can_change(path):
        return "it is a symbolic link, or outside the game's folders"
    if game.changes.digest(path) is None:
        return None
    if holders := [p for p in game.owners.holders(path) if not game.owners.is_gone(p)]:
        return f"it belongs to {holders[-1].name} too"
    if not game.changes.holds(path, owned.fingerprint):
        return "it is not what cobsmith put here"
    return None


def _covered_backup(game: OpenGame, path: Path) -> str | None:
    """The backup of a file that another package put at `path`, and cannot unpack again."""
    for number, owned in reversed(game.owners.records_of(path)):
        wanted = owned.is_placed and not game.owners.is_gone(game.owners.packages[number])
        if wanted and owned.fingerprint and game.store.backup(owned.fingerprint.digest).is_file():
            return owned.fingerprint.digest
    return None


def _relies_on(game: OpenGame, user: InstalledAddOn, owned: OwnedFile) -> bool:
    """An add-on whose package owns the file too has its own copy, and is better off with that."""
    if not is_needed(user.addon, owned):
        return False
    return game.owners.package_of(user.path) not in dict(game.owners.records_of(owned.path))


def _is_edited(game: OpenGame, entry: InventoryEntry) -> bool:
    owned = entry.package.addon_file if entry.package else None
    if entry.status is Status.DISABLED and entry.path and owned:
        return not game.changes.holds(entry.path, owned.fingerprint)
    return entry.status is Status.CHANGED and not is_displaced(game, entry)


def _remove_by_force(game: OpenGame, entry: InventoryEntry, path: Path) -> Diagnostic:
    """Remove a file that is not as cobsmith installed it, and return the refusal to do so."""
    game.changes.remove(path, "as you asked")
    if entry.package:
        why = "this has been changed since cobsmith installed it"
    else:
        why = "cobsmith did not install this, so it does not know which other files are its own"
        for installed in game.scan.all_addons:
            if installed.path == path and installed.rcb:
                game.changes.remove(installed.rcb, "its remover")
    remedy = by(Means.INSIST, "remove it all the same; a backup is kept")
    return _refusal(game, path, why, remedy)


def _release(game: OpenGame, number: int, staying: Sequence[InstalledAddOn]) -> None:
    """A file that must stay passes to the package that needs it, or else stays on record."""
    package = game.owners.packages.pop(number)
    leftovers: list[OwnedFile] = []
    for owned in package.files:
        user = let_go(game, owned, _REASONS[owned.role].format(package.name), staying)
        heir = game.owners.package_of(user.path) if user else None
        if heir is not None:
            game.owners.grant(heir, owned)
        elif user:
            leftovers.append(owned)
    if leftovers:
        game.owners.store(number, package._replace(files=tuple(leftovers), uninstalled=True))
