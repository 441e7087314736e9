"""Classifiers, which say what kind of thing an object is, and the keys of event scripts."""

import re
from typing import NamedTuple

from cobsmith.caos.variant import Variant
from cobsmith.errors import CobsmithError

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

    def fits(self, variant: Variant) -> bool:
        largest = largest_key(variant).classifier
        return all(0 <= part <= most for part, most in zip(self, largest, strict=True))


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


def largest_key(variant: Variant) -> ScriptKey:
    """The greatest value of each part. For Creatures 2 only the species is known for sure."""
    if variant is Variant.C1:
        return ScriptKey(255, 255, 255, 255)
    if variant is Variant.C2:
        return ScriptKey(255, 255, 65_535, 65_535)
    return ScriptKey(*[LARGEST_INTEGER] * 4)


def event_name(event: int, variant: Variant) -> str | None:
    """What makes the game run this event, or None if the number is free for an agent's own use."""
    if 32 <= event < 48:
        action = event_name(event - 16, variant)
        return action and f"{action} (second set)"
    return next((names[event] for names in _EVENTS[variant] if event in names), None)


def _numbered(first: int, names: str, prefix: str = "") -> dict[int, str]:
    return {number: prefix + name for number, name in enumerate(names.split(", "), first)}


_HANDLING = "activate 1, activate 2, deactivate, pick up, drop"
_EVERYWHERE = {
    **_numbered(0, "deactivate, activate 1, activate 2, hit, picked up, dropped, collision"),
    9: "timer",
    **_numbered(16, "idle, activate 1, activate 2, deactivate, approach, retreat", "creature: "),
    **_numbered(22, "pick up, drop, say need, rest, go west, go east", "creature: "),
    **{64 + number: f"involuntary action {number}" for number in range(8)},
    72: "die",
}
_CLASSIC = {7: "enter scope", 8: "leave scope", **_numbered(50, _HANDLING, "pointer: ")}
_SINCE_C2 = {12: "eat", 28: "creature: eat", 29: "creature: hit", 200: "mate", 255: "exception"}
_C2 = {
    **_numbered(10, "push left, push right"),
    **_numbered(55, "push left, push right", "pointer: "),
}
_MODERN = {
    7: "bump",
    **_numbered(13, "start holding hands, stop holding hands"),
    **_numbered(73, "key down, key up, mouse move, mouse down, mouse up, wheel, character typed"),
    92: "mouse down on a part",
    **_numbered(101, _HANDLING, "pointer: "),
    **_numbered(110, "select, connect, disconnect, cancel, error", "pointer on a port: "),
    **_numbered(115, "pointer holds hands, background clicked, pointer action, connection broken"),
    **_numbered(120, "selected creature changed, picked up by vehicle, dropped by vehicle"),
    **_numbered(123, "window resized, gained carried agent, lost carried agent"),
    **_numbered(126, "make speech bubble, life event, world loaded"),
}
_DS = {
    8: "impact",
    10: "constructor",
    **_numbered(135, "network online, network offline, user online, user offline"),
    **dict.fromkeys(range(150, 155), "creature navigation"),
    160: "creature ages",
}
_EVENTS = {
    Variant.C1: (_EVERYWHERE, _CLASSIC),
    Variant.C2: (_EVERYWHERE, _CLASSIC, _SINCE_C2, _C2),
    Variant.CV: (_EVERYWHERE, _SINCE_C2, _MODERN),
    Variant.C3: (_EVERYWHERE, _SINCE_C2, _MODERN),
    Variant.DS: (_EVERYWHERE, _SINCE_C2, _MODERN, _DS),
}
