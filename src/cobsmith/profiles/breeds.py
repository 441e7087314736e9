"""Breeds, and the four-character names of their sprites and body data.

`a04d.c16` is the head (a) of a male norn (0), adult (4), in slot D. A breed has no name that the
game knows: it is whatever files lie in one slot of one species.
"""

import re
from enum import Enum, IntEnum, StrEnum
from string import ascii_lowercase, digits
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

    @property
    def code(self) -> str:
        """`norn-d`, as it is typed."""
        return f"{self.species}-{self.slot}"

    @classmethod
    def from_code(cls, code: str) -> "Breed":
        species, _, slot = code.partition("-")
        return cls(Species(species), slot)


PARTS = {
    "a": "head",
    "b": "body",
    "c": "left thigh",
    "d": "left shin",
    "e": "left foot",
    "f": "right thigh",
    "g": "right shin",
    "h": "right foot",
    "i": "left upper arm",
    "j": "left lower arm",
    "k": "right upper arm",
    "l": "right lower arm",
    "m": "tail root",
    "n": "tail tip",
}
"""By the letter in their names. The engine also knows ears and hair, which no stock breed has."""
HEAD, BODY = "a", "b"
ATT = ".att"
GENETICS = (".gen", ".gno")
"""A genome, and its captions."""


class Skeleton(NamedTuple):
    """What the games of one generation expect of a breed."""

    sprite_suffix: str
    slots: str
    parts: str
    """The parts that every creature has."""
    views: int
    """The frames of a limb, and the rows of every ATT file. The first four face right."""
    head_frames: int
    body_frames: int
    head_points: int

    def frames(self, part: str) -> int:
        return {HEAD: self.head_frames, BODY: self.body_frames}.get(part, self.views)

    def points(self, part: str) -> int:
        """How many pairs of numbers each row of the part's ATT file has."""
        return {HEAD: self.head_points, BODY: 6}.get(part, 2)


SKELETONS = {
    1: Skeleton(".spr", digits, "abcdefghijkl", 10, 26, 10, 2),
    2: Skeleton(".s16", ascii_lowercase, "abcdefghijklmn", 10, 120, 10, 2),
    3: Skeleton(".c16", ascii_lowercase, "abcdefghijklmn", 16, 192, 64, 5),
}
"""By generation."""


class BodyName(NamedTuple):
    """What the name of a sprite or an ATT file says, besides its breed."""

    part: str
    sex: Sex
    stage: LifeStage
    is_att: bool = False

    def file_name(self, breed: Breed, generation: int) -> str:
        suffix = ATT if self.is_att else SKELETONS[generation].sprite_suffix
        return breed.file_stem(self.part, self.sex, self.stage) + suffix


_BY_GENERATION = {
    1: re.compile(r"([a-n])([0-7])([0-6])([0-9])\.(spr|att)"),
    2: re.compile(r"([a-n])([0-7])([0-6])([a-z])\.(s16|att)"),
    3: re.compile(r"([a-n])([0-7])([0-6])([a-z])\.(c16|s16|att)"),
}


def read_body_name(file_name: str, generation: int = 0) -> tuple[Breed, BodyName] | None:
    """None for the name of any other file. Generation 0 stands for any game."""
    patterns = [_BY_GENERATION[generation]] if generation else _BY_GENERATION.values()
    for pattern in patterns:
        if found := pattern.fullmatch(file_name.lower()):
            part, digit, stage, slot, suffix = found.groups()
            is_female, species = divmod(int(digit), len(SPECIES))
            sex = Sex.FEMALE if is_female else Sex.MALE
            name = BodyName(part, sex, LifeStage(int(stage)), suffix == "att")
            return Breed(SPECIES[species], slot), name
    return None


def breed_slot(file_name: str, generation: int = 0) -> str | None:
    """The slot that a file belongs to, such as `Norn D`, or None if it is no body file."""
    found = read_body_name(file_name, generation)
    return str(found[0]) if found else None


# Besides the usual parts there may be ears and hair, and clothing for any part.
_IN_A_SLOT = re.compile(r"(?ai)((?:over_)?[a-q])([0-7])([0-6])([a-z0-9])(\.(?:spr|s16|c16|att))")


def is_breed_file(file_name: str) -> bool:
    """Whether it is named like a genome, a genome's captions, or any file that lies in a slot."""
    return file_name.lower().endswith(GENETICS) or bool(_IN_A_SLOT.fullmatch(file_name))


def moved_name(file_name: str, old: Breed, new: Breed) -> str:
    """The name that a file of `old` has in `new`, in the same letter case. Other names stay."""
    found = _IN_A_SLOT.fullmatch(file_name)
    if not found:
        return file_name
    part, digit, stage, slot, suffix = found.groups()
    if (SPECIES[int(digit) % len(SPECIES)], slot.lower()) != old:
        return file_name
    number = int(digit) - old.species.number + new.species.number
    return f"{part}{number}{stage}{new.slot.upper() if slot.isupper() else new.slot}{suffix}"
