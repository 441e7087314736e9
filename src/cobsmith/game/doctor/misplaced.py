"""Files in the game's folders that the game does not see, because of their place or name."""

from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import is_rcb, rcb_name
from cobsmith.addon.load.open import open_addon
from cobsmith.addon.load.scan import Found, scan
from cobsmith.addon.load.sniff import ADDON_SUFFIXES, FileType, sniff
from cobsmith.claims.age import Age, age_of
from cobsmith.claims.records import Summary
from cobsmith.claims.versions import recency, replaces
from cobsmith.diagnostics import Severity
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, suffix_of
from cobsmith.files.walk import disk_entry
from cobsmith.game.doctor.fixes import finding, move
from cobsmith.game.doctor.subfolders import SET_ASIDE, Subfolders
from cobsmith.game.state import filenames
from cobsmith.game.state.analyses import summary_of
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
    its folder is named as if it were put aside on purpose. An add-on's loose sprites, sounds and
    catalogues move with it. A version that may be newer than the version in place is reported, and
    left for the player to install.""",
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
_ARCHIVES = (".zip", ".rar", ".7z")


class MisplacedFiles:
    def __init__(self, game: OpenGame) -> None:
        self._game = game
        self._changes, self._scan = game.changes, game.scan
        self._installation = game.installation
        self._profile = game.installation.game.profile
        self._below = Subfolders(game)
        self.strays: list[AddOn] = []
        """The add-ons that the game does not see."""
        self._brought_in: dict[Path, AddOn] = {}
        """By the path that each add-on is moved from."""
        self._summaries: list[Summary] = []

    def findings(self) -> Iterator[Finding]:
        # Of several versions that are all out of place, the first is brought in.
        for path in sorted(dict.fromkeys(self._suspects()), key=self._recency, reverse=True):
            if not self._changes.alters(path) and (found := self._check(path)):
                yield found
        yield from self._stranded_files()
        for path, addon, _ in self._scan.addons:
            if not suits(addon, self._installation):
                yield self._for_other_game(path, addon)

    def _suspects(self) -> Iterator[Path]:
        """Files in and below the folders for add-ons, and add-ons in the other folders."""
        for folder in self._scan.addon_folders:
            yield from (p for p in self._scan.files_in(folder) if not self._scan.is_scanned(p.name))
        yield from self._below.addons
        for kind in self._installation.searched:
            for folder in self._installation.read_folders(kind):
                if folder not in self._scan.addon_folders:
                    files = self._scan.files_in(folder)
                    yield from (path for path in files if self._scan.is_scanned(path.name.lower()))

    def _recency(self, path: Path) -> tuple[object, ...]:
        return recency(self._installation.shown(path))

    def _check(self, path: Path) -> Finding | None:
        suffix, kind = suffix_of(path.name), self._profile.folder_for(path.name)
        if path.name.lower().endswith(_BROKEN):
            return self._broken(path)
        if suffix in _ARCHIVES and self._profile.addon_folder is not Folder.MAIN:
            if suffix == ".zip" and self._is_installed(path):
                return None
            message = f"the game does not look inside {path.name}"
            install = by(Means.INSTALL, "install it", path=path)
            remedy = install if suffix == ".zip" else "extract and install it"
            return finding(MISPLACED_FILE, message, [path], remedy, fixed=False)
        if kind is not None and suffix not in ADDON_SUFFIXES:
            return self._loose_file(path, kind)
        if is_rcb(path.name) or SET_ASIDE.search(suffix) or not self._could_be_addon(path):
            return None
        addon = self._open(path)
        return self._stray_addon(path, addon) if addon else None

    def _is_installed(self, archive: Path) -> bool:
        owners = self._game.owners
        if any(
            archive.name in (p.download, p.exported_set) and not owners.is_gone(p)
            for p in owners.packages.values()
        ):
            return True
        members = scan([archive], self._game.limits)
        addons = [m.addon for m in members if isinstance(m, Found) and m.addon and m.addon.agents]
        held = {installed.addon.source[:] for installed in self._scan.addons} if addons else set()
        return bool(addons) and all(addon.source[:] in held for addon in addons)

    def _stranded_files(self) -> Iterator[Finding]:
        """The loose files in subfolders that go with an add-on that is in place or brought in."""
        packed = {name_key(a.name) for addon in self._brought_in.values() for a in addon.assets}
        # Of files that share a name, the copy that lay with an add-on is moved.
        for path in sorted(self._below.files, key=self._came_along, reverse=True):
            kind = self._profile.folder_for(path.name)
            if kind is None or suffix_of(path.name) in ADDON_SUFFIXES:
                continue
            if name_key(path.name) in packed or self._changes.alters(self._place_for(path, kind)):
                continue
            copies, came_along = self._scan.copies(kind, path.name), self._came_along(path)
            if copies and came_along and copies[0].read_bytes() != path.read_bytes():
                message = f"{path.name} stays behind, since {kind.value} has another of that name"
                advice = "to put it in the other file's place, install it"
                remedy = by(Means.INSTALL, advice, path=path)
                yield finding(MISPLACED_FILE, message, [path, copies[0]], remedy, fixed=False)
            elif not copies and (came_along or self._is_wanted(path)):
                yield from filter(None, [self._loose_file(path, kind)])

    def _came_along(self, path: Path) -> bool:
        """Whether the file lay with an add-on that is brought in, in a folder of their own."""
        download = self._below.download_of(path)
        return download is not None and download in map(self._below.download_of, self._brought_in)

    def _is_wanted(self, path: Path) -> bool:
        addons = [*(installed.addon for installed in self._scan.addons), *self._brought_in.values()]
        return not self._below.is_set_aside(path) and any(
            addon.needs(path.name) for addon in addons
        )

    def _place_for(self, path: Path, kind: Folder) -> Path:
        name = filenames.loose_name(path.name, kind, self._installation)
        return self._installation.write_folder(kind) / name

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
        fixed = move(self._game, path, self._place_for(path, kind), "where the game looks for it")
        message = f"the game looks for {path.name} only in {kind.value}"
        return finding(MISPLACED_FILE, message, [path], "move it there", fixed=fixed)

    def _stray_addon(self, path: Path, addon: AddOn) -> Finding | None:
        self.strays.append(addon)
        if not suits(addon, self._installation):
            return self._for_other_game(path, addon)
        if self._version_in_place(addon):
            return self._other_version(path, addon)
        kind = filenames.addon_folder(addon, self._installation)
        folder = self._installation.write_folder(kind)
        if path.parent in self._scan.addon_folders:
            message = f"the game does not look at {path.name}, because of how its name ends"
        else:
            where = "its main folder" if kind is Folder.MAIN else kind.value
            message = f"the game looks for add-ons in {where} itself, and not in {path.parent.name}"
        target = self._free_place(folder, filenames.addon_name(addon, path.name))
        fixed = not self._below.is_set_aside(path) and self._bring_in(path, addon, target)
        remedy = f"make it {self._installation.shown(target)}"
        return finding(MISPLACED_FILE, message, [path], remedy, fixed=fixed)

    def _other_version(self, path: Path, addon: AddOn) -> Finding | None:
        """Nothing is said of a copy, or of a version that is older or was put aside."""
        versions = self._scan.versions_of(summary_of(addon))
        is_copy = any(each.addon.source[:] == addon.source[:] for each in versions)
        if not versions or is_copy or self._below.is_set_aside(path):
            return None
        used, shown = versions[0].path, self._installation.shown(path)
        age = age_of(shown, self._game.owners.origin_of(used))
        if age is Age.OLDER:
            return None
        which = "a newer version" if age is Age.NEWER else "another version"
        in_use = self._installation.shown(used)
        message = f"{shown} is {which} of the add-on, but the game uses {in_use}"
        download = self._below.to_install(path)
        install = by(Means.INSTALL, "to use it instead, install it", path=download)
        found = finding(MISPLACED_FILE, message, [path, used], install, fixed=False)
        return found._replace(effect="the game goes on using the version that is in place")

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
            summary_of(addon)
        except (CobsmithError, OSError):
            return None
        return addon

    def _version_in_place(self, addon: AddOn) -> bool:
        summary = summary_of(addon)
        brought_in = any(replaces(summary, other) for other in self._summaries)
        return brought_in or bool(self._scan.versions_of(summary))

    def _free_place(self, folder: Path, name: str) -> Path:
        names = self._changes.names(folder)
        hidden = not self._installation.game.is_classic and filenames.hider(name, names)
        taken = name_key(name) in map(name_key, names)
        return folder / (filenames.free_name(name, names) if hidden or taken else name)

    def _bring_in(self, path: Path, addon: AddOn, target: Path) -> bool:
        if not move(self._game, path, target, "where the game looks for it"):
            return False
        self._brought_in[path] = addon
        self._summaries.append(summary_of(addon))
        if rcbs := self._scan.named(path.parent, rcb_name(path.name)):
            move(self._game, rcbs[0], target.with_name(rcb_name(target.name)), "beside its COB")
        return True
