"""Finding games, listing their add-ons, and changing them: first as a plan, and then for real."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic, Location, Severity, listing
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.game.detect.find import choose_installation, find_installations, open_installation
from cobsmith.game.install.choices import Choices, Reasons, set_aside_damaged
from cobsmith.game.install.downloads import Gathered, choose_candidates, gather, sort_out
from cobsmith.game.install.parcels import parcels_of
from cobsmith.game.install.selection import find_addons, keep_only
from cobsmith.game.install.uninstall import undo, uninstall
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import UNDECIDED, Decisions, Plan
from cobsmith.game.ledger.records import Transaction
from cobsmith.game.ledger.transaction import commit
from cobsmith.game.sets.contents import separate_exports
from cobsmith.game.settle.planning import install_with_moves
from cobsmith.game.state.inventory import InventoryEntry, entries_named, take_inventory
from cobsmith.game.state.open_game import open_game
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.remedies import Means, by

_REASONS_GIVEN = 5
_NOT_CHOSEN = Diagnostic("it was not chosen", severity=Severity.NOTE)


def games(folder: Path | None = None, game: Game | None = None) -> list[Installation]:
    """The game in `folder`. With no folder, every game on this computer, or every `game`."""
    if folder is not None:
        return [open_installation(folder, game)]
    return [found for found in find_installations() if game in (None, found.game)]


class Inventory(NamedTuple):
    installation: Installation
    addons: list[InventoryEntry]
    latest: Transaction | None
    """What an undo would reverse."""
    warnings: list[Diagnostic]


def list_installed(
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Inventory:
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    latest = next(reversed(opened.ledger.history), None)
    return Inventory(opened.installation, take_inventory(opened), latest, opened.warnings)


def plan_install(
    paths: Iterable[Path],
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    only: Sequence[str] = (),
    whole: Collection[Path] = (),
    decisions: Decisions = UNDECIDED,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Plan:
    """Each path is a file, a folder or a zip.

    `only` names add-ons in them, to have no others; it does not narrow the paths in `whole`.
    """
    paths, leave, skip_refused = list(paths), decisions.leave, decisions.skip_refused
    left: Reasons = {}
    unsettled: dict[Diagnostic, None] = {}
    damage: dict[str, CobsmithError] = {}
    while True:
        # Planning uses the add-ons up, as when it gives a COB a remover, so each round reads anew.
        gathered = gather(paths, limits, progress, strict=not (skip_refused or leave))
        separate_exports(gathered)
        set_aside_damaged(gathered, damage)
        members = {m.entry.path for download in gathered.downloads for m in download.members}
        try:
            installation = _narrow(gathered, game_folder, game, only, whole)
            candidates = choose_candidates(gathered.downloads, installation.game, progress)
            choices = Choices(gathered)
            left |= {key: [_NOT_CHOSEN] for file in leave for key in choices.keys_of(file)}
            left |= choices.damaged() if skip_refused else {}
            if not left and not any(download.members for download in gathered.downloads):
                raise _nothing_to_install(paths, gathered, installation.game)
            choices.leave_out(left)
            candidates = [each for each in candidates if each.member.entry.path not in left]
            opened = open_game(installation, limits, progress)
            rivals = entries_named(opened, decisions.instead_of)
            removal = uninstall(opened, rivals) if rivals else None
            parcels = parcels_of(opened, gathered.downloads, candidates)
            plan = install_with_moves(opened, gathered, parcels, decisions)
        except CobsmithError as error:
            file = error.diagnostics[0].at.file
            if not (skip_refused or leave) or file not in members:
                raise
            damage[file] = error
            continue
        refused = choices.refused(plan, opened) if skip_refused else {}
        unsettled |= dict.fromkeys(plan.unsettled)
        if refused.keys() <= left.keys():
            plan = replace(plan, choices=choices.listed(left), unsettled=list(unsettled))
            return removal.followed_by(plan) if removal else plan
        left |= refused


def _narrow(
    gathered: Gathered,
    game_folder: Path | None,
    game: Game | None,
    only: Sequence[str],
    whole: Collection[Path],
) -> Installation:
    """Find the game, and leave out what was not asked for and what that game cannot use."""
    damaged = {file.path for file in gathered.unreadable}
    chosen = find_addons([name for name in only if name not in damaged], gathered.downloads)
    members = chosen or [member for each in gathered.downloads for member in each.addons]
    suited = {each for member in members if member.addon for each in member.addon.usable_games}
    installation = choose_installation(game_folder, game, suited=suited)
    for download in gathered.downloads:
        files = (member.entry.disk_file for member in download.members)
        if only and not all(any(map(file.is_relative_to, whole)) for file in files):
            keep_only(chosen, download, installation)
        sort_out(download, installation)
    return installation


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
    progress: Progress = no_progress,
) -> Plan:
    """Each name is an agent's, a file's or a download's. None is all that cobsmith installed."""
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    if names is None:
        return uninstall(opened, [entry for entry in take_inventory(opened) if entry.package])
    return uninstall(opened, entries_named(opened, names))


def plan_undo(
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Plan:
    """With no change left to reverse, the plan has no proposal."""
    return undo(open_game(choose_installation(game_folder, game), limits, progress))


def apply_plan(plan: Plan, *, force: bool = False, progress: Progress = no_progress) -> None:
    """All or nothing. Raises `OutdatedPlanError` if the game has changed since the planning."""
    if plan.needs_force and not force:
        remedy = by(Means.INSIST, "carry out the plan all the same")
        raise OverwriteError(f"there are reasons not to {plan.summary}", remedy=remedy)
    if plan.proposal is not None:
        commit(plan.installation, plan.proposal, progress)
