"""`cobsmith enable`"""

from pathlib import Path

import click

from cobsmith.cli.game import Consent, plan_options, run_plan, with_progress
from cobsmith.game.ledger.plan import Decisions
from cobsmith.limits import Limits
from cobsmith.operations.sets import plan_enable
from cobsmith.profiles.games import Game


@click.command("enable")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--force", is_flag=True, help="Go ahead despite a clash.")
@click.option("--settle", is_flag=True, help="Change an add-on that clashes, to keep both.")
@plan_options
def command(
    names: tuple[str, ...],
    settle: bool,
    game_folder: Path | None,
    game: Game | None,
    limits: Limits,
    **consent: bool,
) -> None:
    """Bring disabled add-ons back.

    Each NAME is an agent's, a file's or a download's. Exits with 1 over a clash.
    """
    make_plan = with_progress(
        plan_enable, names, game_folder, game, decisions=Decisions(settle=settle), limits=limits
    )
    run_plan(make_plan, Consent(**consent))
