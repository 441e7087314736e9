"""Telling what came with the game from what add-ons brought.

No list of stock files is kept, since editions differ. The evidence is what the game's own start-up
scripts name, and where a file lies.
"""

import re
from functools import cached_property
from pathlib import Path

from cobsmith import codepage
from cobsmith.caos.classifier import Classifier
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.files.walk import files_under
from cobsmith.game.installation import Installation
from cobsmith.profiles.breeds import breed_slot
from cobsmith.profiles.games import Folder

_STRING = re.compile(r'"([^"\n]*)"')
_TAG = re.compile(r'^[ \t]*(?:tag|array)\s+"([^"\n]*)"', re.MULTILINE)
_DEFINITION = re.compile(r"\b(?:scrp|new:\s+[a-z]{4})" + r"\s+([0-9]{1,5})" * 3 + r"\b")
# Scripts pick genomes by wildcard, and the engine finds music, body data and clothes by itself.
_NEVER_NAMED = (".gen", ".gno", ".mng", ".att")


class StockSigns:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation

    @cached_property
    def scripts(self) -> list[Path]:
        """Those that run when a world is created."""
        folders = self._installation.read_folders(Folder.BOOTSTRAP)
        found = (file for folder in folders for file in files_under(folder))
        return [f for f in found if isinstance(f, Path) and suffix_of(f.name) == ".cos"]

    @cached_property
    def classifiers(self) -> set[Classifier]:
        """Those that the start-up scripts create objects with, or give scripts to."""
        found = (numbers for path in self.scripts for numbers in _DEFINITION.findall(_text(path)))
        return {Classifier(*map(int, numbers)) for numbers in found}

    def is_stock(self, path: Path) -> bool:
        """Whether the game's own scripts name this file or, in a catalogue, one of its tags."""
        if suffix_of(path.name) == ".catalogue":
            return not self._script_strings.isdisjoint(_TAG.findall(_text(path)))
        name = path.name.lower()
        return not self._script_strings.isdisjoint((name, split_suffix(name)[0]))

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
        return {string for path in self.scripts for string in _STRING.findall(_text(path))}


def _text(path: Path) -> str:
    """In lower case."""
    try:
        return codepage.decode(path.read_bytes()).lower()
    except OSError:
        return ""
