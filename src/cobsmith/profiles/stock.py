"""What the games ship with: the names and numbers in `stock.tsv`.

The list was compiled from file tables and descriptions, not from installed games, and most of it is
partial. So a name that is listed is stock, but a name that is absent may be stock too.
"""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from functools import cache
from pathlib import Path

from cobsmith.profiles.games import Game


class StockKind(StrEnum):
    FILE = "file"
    CLASSIFIER = "classifier"
    """Written like `2 21 18`. A 0 means that there are scripts for that wildcard."""
    CATALOGUE_TAG = "catalogue-tag"
    METAROOM = "metaroom"
    """Written as `x y width height`."""
    MAP_SIZE = "map-size"
    BREED = "breed"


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
