"""What `inject`, `eject` and `build --inject` share: the game's address, and what was done."""

from collections.abc import Callable
from functools import wraps
from math import isnan
from typing import TYPE_CHECKING, Any

import click

from cobsmith.cli import output
from cobsmith.cli.options import for_option, game_option
from cobsmith.diagnostics import listing
from cobsmith.game.live.address import DEFAULT_TIMEOUT, GameAddress, Via

if TYPE_CHECKING:
    from cobsmith.game.live.eject import Ejected
    from cobsmith.game.live.inject import Injected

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
    """Add the options that say where a running game is. The command gets them as `address`."""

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


def show_injected(result: "Injected") -> None:
    """A refusal ends the command."""
    output.report([*result.warnings, *result.refusals])
    if result.refusals:
        raise click.exceptions.Exit(output.ANSWER_IS_NO)
    for file in result.files:
        output.say(f"Copied {file}")
    sent = {"event script": result.event_scripts, "install script": result.install_scripts}
    left = "" if result.left is None else f", {result.left} left"
    words = ("Injected", "into") if result.confirmed else ("Sent", "to")
    _show_done(*words, result, (output.counts(sent) or "no scripts") + left)


def show_ejected(result: "Ejected") -> None:
    output.report(result.warnings)
    words = ("Ejected", "from") if result.confirmed else ("Sent the remover of", "to")
    _show_done(*words, result, "a derived remover" if result.derived else "its remover")


def _show_done(verb: str, preposition: str, result: "Injected | Ejected", detail: str) -> None:
    for line in result.output.splitlines():
        output.say(line)
    where = f" {preposition} {result.game.profile.title} over {result.route} ({detail})"
    output.say(f"{verb} ", output.style(listing(result.names), bold=True), where)
