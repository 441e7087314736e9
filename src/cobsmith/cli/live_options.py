"""The options that say where a running game is."""

from collections.abc import Callable
from functools import wraps
from math import isnan
from typing import Any

import click

from cobsmith.cli.game_options import for_option, game_option
from cobsmith.game.live.address import DEFAULT_TIMEOUT, GameAddress, Via

_OPTIONS = (
    game_option,
    for_option,
    click.option(
        "--via",
        type=click.Choice(Via, case_sensitive=False),
        help="The route to the running game. By default, the usual ones are tried.",
    ),
    click.option("--host", metavar="HOST", help="The game's computer, if it is not this one."),
    click.option(
        "--port", type=click.IntRange(1, 65_535), metavar="N", help="The game's TCP or CPX port."
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86_400, min_open=True),
        metavar="SECONDS",
        default=DEFAULT_TIMEOUT,
        show_default=True,
        help="How long the game may take over each script.",
    ),
)

agent_option = click.option(
    "--agent",
    "agents",
    metavar="NAME",
    multiple=True,
    help="Which agent, if the file holds several. May be repeated.",
)


def address_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds them all. The command gets them as one `address`."""

    @wraps(command)
    def with_address(**given: Any) -> None:
        timeout = given.pop("timeout")
        if isnan(timeout):
            raise click.BadParameter("it is not a number", param_hint="--timeout")
        address = GameAddress(
            game=given.pop("game"),
            folder=given.pop("game_folder"),
            via=given.pop("via"),
            host=given.pop("host"),
            port=given.pop("port"),
            timeout=timeout,
        )
        command(address=address, **given)

    decorated: Callable[..., None] = with_address
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
