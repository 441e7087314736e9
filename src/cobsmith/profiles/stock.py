"""What the games ship with: the names and numbers in `stock.tsv`.

The list was compiled from file tables and descriptions, not from installed games, and most of it is
partial. So a name that is listed is stock, but a name that is absent may be stock too.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum, StrEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.files.names import name_key, suffix_of
from cobsmith.profiles.breeds import breed_slot
from cobsmith.profiles.games import Folder, Game, Variant, games_of

SEPARATE_PACK = " (separate pack)"
"""Ends the name of a breed that does not come with the game."""

_LARGEST_SPECIES = 1001
"""Of the start-up scripts of Creatures 3 and Docking Station."""
_HELP_TAG = "Agent Help "


class StockKind(StrEnum):
    FILE = "file"
    CLASSIFIER = "classifier"
    """Written like `2 21 18`. A 0 means that there are scripts for that wildcard."""
    CATALOGUE_TAG = "catalogue-tag"
    METAROOM = "metaroom"
    """Written as `x y width height`."""
    MAP_SIZE = "map-size"
    BREED = "breed"


class Presence(Enum):
    """What the list says of a name in one game."""

    LISTED = auto()
    WHEN_DOCKED = auto()
    """It is listed only for the other game of a docked pair."""
    ONLY_IN_DS = auto()
    """Creatures 3 lacks it, and nothing suggests that the add-on is meant for a docked game."""
    UNKNOWN = auto()
    """It is not listed, and that part of the list is partial."""
    ABSENT = auto()

    @property
    def is_listed(self) -> bool:
        """For this game or for the game that docks with it."""
        return self not in (Presence.UNKNOWN, Presence.ABSENT)

    @property
    def may_be_there(self) -> bool:
        return self not in (Presence.ONLY_IN_DS, Presence.ABSENT)


class StockObject(NamedTuple):
    name: str
    game: Game
    needs_docking: bool
    """Whether `game` is not the game that was asked about, but the game that docks with it."""

    def __str__(self) -> str:
        return f"the {self.name} of {self.game.profile.title}"


class Stock(NamedTuple):
    """The list as it bears on an add-on for `games`, which are of one generation."""

    games: tuple[Game, ...]
    may_be_docked: bool = False
    """Of a Creatures 3 agent, whether it comes with a Docking Station agent."""

    @classmethod
    def of(cls, variant: Variant) -> "Stock":
        """Nothing is known of Creatures Village."""
        return cls(() if variant is Variant.CV else (variant.game,))

    @property
    def docked_title(self) -> str:
        """The title of the game that `WHEN_DOCKED` speaks of."""
        return (Game.C3 if Game.DS in self.games else Game.DS).profile.title

    def file(self, *names: str) -> Presence:
        """Of a file that may have any of these names, which differ only in their extension."""
        keys = [name_key(name.strip()) for name in names]
        having = [game for game in self._generation if any(_has_file(game, k) for k in keys)]
        is_certain = bool(self.games) and all(_lists_all_like(keys[0], g) for g in self.games)
        return self._presence(having, is_certain=is_certain)

    def sprite(self, stem: str) -> Presence:
        suffixes = self.games[0].profile.sprite_suffixes if self.games else ("",)
        return self.file(*(stem + suffix for suffix in suffixes))

    def catalogue_tag(self, tag: str) -> Presence:
        """The list leaves out the help for stock objects, so that goes by their classifiers."""
        kind, key = StockKind.CATALOGUE_TAG, tag
        if tag.startswith(_HELP_TAG):
            kind, key = StockKind.CLASSIFIER, tag.removeprefix(_HELP_TAG)
        having = [game for game in self._generation if key in stock_of(game, kind)]
        return self._presence(having, is_certain=False)

    def object(self, classifier: Sequence[int]) -> StockObject | None:
        """With a 0 in `classifier`, this says whether there are scripts for that very wildcard."""
        key = " ".join(map(str, classifier))
        for game in (*self.games, *self._generation):
            if name := stock_of(game, StockKind.CLASSIFIER).get(key):
                return StockObject(name, game, game not in self.games)
        return None

    def rules_out(self, classifier: Sequence[int]) -> bool:
        """Whether the species is above those that the game gives its own objects."""
        return Game.DS in self._generation and classifier[2] > _LARGEST_SPECIES

    def species(self, group: Sequence[int] = ()) -> set[int]:
        """Those that the game uses in a family and genus, in a family, or anywhere."""
        keys = (key for game in self._generation for key in stock_of(game, StockKind.CLASSIFIER))
        classifiers = ([*map(int, key.split())] for key in keys)
        return {each[2] for each in classifiers if each[: len(group)] == [*group]} - {0}

    @property
    def _generation(self) -> tuple[Game, ...]:
        return games_of(self.games[0].profile.generation) if self.games else ()

    def _presence(self, having: list[Game], *, is_certain: bool) -> Presence:
        if any(game in self.games for game in having):
            return Presence.LISTED
        if Game.C3 in having or (having and self.may_be_docked):
            return Presence.WHEN_DOCKED
        if not is_certain:
            return Presence.UNKNOWN
        return Presence.ONLY_IN_DS if having else Presence.ABSENT


def _has_file(game: Game, name: str) -> bool:
    """Body files are not listed one by one, but by their breed."""
    if slot := breed_slot(name, game.profile.generation):
        breed = stock_of(game, StockKind.BREED).get(slot.lower())
        if breed and not breed.endswith(SEPARATE_PACK):
            return True
    return name in stock_of(game, StockKind.FILE)


def _lists_all_like(name: str, game: Game) -> bool:
    """Later releases of Creatures 1 add files, and official packs add breeds to every game."""
    if game.is_classic or breed_slot(name, game.profile.generation):
        return False
    is_sprite = game.profile.folder_for(name) is Folder.IMAGES
    return game is Game.C3 or is_sprite or suffix_of(name) == ".wav"


def stock_of(game: Game, kind: StockKind) -> Mapping[str, str]:
    """Each key with what it is called. Docking Station's are its own, without those of docking."""
    return _table()[game, kind]


@cache
def _table() -> dict[tuple[str, str], dict[str, str]]:
    table: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for row in Path(__file__).with_name("stock.tsv").read_text("ascii").splitlines()[1:]:
        game, kind, key, name = row.split("\t")
        table[game, kind][key] = name
    return table
