"""Planning the reversal of the latest change to a game. `plans.apply_plan` carries it out."""

from pathlib import Path

from cobsmith.addon.games import Game
from cobsmith.game.discovery import choose_installation
from cobsmith.game.draft import Draft
from cobsmith.game.plan import Plan
from cobsmith.game.survey import Survey
from cobsmith.game.uninstalling import undo
from cobsmith.limits import DEFAULT_LIMITS, Limits


def plan_undo(
    game_folder: Path | None = None, game: Game | None = None, *, limits: Limits = DEFAULT_LIMITS
) -> Plan:
    """With no change left to reverse, the plan has no proposal."""
    installation = choose_installation(game_folder, game)
    draft = Draft(installation, limits)
    if not draft.ledger.history:
        return draft.plan("undo")
    change = draft.ledger.history[-1]
    undo(draft, Survey(installation, limits), change)
    return draft.plan(f'undo "{change.summary}"', is_undo=True)
