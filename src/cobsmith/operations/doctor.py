"""Checking a whole game folder. The fixes come as a plan, for `operations.game.apply_plan`."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.diagnostics import Location, Severity, count
from cobsmith.errors import CobsmithError
from cobsmith.game.detect.find import choose_installation
from cobsmith.game.doctor.rules import check_game, may_hide_an_agent
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.settle.planning import settle_installed
from cobsmith.game.state.inventory import InventoryEntry, Status, entries_named
from cobsmith.game.state.open_game import open_game
from cobsmith.game.state.packed_files import is_listed
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.rules.findings import Finding


class Sighting(NamedTuple):
    """An agent that the player asked about."""

    agent: str
    path: str
    listed_in: str
    """Where the player should find it."""
    in_doubt: bool
    """Whether a finding may keep it from being listed there."""


class Checkup(NamedTuple):
    findings: list[Finding]
    """The worst first. `fixes` puts the `fixable` findings right."""
    checked: int
    """The number of add-ons."""
    fixes: Plan
    sightings: list[Sighting]
    disabled: Sequence[Path] = ()
    """The disabled add-ons, which are not checked. With a name, only the add-ons that have it."""

    @property
    def ok(self) -> bool:
        return all(finding.severity is not Severity.ERROR for finding in self.findings)


def doctor(
    name: str | None = None,
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Checkup:
    """With `name`, only the findings about the agents or files that have it in their names."""
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    findings, strays = check_game(opened)
    fixes = opened.plan(f"fix {count(sum(f.fixable for f in findings), 'problem')}")
    addons = [installed.addon for installed in opened.scan.addons]
    checked = len(addons) + len(opened.scan.unreadable)
    if name is None:
        return Checkup(findings, checked, fixes, [], opened.scan.disabled_files)
    # A stray with no finding is a spare copy, which the player put aside.
    reported = {file for finding in findings for file in finding.files}
    addons += [addon for addon in strays if addon.path in reported]
    findings, sightings = _about(name, findings, addons, opened.installation)
    disabled = [each.path for each in opened.scan.disabled if _agents_called(name, each.addon)]
    return Checkup(findings, checked, fixes, sightings, disabled)


def _agents_called(name: str, addon: AddOn) -> list[Agent]:
    wanted = name.strip().casefold()
    in_file_name = wanted in addon.file_name.casefold()
    return [agent for agent in addon.agents if in_file_name or wanted in agent.name.casefold()]


def plan_settling(
    names: Iterable[str] = (),
    game_folder: Path | None = None,
    game: Game | None = None,
    *,
    change: Collection[str] = (),
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Plan:
    """Change one side of each clash in the game: the side that came last, or else the other.

    `names`, as for uninstalling, pick the only add-ons that may change. So does `change`, by their
    files as a clash names them. The plan's `unsettled` says why any clash is left.
    """
    opened = open_game(choose_installation(game_folder, game), limits, progress)
    entries = entries_named(opened, names, disabled=False)
    if entry := next((each for each in entries if each.status is Status.DISABLED), None):
        remedy = "enable it, and settle it as it comes back"
        raise CobsmithError("this is disabled", Location(str(entry.path or entry.name)), remedy)
    return settle_installed(opened, [*change, *map(_file_of, entries)])


def _file_of(entry: InventoryEntry) -> str:
    loose = (f.path for f in entry.package.files if f.fingerprint) if entry.package else ()
    return str(entry.path or next(iter(loose), entry.name))


def _about(
    name: str, findings: list[Finding], addons: Iterable[AddOn], installation: Installation
) -> tuple[list[Finding], list[Sighting]]:
    wanted = name.strip().casefold()
    agents = [agent for addon in addons for agent in _agents_called(name, addon)]
    paths = {agent.addon.path for agent in agents}
    findings = [
        finding
        for finding in findings
        if any(file in paths or wanted in Path(file).name.casefold() for file in finding.files)
    ]
    hidden = {file for finding in findings if may_hide_an_agent(finding) for file in finding.files}
    return findings, [
        Sighting(agent.name, agent.addon.path or "", agent.listed_in, agent.addon.path in hidden)
        for agent in agents
        if is_listed(agent, installation)
    ]
