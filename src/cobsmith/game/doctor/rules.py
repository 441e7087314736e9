"""Running every rule over a game's folders: the rules for add-ons, and then the doctor's own.

Importing this module declares the doctor's rules, each of which stands beside its check.
"""

from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key
from cobsmith.files.walk import disk_entry
from cobsmith.game.doctor.breeds import check_loose_breeds
from cobsmith.game.doctor.covered import covered_files
from cobsmith.game.doctor.misnamed import FILE_CASE, miscased_files, unhide
from cobsmith.game.doctor.misplaced import (
    DETECTED_BROKEN,
    MISPLACED_FILE,
    OTHER_GAME,
    MisplacedFiles,
)
from cobsmith.game.doctor.stale import orphan_files, stale_files
from cobsmith.game.state.analyses import checked_alone
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.world import GameWorld, check_loose_file, for_the_player
from cobsmith.profiles.games import Folder
from cobsmith.progress import tracked
from cobsmith.rules.checks.damage import DAMAGED_FILE, damage_findings
from cobsmith.rules.checks.name_clashes import block_name_clash, duplicate_addon, hidden_by_name
from cobsmith.rules.findings import Finding
from cobsmith.rules.runner import Checked, check_together, worst_first

_HIDING = (
    block_name_clash,
    duplicate_addon,
    hidden_by_name,
    DAMAGED_FILE,
    DETECTED_BROKEN,
    FILE_CASE,
    MISPLACED_FILE,
    OTHER_GAME,
)


def check_game(game: OpenGame) -> tuple[list[Finding], list[AddOn]]:
    """Plan the fixes, and return the findings and the add-ons that the game does not see."""
    # These two come first, since they must see the files before any is fixed.
    findings = _check_addons(game)
    findings += covered_files(game)
    misplaced = MisplacedFiles(game)
    findings += stale_files(game)
    findings += miscased_files(game)
    findings += misplaced.findings()
    findings += orphan_files(game, misplaced.strays)
    unhidden = unhide(game)
    return worst_first(_with_fix(finding, unhidden) for finding in findings), misplaced.strays


def may_hide_an_agent(finding: Finding) -> bool:
    """Whether the finding's rule is about something that can keep an agent out of its injector."""
    return any(rule.name == finding.rule for rule in _HIDING)


def _check_addons(game: OpenGame) -> list[Finding]:
    addons = [installed.addon for installed in game.scan.addons]
    findings = [f for unreadable in game.scan.unreadable for f in damage_findings(unreadable.error)]
    checked = []
    for addon in tracked(addons, game.progress):
        try:
            checked.append(checked_alone(addon))
        except CobsmithError as error:
            findings += damage_findings(error)
    addon_paths = {each.summary.path for each in checked}
    checked += _check_loose_catalogues(game)
    checked += check_loose_breeds(game)
    for finding in check_together(checked, [GameWorld(game, with_addons=False)]):
        files = set(finding.files)
        # The two docked games repeat each other's catalogues, which is no one's fault.
        if files & addon_paths or len({Path(file).parent for file in files}) <= 1:
            findings.append(finding)
    return for_the_player(findings, addons, game.installation)


def _check_loose_catalogues(game: OpenGame) -> Iterator[Checked]:
    """One bad catalogue stops the game from starting, wherever it came from."""
    if Folder.CATALOGUE not in game.installation.searched:
        return
    for path in game.scan.files_in(game.installation.write_folder(Folder.CATALOGUE)):
        if name_key(path.name) not in game.scan.packers and not game.scan.stock.is_stock(path):
            try:
                checked = check_loose_file(disk_entry(path), game)
            except (CobsmithError, OSError):
                continue
            if checked:
                yield checked


def _with_fix(finding: Finding, unhidden: set[str]) -> Finding:
    """Mark a hidden add-on as fixable if all the files involved are being renamed apart."""
    fixed = all(at.file in unhidden and at.block is None for at in finding.locations)
    return (
        finding._replace(fixable=True) if fixed and finding.rule == hidden_by_name.name else finding
    )
