"""What is in a game's folders now. Each folder is listed once, and each add-on is opened once."""

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import rcb_name
from cobsmith.addon.load.open import attach_rcb, parse_addon
from cobsmith.claims.records import Summary
from cobsmith.claims.versions import plain_name, plain_names, replaces
from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.names import locate, name_key, names_in
from cobsmith.files.reading import open_bytes
from cobsmith.files.walk import Unreadable, is_clutter
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.fingerprint import is_same_content
from cobsmith.game.paths import is_folder, subfolders
from cobsmith.game.state.analyses import summary_of
from cobsmith.game.state.filenames import is_hidden, is_hiding_folder
from cobsmith.game.state.packed_files import PackedFile, packed_files
from cobsmith.game.state.stock import StockSigns
from cobsmith.limits import Limits
from cobsmith.profiles.games import Folder
from cobsmith.progress import Progress, tracked


class InstalledAddOn(NamedTuple):
    """An add-on in a folder where the game looks for add-ons."""

    path: Path
    addon: AddOn
    rcb: Path | None


class PackedFileOwner(NamedTuple):
    installed: InstalledAddOn
    packed: PackedFile


class GameScan:
    def __init__(self, installation: Installation, limits: Limits, progress: Progress) -> None:
        self._installation = installation
        self._limits = limits
        self._progress = progress
        self.stock = StockSigns(installation)
        self.addons: list[InstalledAddOn] = []
        """The add-ons that the game sees."""
        self.disabled: list[InstalledAddOn] = []
        self.unreadable: list[Unreadable] = []
        self._listings: dict[Path, dict[str, list[Path]]] = {}
        self._summaries: dict[Path, Summary | None] = {}
        self._sources: dict[Path, list[PackedFileOwner]] = {}
        hiding = [f for top in self.addon_folders for f in subfolders(top) if is_hiding_folder(f)]
        self.disabled_files = self._scanned_in(hiding)
        """The files of the disabled add-ons, whether or not they can be read."""
        paths = [*self._scanned_in(self.addon_folders), *self.disabled_files]
        for path in tracked(paths, progress):
            is_disabled = path.parent in hiding
            try:
                (self.disabled if is_disabled else self.addons).append(self._open(path))
            except (CobsmithError, OSError) as error:
                if not is_disabled:
                    self.unreadable.append(Unreadable(str(path), as_error(error, str(path))))

    @property
    def all_addons(self) -> list[InstalledAddOn]:
        """The add-ons that the game sees, and then the disabled add-ons."""
        return [*self.addons, *self.disabled]

    def _scanned_in(self, folders: list[Path]) -> list[Path]:
        return [path for f in folders for path in self.files_in(f) if self.is_scanned(path.name)]

    @cached_property
    def addon_folders(self) -> list[Path]:
        kinds = (self._installation.game.profile.addon_folder, Folder.MY_CREATURES)
        return list(
            dict.fromkeys(p for kind in kinds for p in self._installation.read_folders(kind))
        )

    def is_scanned(self, name: str) -> bool:
        """Whether the game opens a file of this name when it looks for add-ons."""
        suffixes = self._installation.game.profile.scanned_suffixes
        return (name if self._installation.case_sensitive else name.lower()).endswith(suffixes)

    def files_in(self, folder: Path) -> list[Path]:
        return [path for spellings in self._listing(folder).values() for path in spellings]

    def all_files(self) -> Iterator[Path]:
        """What lies in the folders that the game searches, and in each world's own."""
        return (p for folders in self._folders.values() for f in folders for p in self.files_in(f))

    def named(self, folder: Path, name: str) -> list[Path]:
        """The files of this name in any letter case. Only Linux can have several."""
        return self._listing(folder).get(name_key(name), [])

    def copies(self, kind: Folder, name: str) -> list[Path]:
        """The files that the game would take for `name`: in shared folders, then in worlds."""
        found = [path for folder in self._folders[kind] for path in self.named(folder, name)]
        return [p for p in found if p.name == name or not self._installation.case_sensitive]

    def _is_unpacked_from(self, path: Path, packed: PackedFile) -> bool:
        """Whether the file at `path` is what the game would make of the packed file."""
        try:
            return is_same_content(path.read_bytes(), packed.asset.read(), self._limits)
        except (CobsmithError, OSError):
            return False

    def summary(self, installed: InstalledAddOn) -> Summary | None:
        """None for an add-on with a damaged block."""
        if installed.path not in self._summaries:
            try:
                self._summaries[installed.path] = summary_of(installed.addon)
            except CobsmithError:
                self._summaries[installed.path] = None
        return self._summaries[installed.path]

    def summaries(self, addons: Collection[InstalledAddOn]) -> list[Summary]:
        """Without the damaged add-ons. Making many summaries is slow, so it counts as progress."""
        new = [each for each in addons if each.path not in self._summaries]
        for installed in tracked(new, self._progress):
            self.summary(installed)
        return list(filter(None, map(self.summary, addons)))

    def versions_of(self, summary: Summary, *, with_disabled: bool = False) -> list[InstalledAddOn]:
        """The installed add-ons that the summarised add-on would take the place of."""
        akin = {a.path: a for name in plain_names(summary) for a in self._by_name.get(name, ())}
        return [
            installed
            for _, installed in sorted(akin.items(), key=lambda pair: (is_hidden(pair[0]), pair[0]))
            if with_disabled or not is_hidden(installed.path)
            if (old := self.summary(installed)) and replaces(summary, old)
        ]

    @cached_property
    def _by_name(self) -> dict[str, list[InstalledAddOn]]:
        index: dict[str, list[InstalledAddOn]] = {}
        for installed in self.all_addons:
            for name in (installed.path.stem, *(item.name for item in installed.addon.items)):
                index.setdefault(plain_name(name), []).append(installed)
        return index

    def unpackers(self, path: Path) -> list[InstalledAddOn]:
        """The add-ons, disabled or not, that the file at `path` could have been unpacked from."""
        return [source.installed for source in self.sources_of(path)]

    def sources_of(self, path: Path) -> list[PackedFileOwner]:
        """The packed files that the file at `path` could have been unpacked from."""
        if path not in self._sources:
            key = name_key(path.name)
            packers = (*self.packers.get(key, ()), *self._disabled_packers.get(key, ()))
            self._sources[path] = [p for p in packers if self._is_unpacked_from(path, p.packed)]
        return self._sources[path]

    @cached_property
    def packers(self) -> dict[str, list[PackedFileOwner]]:
        """For each file name, the enabled add-ons that hold such a file."""
        return self._packers_among(self.addons)

    @cached_property
    def _disabled_packers(self) -> dict[str, list[PackedFileOwner]]:
        return self._packers_among(self.disabled)

    def _packers_among(self, addons: list[InstalledAddOn]) -> dict[str, list[PackedFileOwner]]:
        index: dict[str, list[PackedFileOwner]] = {}
        for installed in addons:
            for packed in packed_files(installed.addon, self._installation):
                owner = PackedFileOwner(installed, packed)
                index.setdefault(name_key(packed.name), []).append(owner)
        return index

    def is_of_unknown_origin(self, path: Path) -> bool:
        """Whether a file with no sign of being stock may be so all the same."""
        return self.stock.leaves_no_sign(path) or name_key(path.name) in self._taken_for_granted

    @cached_property
    def _taken_for_granted(self) -> set[str]:
        """The files that some add-on lists but does not pack, which is how it uses a stock file."""
        return {name for a in self.addons for name in _listed_but_not_packed(a.addon)}

    @cached_property
    def _folders(self) -> dict[Folder, list[Path]]:
        installation = self._installation
        worlds = [w for top in installation.read_folders(Folder.MY_WORLDS) for w in subfolders(top)]
        return {
            kind: [*installation.read_folders(kind), *_within(worlds, kind)]
            for kind in installation.searched
        }

    def _listing(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            for name in names_in(folder):
                if not is_clutter(name) and (folder / name).is_file():
                    listing.setdefault(name_key(name), []).append(folder / name)
        return self._listings[folder]

    def _open(self, path: Path) -> InstalledAddOn:
        addon = parse_addon(open_bytes(path, self._limits), str(path), self._limits)
        rcbs = self.named(path.parent, rcb_name(path.name)) if addon.takes_rcb else []
        if rcbs:
            attach_rcb(addon, open_bytes(rcbs[0], self._limits), str(rcbs[0]))
        return InstalledAddOn(path, addon, next(iter(rcbs), None))


def _within(worlds: list[Path], kind: Folder) -> Iterator[Path]:
    return filter(is_folder, (locate(world, kind.value) for world in worlds))


def _listed_but_not_packed(addon: AddOn) -> set[str]:
    listed = {name_key(each.name) for agent in addon.agents for each in agent.dependencies}
    return listed - {name_key(asset.name) for asset in addon.assets}
