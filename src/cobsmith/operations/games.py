"""Which games are installed, and where."""

from pathlib import Path

from cobsmith.addon.games import Game
from cobsmith.game.discovery import find_installations, open_installation
from cobsmith.game.installation import Installation


def games(folder: Path | None = None, game: Game | None = None) -> list[Installation]:
    """The game in `folder`, or without one, all on this computer (or all that are `game`)."""
    if folder is not None:
        return [open_installation(folder, game)]
    return [found for found in find_installations() if game in (None, found.game)]
