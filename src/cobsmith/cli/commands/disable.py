"""`cobsmith disable`"""

from pathlib import Path

import click

from cobsmith.cli.game import Consent, plan_options, run_plan, with_progress
from cobsmith.limits import Limits
from cobsmith.operations.sets import plan_disable
from cobsmith.profiles.games import Game


@click.command("disable")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@plan_options
def command(
    names: tuple[str, ...],
    game_folder: Path | None,
    game: Game | None,
    limits: Limits,
    **consent: bool,
) -> None:
    """Hide add-ons from a game, without uninstalling them.

    Each NAME is an agent's, a file's or a download's. Sprites, sounds and catalogues stay, so
    objects and creatures in saved worlds go on working.
    """
    run_plan(
        with_progress(plan_disable, names, game_folder, game, limits=limits), Consent(**consent)
    )
