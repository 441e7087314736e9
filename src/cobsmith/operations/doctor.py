"""Auditing a whole game folder. The repairs come as a plan, for `plans.apply_plan`."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Severity, count
from cobsmith.game.detect.find import choose_installation
from cobsmith.game.doctor.audit import examine_game
from cobsmith.game.doctor.misnamed import miscased_files, unhide
from cobsmith.game.doctor.misplaced import UnseenFiles
from cobsmith.game.doctor.stale import orphan_files, stale_files
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.packed_files import is_listed
from cobsmith.game.state.scan import GameScan
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.rules.findings import Finding
from cobsmith.rules.runner import worst_first

# The rules that can keep an agent out of its injector.
_HIDING = {
    "block-name-clash",
    "damaged-file",
    "detected-broken",
    "duplicate-addon",
    "file-case",
    "hidden-by-name",
    "misplaced-file",
    "other-game",
}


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
    """The worst first. Those that are `fixable` are mended by `repairs`."""
    checked: int
    """The number of add-ons."""
    repairs: Plan
    sightings: list[Sighting]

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
    installation = choose_installation(game_folder, game)
    owners = Owners(ChangeSet(installation, limits))
    survey = GameScan(installation, limits, progress)
    findings = examine_game(owners, survey, progress)
    unseen = UnseenFiles(owners, survey)
    findings += stale_files(owners, survey)
    findings += miscased_files(owners, survey)
    findings += unseen.findings()
    findings += orphan_files(owners, survey, unseen.strays)
    unhidden = unhide(owners, survey)
    findings = worst_first(_with_repair(finding, unhidden) for finding in findings)
    repairs = owners.draft.plan(f"fix {count(sum(f.fixable for f in findings), 'problem')}")
    sightings: list[Sighting] = []
    if name is not None:
        # A stray with no finding is a spare copy, which the player put aside.
        reported = {file for finding in findings for file in _files(finding)}
        strays = [addon for addon in unseen.strays if addon.path in reported]
        addons = [*(resident.addon for resident in survey.residents), *strays]
        findings, sightings = _about(name, findings, addons, installation)
    return Checkup(findings, len(survey.residents) + len(survey.unreadable), repairs, sightings)


def _with_repair(finding: Finding, unhidden: set[str]) -> Finding:
    mended = finding.rule == "hidden-by-name" and all(
        at.file in unhidden and at.block is None for at in finding.locations
    )
    return finding._replace(fixable=True) if mended else finding


def _about(
    name: str, findings: list[Finding], addons: Iterable[AddOn], installation: Installation
) -> tuple[list[Finding], list[Sighting]]:
    wanted = name.strip().casefold()
    agents = [
        agent
        for addon in addons
        for agent in addon.agents
        if wanted in agent.name.casefold() or wanted in addon.file_name.casefold()
    ]
    paths = {agent.addon.path for agent in agents}
    findings = [
        finding
        for finding in findings
        if any(file in paths or wanted in Path(file).name.casefold() for file in _files(finding))
    ]
    hidden = {file for finding in findings if finding.rule in _HIDING for file in _files(finding)}
    return findings, [
        Sighting(agent.name, agent.addon.path or "", agent.listed_in, agent.addon.path in hidden)
        for agent in agents
        if is_listed(agent, installation)
    ]


def _files(finding: Finding) -> list[str]:
    return [at.file for at in finding.locations if at.file]
