"""`cobsmith eject`"""

from pathlib import Path

import click

from cobsmith.caos.classifier import Classifier
from cobsmith.cli.live import address_options, agent_option, show_ejected
from cobsmith.cli.options import limits_option, zip_encoding_option
from cobsmith.game.live.address import GameAddress
from cobsmith.limits import Limits
from cobsmith.operations.inject import eject


@click.command("eject")
@click.argument("words", metavar="FILE|CLASSIFIER", nargs=-1, required=True)
@agent_option
@address_options
@zip_encoding_option
@limits_option
def command(
    words: tuple[str, ...], agents: tuple[str, ...], address: GameAddress, limits: Limits
) -> None:
    """Take an agent out of a running world.

    FILE is whatever inject takes. Its remover is run, and if it has none, one is derived. For an
    object whose add-on is lost, give its CLASSIFIER, such as 2 21 1000; in Creatures 1 and 2, with
    --for. Files stay in the game's folders.
    """
    show_ejected(eject(_target(words), address, agents=agents, limits=limits))


def _target(words: tuple[str, ...]) -> Path | Classifier:
    text = " ".join(words)
    if len(words) == 1 and (Path(text).exists() or any(map(str.isalpha, text))):
        return Path(text)
    return Classifier.parse(text)
