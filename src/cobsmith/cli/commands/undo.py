"""`cobsmith undo`"""

from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.game import Consent, plan_options, run_plan, with_progress
from cobsmith.limits import Limits
from cobsmith.operations.game import plan_undo
from cobsmith.profiles.games import Game


@click.command("undo")
@click.option("--force", is_flag=True, help="Undo the rest when a file cannot be put back.")
@plan_options
def command(game_folder: Path | None, game: Game | None, limits: Limits, **consent: bool) -> None:
    """Reverse the latest change to a game.

    Run it again to go further back. Exits with 1 if there is nothing to undo, or if a file cannot
    be put back.
    """
    plan = run_plan(with_progress(plan_undo, game_folder, game, limits=limits), Consent(**consent))
    if plan.proposal is None:
        raise click.exceptions.Exit(output.ANSWER_IS_NO)
