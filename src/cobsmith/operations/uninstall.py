"""Planning the removal of add-ons from a game. `plans.apply_plan` carries it out."""

from collections.abc import Iterable
from pathlib import Path

from cobsmith.addon.games import Game
from cobsmith.diagnostics import listing
from cobsmith.game.discovery import choose_installation
from cobsmith.game.draft import Draft
from cobsmith.game.inventory import find_listed, take_inventory
from cobsmith.game.ownership import Owners
from cobsmith.game.plan import Plan
from cobsmith.game.survey import Survey
from cobsmith.game.uninstalling import uninstall
from cobsmith.limits import DEFAULT_LIMITS, Limits


def plan_uninstall(
    names: Iterable[str] | None,
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
) -> Plan:
    """Each name is an agent's, a file's or a download's. None is all that cobsmith installed."""
    installation = choose_installation(game_folder, game)
    owners = Owners(Draft(installation, limits))
    survey = Survey(installation, limits)
    inventory = take_inventory(owners, survey)
    if names is None:
        entries = [entry for entry in inventory if entry.package]
    else:
        found = (e for name in names for e in find_listed(name, inventory, installation.root))
        entries = list(dict.fromkeys(found))
    uninstall(owners, survey, entries)
    titles = [entry.package.title if entry.package else entry.name for entry in entries]
    return owners.draft.plan(f"uninstall {listing(titles)}".rstrip())
