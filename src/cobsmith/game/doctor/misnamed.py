"""Files that are in the right folder, but that the later games miss because of their spelling."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cobsmith.claims.versions import version_groups
from cobsmith.diagnostics import Severity
from cobsmith.game.doctor.fixes import finding, move
from cobsmith.game.installation import Engine
from cobsmith.game.state import filenames
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.scan import InstalledAddOn
from cobsmith.profiles.games import Folder
from cobsmith.profiles.language_suffix import hyphen_group
from cobsmith.rules.findings import Finding
from cobsmith.rules.registry import declare

FILE_CASE = declare(
    "file-case",
    Severity.ERROR,
    effect="the game acts as if the file were not there",
    explanation="""The Linux engine looks for sprites, sounds and body data by their names in
    lower case, and for add-ons, catalogues and scripts by extensions in lower case. On Windows and
    under Wine, case does not matter. The doctor's fix renames the file. In a Windows copy
    that may be played with either engine this is a warning, and only about what add-ons use.""",
)


def miscased_files(game: OpenGame) -> Iterator[Finding]:
    installation = game.installation
    if installation.engine is Engine.WINDOWS:
        return
    for kind, path in _files_read(game):
        wanted = path.with_name(filenames.loose_name(path.name, kind, installation))
        if wanted == path or wanted.name.lower() != path.name.lower() or wanted.exists():
            continue
        if installation.case_sensitive or _concerns_an_addon(game, path):
            fixed = move(game, path, wanted, "as the game spells it")
            message = f"the Linux engine looks for {wanted.name}, and misses {path.name}"
            found = finding(FILE_CASE, message, [path], "rename it", fixed=fixed)
            severity = found.severity if installation.case_sensitive else Severity.WARNING
            yield found._replace(severity=severity)


def unhide(game: OpenGame) -> set[str]:
    """Rename the add-ons that a hyphen hides. Returns the paths in every group so fixed."""
    fixed: set[str] = set()
    for group in _hyphen_groups(game):
        if version_groups(filter(None, map(game.scan.summary, group))):
            continue  # Loading two versions at once would be worse.
        paths = [installed.path for installed in group]
        for path in paths:
            hyphenated = hyphen_group(path.name) != path.name
            if hyphenated and filenames.hider(path.name, (other.name for other in paths)):
                name = filenames.free_name(path.name, game.changes.names(path.parent))
                if move(game, path, path.with_name(name), "a name without a hyphen"):
                    fixed.update(map(str, paths))
    return fixed


def _files_read(game: OpenGame) -> Iterator[tuple[Folder, Path]]:
    """The files that the game has a use for, in the folders that it writes to."""
    profile = game.installation.game.profile
    yield from ((Folder.BOOTSTRAP, path) for path in game.scan.stock.scripts)
    for kind, (folder, *_) in game.installation.searched.items():
        for path in game.scan.files_in(folder):
            usual = profile.folder_for(path.name)
            if usual is kind or (usual and kind is Folder.OVERLAY_DATA):
                yield kind, path


def _concerns_an_addon(game: OpenGame, path: Path) -> bool:
    """Only such a file is worth a warning: the Windows editions have capitals in stock names."""
    return any(a.path == path or a.addon.needs(path.name) for a in game.scan.addons)


def _hyphen_groups(game: OpenGame) -> list[list[InstalledAddOn]]:
    if game.installation.game.is_classic:
        return []
    groups = defaultdict(list)
    for installed in game.scan.addons:
        groups[installed.path.parent, hyphen_group(installed.path.name.lower())].append(installed)
    return [group for group in groups.values() if len(group) > 1]
