"""`cobsmith games`"""

from pathlib import Path
from typing import Any

import click

from cobsmith.cli import output
from cobsmith.cli.game import installation_json, say_heading
from cobsmith.cli.options import for_option, game_option, json_option
from cobsmith.game.installation import Installation
from cobsmith.operations.game import games
from cobsmith.profiles.games import Game


@click.command("games")
@game_option
@for_option
@json_option
def command(game_folder: Path | None, game: Game | None, as_json: bool) -> None:
    """Find the Creatures games on this computer.

    With --game, show where that one reads and writes each kind of file.
    """
    found = games(game_folder, game)
    output.report(warning for installation in found for warning in installation.warnings)
    if as_json:
        output.say_json({"games": [_as_json(installation) for installation in found]})
        return
    for installation in found:
        say_heading(installation)
        if game_folder is None:
            addons = installation.write_folder(installation.game.profile.addon_folder)
            output.say(f"  Add-ons go in {addons}")
        else:
            _say_folders(installation)
    if not found:
        output.say("No Creatures game was found in the usual places.")
        output.say("If yours is somewhere else, name its folder with --game.")


def _say_folders(installation: Installation) -> None:
    for folder, (written, *_) in installation.searched.items():
        output.say(f"  {folder.value:<14}{written}")
        for path in installation.read_folders(folder):
            if path != written:
                output.say(output.style(f"  {'':<14}also reads {path}", dim=True))


def _as_json(installation: Installation) -> dict[str, Any]:
    folders = {
        folder.value: {
            "write": str(installation.write_folder(folder)),
            "read": [str(path) for path in installation.read_folders(folder)],
        }
        for folder in installation.searched
    }
    return {**installation_json(installation), "folders": folders}
