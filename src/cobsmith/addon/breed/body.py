"""The sprites and ATT files of one slot, and the sorting of many files into such bodies.

Only names are read here. What stands for each file is up to the caller: an asset for a picture,
or a claim for a check.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from cobsmith.files.names import suffix_of
from cobsmith.profiles.breeds import (
    PARTS,
    SKELETONS,
    BodyName,
    Breed,
    LifeStage,
    Sex,
    Skeleton,
    read_body_name,
)

_F = TypeVar("_F")

_GENERATIONS = {skeleton.sprite_suffix: number for number, skeleton in SKELETONS.items()}


class Age(NamedTuple):
    """A sex at a life stage: what one set of parts is drawn for."""

    sex: Sex
    stage: LifeStage

    def __str__(self) -> str:
        return f"{self.sex} {self.stage.title}"


@dataclass
class Body(Generic[_F]):
    breed: Breed
    generation: int
    """0 where nothing tells, as with the ATT files of a lettered slot on their own."""
    files: dict[BodyName, _F] = field(default_factory=dict)
    places: list[str] = field(default_factory=list)
    """The add-ons and folders that the files are in."""

    @property
    def skeleton(self) -> Skeleton:
        return SKELETONS[self.generation or 3]

    @property
    def ages(self) -> list[Age]:
        """Each age that it has any file for: males first, and the youngest first."""
        ages = {Age(name.sex, name.stage) for name in self.files}
        return sorted(ages, key=lambda age: (age.sex is Sex.FEMALE, age.stage))

    @property
    def drawn_ages(self) -> list[Age]:
        """The ages that it has any sprite for."""
        return [age for age in self.ages if any(self.has(part, age) for part in PARTS)]

    def has(self, part: str, age: Age, *, is_att: bool = False) -> bool:
        return BodyName(part, *age, is_att) in self.files

    def file_name(self, name: BodyName) -> str:
        """What the game asks for."""
        return name.file_name(self.breed, self.generation or 3)

    def nearest(self, name: BodyName) -> _F | None:
        """The file itself, or else that of a younger stage, as every game first looks for."""
        stages = reversed(tuple(LifeStage)[: name.stage + 1])
        names = (name._replace(stage=stage) for stage in stages)
        return next((self.files[each] for each in names if each in self.files), None)


class Placed(NamedTuple, Generic[_F]):
    """A file that may be a body file."""

    file: _F
    name: str
    place: str
    """Its add-on, or its folder if it is loose."""
    generation: int = 0
    """0 to go by the extension."""


def gather(files: Iterable[Placed[_F]]) -> list[Body[_F]]:
    """Sort files into bodies, and pass over the files that are no body files.

    Downloads keep sprites apart from ATT files, or males from females. So neighbouring places add
    up to one body, unless they have a file in common, which makes them rival breeds.
    """
    bodies: dict[Breed, list[Body[_F]]] = {}
    for piece in sorted(_pieces(files), key=lambda piece: piece.places):
        rivals = bodies.setdefault(piece.breed, [])
        if rivals and _completes(piece, last := rivals[-1]):
            last.files |= piece.files
            last.places += piece.places
            last.generation = last.generation or piece.generation
        else:
            rivals.append(piece)
    return [body for breed in sorted(bodies) for body in bodies[breed]]


def _pieces(files: Iterable[Placed[_F]]) -> Iterator[Body[_F]]:
    pieces: dict[tuple[str, Breed], Body[_F]] = {}
    # Where a sprite is there in two formats, the C16 comes last and so counts.
    for placed in sorted(files, key=lambda placed: suffix_of(placed.name) == ".c16"):
        if found := read_body_name(placed.name, placed.generation):
            breed, name = found
            told = 1 if breed.slot.isdigit() else _GENERATIONS.get(suffix_of(placed.name), 0)
            piece = pieces.setdefault((placed.place, breed), Body(breed, 0, {}, [placed.place]))
            piece.files[name] = placed.file
            piece.generation = max(piece.generation, placed.generation or told)
    return iter(pieces.values())


def _completes(piece: Body[_F], body: Body[_F]) -> bool:
    same_game = len({piece.generation, body.generation} - {0}) < 2
    return same_game and body.files.keys().isdisjoint(piece.files)
