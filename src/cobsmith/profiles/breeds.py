"""Breeds, and the four-character names of their sprites and body data.

`a04d.c16` is the head (a) of a male norn (0), adult (4), in slot D. A breed has no name that the
game knows: it is whatever files lie in one slot of one species.
"""

import re
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple


class Species(StrEnum):
    NORN = "norn"
    GRENDEL = "grendel"
    ETTIN = "ettin"
    GEAT = "geat"

    @property
    def number(self) -> int:
        """As genomes and file names count them, from 0."""
        return SPECIES.index(self)


SPECIES = tuple(Species)


class Sex(StrEnum):
    MALE = "male"
    FEMALE = "female"


class LifeStage(IntEnum):
    BABY = 0
    CHILD = 1
    ADOLESCENT = 2
    YOUTH = 3
    ADULT = 4
    OLD = 5
    SENILE = 6

    @property
    def title(self) -> str:
        return self.name.lower()


class Region(Enum):
    """What one appearance gene covers, in the genes' order. The value is its parts' letters."""

    HEAD = "a"
    BODY = "b"
    LEGS = "cdefgh"
    ARMS = "ijkl"
    TAIL = "mn"

    @property
    def title(self) -> str:
        return self.name.lower()


class Breed(NamedTuple):
    species: Species
    slot: str
    """A lower-case letter; in Creatures 1, a digit."""

    def __str__(self) -> str:
        return f"{self.species.value.capitalize()} {self.slot.upper()}"

    def file_stem(self, part: str, sex: Sex, stage: LifeStage) -> str:
        """The name of one part's sprite and body data, without the extension."""
        digit = self.species.number + (len(SPECIES) if sex is Sex.FEMALE else 0)
        return f"{part}{digit}{stage.value}{self.slot}"


# Creatures 1 numbers its slots; that is unverified.
_BY_GENERATION = {
    1: re.compile(r"[a-n]([0-7])[0-6]([0-9])\.(?:spr|att)"),
    2: re.compile(r"[a-n]([0-7])[0-6]([a-z])\.(?:s16|att)"),
    3: re.compile(r"[a-n]([0-7])[0-6]([a-z])\.(?:c16|s16|att)"),
}


def breed_slot(file_name: str, generation: int = 0) -> str | None:
    """The slot that a file belongs to, such as `Norn D`, or None if it is no body file."""
    patterns = [_BY_GENERATION[generation]] if generation else _BY_GENERATION.values()
    for pattern in patterns:
        if found := pattern.fullmatch(file_name.lower()):
            return str(Breed(SPECIES[int(found[1]) % len(SPECIES)], found[2]))
    return None
