"""What is installed in a game."""

from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.games import Game
from cobsmith.diagnostics import Diagnostic
from cobsmith.game.discovery import choose_installation
from cobsmith.game.draft import Draft
from cobsmith.game.installation import Installation
from cobsmith.game.inventory import Listed, take_inventory
from cobsmith.game.ledger import Change
from cobsmith.game.ownership import Owners
from cobsmith.game.survey import Survey
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress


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
    draft = Draft(installation, limits)
    addons = take_inventory(Owners(draft), Survey(installation, limits, progress))
    return Inventory(
        installation, addons, next(reversed(draft.ledger.history), None), draft.warnings
    )
