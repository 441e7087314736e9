"""Carrying out a plan from `install`, `uninstall`, `undo` or `doctor`."""

from cobsmith.errors import OverwriteError
from cobsmith.game.plan import Plan
from cobsmith.game.transaction import commit


def apply_plan(plan: Plan, *, force: bool = False) -> None:
    """All of it or none. Raises `OutdatedPlanError` if the game has changed since it was made."""
    if plan.needs_force and not force:
        raise OverwriteError(f"there are reasons not to {plan.summary}", remedy="pass --force")
    if plan.proposal is not None:
        commit(plan.installation, plan.proposal)
