"""What the studio keeps between launches, and which folders it has been given.

Everything that the studio reads from the library goes through `StudioHome.places`.
"""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import write_file
from cobsmith.files.drop_folders import DROPPED_FILES
from cobsmith.files.home import data_folder
from cobsmith.game.installation import Installation
from cobsmith.operations.game import games
from cobsmith.profiles.games import Game

_SETTINGS = "settings.json"
_FORMAT = 1


@dataclass
class StudioHome:
    folder: Path
    """Holds the settings, the dropped files and what the editor saves."""
    index: Path | None = None
    """None for the user's own library."""
    visiting: list[Path] = field(default_factory=list)
    """Files and folders that are open for this launch only."""
    remembered: list[Path] = field(default_factory=list)
    games: list[Installation] = field(default_factory=list)
    """The chosen game comes first."""
    is_demo: bool = False
    warnings: list[Diagnostic] = field(default_factory=list)
    browsed: list[tuple[str, str]] = field(default_factory=list)
    """The folder and kind of each game that was ever chosen, also if its drive is unplugged."""

    @property
    def dropped(self) -> Path:
        return self.folder / DROPPED_FILES

    @property
    def made(self) -> Path:
        return self.folder / "My add-ons"

    @property
    def ports(self) -> Path:
        return self.folder / "Ports"

    @property
    def drafts(self) -> Path:
        return self.folder / "Drafts"

    @property
    def rescued(self) -> Path:
        """Where the first release copied unsaved work as it closed."""
        return self.folder / "Unsaved work"

    @property
    def opened(self) -> list[Path]:
        return list(dict.fromkeys([*self.visiting, *self.remembered]))

    @property
    def places(self) -> tuple[Path, ...]:
        return (*self.opened, *(own for own in (self.dropped, self.made) if own.is_dir()))

    @property
    def missing(self) -> list[Path]:
        """The opened places that have been moved, or whose drive is unplugged."""
        # Unlike the method of a path, this does not raise for a drive that is not ready.
        return [path for path in self.opened if not os.path.exists(path)]  # noqa: PTH110

    @property
    def present(self) -> tuple[Path, ...]:
        missing = self.missing
        return tuple(path for path in self.places if path not in missing)

    def was_dropped(self, file: str) -> bool:
        return self.dropped in Path(file).parents

    def open_folder(self, folder: Path) -> Path:
        if not folder.is_dir():
            raise CobsmithError("there is no such folder", Location(str(folder)))
        folder = folder.resolve()
        self.remembered = list(dict.fromkeys([*self.remembered, folder]))
        self._store()
        return folder

    def close_folder(self, folder: Path) -> None:
        self.visiting = [path for path in self.visiting if path != folder]
        self.remembered = [path for path in self.remembered if path != folder]
        self._store()

    def choose_game(self, folder: Path, game: Game | None = None) -> None:
        known = next((each for each in self.games if each.root == folder), None)
        if known is None and self.is_demo:
            raise CobsmithError("the demo keeps to its practice games")
        chosen = known if known and game in (None, known.game) else games(folder, game)[0]
        self.games = _distinct([chosen, *self.games])
        others = [entry for entry in self.browsed if entry[0] != str(chosen.root)]
        self.browsed = [(str(chosen.root), chosen.game.value), *others]
        self._store()

    @property
    def missing_games(self) -> list[tuple[str, Game]]:
        """The games that were chosen once, and were not there at this launch."""
        found = {str(game.root) for game in self.games}
        return [(root, Game(game)) for root, game in self.browsed if root not in found]

    def forget_game(self, root: str) -> None:
        self.games = [game for game in self.games if str(game.root) != root]
        self.browsed = [entry for entry in self.browsed if entry[0] != root]
        self._store()

    def _store(self) -> None:
        if not self.is_demo:
            folders = list(map(str, self.remembered))
            settings = {"format": _FORMAT, "folders": folders, "games": self.browsed}
            write_file(self.folder / _SETTINGS, json.dumps(settings, indent=2).encode())


def home_folder() -> Path:
    return data_folder().resolve() / "studio"


def open_home(paths: list[Path], game_folder: Path | None = None) -> StudioHome:
    """The user's own studio home, as it was left, with `paths` open too."""
    home = StudioHome(home_folder(), visiting=existing_places(paths))
    _restore(home)
    named = games(game_folder) if game_folder else []
    home.games = _distinct([*named, *_games_still_there(home), *games()])
    return home


def existing_places(paths: list[Path]) -> list[Path]:
    for path in paths:
        if not path.exists():
            raise CobsmithError("there is no such file or folder", Location(str(path)))
    return [path.resolve() for path in paths]


def _restore(home: StudioHome) -> None:
    file = home.folder / _SETTINGS
    if not file.exists():
        return
    try:
        settings = json.loads(file.read_bytes())
        # The first release wrote format 1 without its number.
        if "format" in settings and settings["format"] > _FORMAT:
            number = settings["format"]
            message = f"the studio's settings are in format {number}, from a newer cobsmith"
            raise CobsmithError(message, Location(str(file)), "upgrade cobsmith")
        home.remembered = [Path(folder) for folder in settings["folders"]]
        home.browsed = [(str(root), Game(game).value) for root, game in settings["games"]]
    except (ValueError, KeyError, TypeError):
        message = "the studio's settings are damaged"
        remedy = "open your folders and choose your game again"
        home.warnings.append(Diagnostic(message, Location(str(file)), remedy))


def _games_still_there(home: StudioHome) -> list[Installation]:
    found = []
    for root, game in home.browsed:
        try:
            found += games(Path(root), Game(game))
        except (CobsmithError, OSError):
            message = "a game that you chose before cannot be found"
            home.warnings.append(
                Diagnostic(message, Location(root), "find it or forget it in My game")
            )
    return found


def _distinct(installations: list[Installation]) -> list[Installation]:
    firsts: dict[Path, Installation] = {}
    for installation in installations:
        firsts.setdefault(installation.root, installation)
    return list(firsts.values())
