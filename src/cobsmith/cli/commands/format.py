"""`cobsmith format`"""

from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.options import GAME, PATH, exclude_option, limits_option
from cobsmith.diagnostics import count
from cobsmith.limits import Limits
from cobsmith.operations.format.files import format_files
from cobsmith.profiles.games import Game


@click.command("format")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option(
    "--check", is_flag=True, help="Change nothing, and exit with 1 if a file would change."
)
@click.option("--for", "game", type=GAME, help="The game that loose scripts are for.")
@exclude_option
@limits_option
def command(
    paths: tuple[Path, ...],
    check: bool,
    game: Game | None,
    exclude: tuple[str, ...],
    limits: Limits,
) -> None:
    """Indent and space CAOS scripts.

    Each PATH is a script, a project or a folder to look through. Only spaces and tabs change, and
    never what the game runs. A script with a syntax error is left alone, and the exit status is 2.
    """
    with output.progress_bar("Formatting") as progress:
        result = format_files(
            paths, game=game, exclude=exclude, dry_run=check, limits=limits, progress=progress
        )
    for path in result.changed:
        output.say("Would format " if check else "Formatted ", str(path))
    output.report(result.diagnostics)
    totals = {
        "would change" if check else "changed": len(result.changed),
        "already formatted": len(result.unchanged),
        "left alone": sum(not path.is_dir() for path in result.failed),
        "excluded": result.excluded,
    }
    summary = (f"{count(number, 'file')} {what}" for what, number in totals.items() if number)
    output.say(", ".join(summary) or "Nothing to format")
    if result.failed:
        raise click.exceptions.Exit(output.FAILED)
    if check and result.changed:
        raise click.exceptions.Exit(output.ANSWER_IS_NO)
