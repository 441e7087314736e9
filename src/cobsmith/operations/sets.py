"""Disabling and enabling add-ons, and named sets. Plans are for `operations.game.apply_plan`."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic
from cobsmith.errors import OverwriteError
from cobsmith.files.atomic import refuse_existing
from cobsmith.game.detect.find import choose_installation
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import UNDECIDED, Decisions, Plan
from cobsmith.game.ledger.transaction import now
from cobsmith.game.sets import export
from cobsmith.game.sets.members import ResolvedSet, Selectable, use_set
from cobsmith.game.sets.store import AddOnSet, SetStore, checked_name, find_set
from cobsmith.game.sets.switch import disable, enable
from cobsmith.game.state.inventory import entries_named
from cobsmith.game.state.open_game import OpenGame, open_game
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.remedies import Means, by, either


class GameSets(NamedTuple):
    installation: Installation
    sets: list[ResolvedSet]
    warnings: list[Diagnostic]


def plan_disable(
    names: Iterable[str],
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Plan:
    """Each name is an agent's, a file's or a download's."""
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    return disable(opened, entries_named(opened, names, disabled=False))


def plan_enable(
    names: Iterable[str],
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    decisions: Decisions = UNDECIDED,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Plan:
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    return enable(opened, entries_named(opened, names, disabled=True), decisions)


def list_sets(
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> GameSets:
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    saved = SetStore(opened.installation).all()
    sets = list(map(Selectable(opened).resolve, saved)) if saved else []
    return GameSets(opened.installation, sets, opened.warnings)


def save_set(
    name: str,
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> GameSets:
    """Give a name to the add-ons that are enabled now. The result has only that set."""
    name = checked_name(name)
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    selectable = Selectable(opened)
    saved = AddOnSet(name, now(), selectable.enabled())
    with SetStore(opened.installation).editing() as sets:
        if old := find_set(name, sets):
            if old.members != saved.members and not force:
                remedy = either("choose another name", by(Means.OVERWRITE, "replace it"))
                raise OverwriteError(f'there is a set called "{old.name}" already', remedy=remedy)
            sets.remove(old)
        sets.append(saved)
    return GameSets(opened.installation, [selectable.resolve(saved)], opened.warnings)


def delete_set(name: str, game_folder: Path | None = None, game: Game | None = None) -> AddOnSet:
    """No add-on is touched."""
    store = SetStore(choose_installation(game_folder, game))
    deleted = store.named(name)
    with store.editing() as sets:
        sets[:] = [each for each in sets if each.name != deleted.name]
    return deleted


def plan_use_set(
    name: str,
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    decisions: Decisions = UNDECIDED,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Plan:
    """Enable the set's add-ons and disable all others."""
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    return use_set(opened, _resolved(opened, name), decisions)


def export_set(
    name: str,
    output: Path,
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> export.Exported:
    """The set need not be in use."""
    refuse_existing(output, force=force)
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    return export.export_set(opened, _resolved(opened, name), output)


def _resolved(game: OpenGame, name: str) -> ResolvedSet:
    saved = SetStore(game.installation).named(name)
    return Selectable(game).resolve(saved)
