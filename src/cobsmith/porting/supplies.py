"""What the translator asks for, because the scripts alone cannot tell it."""

from typing import NamedTuple, Protocol

from cobsmith.caos.classifier import Classifier


class SpriteFile(NamedTuple):
    name: str
    """As the ported scripts name it, with no extension."""
    sizes: list[tuple[int, int]]
    """The width and height of each frame."""


class Supplies(Protocol):
    """The same question always gets the same answer. Files are asked for by their old names."""

    def classifier(self, old: Classifier, family: int, genus: int) -> Classifier:
        """The new classifier of a class that the add-on owns. The user may overrule the genus."""

    def sprite(self, name: str) -> SpriteFile:
        """Raises `CannotPortError` if the file is not to be had."""

    def even_out(self, name: str, first: int, count: int) -> None:
        """Pad these frames to one size, so that no pose pushes their object through a wall."""

    def blank(self, width: int, height: int) -> tuple[str, int]:
        """The sprite and the number of a transparent frame, for a hotspot."""

    def sound(self, name: str) -> str | None:
        """The new name, or None if the file is not to be had."""
