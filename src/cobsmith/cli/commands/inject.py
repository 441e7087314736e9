"""`cobsmith inject`"""

from pathlib import Path

import click

from cobsmith.cli.live import address_options, agent_option, show_injected
from cobsmith.cli.options import PATH, limits_option, zip_encoding_option
from cobsmith.game.live.address import GameAddress
from cobsmith.limits import Limits
from cobsmith.operations.inject import inject


@click.command("inject")
@click.argument("file", type=PATH)
@agent_option
@address_options
@click.option(
    "--force",
    is_flag=True,
    help="Inject what an Injector would refuse, and replace files of the same name.",
)
@zip_encoding_option
@limits_option
def command(
    file: Path, agents: tuple[str, ...], address: GameAddress, force: bool, limits: Limits
) -> None:
    """Add an agent or a script to a running world.

    FILE is an add-on, a project folder, a source file or a plain .cos file. Its sprites and sounds
    are put in the game's folders first. Scripts can change and delete the game's files, so inject
    only what you trust.
    """
    show_injected(inject(file, address, agents=agents, force=force, limits=limits))
