"""Turning the directory settings of `machine.cfg` or the registry into folders on this computer.

A set is one directory of each kind: number 0 is the plain keys, the others are `Auxiliary N`.
A path that leads nowhere, as after a move or under Proton, is tried again from the game's folder.
"""

import ntpath
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PureWindowsPath

from cobsmith.files.names import locate
from cobsmith.game.detect.host import Registry
from cobsmith.game.paths import is_absolute, is_folder, local_path
from cobsmith.profiles.games import Folder, Game

DIRECTORY_KEYS = {
    Folder.MAIN: "Main Directory",
    Folder.SOUNDS: "Sounds Directory",
    Folder.IMAGES: "Images Directory",
    Folder.GENETICS: "Genetics Directory",
    Folder.BODY_DATA: "Body Data Directory",
    Folder.OVERLAY_DATA: "Overlay Data Directory",
    Folder.BACKGROUNDS: "Backgrounds Directory",
    Folder.CATALOGUE: "Catalogue Directory",
    Folder.BOOTSTRAP: "Bootstrap Directory",
    Folder.MY_WORLDS: "Worlds Directory",
    Folder.MY_CREATURES: "Exported Creatures Directory",
    Folder.MY_AGENTS: "Resource Files Directory",
    Folder.OBJECTS: "Objects Directory",
}
_ORIGINAL_C1_KEYS = {"Image Directory": "Images Directory", "Sound Directory": "Sounds Directory"}
_VENDORS = ("Gameware Development", "CyberLife Technology")


def folders_of(game: Game) -> list[Folder]:
    """The kinds of folder that a game has."""
    profile = game.profile
    kinds = {Folder.MAIN, *profile.folders.values(), *profile.categories.values()}
    if not game.is_classic:
        kinds |= {Folder.BOOTSTRAP, Folder.MY_WORLDS}
    return [folder for folder in Folder if folder in kinds]


def usual_place(main: Path, folder: Folder) -> Path:
    return main if folder is Folder.MAIN else locate(main, folder.value)


def registered(registry: Registry, game: Game) -> list[dict[str, str]]:
    """The directory settings under each registry key that the game has been known to use."""
    version = "\\1.0" if game.is_classic else ""
    keys = [f"{vendor}\\{game.profile.title}{version}" for vendor in _VENDORS]
    if game is Game.C1:
        keys.append("Millennium Interactive\\Creatures\\1.0")
    found = (
        {
            _ORIGINAL_C1_KEYS.get(name, name): value
            for name in (*DIRECTORY_KEYS.values(), *_ORIGINAL_C1_KEYS)
            if (value := registry.value(f"{hive}\\Software\\{key}", name))
        }
        for key in keys
        for hive in ("HKLM", "HKCU")
    )
    return [values for values in found if "Main Directory" in values]


@dataclass(frozen=True)
class DirectorySets:
    values: Mapping[str, str]
    root: Path
    """The folder that relative paths start from."""
    prefix: Path | None

    def directory(self, folder: Folder, number: int) -> Path | None:
        """Where a set keeps a kind of file. Set 0 has a default for everything."""
        written = self.values.get(directory_key(folder, number), "")
        if written.strip():
            return self._resolve(written, folder, number)
        return usual_place(self.root, folder) if number == 0 else None

    def written_to(self, folder: Folder, main_set: int) -> Path:
        main = self.directory(Folder.MAIN, main_set) or self.root
        return self.directory(folder, main_set) or usual_place(main, folder)

    def searched(self, folder: Folder, main_set: int) -> list[Path]:
        """The directories of a kind in the game's order. The first gap ends the list."""
        found = [self.written_to(folder, main_set)]
        for number in count():
            path = self.directory(folder, number)
            if path is None or (number > 0 and not is_folder(path)):
                break
            found.append(path)
        return list(dict.fromkeys(found))

    def _resolve(self, written: str, folder: Folder, number: int) -> Path:
        if not is_absolute(written):
            return locate(self.root, written)
        direct = local_path(written, self.prefix)
        guesses = [direct, self._from_main(written), self._by_tail(written, folder, number)]
        if found := next((path for path in guesses if path and is_folder(path)), None):
            return found
        if direct and folder is not Folder.MAIN and is_folder(direct.parent):
            return direct
        return self._by_tail(written, folder, number)

    def _from_main(self, written: str) -> Path | None:
        """Take the path relative to the settings' main directory, and follow it from `root`."""
        main = self.values.get("Main Directory", "").rstrip(" ")
        if not is_absolute(main):
            return None
        try:
            return locate(self.root, ntpath.relpath(written, main))
        except ValueError:  # On another drive.
            return None

    def _by_tail(self, written: str, folder: Folder, number: int) -> Path:
        """Look for the path's last names in `root`, or for an auxiliary set, beside `root`."""
        names = PureWindowsPath(written.rstrip(" ")).parts[1:]
        base, depth = (self.root.parent, 1) if number > 0 else (self.root, 0)
        if folder is not Folder.MAIN:
            depth += 1
        return locate(base, "/".join(names[max(0, len(names) - depth) :]))


def directory_key(folder: Folder, number: int) -> str:
    key = DIRECTORY_KEYS[folder]
    return f"Auxiliary {number} {key}" if number else key
