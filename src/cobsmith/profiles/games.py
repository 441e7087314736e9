"""The four games, their variants of CAOS, and the one table of what differs between them."""

from collections.abc import Iterable, Mapping
from enum import Enum, StrEnum
from functools import cache, cached_property
from typing import NamedTuple

from cobsmith.diagnostics import listing
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of


class Variant(StrEnum):
    """A game's own form of CAOS."""

    C1 = "c1"
    C2 = "c2"
    CV = "cv"
    """Creatures Adventures, Playground and Village."""
    C3 = "c3"
    DS = "ds"

    @cached_property
    def is_classic(self) -> bool:
        """Whether it has the old syntax: commas between commands, `[text]`, four-letter tokens."""
        return self is Variant.C1 or self is Variant.C2

    @cached_property
    def game(self) -> "Game":
        """The game whose files it names. Creatures Village runs on the engine of Creatures 3."""
        return Game.C3 if self is Variant.CV else Game(self.value)

    @property
    def title_of_game(self) -> str:
        return "Creatures Village" if self is Variant.CV else self.game.profile.title


class Game(StrEnum):
    C1 = "c1"
    C2 = "c2"
    C3 = "c3"
    DS = "ds"

    @classmethod
    def _missing_(cls, value: object) -> "Game":
        for game in cls:
            if game == str(value).lower():
                return game
        raise ValueError(f"{value!r} is not a game: choose from {', '.join(cls)}")

    @property
    def profile(self) -> "GameProfile":
        return _PROFILES[self]

    @cached_property
    def variant(self) -> Variant:
        return Variant(self.value)

    @property
    def is_classic(self) -> bool:
        """Whether it is Creatures 1 or 2, and so is older than the engine that reads PRAY files."""
        return self.variant.is_classic


class Folder(Enum):
    """A kind of folder in a game. The value is its usual name."""

    MAIN = "Main"
    SOUNDS = "Sounds"
    IMAGES = "Images"
    GENETICS = "Genetics"
    BODY_DATA = "Body Data"
    OVERLAY_DATA = "Overlay Data"
    BACKGROUNDS = "Backgrounds"
    CATALOGUE = "Catalogue"
    BOOTSTRAP = "Bootstrap"
    MY_WORLDS = "My Worlds"
    MY_CREATURES = "My Creatures"
    MY_AGENTS = "My Agents"
    OBJECTS = "Objects"


def is_folder_name(name: str) -> bool:
    """Whether a folder is named like one of a game's, such as `Images` in a download."""
    return any(name.lower() == folder.value.lower() for folder in Folder)


class GameProfile(NamedTuple):
    title: str
    generation: int
    """Add-ons of different generations never meet. C3 and DS share one, since they dock."""
    container: str
    """The `format` of its add-ons."""
    addon_suffix: str
    scanned_suffixes: tuple[str, ...]
    """Of the files that it opens when it looks for add-ons."""
    addon_folder: Folder
    sprite_suffixes: tuple[str, ...]
    """In the order the game tries them."""
    folders: Mapping[str, Folder]
    """Where a file belongs, by extension."""
    categories: Mapping[int, Folder]
    """The dependency categories that the game accepts."""
    largest_genus: int
    """Also the largest family. The later games accept larger numbers, which wrap round."""
    largest_species: int
    scriptorium_size: int | None
    """How many scripts the game can hold, where that is finite and known."""

    def folder_for(self, name: str) -> Folder | None:
        """Where the game looks for a file of this name."""
        folder = self.folders.get(suffix_of(name))
        if folder is Folder.IMAGES and self.generation == 3 and name.lower().startswith("over_"):
            return Folder.OVERLAY_DATA
        return folder

    def category_for(self, name: str) -> int | None:
        """The dependency category that sends a file of this name where it belongs."""
        folder = self.folder_for(name)
        return next((n for n, target in self.categories.items() if target is folder), None)


_CLASSIC_FOLDERS = {".wav": Folder.SOUNDS, ".gen": Folder.GENETICS, ".att": Folder.BODY_DATA}
_PRAY_FOLDERS = {
    **_CLASSIC_FOLDERS,
    ".mng": Folder.SOUNDS,
    ".c16": Folder.IMAGES,
    ".s16": Folder.IMAGES,
    ".s32": Folder.IMAGES,
    ".gno": Folder.GENETICS,
    ".blk": Folder.BACKGROUNDS,
    ".catalogue": Folder.CATALOGUE,
    ".creature": Folder.MY_CREATURES,
    ".agent": Folder.MY_AGENTS,
    ".agents": Folder.MY_AGENTS,
    ".blueprint": Folder.MY_AGENTS,
    ".family": Folder.MY_AGENTS,
}
_PRAY_CATEGORIES = {
    1: Folder.SOUNDS,
    2: Folder.IMAGES,
    3: Folder.GENETICS,
    4: Folder.BODY_DATA,
    5: Folder.OVERLAY_DATA,
    6: Folder.BACKGROUNDS,
    7: Folder.CATALOGUE,
    10: Folder.MY_CREATURES,
}
_C3 = GameProfile(
    title="Creatures 3",
    generation=3,
    container="pray",
    addon_suffix=".agents",
    scanned_suffixes=(".agent", ".agents", ".blueprint", ".creature", ".family"),
    addon_folder=Folder.MY_AGENTS,
    sprite_suffixes=(".c16", ".s16"),
    folders=_PRAY_FOLDERS,
    categories={0: Folder.MAIN, **_PRAY_CATEGORIES},
    largest_genus=255,
    largest_species=65_535,
    scriptorium_size=None,
)
_PROFILES = {
    Game.C1: GameProfile(
        title="Creatures 1",
        generation=1,
        container="cob1",
        addon_suffix=".cob",
        scanned_suffixes=(".cob", ".cob.gz"),
        addon_folder=Folder.MAIN,
        sprite_suffixes=(".spr",),
        folders={
            **_CLASSIC_FOLDERS,
            ".spr": Folder.IMAGES,
            ".cob": Folder.MAIN,
            ".rcb": Folder.MAIN,
        },
        categories={},
        largest_genus=255,
        largest_species=255,
        scriptorium_size=2000,  # In the Community Edition; early builds seem to hold about 320.
    ),
    Game.C2: GameProfile(
        title="Creatures 2",
        generation=2,
        container="cob2",
        addon_suffix=".cob",
        scanned_suffixes=(".cob", ".cob.gz"),
        addon_folder=Folder.OBJECTS,
        sprite_suffixes=(".s16",),
        folders={**_CLASSIC_FOLDERS, ".s16": Folder.IMAGES, ".cob": Folder.OBJECTS},
        categories={0: Folder.IMAGES, 1: Folder.SOUNDS},
        largest_genus=255,
        largest_species=65_535,
        scriptorium_size=None,
    ),
    Game.C3: _C3,
    Game.DS: _C3._replace(
        title="Docking Station", categories={**_PRAY_CATEGORIES, 11: Folder.MY_AGENTS}
    ),
}
WORLD_SCRIPTS = {Game.C3: "001 World", Game.DS: "010 Docking Station"}
"""The folder in Bootstrap whose scripts furnish a new world."""


def game_named(game: Game | str | None) -> Game | None:
    """For the `game` that a Python program passes."""
    try:
        return None if game is None else Game(game)
    except ValueError:
        raise CobsmithError(f'"{game}" is not a game', remedy="write c1, c2, c3 or ds") from None


@cache
def games_of(generation: int) -> tuple[Game, ...]:
    return tuple(game for game in Game if game.profile.generation == generation)


def titles(games: Iterable[Game]) -> str:
    """`Creatures 3 and Docking Station`."""
    return listing(game.profile.title for game in games)
