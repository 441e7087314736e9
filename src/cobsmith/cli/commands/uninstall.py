"""`cobsmith uninstall`"""

from pathlib import Path

import click

from cobsmith.cli.game import Consent, plan_options, run_plan, with_progress
from cobsmith.limits import Limits
from cobsmith.operations.game import plan_uninstall
from cobsmith.profiles.games import Game


@click.command("uninstall")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every add-on that cobsmith installed.")
@click.option(
    "--force", is_flag=True, help="Remove an add-on that was copied in by hand, or changed."
)
@plan_options
def command(
    names: tuple[str, ...],
    *,
    everything: bool,
    game_folder: Path | None,
    game: Game | None,
    limits: Limits,
    **consent: bool,
) -> None:
    """Take add-ons out of a game, with the files that it unpacked from them.

    Each NAME is an agent's, a file's or a download's. Whatever an add-on displaced is put back.
    """
    if bool(names) == everything:
        raise click.UsageError("Give either the names of add-ons, or --all.")
    chosen = None if everything else names
    run_plan(
        with_progress(plan_uninstall, chosen, game_folder, game, limits=limits), Consent(**consent)
    )
