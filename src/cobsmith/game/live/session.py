"""One command's view of the running game: which it is, how it is reached, and where its files are.

Each is worked out on first use, so a refusal that needs no game comes without one.
"""

from functools import cached_property

from cobsmith.addon.games import Game, games_of
from cobsmith.errors import CobsmithError
from cobsmith.game.discovery import find_installations, open_installation
from cobsmith.game.installation import Installation
from cobsmith.game.live.address import Address
from cobsmith.game.live.routes import is_local, routes
from cobsmith.game.live.running import RunningGame


def stated_game(address: Address) -> Game | None:
    """The game that the user has named, by its folder or by its name."""
    return open_installation(address.folder, address.game).game if address.folder else address.game


class Session:
    def __init__(self, address: Address, generation: int) -> None:
        """`generation` is that of what is to be sent."""
        self._address = address
        self._named = open_installation(address.folder, address.game) if address.folder else None
        stated = self._named.game if self._named else address.game
        possible = games_of(generation)[::-1]  # The newer is likelier to be running.
        if stated and stated not in possible:
            meant = " or ".join(game.profile.title for game in possible)
            raise CobsmithError(f"this is for {meant}, and {stated.profile.title} cannot run it")
        self._games = (stated,) if stated else possible

    @property
    def game(self) -> Game:
        return self._games[0] if len(self._games) == 1 else self.running.game

    @cached_property
    def running(self) -> RunningGame:
        running = RunningGame.find(routes(self._address, self._games, self._named), self._games)
        if running.game not in self._games:
            raise CobsmithError(
                f"the game on {running.transport} is {running.game.profile.title}, "
                f"not {self._games[0].profile.title}",
                remedy="correct --game or --for, or name the other game's port with --port",
            )
        return running

    @cached_property
    def installation(self) -> Installation | None:
        """The folder that was named, or else this computer's only one of the game that runs."""
        if self._named or not is_local(self.running.transport):
            return self._named
        found = [each for each in find_installations() if each.game is self.running.game]
        return found[0] if len(found) == 1 else None
