"""Rectangles on the map of Creatures 3 and Docking Station, and those that an agent takes."""

import re
from typing import NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.caos.analysis.quick_scan import metarooms
from cobsmith.errors import CobsmithError


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width} x {self.height}"

    @classmethod
    def parse(cls, text: str) -> "Size":
        """A size as people write it: `800x600`, `800 x 600` or `800, 600`."""
        found = re.fullmatch(r"\s*([1-9][0-9]{0,6})(?:\s*[xX×*,]\s*|\s+)([1-9][0-9]{0,6})\s*", text)
        if found is None:
            remedy = "write the width and the height in pixels, as in 800x600"
            raise CobsmithError(f'"{text}" is not a size', remedy=remedy)
        return cls(*map(int, found.groups()))


class Rectangle(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.size} at {self.x}, {self.y}"

    @classmethod
    def of(cls, numbers: str) -> "Rectangle":
        """From `x y width height`, as a claim and the stock list have it."""
        return cls(*map(int, numbers.split()))

    @property
    def size(self) -> Size:
        return Size(self.width, self.height)

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def overlaps(self, other: "Rectangle") -> bool:
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom

    def lies_within(self, size: Size) -> bool:
        return min(self.x, self.y) >= 0 and self.right <= size.width and self.bottom <= size.height


def areas_of(agent: Agent) -> list[Rectangle]:
    """The metarooms whose numbers the agent's scripts write out. This needs no parse."""
    scripts = () if agent.game.is_classic else agent.scripts
    areas = (Rectangle(*numbers) for script in scripts for numbers in metarooms(script.text))
    return list(dict.fromkeys(areas))
