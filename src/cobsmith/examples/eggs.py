"""A project for an egg agent, which lists a breed in the egg layers of C3 and Docking Station."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cobsmith.examples import art
from cobsmith.examples.template import ProjectFiles, file_stem, fill, frame_files
from cobsmith.formats.sprites.records import Frame

ANY_NORN = "norn*"
"""Matches the Norn genomes that come with the games."""


class GenomeFile(NamedTuple):
    stem: str
    content: bytes


@dataclass(frozen=True)
class EggRecipe:
    name: str
    """Plain words, as `title_from` gives."""
    genome: GenomeFile | None = None
    male: Sequence[Frame] = ()
    female: Sequence[Frame] = ()


def egg_project(egg: EggRecipe) -> ProjectFiles:
    """Whatever `egg` lacks has a stand-in, so the project always builds."""
    male, female = (f"{file_stem(egg.name)}_{sex}" for sex in ("male", "female"))
    values = {
        "name": egg.name,
        "output": f"{file_stem(egg.name)}.agents",
        "genome": egg.genome.stem if egg.genome else ANY_NORN,
        "male": male,
        "female": female,
    }
    files = {"cobsmith.toml": fill("egg.toml", values).encode()}
    files |= frame_files(f"{male}.c16", egg.male or [art.egg(art.BLUE)])
    files |= frame_files(f"{female}.c16", egg.female or [art.egg(art.RED)])
    if egg.genome:
        files[f"genetics/{egg.genome.stem}.gen"] = egg.genome.content
    return files
