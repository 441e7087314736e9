"""Files that are in the right folder, but that the later games miss because of their spelling.

Each check adds its repair to the draft. Whether the draft is ever applied is the caller's choice.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cobsmith.claims.versions import version_groups
from cobsmith.diagnostics import Severity
from cobsmith.game.doctor.fixes import move
from cobsmith.game.doctor.rules import FILE_CASE, finding
from cobsmith.game.installation import Engine
from cobsmith.game.state import filenames as naming
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.packed_files import needs
from cobsmith.game.state.scan import GameScan, InstalledAddOn
from cobsmith.profiles.games import Folder
from cobsmith.profiles.language_suffix import hyphen_group
from cobsmith.rules.findings import Finding


def miscased_files(owners: Owners, survey: GameScan) -> Iterator[Finding]:
    installation = survey.installation
    if installation.engine is Engine.WINDOWS:
        return
    for kind, path in _files_read(survey):
        wanted = path.with_name(naming.loose_name(path.name, kind, installation))
        if wanted == path or wanted.name.lower() != path.name.lower() or wanted.exists():
            continue
        if installation.case_sensitive or _concerns_an_addon(survey, path):
            fixed = move(owners, path, wanted, "as the game spells it")
            message = f"the Linux engine looks for {wanted.name}, and misses {path.name}"
            found = finding(FILE_CASE, message, [path], "rename it", fixed=fixed)
            yield (
                found if installation.case_sensitive else found._replace(severity=Severity.WARNING)
            )


def unhide(owners: Owners, survey: GameScan) -> set[str]:
    """Rename the add-ons that a hyphen hides. Returns the paths in every group so mended."""
    mended: set[str] = set()
    for group in _hyphen_groups(survey):
        if version_groups(filter(None, map(survey.summary, group))):
            continue  # Loading two versions at once would be worse.
        paths = [resident.path for resident in group]
        for path in paths:
            hyphenated = hyphen_group(path.name) != path.name
            if hyphenated and naming.hider(path.name, (other.name for other in paths)):
                name = naming.free_name(path.name, owners.draft.names(path.parent))
                if move(owners, path, path.with_name(name), "a name without a hyphen"):
                    mended.update(map(str, paths))
    return mended


def _files_read(survey: GameScan) -> Iterator[tuple[Folder, Path]]:
    """The files that the game has a use for, in the folders that it writes to."""
    profile = survey.installation.game.profile
    yield from ((Folder.BOOTSTRAP, path) for path in survey.stock.scripts)
    for kind, (folder, *_) in survey.installation.searched.items():
        for path in survey.files_in(folder):
            usual = profile.folder_for(path.name)
            if usual is kind or (usual and kind is Folder.OVERLAY_DATA):
                yield kind, path


def _concerns_an_addon(survey: GameScan, path: Path) -> bool:
    """The Windows editions have capitals in many names of their own."""
    return any(r.path == path or needs(r.addon, path.name) for r in survey.residents)


def _hyphen_groups(survey: GameScan) -> list[list[InstalledAddOn]]:
    groups = defaultdict(list)
    for resident in () if survey.installation.game.is_classic else survey.residents:
        groups[resident.path.parent, hyphen_group(resident.path.name.lower())].append(resident)
    return [group for group in groups.values() if len(group) > 1]
