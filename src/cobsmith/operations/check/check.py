"""Finding the faults in add-ons, and the clashes among them."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from cobsmith.addon.load.scan import Found, scan
from cobsmith.claims.records import Standing, World
from cobsmith.diagnostics import Diagnostic, Location, Severity, listing_in_full
from cobsmith.errors import CobsmithError
from cobsmith.files.recovery import folder_of, recover
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.check.beside import Neighbours
from cobsmith.operations.check.collect import Target, check_each_file
from cobsmith.operations.check.selection import Selection
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.rules.checks.damage import Load, scriptorium_loads
from cobsmith.rules.findings import Finding
from cobsmith.rules.runner import Checked, as_if_listed, check_together

if TYPE_CHECKING:
    from cobsmith.game.installation import Installation
    from cobsmith.game.state.world import GameWorld

AnyPath = str | os.PathLike[str]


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

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return all(finding.severity is not Severity.ERROR for finding in self.findings)


def check(
    paths: AnyPath | Iterable[AnyPath],
    *,
    game: Game | str | None = None,
    game_folder: AnyPath | None = None,
    library: bool | AnyPath = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    in_full: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> CheckReport:
    """Check add-ons, projects, sources and loose files, or the folders and zips that hold them.

    They are compared with each other, with what is in `game_folder`, and with `library`: True for
    the user's library, or a path. A damaged file is a finding, and a missing file is an error.
    With `in_full`, a message has all its names, however many they are.
    """
    listed = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    selection, meant = Selection.of(select, ignore), _game_named(game)
    notes = [note for path in listed for note in recover(folder_of(path))]
    with listing_in_full(in_full), ExitStack() as stack:
        worlds: list[World] = []
        installation = None
        if game_folder is not None:
            installation = _installation(Path(game_folder), meant, listed, limits)
            meant = installation.game
        if library is not False:
            from cobsmith.library.world import library_world

            index = None if library is True else Path(library)
            worlds.append(stack.enter_context(library_world(index)))
        targets = check_each_file(listed, meant, limits, progress)
        _require_something(targets, listed)
        neighbours, named = Neighbours(limits), set(listed)
        checked = [
            neighbours.add_to(_as_reported(t), t.file) if t.file in named else _as_reported(t)
            for t in targets
        ]
        # Last, since opening it may recover a change, and no error must keep that from being told.
        folder_world = _world_of(installation, limits) if installation else None
        if folder_world:
            worlds.insert(0, folder_world)
            checked = [as_if_listed(each, folder_world.games) for each in checked]
        # Docking Station may be docked, so only Creatures 3 is known to play nothing else.
        playable = {Game.C3, meant} if meant in (Game.C3, Game.DS) else set()
        findings = check_together(checked, worlds, playable)
    summaries = [target.checked.summary for target in targets if target.is_checked]
    addons = sum(summary.standing is Standing.ADDON for summary in summaries)
    chosen = [finding for finding in findings if selection.includes(finding.rule)]
    stock = folder_world.stock_scripts() if folder_world else ()
    warnings = [*notes, *(folder_world.warnings if folder_world else ())]
    load = scriptorium_loads(summaries, stock)
    return CheckReport(chosen, addons, len(summaries) - addons, load, warnings)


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


def _game_named(game: Game | str | None) -> Game | None:
    try:
        return None if game is None else Game(game)
    except ValueError:
        raise CobsmithError(f'"{game}" is not a game', remedy="write c1, c2, c3 or ds") from None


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
