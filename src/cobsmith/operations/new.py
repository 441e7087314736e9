"""Start a project that already builds: a toy for any game, or a breed's egg agent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.addon.games import Game
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.errors import CobsmithError, located
from cobsmith.examples.eggs import ANY_NORN, Egg, GenomeFile, egg_project
from cobsmith.examples.template import ProjectFiles, file_stem, title_from
from cobsmith.examples.toys import Toy, toy_project
from cobsmith.files.atomic import refuse_existing, refuse_file, write_files
from cobsmith.files.reading import read_bytes
from cobsmith.formats.genome import read_genome
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.sources import load_frames
from cobsmith.limits import DEFAULT_LIMITS, Limits


@dataclass(frozen=True)
class NewProject:
    folder: Path
    name: str
    files: list[str]
    """Paths within the folder."""
    classifier: Classifier | None = None
    warnings: list[Diagnostic] = field(default_factory=list)


def new_toy(
    folder: Path, game: Game, *, species: int | None = None, force: bool = False
) -> NewProject:
    """The toy is named after the folder."""
    largest = game.profile.largest_species
    if species is not None and not 1 <= species <= largest:
        raise CobsmithError(f"a species in {game.profile.title} is from 1 to {largest:,}")
    toy = Toy.named(title_from(folder.resolve().name, "New Toy"), game, species)
    return NewProject(folder, toy.name, _write(folder, toy_project(toy), force), toy.classifier)


def new_egg(
    folder: Path,
    *,
    genome: Path | None = None,
    male: Path | None = None,
    female: Path | None = None,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> NewProject:
    """`male` and `female` are sprite files or pictures, for the egg layer to show."""
    egg = Egg(
        title_from(folder.resolve().name, "New Breed"),
        None if genome is None else _read_genome(genome, limits),
        _read_portrait(male, limits),
        _read_portrait(female, limits),
    )
    warnings = []
    if genome is None:
        note = Diagnostic(
            "no genome was given, so the eggs will hold any Norn that the player has",
            remedy=f'put yours in genetics/, and its name in place of "{ANY_NORN}" in the manifest',
            severity=Severity.NOTE,
        )
        warnings.append(note)
    return NewProject(folder, egg.name, _write(folder, egg_project(egg), force), None, warnings)


def _read_genome(path: Path, limits: Limits) -> GenomeFile:
    content = read_bytes(path, limits)
    with located(str(path)):
        read_genome(content, limits)
    # Dots are usual in a genome's name, as in norn.bruin.gen.
    return GenomeFile(".".join(map(file_stem, path.stem.split("."))), content)


def _read_portrait(path: Path | None, limits: Limits) -> Sequence[Frame]:
    return () if path is None else load_frames(path, limits=limits).frames


def _write(folder: Path, files: ProjectFiles, force: bool) -> list[str]:
    refuse_file(folder)
    refuse_existing(folder, force=force)
    write_files({folder / path: content for path, content in files.items()})
    return list(files)
