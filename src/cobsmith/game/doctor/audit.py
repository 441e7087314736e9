"""Running the rules for add-ons over what is in a game, or is about to be."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.claims.records import ClaimKind
from cobsmith.claims.summary import summarise_loose
from cobsmith.diagnostics import Location, Severity
from cobsmith.errors import CobsmithError
from cobsmith.files.walk import Entry, disk_entry
from cobsmith.game.installation import Installation
from cobsmith.game.paths import name_key
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.packed_files import is_listed
from cobsmith.game.state.scan import GameScan
from cobsmith.game.state.world import GameWorld
from cobsmith.limits import Limits
from cobsmith.profiles.games import Folder, Game
from cobsmith.progress import Progress
from cobsmith.rules.checks.damage import damage_findings
from cobsmith.rules.findings import Finding
from cobsmith.rules.runner import Examined, conclude, examine, examine_file
from cobsmith.rules.subjects import File


def examine_arrival(addon: AddOn) -> Examined:
    """Without the claim on its file's name, since installing it chooses one that is free."""
    examined = examine(addon)
    claims = tuple(
        claim
        for claim in examined.summary.claims
        if (claim.kind, claim.detail) != (ClaimKind.FILE_STEM, addon.file_name)
    )
    return examined._replace(summary=examined.summary._replace(claims=claims))


def examine_loose(entry: Entry, game: Game, limits: Limits) -> Examined | None:
    summary = summarise_loose(entry, limits, game=game)
    file = File(entry.name, Location(entry.path), entry.read, (game,))
    return None if summary is None else examine_file(summary, file)


def is_clash(finding: Finding) -> bool:
    """Whether it is between two files, and not a fault of one or a mere remark."""
    between_files = len({at.file for at in finding.locations}) > 1
    contested = finding.rule.endswith(("-clash", "-overlap")) or finding.rule == "hidden-by-name"
    return contested and between_files and finding.severity is not Severity.NOTE


def examine_game(owners: Owners, survey: GameScan, progress: Progress) -> list[Finding]:
    """Every add-on and loose catalogue, as they are on disk: call this before any repair."""
    findings = [f for unreadable in survey.unreadable for f in damage_findings(unreadable.error)]
    examined = []
    for done, resident in enumerate(survey.residents, start=1):
        try:
            examined.append(examine(resident.addon))
        except CobsmithError as error:
            findings += damage_findings(error)
        progress(done, len(survey.residents))
    catalogues = list(_loose_catalogues(survey))
    world = GameWorld(owners, survey, with_addons=False)
    addon_paths = {each.summary.path for each in examined}
    for finding in conclude([*examined, *catalogues], [world]):
        files = {at.file for at in finding.locations if at.file}
        # The two docked games repeat each other's catalogues, which is no one's fault.
        if files & addon_paths or len({Path(file).parent for file in files}) <= 1:
            findings.append(finding)
    return for_the_player(findings, (r.addon for r in survey.residents), survey.installation)


def for_the_player(
    findings: Iterable[Finding], addons: Iterable[AddOn], installation: Installation
) -> list[Finding]:
    """Without what is only about agents that this game never lists, or about `check --fix`."""
    agents = [agent for addon in addons for agent in addon.agents]
    listed = {(a.addon.path, a.name) for a in agents if is_listed(a, installation)}
    unlisted = {(agent.addon.path, agent.name) for agent in agents} - listed
    return [
        finding._replace(fixable=False)
        for finding in findings
        if not unlisted or not unlisted.issuperset((at.file, at.block) for at in finding.locations)
    ]


def _loose_catalogues(survey: GameScan) -> Iterator[Examined]:
    """One bad catalogue stops the game from starting, wherever it came from."""
    installation = survey.installation
    if Folder.CATALOGUE not in installation.searched:
        return
    for path in survey.files_in(installation.write_folder(Folder.CATALOGUE)):
        if name_key(path.name) not in survey.packers and not survey.stock.is_stock(path):
            try:
                found = examine_loose(disk_entry(path), installation.game, survey.limits)
            except (CobsmithError, OSError):
                continue
            yield from [found] if found else []
