"""Starting projects that already build: an object, a breed's egg agent, or the demo's toys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import open_addon
from cobsmith.caos.classifier import Classifier, largest_key
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.edits.numbering import cautions_about
from cobsmith.edits.remover import require_own_classifier
from cobsmith.errors import CobsmithError, located
from cobsmith.examples.eggs import ANY_NORN, EggRecipe, GenomeFile, egg_project
from cobsmith.examples.kinds import Kind
from cobsmith.examples.starters import EXAMPLES, Starter, starter_project
from cobsmith.examples.template import ProjectFiles, file_stem, title_from
from cobsmith.files.atomic import refuse_existing, refuse_file, write_files
from cobsmith.files.reading import read_bytes
from cobsmith.formats.genome import read_genome
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.load import load_frames
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.build.outputs import BUILD_FOLDER
from cobsmith.profiles.games import Game
from cobsmith.project.compiling import compile_project
from cobsmith.remedies import Means, by


@dataclass(frozen=True)
class NewProject:
    folder: Path
    name: str
    files: list[str]
    """Paths within the folder."""
    classifiers: list[Classifier] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)


def new_object(
    folder: Path,
    game: Game,
    kind: Kind = Kind.TOY,
    *,
    species: int | None = None,
    force: bool = False,
) -> NewProject:
    """The object is named after the folder."""
    largest = game.profile.largest_species
    if species is not None and not 1 <= species <= largest_key(game.variant).species:
        raise CobsmithError(f"a species in {game.profile.title} is from 1 to {largest:,}")
    name = title_from(folder.resolve().name, kind.default_name)
    starter = Starter.named(name, game, species, kind)
    warnings: list[Diagnostic] = []
    for classifier in starter.classifiers:
        require_own_classifier(classifier, game.variant)
        warnings += cautions_about(classifier, game.variant)
    files = starter_project(starter)
    return NewProject(folder, name, _write(folder, files, force), starter.classifiers, warnings)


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
    egg = EggRecipe(
        title_from(folder.resolve().name, "New Breed"),
        None if genome is None else _read_genome(genome, limits),
        _read_portrait(male, limits),
        _read_portrait(female, limits),
    )
    warnings = []
    if genome is None:
        message = "no genome was given, so the eggs will hold any Norn that the player has"
        remedy = f'put yours in genetics/, and its name in place of "{ANY_NORN}" in the manifest'
        warnings.append(Diagnostic(message, remedy=remedy, severity=Severity.NOTE))
    return NewProject(folder, egg.name, _write(folder, egg_project(egg), force), [], warnings)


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


@dataclass(frozen=True)
class Demo:
    projects: list[Path]
    """For Creatures 1, Creatures 2, and Creatures 3 with Docking Station."""
    addons: list[AddOn]
    """In the same order. An add-on that the user has changed is left out."""
    warnings: list[Diagnostic]


def demo(folder: Path, *, force: bool = False) -> Demo:
    refuse_file(folder)
    result = Demo([], [], [])
    for toy in EXAMPLES:
        files = starter_project(toy)
        project = folder / file_stem(toy.name)
        addon = project / BUILD_FOLDER / toy.file_name
        result.projects.append(project)
        sources = {project / path: content for path, content in files.items()}
        built = _build(files, addon)
        # In a project, even a missing file is a change: deleting a PNG deletes a frame.
        edited = _changed(sources, missing_too=any(path.exists() for path in sources))
        rebuilt = _changed(built, missing_too=False)
        for group, changed in ((sources, edited), (built, rebuilt)):
            if force or not changed:
                write_files({path: group[path] for path in _changed(group, missing_too=True)})
            else:
                message = "this differs from the example, and was left as it is"
                remedy = by(Means.OVERWRITE, "get the example back")
                result.warnings.append(Diagnostic(message, Location(str(changed[0])), remedy))
        if force or not rebuilt:
            result.addons.append(open_addon(addon))
    return result


def _build(files: ProjectFiles, target: Path) -> dict[Path, bytes]:
    with TemporaryDirectory() as scratch:
        write_files({Path(scratch, path): content for path, content in files.items()})
        return compile_project(Path(scratch)).addon.to_files(target)


def _changed(files: Mapping[Path, bytes], *, missing_too: bool) -> list[Path]:
    return [
        path
        for path, content in files.items()
        if (path.read_bytes() != content if path.is_file() else missing_too)
    ]
