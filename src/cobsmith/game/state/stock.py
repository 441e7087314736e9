"""Telling what came with the game from what add-ons brought.

The list in `profiles/stock.py` is no ground for changing a file, since editions differ. The
evidence is what the game's own start-up scripts name, and where a file lies.
"""

from functools import cached_property
from pathlib import Path

from cobsmith import codepage
from cobsmith.caos.analysis.quick_scan import created_classifiers, script_keys, strings
from cobsmith.caos.classifier import Classifier
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.files.walk import files_under
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.game.installation import Installation
from cobsmith.game.state.filenames import is_hidden
from cobsmith.profiles.breeds import breed_slot
from cobsmith.profiles.games import Folder

# Scripts pick genomes by wildcard, and the engine finds music, body data and clothes by itself.
_NEVER_NAMED = (".gen", ".gno", ".mng", ".att")


class StockSigns:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation

    @cached_property
    def scripts(self) -> list[Path]:
        """The scripts that run when a world is created."""
        folders = self._installation.read_folders(Folder.BOOTSTRAP)
        found = (file for folder in folders for file in files_under(folder))
        return [f for f in found if isinstance(f, Path) and _is_run(f)]

    @cached_property
    def classifiers(self) -> set[Classifier]:
        """The classifiers that the start-up scripts create objects with, or give scripts to."""
        variant, found = self._installation.game.variant, set[Classifier]()
        for text in self._texts:
            found.update(created_classifiers(text, variant))
            found.update(key.classifier for key in script_keys(text, variant))
        return found

    def is_stock(self, path: Path) -> bool:
        """Whether the game's own scripts name this file or, in a catalogue, one of its tags."""
        if suffix_of(path.name) == ".catalogue":
            # To override one of the game's tags is the mark of an add-on.
            tags = (e.name.lower() for e in read_catalogue(_read(path)).entries if not e.override)
            return not self._script_strings.isdisjoint(tags)
        name = path.name.lower()
        return not self._script_strings.isdisjoint((name, split_suffix(name)[0]))

    def names(self, text: str) -> bool:
        """Whether a start-up script has this string, such as a catalogue tag."""
        return text.lower() in self._script_strings

    def may_be_stock(self, path: Path) -> bool:
        """Whether there is any sign that a file which no add-on accounts for came with the game."""
        installation = self._installation
        if self.is_stock(path) or breed_slot(path.name, installation.game.profile.generation):
            return True
        # The game unpacks only into the folders that it writes to. A docked game does likewise.
        written_to = (paths[0] for paths in installation.searched.values())
        if any(path.is_relative_to(folder) for folder in written_to):
            return False
        return (
            not installation.docked or installation.may_change(path) or installation.case_sensitive
        )

    def leaves_no_sign(self, path: Path) -> bool:
        """Whether this could be a stock file although no start-up script names it."""
        installation = self._installation
        if Folder.BOOTSTRAP not in installation.searched:
            return True
        worlds = installation.read_folders(Folder.MY_WORLDS)
        if not path.is_relative_to(installation.root) or any(map(path.is_relative_to, worlds)):
            return False  # The player's half of a split game, or a world's own folder.
        is_clothing = path.parent in installation.read_folders(Folder.OVERLAY_DATA)
        return is_clothing or suffix_of(path.name) in _NEVER_NAMED

    @cached_property
    def _script_strings(self) -> set[str]:
        return {string.lower() for text in self._texts for string in strings(text)}

    @cached_property
    def _texts(self) -> list[str]:
        return [codepage.decode(_read(path)) for path in self.scripts]


def _is_run(path: Path) -> bool:
    return suffix_of(path.name) == ".cos" and not is_hidden(path)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
