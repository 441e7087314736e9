"""Telling which game a folder is, from the strongest evidence it offers.

In order: what `machine.cfg` calls the game, the program beside it, the start-up scripts, the
folder's own name, and last the kinds of file in it. A name alone is never enough.
"""

import re
from pathlib import Path

from cobsmith.files.names import locate, name_key, names_in, suffix_of
from cobsmith.game.installation import read_settings
from cobsmith.game.paths import subfolders
from cobsmith.profiles.games import Folder, Game
from cobsmith.profiles.programs import ENGINE, PROGRAMS

_ENGINES = {ENGINE, "lc2e", "machine.cfg"}
_TITLES = {
    "dockingstation": Game.DS,
    "creatures3": Game.C3,
    "creatures2": Game.C2,
    "creatures1": Game.C1,
}
_KNOWN_FOLDERS = {name_key(folder.value) for folder in Folder} - {"main"}
_ENGINE_FOLDERS = {"my agents", "bootstrap", "catalogue", "my worlds", "my creatures"}


def recognise(folder: Path, stated: Game | None = None) -> Game | None:
    """The game that `folder` holds. `stated` is the user's word, which outweighs mere hints."""
    names = {name_key(name) for name in names_in(folder)}
    if certain := _by_settings(folder) or _by_program(names):
        return certain
    if stated is None and is_users_half(folder):
        return game_titled(folder.name)
    if not names & (_KNOWN_FOLDERS | _ENGINES):
        return stated if is_users_half(folder) else None
    return stated or _by_bootstrap(folder) or _by_name(folder, names) or _by_content(folder, names)


def has_game_folders(folder: Path) -> bool:
    """Whether `folder` could be a game, if only we were told which."""
    return any(name_key(name) in _KNOWN_FOLDERS | _ENGINES for name in names_in(folder))


def game_titled(title: str) -> Game | None:
    """The game that a title or a folder's name speaks of, however it is spaced."""
    letters = re.sub("[^a-z0-9]", "", title.lower())
    return next((game for key, game in _TITLES.items() if key in letters), None)


def is_users_half(folder: Path) -> bool:
    """`Documents/Creatures/<game>`, which has no program and may be empty."""
    return (
        name_key(folder.parent.name) == "creatures"
        and name_key(folder.parent.parent.name) in ("documents", "my documents")
        and game_titled(folder.name) is not None
    )


def _by_settings(folder: Path) -> Game | None:
    return game_titled(read_settings(locate(folder, "machine.cfg")).values.get("Game Name", ""))


def _by_program(names: set[str]) -> Game | None:
    telling = names - {ENGINE}
    games = {game for game in Game if telling.intersection(map(name_key, PROGRAMS[game]))}
    # Later games have been sold with a launcher that bears the first one's name.
    if len(games) > 1 or names & _ENGINES:
        games.discard(Game.C1)
    return games.pop() if len(games) == 1 else None


def _by_bootstrap(folder: Path) -> Game | None:
    names = [name_key(path.name) for path in subfolders(locate(folder, "Bootstrap"))]
    if any("docking station" in name for name in names):
        return Game.DS
    return Game.C3 if "001 world" in names else None


def _by_name(folder: Path, names: set[str]) -> Game | None:
    bundle = next((above for above in folder.parents[:3] if above.suffix == ".app"), folder)
    game = game_titled(folder.name) or game_titled(bundle.name)
    if game is None and name_key(folder.name) == "creatures" and "images" in names:
        return None if names & _ENGINE_FOLDERS or "objects" in names else Game.C1
    return game


def _by_content(folder: Path, names: set[str]) -> Game | None:
    if "machine.cfg" in names:
        return Game.DS  # Creatures 3 has this file only on Linux, where it states its name.
    if ENGINE in names:
        return Game.DS if "users" in names else Game.C3
    if names & _ENGINE_FOLDERS or not {"images", "sounds"} <= names:
        return None
    suffixes = {suffix_of(name) for name in names_in(locate(folder, "Images"))}
    if "objects" in names and ".s16" in suffixes:
        return Game.C2
    return Game.C1 if ".spr" in suffixes else None
