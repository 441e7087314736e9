"""Files in the game's folders that the game does not see, because of their place or name."""

import re
from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import is_rcb, rcb_name
from cobsmith.addon.load.open import open_addon
from cobsmith.addon.load.sniff import ADDON_SUFFIXES, FileType, sniff
from cobsmith.claims.records import Summary
from cobsmith.claims.summary import summarise
from cobsmith.claims.versions import replaces
from cobsmith.diagnostics import Severity
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, suffix_of
from cobsmith.files.walk import disk_entry, files_under
from cobsmith.game.doctor.fixes import finding, move
from cobsmith.game.paths import subfolders
from cobsmith.game.state import filenames
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.packed_files import suits
from cobsmith.profiles.games import Folder, titles
from cobsmith.remedies import Means, by, either
from cobsmith.rules.findings import Finding
from cobsmith.rules.registry import declare

MISPLACED_FILE = declare(
    "misplaced-file",
    Severity.WARNING,
    effect="the game does not see it, so the agent is missing from the injector or fails",
    explanation="""Each game looks for add-ons in one folder and by their extension. It does not
    look in subfolders or in zips, and it finds a sprite or a sound only in the folder for its
    kind. The doctor's fix moves or renames the file, unless a version of it is already in place or
    its folder is named as if it were put aside on purpose.""",
)
DETECTED_BROKEN = declare(
    "detected-broken",
    Severity.WARNING,
    effect="the agent has vanished from the injector",
    explanation="""When Docking Station cannot read an add-on, it adds `.detected_broken` to its
    name. That also happens to a good file that was still being copied or was replaced while the
    game ran. The doctor's fix gives the name back if the file is intact, and takes the file away,
    with a backup, if a good copy has since been put beside it.""",
)
OTHER_GAME = declare(
    "other-game",
    Severity.WARNING,
    effect="it is not listed in this game",
    explanation="""Each game lists only its own add-ons. The one exception is that a Docking
    Station which is docked with Creatures 3 lists that game's agents, in the Creator.""",
)

_BROKEN = ".detected_broken"
_SET_ASIDE = re.compile(r"disabled|inactive|unused|back_?up|(?<![a-z])(bak|off|old)(?![a-z])", re.I)
_ARCHIVES = (".zip", ".rar", ".7z")


class MisplacedFiles:
    def __init__(self, game: OpenGame) -> None:
        self._game = game
        self._changes, self._scan = game.changes, game.scan
        self._installation = game.installation
        self._profile = game.installation.game.profile
        self.strays: list[AddOn] = []
        """The add-ons that the game does not see."""
        self._brought_in: list[Summary] = []

    def findings(self) -> Iterator[Finding]:
        for path in dict.fromkeys(self._suspects()):
            if not self._changes.alters(path) and (found := self._check(path)):
                yield found
        for path, addon, _ in self._scan.addons:
            if not suits(addon, self._installation):
                yield self._for_other_game(path, addon)

    def _suspects(self) -> Iterator[Path]:
        """Files in and below the folders for add-ons, and add-ons in the other folders."""
        for folder in self._scan.addon_folders:
            yield from (p for p in self._scan.files_in(folder) if not self._scan.is_scanned(p.name))
        # Not below My Creatures, where players keep creatures out of the way on purpose.
        for folder in self._installation.read_folders(self._profile.addon_folder):
            below = (file for inner in subfolders(folder) for file in self._files_below(inner))
            yield from (path for path in below if suffix_of(path.name) in ADDON_SUFFIXES - {".rcb"})
        for kind in self._installation.searched:
            for folder in self._installation.read_folders(kind):
                if folder not in self._scan.addon_folders:
                    files = self._scan.files_in(folder)
                    yield from (path for path in files if self._scan.is_scanned(path.name.lower()))

    def _files_below(self, folder: Path) -> Iterator[Path]:
        if folder != self._game.store.folder and not folder.is_symlink():
            yield from (file for file in files_under(folder) if isinstance(file, Path))

    def _check(self, path: Path) -> Finding | None:
        suffix, kind = suffix_of(path.name), self._profile.folder_for(path.name)
        if path.name.lower().endswith(_BROKEN):
            return self._broken(path)
        if suffix in _ARCHIVES and self._profile.addon_folder is not Folder.MAIN:
            message = f"the game does not look inside {path.name}"
            install = by(Means.INSTALL, "install it", path=path)
            remedy = install if suffix == ".zip" else "extract and install it"
            return finding(MISPLACED_FILE, message, [path], remedy, fixed=False)
        if kind is not None and suffix not in ADDON_SUFFIXES:
            return self._loose_file(path, kind)
        if is_rcb(path.name) or _SET_ASIDE.search(suffix) or not self._could_be_addon(path):
            return None
        addon = self._open(path)
        return self._stray_addon(path, addon) if addon else None

    def _could_be_addon(self, path: Path) -> bool:
        if any(suffix in path.name.lower() for suffix in ADDON_SUFFIXES):
            return True
        try:
            return sniff(disk_entry(path).head()) in (FileType.PRAY, FileType.COB2)
        except (CobsmithError, OSError):
            return False

    def _loose_file(self, path: Path, kind: Folder) -> Finding | None:
        if self._scan.copies(kind, path.name) or name_key(path.name) in self._scan.packers:
            return None
        among_stock = path.parent in self._installation.read_folders(Folder.MAIN)
        if among_stock and not any(a.addon.needs(path.name) for a in self._scan.addons):
            return None
        name = filenames.loose_name(path.name, kind, self._installation)
        target = self._installation.write_folder(kind) / name
        fixed = move(self._game, path, target, "where the game looks for it")
        message = f"the game looks for {path.name} only in {kind.value}"
        return finding(MISPLACED_FILE, message, [path], "move it there", fixed=fixed)

    def _stray_addon(self, path: Path, addon: AddOn) -> Finding | None:
        self.strays.append(addon)
        if not suits(addon, self._installation):
            return self._for_other_game(path, addon)
        if self._version_in_place(addon):
            return None
        kind = filenames.addon_folder(addon, self._installation)
        folder = self._installation.write_folder(kind)
        if path.parent in self._scan.addon_folders:
            message = f"the game does not look at {path.name}, because of how its name ends"
        else:
            where = "its main folder" if kind is Folder.MAIN else kind.value
            message = f"the game looks for add-ons in {where} itself, and not in {path.parent.name}"
        target = self._free_place(folder, filenames.addon_name(addon, path.name))
        on_purpose = _SET_ASIDE.search(path.parent.name) and path.parent.parent == folder
        fixed = not on_purpose and self._bring_in(path, addon, target)
        remedy = f"make it {self._installation.shown(target)}"
        return finding(MISPLACED_FILE, message, [path], remedy, fixed=fixed)

    def _for_other_game(self, path: Path, addon: AddOn) -> Finding:
        message = f"{path.name} is for {titles(addon.usable_games)}, not for {self._profile.title}"
        return finding(OTHER_GAME, message, [path], "install it in that game", fixed=False)

    def _broken(self, path: Path) -> Finding:
        original = path.with_name(path.name[: -len(_BROKEN)])
        message = f"the game could not read {original.name}, and renamed it"
        addon = self._open(path)
        if addon:
            self.strays.append(addon)
        replaced = any(installed.path == original for installed in self._scan.addons)
        if replaced and self._is_spare(original, addon):
            fixed = self._changes.can_change(path)
            if fixed:
                self._changes.remove(path, f"there is a good {original.name} beside it")
            remedy = "delete it, since a good copy is beside it"
        elif addon and not any(warning.at.block for warning in addon.warnings):
            target = self._free_place(path.parent, original.name)
            fixed = not self._version_in_place(addon) and self._bring_in(path, addon, target)
            remedy = "it is intact, so close the game and give it back its name"
        else:
            salvage = by(Means.SALVAGE, "rescue what is intact")
            fixed, remedy = False, either("it is damaged: download it again", salvage)
        return finding(DETECTED_BROKEN, message, [path], remedy, fixed=fixed)

    def _is_spare(self, original: Path, addon: AddOn | None) -> bool:
        """What has taken its name may be another add-on. A creature cannot be downloaded again."""
        if self._profile.folder_for(original.name) is Folder.MY_CREATURES:
            return False
        return addon is None or self._version_in_place(addon)

    def _open(self, path: Path) -> AddOn | None:
        """None unless every block of the add-on can be read."""
        try:
            addon = open_addon(path, limits=self._game.limits)
            summarise(addon)
        except (CobsmithError, OSError):
            return None
        return addon

    def _version_in_place(self, addon: AddOn) -> bool:
        summary = summarise(addon)
        brought_in = any(replaces(summary, other) for other in self._brought_in)
        return brought_in or bool(self._scan.versions_of(summary))

    def _free_place(self, folder: Path, name: str) -> Path:
        names = self._changes.names(folder)
        hidden = not self._installation.game.is_classic and filenames.hider(name, names)
        taken = name_key(name) in map(name_key, names)
        return folder / (filenames.free_name(name, names) if hidden or taken else name)

    def _bring_in(self, path: Path, addon: AddOn, target: Path) -> bool:
        if not move(self._game, path, target, "where the game looks for it"):
            return False
        self._brought_in.append(summarise(addon))
        if rcbs := self._scan.named(path.parent, rcb_name(path.name)):
            move(self._game, rcbs[0], target.with_name(rcb_name(target.name)), "beside its COB")
        return True
