"""Classifiers, which say what kind of thing an object is, and the keys of event scripts."""

import re
from enum import StrEnum
from typing import NamedTuple

from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Variant

INTERFACE_FAMILY = 1
"""The family of windows and messages, from the third game on."""
CREATURE_FAMILY = 4
LARGEST_INTEGER = 2**31 - 1


class Classifier(NamedTuple):
    family: int
    genus: int
    species: int

    def __str__(self) -> str:
        return f"{self.family} {self.genus} {self.species}"

    @classmethod
    def parse(cls, text: str) -> "Classifier":
        """A classifier as people write it: `2 21 1000`, or with commas, dots, colons or dashes."""
        number, gap = r"([0-9]{1,10})", r"(?:\s*[,.:/]\s*|\s+|-)"
        found = re.fullmatch(gap.join([number] * 3), text.strip().strip("\"'()[]").strip())
        if found is None:
            raise CobsmithError(
                f'"{text}" is not a classifier',
                remedy='write family, genus and species, as in "2 21 1000" or 2,21,1000',
            )
        return cls(*map(int, found.groups()))

    @classmethod
    def unpack(cls, number: int) -> "Classifier":
        """From the single number that Creatures 1 uses. Its lowest byte is not part of it."""
        return cls(number >> 24 & 0xFF, number >> 16 & 0xFF, number >> 8 & 0xFF)

    @property
    def packed(self) -> int:
        """The number that `setv clas` takes in Creatures 1."""
        return self.family << 24 | self.genus << 16 | self.species << 8

    @property
    def has_wildcard(self) -> bool:
        """Whether `enum` and its relatives would match more than one kind of object."""
        return 0 in self

    @property
    def is_creature(self) -> bool:
        return self.family == CREATURE_FAMILY

    def covers(self, other: "Classifier") -> bool:
        """Whether `enum` with this classifier finds objects of `other`."""
        return all(mine in (0, theirs) for mine, theirs in zip(self, other, strict=True))

    def wrapped(self, variant: Variant) -> "Classifier":
        """As the game stores it. The later games accept any number, and keep only its low bits."""
        if variant.is_classic:
            return self
        return Classifier(self.family & 0xFF, self.genus & 0xFF, self.species & 0xFFFF)

    def fits(self, variant: Variant) -> bool:
        largest = largest_key(variant).classifier
        return all(0 <= part <= most for part, most in zip(self, largest, strict=True))


ANY_AGENT = Classifier(0, 0, 0)
ANY_CREATURE = Classifier(CREATURE_FAMILY, 0, 0)


class ScriptKey(NamedTuple):
    """Where a script is kept in the game. Installing another under the same key replaces it."""

    family: int
    genus: int
    species: int
    event: int

    def __str__(self) -> str:
        return f"{self.family} {self.genus} {self.species} {self.event}"

    @property
    def classifier(self) -> Classifier:
        return Classifier(self.family, self.genus, self.species)

    def wrapped(self, variant: Variant) -> "ScriptKey":
        event = self.event if variant.is_classic else self.event & 0xFFFF
        return ScriptKey(*self.classifier.wrapped(variant), event)

    @property
    def lookups(self) -> list["ScriptKey"]:
        """The keys that the later games try for this event, in order."""
        family, genus, species, event = self
        wider = ((family, genus, species), (family, genus, 0), (family, 0, 0), (0, 0, 0))
        return [ScriptKey(*classifier, event) for classifier in wider]


def largest_key(variant: Variant) -> ScriptKey:
    """The greatest value of each part. For Creatures 2 only the species is known for sure."""
    if variant is Variant.C1:
        return ScriptKey(255, 255, 255, 255)
    if variant is Variant.C2:
        return ScriptKey(255, 255, 65_535, 65_535)
    return ScriptKey(*[LARGEST_INTEGER] * 4)


class ScriptRole(StrEnum):
    """When a script runs."""

    EVENT = "event"
    INSTALL = "install"
    REMOVE = "remove"
    FILE = "file"
    """Laid out like a .cos file, and split by the game's loader: a PRAY `Script n`."""


def number_as_c1_reads(field: str) -> int:
    """A number of a `scrp` header, given with the separators before it.

    Creatures 1 skips one separator, and takes a second separator for a digit: `  5` is 101.
    """
    if field[1] not in " ,":
        return int(field.replace(",", " ").strip())
    value = 0
    for character in field[1:]:
        value = (value * 10 + ord(character) - ord("0")) & 0xFF
    return value
