"""The breed slots of a game, and who holds each."""

from collections.abc import Collection
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.game.detect.find import choose_installation
from cobsmith.game.state.breeds import Slot, breed_slots
from cobsmith.game.state.open_game import open_game
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game, titles


def list_slots(
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    suited: Collection[Game] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> list[Slot]:
    """With `suited`, the games that some breed is for, any other game is refused."""
    installation = choose_installation(game_folder, game, suited=set(suited))
    if suited and installation.game not in suited:
        message = (
            f"this is {installation.game.profile.title}, but the breed is for {titles(suited)}"
        )
        raise CobsmithError(message, Location(str(installation.root)))
    return breed_slots(open_game(installation, limits))
