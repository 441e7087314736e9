"""`cobsmith install`"""

from pathlib import Path

import click

from cobsmith.cli.game import Consent, plan_options, run_plan, with_progress
from cobsmith.cli.options import PATH, zip_encoding_option
from cobsmith.game.ledger.plan import Decisions
from cobsmith.limits import Limits
from cobsmith.operations.game import plan_install
from cobsmith.profiles.games import Game


@click.command("install")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option(
    "--only",
    metavar="NAME",
    multiple=True,
    help="Of the add-ons in a download, install only this agent or file. May be repeated.",
)
@click.option("--force", is_flag=True, help="Go ahead despite a clash or the wrong game.")
@click.option(
    "--skip-refused",
    is_flag=True,
    help="Leave out what clashes, is damaged or is for another game, and install the rest.",
)
@click.option(
    "--settle",
    is_flag=True,
    help="Give a newcomer that clashes other numbers and names, so that both sides work.",
)
@zip_encoding_option
@plan_options
def command(
    paths: tuple[Path, ...],
    only: tuple[str, ...],
    skip_refused: bool,
    settle: bool,
    game_folder: Path | None,
    game: Game | None,
    limits: Limits,
    **consent: bool,
) -> None:
    """Put add-ons where a game reads them.

    Each PATH is a file, a folder or a zip, just as it was downloaded. Installing another version
    of an add-on replaces the one that is there. Exits with 1 over a clash or the wrong game,
    and when --skip-refused has left something out.
    """
    if skip_refused and consent["force"]:
        raise click.UsageError("Give either --skip-refused or --force.")
    decisions = Decisions(settle=settle, skip_refused=skip_refused)
    make_plan = with_progress(
        plan_install, paths, game_folder, game, only=only, decisions=decisions, limits=limits
    )
    run_plan(make_plan, Consent(**consent))
