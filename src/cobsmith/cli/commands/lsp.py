"""`cobsmith lsp`"""

import logging
import sys
from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.options import GAME, limits_option, search_option
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game


@click.command("lsp")
@click.option("--for", "game", type=GAME, help="The game that loose scripts are for.")
@search_option
@limits_option
def command(game: Game | None, search: tuple[Path, ...], limits: Limits) -> None:
    """Give a text editor findings, completion and help for CAOS.

    This is a language server on standard input and output. The editor starts it.
    """
    from cobsmith.language.owners import Options
    from cobsmith.lsp.requests import answer_requests
    from cobsmith.lsp.server import Server

    if sys.stdin.isatty():
        output.tell("Waiting for an editor, which normally starts this. Ctrl+C ends it.")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # It logs each refusal as a crash.
    server = Server(Options(game, search, limits))
    answer_requests(server)
    server.serve(sys.stdin.buffer, sys.stdout.buffer)
