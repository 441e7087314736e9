"""`cobsmith reslot`"""

from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.options import PATH, for_option, game_option, limits_option, zip_encoding_option
from cobsmith.diagnostics import count
from cobsmith.limits import Limits
from cobsmith.operations.reslot.reslot import Reslotted, reslot
from cobsmith.profiles.breeds import GENETICS
from cobsmith.profiles.games import Game


@click.command("reslot")
@click.argument("source", type=PATH)
@click.option("--to", required=True, metavar="SLOT", help="The new slot, or free with --game.")
@click.option("--from", "leaving", metavar="SLOT", help="The old slot, if SOURCE has several.")
@click.option(
    "-o", "--output", "target", type=PATH, help="Write a changed copy, and leave SOURCE alone."
)
@game_option
@for_option
@click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
@click.option(
    "--force",
    is_flag=True,
    help="Replace the output, leave an official breed's slot, or move to a slot that is taken.",
)
@zip_encoding_option
@limits_option
def command(
    source: Path,
    to: str,
    leaving: str | None,
    target: Path | None,
    game_folder: Path | None,
    game: Game | None,
    dry_run: bool,
    force: bool,
    limits: Limits,
) -> None:
    """Move a breed to another slot.

    SOURCE is an egg agent, a project, a source file, or a folder or zip of loose files. A SLOT is
    a letter such as x, a digit in Creatures 1, or geat-x to change the sprites' species too.
    Without -o, what changes is first kept beside SOURCE, in a file that ends in .bak.
    """
    result = reslot(
        source,
        to,
        target,
        leaving=leaving,
        game_folder=game_folder,
        game=game,
        dry_run=dry_run,
        force=force,
        limits=limits,
    )
    _show_move(result, every_file=dry_run)
    output.report(result.warnings)
    if result.written:
        output.say(f"Wrote {result.written}")
    if result.backup:
        output.say(f"Kept the original as {result.backup}")
    if dry_run:
        output.say("Nothing was written.")


def _show_move(result: Reslotted, *, every_file: bool) -> None:
    old, new, _ = result.move
    output.say(output.style(f"{old} to {new}", bold=True))
    renames = [f"{before} to {after}" for before, after in result.renamed.items()]
    genomes = [line for line in renames if line.lower().endswith(GENETICS)]
    body = [line for line in renames if line not in genomes]
    if body and not every_file:
        body = [f"{count(len(body), 'body file')}, such as {min(body)}"]
    for line in (*body, *genomes):
        output.say("  rename  ", line)
    for name in result.patched:
        output.say("  patch   ", f"the genes of {name}")
    for text in result.texts:
        output.say("  edit    ", f"the names in {text.at}")
    if every_file:
        output.show_changes(result.texts)
