"""What surrounds the add-ons that are being checked: other files, a game folder or the index."""

from collections.abc import Collection, Iterable
from typing import Protocol

from cobsmith.addon.claims import Summary
from cobsmith.addon.games import Game


class World(Protocol):
    @property
    def games(self) -> frozenset[Game]:
        """The games whose whole content it knows, so that what it lacks is really missing."""

    @property
    def has_stock(self) -> bool:
        """Whether the files that come with those games are there. A practice folder has none."""

    def holding(self, keys: Collection[str]) -> Iterable[Summary]:
        """Each summary that has a claim with one of these keys. Giving more does no harm."""
