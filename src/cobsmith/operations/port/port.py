"""Porting an add-on, and writing the result as a project with a report."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from cobsmith.addon.agent import Agent
from cobsmith.codepage import readable
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.examples.template import file_stem
from cobsmith.files.atomic import refuse_existing, refuse_file, staged_folder
from cobsmith.files.digests import digest_of
from cobsmith.files.names import AnyPath, split_suffix
from cobsmith.files.recovery import folder_of, recover
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.port.choices import Choices, read_choices, require_honoured, rivals
from cobsmith.operations.port.classic import port_classic
from cobsmith.operations.port.download import download_at, notes_on_unread
from cobsmith.operations.port.project import write_ported_cobs
from cobsmith.operations.port.readmes import readmes_for
from cobsmith.operations.port.report import REPORT, Ported, report_text
from cobsmith.operations.port.selection import Wanted, only_pray_file, wanted_in
from cobsmith.operations.port.taken import TakenInLibrary
from cobsmith.operations.port.verdict import notes_in_project
from cobsmith.porting.naming import Namer
from cobsmith.porting.original import author_of
from cobsmith.porting.sister.twins import port_to_sister
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.project.compiling import compile_project
from cobsmith.project.layout import MANIFEST
from cobsmith.project.unpacking import write_project
from cobsmith.remedies import Means, by
from cobsmith.rules.runner import check_addon

_LONGEST_STEM = 40


def port(
    file: AnyPath,
    to: Game | str = Game.DS,
    folder: AnyPath | None = None,
    *,
    from_game: AnyPath | None = None,
    agents: str | Collection[str] = (),
    classifiers: Choices | None = None,
    species: int | None = None,
    library: AnyPath | None = None,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Ported:
    """Write an add-on, a zip or a project as a project for Docking Station or Creatures 3.

    The add-on is still its author's: show the result's `reminder` to whoever asked for the port.

    `from_game` is a folder of the old game, for the sprites and sounds that came with that game.
    `agents` names the agents to port, if not all are wanted. `classifiers` maps old classifiers to
    new, and `species` numbers the other classes from there up. Otherwise they get numbers that are
    free in the game and in `library`, by default the user's. The folder appears whole or not at
    all, and a folder that is not empty needs `force`.
    """
    path, target = Path(file), _target(to)
    project = Path(folder if folder is not None else f"{_stem_of(path)}_{target}")
    chosen = read_choices(classifiers or {}, species, target)
    warnings = [*recover(folder_of(path)), *recover(project)]
    _require_room(project, path, force=force)
    download = download_at(path, None if from_game is None else Path(from_game), limits)
    wanted = wanted_in(download.originals, [agents] if isinstance(agents, str) else agents, path)
    taken = TakenInLibrary(target, None if library is None else Path(library))
    seed = _seed(wanted, chosen, species)
    new_namer = partial(Namer, target, taken, seed=seed, chosen=chosen, species=species)

    if is_classic := any(each.agent.game.is_classic for each in wanted):
        inherited, files = [], {original.addon.file_name for original, _ in wanted}
        stem = stem_for(files.pop()) if len(files) == 1 else _stem_of(path)
        result = port_classic(download.originals, wanted, target, stem, new_namer, progress)
    else:
        if chosen or species:
            message = "an agent keeps its classifiers between Creatures 3 and Docking Station"
            raise CobsmithError(message, remedy=by(Means.RENUMBER, "change them afterwards"))
        original = only_pray_file(wanted, target, path)
        inherited, its_agents = check_addon(original.addon), [a for o, a in wanted if o is original]
        result = port_to_sister(original, its_agents, target, new_namer())
    require_honoured(chosen, result.classifiers, target)
    warnings += [*download.warnings, *result.warnings, *rivals(result.classifiers, taken)]
    if not agents:  # Otherwise all that was asked for has been found.
        result.notes += notes_on_unread(download)

    readmes = readmes_for(result.originals, download.entries, path, limits)
    is_in_use = project.is_dir() and any(project.iterdir())
    with staged_folder(project, force=force) as staging:
        if is_classic:
            write_ported_cobs(result, staging, progress, list_files=is_in_use)
        else:
            warnings += write_project(result.addon, staging, progress=progress)
        for name, content in readmes.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_bytes(content)
        written = compile_project(staging, limits=limits).addon
        ported = Ported(
            project,
            target,
            [agent.name for agent in result.agents],
            [game for game in Game if any(agent.game is game for agent in result.originals)],
            _authors(result.originals),
            notes_in_project(result.notes, written, staging, inherited),
            result.classifiers,
            result.renamed,
            warnings,
            list(readmes),
        )
        (staging / REPORT).write_bytes(report_text(ported).encode())
    return ported


def stem_for(file_name: str) -> str:
    """What a port's folder and files are named after."""
    stem = split_suffix(file_name.removesuffix(".gz"))[0]
    return file_stem(stem)[:_LONGEST_STEM].rstrip("_")


def _stem_of(path: Path) -> str:
    named = path.resolve()
    return stem_for(named.parent.name if named.name.lower() == MANIFEST else named.name)


def _target(to: Game | str) -> Game:
    if str(to).lower() not in (Game.DS, Game.C3):
        raise CobsmithError(f'nothing can be ported to "{to}"', remedy="write ds or c3")
    return Game(str(to).lower())


def _require_room(project: Path, path: Path, *, force: bool) -> None:
    """Before the work, and so that no original is ever replaced by its port."""
    refuse_file(project)
    if path.resolve().is_relative_to(project.resolve()) and (project / MANIFEST).exists():
        remedy = by(Means.OUTPUT, "choose another folder")
        raise OverwriteError("the port would replace its original", Location(str(project)), remedy)
    refuse_existing(project, force=force)


def _seed(wanted: Sequence[Wanted], *choices: object) -> str:
    """Other choices give another catalogue, which then needs another name."""
    scripts = [script.text for _, agent in wanted for script in agent.scripts]
    return digest_of(ascii([scripts, choices]).encode())


def _authors(agents: Sequence[Agent]) -> list[str]:
    return list(dict.fromkeys(filter(None, (readable(author_of(agent)) for agent in agents))))
