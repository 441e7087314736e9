"""What a new project can start as. The command line imports this, so it loads no art."""

from enum import StrEnum


class Kind(StrEnum):
    TOY = "toy"
    FOOD = "food"
    VENDOR = "vendor"
    PLANT = "plant"

    @property
    def phrase(self) -> str:
        return "food" if self is Kind.FOOD else f"a {self}"

    @property
    def default_name(self) -> str:
        return f"New {self.title()}"
