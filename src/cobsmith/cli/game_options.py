"""The options that say which game folder a command is about."""

import click

from cobsmith.cli.options import PATH
from cobsmith.profiles.games import Game

GAME = click.Choice(Game, case_sensitive=False)

game_option = click.option(
    "--game",
    "game_folder",
    type=PATH,
    metavar="DIR",
    help="The game's folder. `cobsmith games` lists those on this computer.",
)
for_option = click.option(
    "--for",
    "game",
    type=GAME,
    help="Which game is meant, if there are several or its folder does not tell.",
)
