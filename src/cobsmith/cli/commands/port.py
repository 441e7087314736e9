"""`cobsmith port`"""

from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.options import (
    PATH,
    force_option,
    index_option,
    limits_option,
    zip_encoding_option,
)
from cobsmith.diagnostics import count
from cobsmith.limits import Limits


def _pairs(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    pairs = [each.split("=") for each in typed]
    if any(len(pair) != 2 for pair in pairs):
        raise click.BadParameter("write OLD=NEW, as in 2,6,20=2,11,40000")
    return dict(pairs)


@click.command("port")
@click.argument("file", type=PATH)
@click.option(
    "--to",
    required=True,
    type=click.Choice(["ds", "c3"], case_sensitive=False),
    help="The game to port it to.",
)
@click.option(
    "-o",
    "--output",
    "folder",
    type=PATH,
    metavar="DIR",
    help="The project to write.  [default: the file's name, with _ds or _c3]",
)
@click.option(
    "--from-game",
    type=PATH,
    metavar="DIR",
    help="The old game's folder, for the sprites and sounds that came with that game.",
)
@click.option("--agent", "agents", metavar="NAME", multiple=True, help="Port only this agent.")
@click.option(
    "--classifier",
    "classifiers",
    metavar="OLD=NEW",
    multiple=True,
    callback=_pairs,
    help="Give a class this classifier, as in 2,6,20=2,11,40000.",
)
@click.option("--species", type=int, help="Number the classes from here.  [default: free numbers]")
@index_option
@force_option
@zip_encoding_option
@limits_option
def command(
    file: Path,
    to: str,
    folder: Path | None,
    from_game: Path | None,
    agents: tuple[str, ...],
    classifiers: dict[str, str],
    species: int | None,
    index: Path | None,
    force: bool,
    limits: Limits,
) -> None:
    """Port an add-on to Docking Station or Creatures 3.

    FILE is a COB of Creatures 1 or 2, an agent of the sister game, a zip, a folder or a project.
    The result is a project, with a report of all that differs from the original. The exit status
    is 1 if hand work is left, and the project is written either way.

    \b
      cobsmith port puppy.cob --to ds --from-game "C:/Games/Creatures 1"
    """
    from cobsmith.operations.build.outputs import BUILD_FOLDER
    from cobsmith.operations.port.port import port
    from cobsmith.operations.port.report import UNTRIED, headline, sections
    from cobsmith.porting.notes import Fit

    with output.progress_bar("Porting") as progress:
        ported = port(
            file,
            to,
            folder,
            from_game=from_game,
            agents=agents,
            classifiers=classifiers,
            species=species,
            library=index,
            force=force,
            limits=limits,
            progress=progress,
        )
    output.report(ported.warnings)
    output.say(output.style(headline(ported), bold=True), f", in {ported.folder}")
    for heading, lines in sections(ported):
        output.say(output.style(heading, bold=True))
        for line in lines:
            output.say("  ", line)
    output.say(f"This report is kept as {ported.report}")
    output.say(ported.reminder)
    output.say(UNTRIED)
    output.say("Build it with: ", output.command_line("build", ported.folder))
    output.say(
        "Then install it with: ", output.command_line("install", ported.folder / BUILD_FOLDER)
    )
    if not ported.complete:
        left = count(sum(note.fit is Fit.TODO for note in ported.notes), "thing")
        output.say(output.style(f"The port is not complete: {left} left to do.", "yellow"))
        raise click.exceptions.Exit(output.ANSWER_IS_NO)
