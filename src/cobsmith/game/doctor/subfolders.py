"""What lies below a game's folder for add-ons: mostly downloads that were unzipped there."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from cobsmith.addon.load.sniff import ADDON_SUFFIXES
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import files_under
from cobsmith.game.paths import subfolders
from cobsmith.game.state.filenames import is_hidden
from cobsmith.game.state.open_game import OpenGame
from cobsmith.profiles.games import is_folder_name

SET_ASIDE = re.compile(
    r"disabled|inactive|unused|spare|back_?up|(?<![a-z])(bak|off|old)(?![a-z])", re.I
)


class Subfolders:
    """Not those of My Creatures, where players keep creatures out of the way on purpose."""

    def __init__(self, game: OpenGame) -> None:
        self._game = game
        self._tops = game.installation.read_folders(game.installation.game.profile.addon_folder)

    @cached_property
    def files(self) -> list[Path]:
        folders = (inner for top in self._tops for inner in subfolders(top))
        return [file for folder in folders for file in self._files_below(folder)]

    @cached_property
    def addons(self) -> list[Path]:
        return [path for path in self.files if suffix_of(path.name) in ADDON_SUFFIXES - {".rcb"}]

    def is_set_aside(self, path: Path) -> bool:
        """Whether a subfolder above the file is named as if it were put aside on purpose."""
        inner = (path.parent.relative_to(top) for top in self._tops if path.is_relative_to(top))
        return any(SET_ASIDE.search(name) for folders in inner for name in folders.parts)

    def download_of(self, path: Path) -> Path | None:
        """The subfolder that the file was unzipped to, which may be laid out like a game."""
        folder = path.parent.parent if is_folder_name(path.parent.name) else path.parent
        return folder if any(top in folder.parents for top in self._tops) else None

    def to_install(self, addon: Path) -> Path:
        """The add-on's download, for the sake of its loose files, unless it has other add-ons."""
        folder = self.download_of(addon)
        if folder is None or any(folder in path.parents for path in self.addons if path != addon):
            return addon
        return folder

    def _files_below(self, folder: Path) -> Iterator[Path]:
        if folder != self._game.store.folder and not folder.is_symlink():
            yield from (
                file
                for file in files_under(folder)
                if isinstance(file, Path) and not is_hidden(file)
            )
