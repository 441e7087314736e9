"""The five dialects of CAOS."""

from enum import StrEnum


class Variant(StrEnum):
    C1 = "c1"
    C2 = "c2"
    CV = "cv"
    """Creatures Adventures, Playground and Village."""
    C3 = "c3"
    DS = "ds"

    @property
    def is_classic(self) -> bool:
        """Whether it has the old syntax: commas between commands, `[text]`, four-letter tokens."""
        return self is Variant.C1 or self is Variant.C2

    @property
    def title_of_game(self) -> str:
        return _TITLES[self]


_TITLES = {
    Variant.C1: "Creatures 1",
    Variant.C2: "Creatures 2",
    Variant.CV: "Creatures Village",
    Variant.C3: "Creatures 3",
    Variant.DS: "Docking Station",
}
