"""Planning the installation of downloads into a game. `plans.apply_plan` carries it out."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from cobsmith.addon.games import Game
from cobsmith.diagnostics import Diagnostic, Location, Severity, listing
from cobsmith.errors import CobsmithError
from cobsmith.game.arrivals import Arrival, choose_arrivals
from cobsmith.game.contents import games_for, suits
from cobsmith.game.discovery import choose_installation
from cobsmith.game.downloads import Gathered, gather, sort_out
from cobsmith.game.draft import Draft
from cobsmith.game.examining import for_the_player, is_clash
from cobsmith.game.installation import Installation
from cobsmith.game.installing import Installer
from cobsmith.game.ownership import Owners
from cobsmith.game.plan import Plan
from cobsmith.game.survey import Survey
from cobsmith.game.world import GameWorld
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress
from cobsmith.rules.running import conclude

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
    arrivals: dict[int, list[Arrival]] = defaultdict(list)
    for arrival in choose_arrivals(gathered.downloads, installation.game):
        arrivals[id(arrival.download)].append(arrival)
    if not any(download.members for download in gathered.downloads):
        raise _nothing_to_install(paths, gathered, installation.game)

    owners = Owners(Draft(installation, limits))
    survey = Survey(installation, limits, progress)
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


def _note_what_is_left_out(draft: Draft, gathered: Gathered) -> None:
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
