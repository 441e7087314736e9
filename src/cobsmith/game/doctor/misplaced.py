"""Files that are in the game's folders, but where or under a name that the game does not look.

Each check adds its repair to the draft. Whether the draft is ever applied is the caller's choice.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import ADDON_SUFFIXES, open_addon
from cobsmith.claims.lineage import replaces
from cobsmith.claims.records import Summary
from cobsmith.claims.summary import summarise
from cobsmith.errors import CobsmithError
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.files.walk import files_under
from cobsmith.game.doctor.fixes import move
from cobsmith.game.doctor.rules import DETECTED_BROKEN, MISPLACED_FILE, OTHER_GAME, finding
from cobsmith.game.paths import name_key, subfolders
from cobsmith.game.state import filenames as naming
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.packed_files import games_for, needs, suits
from cobsmith.game.state.scan import GameScan
from cobsmith.profiles.games import Folder, titles
from cobsmith.rules.findings import Finding

_BROKEN = ".detected_broken"
_SET_ASIDE = re.compile(r"disabled|inactive|unused|back_?up|(?<![a-z])(bak|off|old)(?![a-z])", re.I)
_ARCHIVES = (".zip", ".rar", ".7z")


class UnseenFiles:
    def __init__(self, owners: Owners, survey: GameScan) -> None:
        self._owners = owners
        self._draft = owners.draft
        self._survey = survey
        self._installation = survey.installation
        self._profile = survey.installation.game.profile
        self.strays: list[AddOn] = []
        """The add-ons that the game does not see."""
        self._brought_in: list[Summary] = []

    def findings(self) -> Iterator[Finding]:
        for path in dict.fromkeys(self._suspects()):
            if not self._draft.changes(path) and (found := self._examine(path)):
                yield found
        for path, addon, _ in self._survey.residents:
            if not suits(addon, self._installation):
                yield self._for_other_game(path, addon)

    def _suspects(self) -> Iterator[Path]:
        """Files in and below the folders for add-ons, and add-ons in the other folders."""
        survey = self._survey
        for folder in survey.addon_folders:
            yield from (p for p in survey.files_in(folder) if not survey.is_scanned(p.name))
        # Not below My Creatures, where players keep creatures out of the way on purpose.
        for folder in self._installation.read_folders(self._profile.addon_folder):
            below = (file for inner in subfolders(folder) for file in self._files_below(inner))
            yield from (path for path in below if suffix_of(path.name) in ADDON_SUFFIXES - {".rcb"})
        for kind in self._installation.searched:
            for folder in self._installation.read_folders(kind):
                if folder not in survey.addon_folders:
                    yield from (
                        p for p in survey.files_in(folder) if survey.is_scanned(p.name.lower())
                    )

    def _files_below(self, folder: Path) -> Iterator[Path]:
        if folder != self._draft.store.folder and not folder.is_symlink():
            yield from (file for file in files_under(folder) if isinstance(file, Path))

    def _examine(self, path: Path) -> Finding | None:
        suffix, kind = suffix_of(path.name), self._profile.folder_for(path.name)
        if path.name.lower().endswith(_BROKEN):
            return self._broken(path)
        if suffix in _ARCHIVES and self._profile.addon_folder is not Folder.MAIN:
            message = f"the game does not look inside {path.name}"
            remedy = f'cobsmith install "{path}"' if suffix == ".zip" else "extract and install it"
            return finding(MISPLACED_FILE, message, [path], remedy, fixed=False)
        if kind is not None and suffix not in ADDON_SUFFIXES:
            return self._loose_file(path, kind)
        if suffix == ".rcb" or _SET_ASIDE.search(suffix) or not self._could_be_addon(path):
            return None
        addon = self._open(path)
        return self._stray_addon(path, addon) if addon else None

    def _could_be_addon(self, path: Path) -> bool:
        if any(suffix in path.name.lower() for suffix in ADDON_SUFFIXES):
            return True
        try:
            with path.open("rb") as stream:
                return stream.read(4) in (b"PRAY", b"cob2")
        except OSError:
            return False

    def _loose_file(self, path: Path, kind: Folder) -> Finding | None:
        if self._survey.copies(kind, path.name) or name_key(path.name) in self._survey.packers:
            return None
        among_stock = path.parent in self._installation.read_folders(Folder.MAIN)
        if among_stock and not any(needs(r.addon, path.name) for r in self._survey.residents):
            return None
        name = naming.loose_name(path.name, kind, self._installation)
        target = self._installation.write_folder(kind) / name
        fixed = move(self._owners, path, target, "where the game looks for it")
        message = f"the game looks for {path.name} only in {kind.value}"
        return finding(MISPLACED_FILE, message, [path], "move it there", fixed=fixed)

    def _stray_addon(self, path: Path, addon: AddOn) -> Finding | None:
        self.strays.append(addon)
        if not suits(addon, self._installation):
            return self._for_other_game(path, addon)
        if self._version_in_place(addon):
            return None
        kind = naming.addon_folder(addon, self._installation)
        folder = self._installation.write_folder(kind)
        if path.parent in self._survey.addon_folders:
            message = f"the game does not look at {path.name}, because of how its name ends"
        else:
            where = "its main folder" if kind is Folder.MAIN else kind.value
            message = f"the game looks for add-ons in {where} itself, and not in {path.parent.name}"
        target = self._free_place(folder, naming.addon_name(addon, path.name))
        on_purpose = _SET_ASIDE.search(path.parent.name) and path.parent.parent == folder
        fixed = not on_purpose and self._bring_in(path, addon, target)
        remedy = f"make it {self._installation.shown(target)}"
        return finding(MISPLACED_FILE, message, [path], remedy, fixed=fixed)

    def _for_other_game(self, path: Path, addon: AddOn) -> Finding:
        message = f"{path.name} is for {titles(games_for(addon))}, not for {self._profile.title}"
        return finding(OTHER_GAME, message, [path], "install it in that game", fixed=False)

    def _broken(self, path: Path) -> Finding:
        original = path.with_name(path.name[: -len(_BROKEN)])
        message = f"the game could not read {original.name}, and renamed it"
        addon = self._open(path)
        if addon:
            self.strays.append(addon)
        replaced = any(resident.path == original for resident in self._survey.residents)
        if replaced and self._is_spare(original, addon):
            fixed = self._draft.can_change(path)
            if fixed:
                self._draft.remove(path, f"there is a good {original.name} beside it")
            remedy = "delete it, since a good copy is beside it"
        elif addon and not any(warning.at.block for warning in addon.warnings):
            target = self._free_place(path.parent, original.name)
            fixed = not self._version_in_place(addon) and self._bring_in(path, addon, target)
            remedy = "it is intact, so close the game and give it back its name"
        else:
            fixed, remedy = False, "it is damaged: download it again, or try unpack --salvage"
        return finding(DETECTED_BROKEN, message, [path], remedy, fixed=fixed)

    def _is_spare(self, original: Path, addon: AddOn | None) -> bool:
        """What has taken its name may be another add-on. A creature cannot be downloaded again."""
        if self._profile.folder_for(original.name) is Folder.MY_CREATURES:
            return False
        return addon is None or self._version_in_place(addon)

    def _open(self, path: Path) -> AddOn | None:
        """Only an add-on whose every block can be read."""
        try:
            addon = open_addon(path, limits=self._survey.limits)
            summarise(addon)
        except (CobsmithError, OSError):
            return None
        return addon

    def _version_in_place(self, addon: AddOn) -> bool:
        summary = summarise(addon)
        brought_in = any(replaces(summary, other) for other in self._brought_in)
        return brought_in or bool(self._survey.versions_of(summary))

    def _free_place(self, folder: Path, name: str) -> Path:
        names = self._draft.names(folder)
        hidden = not self._installation.game.is_classic and naming.hider(name, names)
        taken = name_key(name) in map(name_key, names)
        return folder / (naming.free_name(name, names) if hidden or taken else name)

    def _bring_in(self, path: Path, addon: AddOn, target: Path) -> bool:
        if not move(self._owners, path, target, "where the game looks for it"):
            return False
        self._brought_in.append(summarise(addon))
        for rcb in self._survey.named(path.parent, f"{split_suffix(path.name)[0]}.rcb")[:1]:
            move(self._owners, rcb, target.with_suffix(".rcb"), "beside its COB")
        return True
