"""How an add-on, or a download of loose files, stands in each of the player's games."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.game.installation import Installation
from cobsmith.game.state.packed_files import suits
from cobsmith.studio.installs import Installed
from cobsmith.studio.state import Studio


class Standing(NamedTuple):
    game: Installation
    suits: bool
    """False for a game that would take the add-on only by force."""
    readable: bool
    installed: Installed | None


def addon_standings(studio: Studio, addon: AddOn, digest: str | None = None) -> list[Standing]:
    """For each game of the add-on's generation. Buttons that name no game act on the first."""
    games = [each for each in studio.home.games if each.game.profile.generation == addon.generation]
    return _standings(
        studio, games, lambda game: suits(addon, game), lambda own, _: own == digest is not None
    )


def loose_standings(studio: Studio, download: str, files: Sequence[str]) -> list[Standing]:
    """The games that have a folder for most of the files suit them."""

    def usable(game: Installation) -> int:
        return sum(game.game.profile.folder_for(name) is not None for name in files)

    def is_it(_: str | None, installed: Installed) -> bool:
        return installed.entry.path is None and installed.entry.name == download

    games = list(filter(usable, studio.home.games))
    most = max(map(usable, games), default=0)
    return _standings(studio, games, lambda game: usable(game) == most, is_it)


def _standings(
    studio: Studio,
    games: Sequence[Installation],
    suited: Callable[[Installation], bool],
    is_it: Callable[[str | None, Installed], bool],
) -> list[Standing]:
    standings = []
    for game in games:
        entries = studio.installs.of(game)
        copies = [installed for digest, installed in entries or () if is_it(digest, installed)]
        own = min(copies, key=lambda installed: installed.keeper is not game, default=None)
        standings.append(Standing(game, suited(game), entries is not None, own))
    # The sort is stable, so the chosen game leads wherever it will do.
    return sorted(standings, key=lambda each: (not each.readable, not each.suits))
