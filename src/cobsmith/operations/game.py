"""Which games are installed, and where."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic, Location, Severity, listing
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.game.detect.find import choose_installation, find_installations, open_installation
from cobsmith.game.doctor.audit import for_the_player, is_clash
from cobsmith.game.install.downloads import Candidate, Gathered, choose_arrivals, gather, sort_out
from cobsmith.game.install.install import Installer
from cobsmith.game.install.uninstall import undo, uninstall
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.ledger.records import Change
from cobsmith.game.ledger.transaction import commit
from cobsmith.game.state.inventory import Listed, find_listed, take_inventory
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.packed_files import games_for, suits
from cobsmith.game.state.scan import GameScan
from cobsmith.game.state.world import GameWorld
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.rules.runner import conclude


def games(folder: Path | None = None, game: Game | None = None) -> list[Installation]:
    """The game in `folder`, or without one, all on this computer (or all that are `game`)."""
    if folder is not None:
        return [open_installation(folder, game)]
    return [found for found in find_installations() if game in (None, found.game)]


class Inventory(NamedTuple):
    installation: Installation
    addons: list[Listed]
    latest: Change | None
    """What `undo` would reverse."""
    warnings: list[Diagnostic]


def list_installed(
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Inventory:
    installation = choose_installation(game_folder, game)
    draft = ChangeSet(installation, limits)
    addons = take_inventory(Owners(draft), GameScan(installation, limits, progress))
    return Inventory(
        installation, addons, next(reversed(draft.ledger.history), None), draft.warnings
    )


_REASONS_GIVEN = 5


def plan_install(
    paths: Iterable[Path],
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Plan:
    """Each path is a file, a folder or a zip."""
    paths = list(paths)
    gathered = gather(paths, limits, progress)
    addons = [member.addon for each in gathered.downloads for member in each.addons if member.addon]
    suited = {each for addon in addons for each in games_for(addon)}
    installation = choose_installation(game_folder, game, suited=suited)
    for download in gathered.downloads:
        sort_out(download, installation)
    arrivals: dict[int, list[Candidate]] = defaultdict(list)
    for arrival in choose_arrivals(gathered.downloads, installation.game):
        arrivals[id(arrival.download)].append(arrival)
    if not any(download.members for download in gathered.downloads):
        raise _nothing_to_install(paths, gathered, installation.game)

    owners = Owners(ChangeSet(installation, limits))
    survey = GameScan(installation, limits, progress)
    installer = Installer(owners, survey)
    for download in gathered.downloads:
        installer.install(download, arrivals[id(download)])
    draft = owners.draft
    _note_what_is_left_out(draft, gathered)
    draft.for_other_games = _for_other_games(gathered, installation)
    findings = conclude(installer.examined, [GameWorld(owners, survey)])
    for finding in for_the_player(findings, addons, installation):
        (draft.clashes if is_clash(finding) else draft.findings).append(finding)
    return draft.plan(installer.summary)


def _note_what_is_left_out(draft: ChangeSet, gathered: Gathered) -> None:
    for download in gathered.downloads:
        for shown, reason in download.left_out.items():
            draft.skip(shown, reason)
    for unreadable in gathered.unreadable:
        draft.skip(unreadable.path, "it cannot be read")
        draft.refusals += unreadable.error.diagnostics


def _for_other_games(gathered: Gathered, installation: Installation) -> list[Path]:
    fits: dict[Path, bool] = defaultdict(bool)
    for download in gathered.downloads:
        for member in download.addons:
            fits[member.entry.disk_file] |= bool(member.addon and suits(member.addon, installation))
    return [file for file, fit in fits.items() if not fit] if any(fits.values()) else []


def _nothing_to_install(paths: list[Path], gathered: Gathered, game: Game) -> CobsmithError:
    message = f"there is nothing in {listing(paths)} to install in {game.profile.title}"
    damage = [d for unreadable in gathered.unreadable for d in unreadable.error.diagnostics]
    reasons = [
        Diagnostic(reason, Location(shown), severity=Severity.NOTE)
        for download in gathered.downloads
        for shown, reason in download.left_out.items()
    ]
    error = CobsmithError(message)
    error.diagnostics += [*damage, *reasons][:_REASONS_GIVEN]
    return error


def plan_uninstall(
    names: Iterable[str] | None,
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
) -> Plan:
    """Each name is an agent's, a file's or a download's. None is all that cobsmith installed."""
    installation = choose_installation(game_folder, game)
    owners = Owners(ChangeSet(installation, limits))
    survey = GameScan(installation, limits)
    inventory = take_inventory(owners, survey)
    if names is None:
        entries = [entry for entry in inventory if entry.package]
    else:
        found = (e for name in names for e in find_listed(name, inventory, installation.root))
        entries = list(dict.fromkeys(found))
    uninstall(owners, survey, entries)
    titles = [entry.package.title if entry.package else entry.name for entry in entries]
    return owners.draft.plan(f"uninstall {listing(titles)}".rstrip())


def plan_undo(
    game_folder: Path | None = None, game: Game | None = None, *, limits: Limits = DEFAULT_LIMITS
) -> Plan:
    """With no change left to reverse, the plan has no proposal."""
    installation = choose_installation(game_folder, game)
    draft = ChangeSet(installation, limits)
    if not draft.ledger.history:
        return draft.plan("undo")
    change = draft.ledger.history[-1]
    undo(draft, GameScan(installation, limits), change)
    return draft.plan(f'undo "{change.summary}"', is_undo=True)


def apply_plan(plan: Plan, *, force: bool = False) -> None:
    """All of it or none. Raises `OutdatedPlanError` if the game has changed since it was made."""
    if plan.needs_force and not force:
        raise OverwriteError(f"there are reasons not to {plan.summary}", remedy="pass --force")
    if plan.proposal is not None:
        commit(plan.installation, plan.proposal)
