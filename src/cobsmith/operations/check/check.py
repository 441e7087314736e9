"""Finding the faults in add-ons, and the clashes among them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING

from cobsmith.addon.load.scan import Found, scan
from cobsmith.claims.records import Standing, World
from cobsmith.diagnostics import Diagnostic, Location, Severity, listing_in_full
from cobsmith.errors import CobsmithError
from cobsmith.files.names import AnyPath, as_paths
from cobsmith.files.recovery import collecting_recoveries, folder_of, recover
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.check.beside import Neighbours
from cobsmith.operations.check.collect import Target, check_each_file
from cobsmith.operations.check.compiled import in_sources
from cobsmith.operations.check.selection import Selection
from cobsmith.operations.exclusion import Exclusion
from cobsmith.profiles.games import Game, game_named
from cobsmith.progress import Progress, no_progress
from cobsmith.project.repository import Repository, repository_for
from cobsmith.remedies import Means, by
from cobsmith.rules.checks.scriptorium import Load, scriptorium_loads
from cobsmith.rules.findings import Finding
from cobsmith.rules.runner import Checked, as_if_listed, check_together

if TYPE_CHECKING:
    from cobsmith.game.installation import Installation
    from cobsmith.game.state.world import GameWorld
    from cobsmith.operations.check.baseline import Baseline, BaselineResult


@dataclass(frozen=True)
class CheckReport:
    findings: list[Finding]
    """The worst first."""
    addons: int
    other_files: int
    """Loose files, and files that could not be read."""
    load: list[Load]
    warnings: list[Diagnostic] = field(default_factory=list)
    """About a folder itself, such as a change that was cut short and is now recovered."""
    strict: bool = field(default=False, kw_only=True)
    excluded: int = field(default=0, kw_only=True)
    """The files and projects that a pattern left out."""
    baseline: "BaselineResult | None" = field(default=None, kw_only=True)

    @property
    def ok(self) -> bool:
        """Whether there is no error and, in a strict check, no warning."""
        failing = (Severity.ERROR, Severity.WARNING) if self.strict else (Severity.ERROR,)
        return all(finding.severity not in failing for finding in self.findings)


def check(
    paths: AnyPath | Iterable[AnyPath],
    *,
    game: Game | str | None = None,
    game_folder: AnyPath | None = None,
    library: bool | AnyPath = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    search: AnyPath | Iterable[AnyPath] = (),
    exclude: Iterable[str] = (),
    baseline: bool | AnyPath = True,
    update_baseline: bool = False,
    strict: bool | None = None,
    in_full: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> CheckReport:
    """Check add-ons, projects, sources and loose files, or the folders and zips that hold them.

    They are compared with each other, with what is in `game_folder`, and with `library`: True for
    the user's library, or a path. A damaged file is a finding, and a missing file is an error.
    With `in_full`, a message has all its names, however many they are.

    The settings of the first path's repository add to `ignore`, `search` and `exclude`, and decide
    `strict` and `baseline` unless these are given. The findings in the baseline are left out.
    `update_baseline` first puts every finding there.
    """
    listed, folders, meant = as_paths(paths), as_paths(search), game_named(game)
    repository = repository_for(listed, folders, limits)
    selection = Selection.of(select, ignore).within(repository)
    exclusion = Exclusion(listed, exclude, limits)
    with collecting_recoveries() as warnings, ExitStack() as stack:
        known = _open_baseline(baseline, update_baseline, repository, listed, limits, warnings)
        stack.enter_context(listing_in_full(in_full or known is not None))
        warnings += [note for path in listed for note in recover(folder_of(path))]
        worlds: list[World] = []
        installation = None
        if game_folder is not None:
            installation = _installation(Path(game_folder), meant, listed, limits)
            meant = installation.game
        if library is not False:
            from cobsmith.library.world import library_world

            index = None if library is True else Path(library)
            indexed = stack.enter_context(library_world(index, limits))
            worlds.append(indexed)
            warnings += indexed.warnings
        targets = check_each_file(
            listed, meant, limits, progress, search=folders, exclusion=exclusion
        )
        if not exclusion.excluded:
            _require_something(targets, listed)
        checked = _with_neighbours(targets, set(listed), Neighbours(limits, folders))
        # Last, since opening it may recover a change, and no error must keep that from being told.
        folder_world = _world_of(installation, limits) if installation else None
        if folder_world:
            worlds.insert(0, folder_world)
            checked = [as_if_listed(each, folder_world.games) for each in checked]
            warnings += folder_world.warnings
        # Docking Station may be docked, so only Creatures 3 is known to play nothing else.
        playable = {Game.C3, meant} if meant in (Game.C3, Game.DS) else set()
        sources = {path: target.path for target in targets for path in target.unbuilt}
        review = partial(_reviewed, selection, sources, known)
        findings = check_together(checked, worlds, playable, review)
    summaries = [target.checked.summary for target in targets if target.is_checked]
    addons = sum(summary.standing is Standing.ADDON for summary in summaries)
    return CheckReport(
        findings,
        addons,
        len(summaries) - addons,
        scriptorium_loads(summaries, folder_world.stock_scripts() if folder_world else ()),
        warnings,
        strict=repository.strict_check if strict is None else strict,
        excluded=len(exclusion.excluded),
        baseline=known.finish(selection.includes) if known else None,
    )


def _open_baseline(
    wanted: bool | AnyPath,
    renew: bool,
    repository: Repository,
    paths: Sequence[Path],
    limits: Limits,
    warnings: list[Diagnostic],
) -> "Baseline | None":
    file = repository.baseline if wanted is True else Path(wanted) if wanted else None
    if file is None:
        if renew:
            remedy = by(Means.BASELINE_FILE, "name its file")
            raise CobsmithError("there is no baseline to update", remedy=remedy)
        return None
    if wanted is True and not renew and not file.exists():
        message = "this baseline does not exist yet, so every finding counts"
        warnings.append(Diagnostic(message, Location(str(file)), by(Means.BASELINE, "write it")))
        return None
    from cobsmith.operations.check.baseline import Baseline

    return Baseline(file, paths, repository.root, limits, renew=renew)


def _with_neighbours(
    targets: Sequence[Target], named: set[Path], neighbours: Neighbours
) -> list[Checked]:
    return [
        neighbours.add_to(_as_reported(t), t.file, is_named=t.file in named)
        if t.file
        else _as_reported(t)
        for t in targets
    ]


def _reviewed(
    selection: Selection,
    sources: Mapping[str, str],
    known: "Baseline | None",
    findings: Iterable[Finding],
) -> Iterable[Finding]:
    placed = (in_sources(each, sources) for each in findings if selection.includes(each.rule))
    return filterfalse(known.excuses, placed) if known else placed


def _installation(
    folder: Path, game: Game | None, paths: Sequence[Path], limits: Limits
) -> "Installation":
    """If the folder does not show which game it holds, the add-ons' game is assumed."""
    from cobsmith.game.detect.find import open_installation
    from cobsmith.game.detect.identify import has_game_folders, recognise

    if game is None and has_game_folders(folder) and recognise(folder) is None:
        game = _game_of(paths, limits)
    return open_installation(folder, game)


def _world_of(installation: "Installation", limits: Limits) -> "GameWorld":
    from cobsmith.game.state.world import game_world

    return game_world(installation, limits)


def _game_of(paths: Sequence[Path], limits: Limits) -> Game | None:
    addons = (found.addon for found in scan(paths, limits) if isinstance(found, Found))
    games = {game for addon in addons if addon for game in addon.games}
    if Game.DS in games:
        games.discard(Game.C3)
    return games.pop() if len(games) == 1 else None


def _require_something(targets: Sequence[Target], paths: Sequence[Path]) -> None:
    """An empty folder has no faults, but a file that is nothing we know is a mistake."""
    if paths and not targets and not any(path.is_dir() for path in paths):
        raise CobsmithError(
            "there is nothing here to check",
            Location(str(paths[0])),
            "give add-ons, projects, sources, or loose scripts, catalogues and sprites",
        )


def _as_reported(target: Target) -> Checked:
    """Nothing in a zip can be fixed."""
    if target.file is not None:
        return target.checked
    findings = [finding._replace(fixable=False) for finding in target.checked.findings]
    return target.checked._replace(findings=findings)
