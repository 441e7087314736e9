"""`cobsmith remover`"""

from pathlib import Path

import click

from cobsmith.caos.classifier import Classifier
from cobsmith.cli import output
from cobsmith.cli.options import (
    GAME,
    PATH,
    force_option,
    limits_option,
    output_file,
    zip_encoding_option,
)
from cobsmith.limits import Limits
from cobsmith.operations.remover import classifier_remover, remover
from cobsmith.profiles.games import Game


@click.command("remover")
@click.argument("file", type=PATH, required=False)
@click.option(
    "-o", "--output", "target", type=output_file, metavar="FILE", help="Where to write it."
)
@click.option(
    "--classifier",
    metavar='"F G S"',
    help="Remove this class of object, when its add-on is not at hand. Needs --for.",
)
@click.option(
    "--for",
    "game",
    type=GAME,
    help="Which game is meant, if the file serves several or names no game.",
)
@force_option
@zip_encoding_option
@limits_option
def command(
    file: Path | None,
    target: Path | None,
    classifier: str | None,
    game: Game | None,
    force: bool,
    limits: Limits,
) -> None:
    """Derive the script that takes an add-on out of a world.

    For Creatures 1 that is an RCB, which is written beside the COB. For the other games it is the
    remove script, which is printed.
    """
    if file is not None and classifier is None:
        result = remover(file, target, game=game, force=force, limits=limits)
    elif file is None and classifier is not None and game is not None:
        result = classifier_remover(Classifier.parse(classifier), game, target, force=force)
    else:
        raise click.UsageError("Give either FILE, or both --classifier and --for.")
    for line in result.lines:
        output.say(line)
    output.report(result.warnings)
    if result.written:
        output.tell(f"Wrote {result.written}")
