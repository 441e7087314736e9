"""`cobsmith check`"""

from pathlib import Path

import click

from cobsmith.cli import check_output
from cobsmith.cli.game_options import GAME, game_option
from cobsmith.cli.library_options import index_option
from cobsmith.cli.options import PATH, json_option, limits_option
from cobsmith.cli.output import ANSWER_IS_NO, progress_bar, report
from cobsmith.limits import Limits
from cobsmith.operations.check.check import check
from cobsmith.operations.check.selection import find_rule
from cobsmith.profiles.games import Game


@click.command("check")
@click.argument("paths", nargs=-1, type=PATH, metavar="PATH...")
@click.option(
    "--for",
    "game",
    type=GAME,
    help="The game that loose scripts and files are for.",
)
@game_option
@click.option("--library", is_flag=True, help="Compare with the add-ons in your library too.")
@index_option
@click.option("--fix", "fixing", is_flag=True, help="Make the safe repairs, keeping the originals.")
@click.option("--select", multiple=True, metavar="RULES", help="Report only these, and in full.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Leave these out.")
@click.option("--explain", metavar="RULE", help="Say what a rule means, and check nothing.")
@json_option
@click.option("--markdown", is_flag=True, help="Print Markdown, for pasting into a forum.")
@limits_option
def command(
    paths: tuple[Path, ...],
    game: Game | None,
    game_folder: Path | None,
    library: bool,
    index: Path | None,
    fixing: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    explain: str | None,
    as_json: bool,
    markdown: bool,
    limits: Limits,
) -> None:
    """Find faults in add-ons, and clashes among them.

    Each PATH is an add-on, a project, a source, a loose script or catalogue, or a folder or zip of
    them. With --game, the game's own scripts and files count too. The exit status is 1 if there is
    an error, which means that the game will misbehave.
    """
    if explain is not None:
        check_output.show_rule(find_rule(explain))
        return
    if not paths:
        raise click.UsageError("name something to check")
    if as_json and markdown:
        raise click.UsageError("choose --json or --markdown, not both")
    fixed = None
    if fixing:
        from cobsmith.operations.check.fix import fix

        with progress_bar("Fixing") as progress:
            fixed = fix(
                paths, game=game, select=select, ignore=ignore, limits=limits, progress=progress
            )
        report(fixed.warnings)
        if not as_json and not markdown:
            check_output.show_fixes(fixed)
    with progress_bar("Checking") as progress:
        result = check(
            paths,
            game=game,
            game_folder=game_folder,
            library=index or library,
            select=select,
            ignore=ignore,
            limits=limits,
            progress=progress,
        )
    if as_json:
        check_output.show_json(result, fixed)
    elif markdown:
        check_output.show_markdown(result, fixed)
    else:
        check_output.show_text(result, brief=not select)
    if not result.ok:
        raise click.exceptions.Exit(ANSWER_IS_NO)
