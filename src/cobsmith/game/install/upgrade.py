"""Building a package: planning its files, and taking over from its old version.

An upgrade inherits the old package's records, so uninstalling the last version still leads back to
the game as it was before the first.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.files.names import name_key
from cobsmith.game.install.parcels import Parcel
from cobsmith.game.install.uninstall import let_go
from cobsmith.game.ledger.changeset import FileContent
from cobsmith.game.ledger.fingerprint import Fingerprint
from cobsmith.game.ledger.records import FileRole, OwnedFile
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.ownership import FileKey, file_key, is_needed
from cobsmith.game.state.packed_files import PackedFile, packed_files
from cobsmith.game.state.scan import InstalledAddOn
from cobsmith.profiles.games import Folder

_REFRESHED = "the game unpacked this from the old version, and would never update it"
_NEVER_UNPACKED = "the game would keep the one that is there"
_MOVED = "it has another name now"
_LEFT_BEHIND = "only the old version used it"


class PackageBuilder:
    def __init__(
        self, game: OpenGame, old_versions: Sequence[InstalledAddOn], old_packages: Sequence[int]
    ) -> None:
        self._game = game
        self._owners, self._changes, self._scan = game.owners, game.changes, game.scan
        self._olds = old_versions
        self._old_files = [path for old in old_versions for path in (old.path, old.rcb) if path]
        packages = [game.owners.packages.pop(number) for number in sorted(old_packages)]
        self._inherited = {file_key(f.path): f for package in packages for f in package.files}
        self._files: dict[FileKey, OwnedFile] = {}
        self.displaced: list[Path] = []
        """Files in the way that are not known to be the old version's."""
        self.removed: list[Path] = []
        """Unpacked files that only the old version had."""

    def place(self, path: Path, role: FileRole, content: FileContent, reason: str) -> None:
        """Write a file, unless the same is there already."""
        is_new = not self._changes.holds(path, content.fingerprint)
        in_the_way = is_new and self._changes.digest(path) and role is not FileRole.ARCHIVED
        if in_the_way and not self._is_replaceable(path, role):
            self.displaced.append(path)
        self._own(path, role, content.fingerprint)
        if is_new:
            self._owners.before_displacing(path)
            self._changes.put(path, content, reason)

    def hold(self, path: Path) -> None:
        """Leave a file as it is, and keep any record that the old version had of it."""
        self.place(path, FileRole.ADDON, self._changes.content(path.name, path.read_bytes), "")

    def expect(self, packed: PackedFile) -> None:
        """Record a file that the game will unpack, and refresh any copy that would stop it."""
        changes = self._changes
        target = changes.spelt(self._game.installation.write_folder(packed.folder) / packed.name)
        if file_key(target) in self._files:
            return
        content = changes.content(packed.name, packed.asset.read)
        for copy in self._scan.copies(packed.folder, packed.name):
            is_current = copy == target or changes.holds(copy, content.fingerprint)
            if is_current or not self._is_replaceable(copy):
                continue
            if changes.can_change(copy):
                self.place(copy, FileRole.UNPACKED, content, _REFRESHED)
            elif not changes.digest(target):  # The copy is a docked game's, and is found later.
                self.place(target, FileRole.UNPACKED, content, f"to be found before the old {copy}")
        if file_key(target) not in self._files:
            self._expect_at(target, packed, content)

    def give_up(self, names: Collection[str], batch: Sequence[Parcel]) -> None:
        """Clear the old version's content out of the names that moves have left to its rivals."""
        for key, owned in list(self._inherited.items()):
            if owned.role is FileRole.LOOSE and owned.fingerprint and key[1] in names:
                let_go(self._game, self._inherited.pop(key), _MOVED, ())
        for old in self._olds if names else ():
            for packed in packed_files(old.addon, self._game.installation):
                if name_key(packed.name) in names:
                    self._hand_over(old, packed, batch)

    def _hand_over(self, old: InstalledAddOn, packed: PackedFile, batch: Sequence[Parcel]) -> None:
        """A world does not load without its sprites, so a rival's copy goes in at once."""
        scan, changes, key = self._scan, self._changes, name_key(packed.name)
        changing = [each for parcel in batch for each in parcel.olds]
        leaving = [each for parcel in batch if key in parcel.vacated for each in parcel.olds]
        heir = next((p for p in scan.packers.get(key, ()) if p.installed not in changing), None)
        for path in scan.copies(packed.folder, packed.name):
            sources = scan.unpackers(path)
            is_its_alone = old in sources and all(source in leaving for source in sources)
            if not is_its_alone or changes.alters(path) or not changes.can_change(path):
                continue
            if heir is None:
                self._take_away(path, FileRole.UNPACKED, _MOVED)
                continue
            content = changes.content(packed.name, heir.packed.asset.read)
            self._own(path, FileRole.UNPACKED, content.fingerprint)
            changes.put(
                path, content, f"the one in {heir.installed.path.name}, which keeps the name"
            )
            if self._files[file_key(path)].before is None:  # There is nothing to put back.
                self._inherited.pop(file_key(path), None)
                del self._files[file_key(path)]

    def finish(self, addon: AddOn | None, old: str = "the old version") -> tuple[OwnedFile, ...]:
        """Deal with what the old version leaves behind, and give the new package's files.

        `old` is what the plan calls the old version's own file.
        """
        for path in self._old_files:
            if file_key(path) not in self._files and self._changes.digest(path):
                self._take_away(path, FileRole.ADDON, old)
        if addon is not None:
            self._retire_catalogues(addon)
        others = self._others()
        for key, owned in self._inherited.items():
            if key in self._files:
                continue
            lasting = owned.role in (FileRole.LOOSE, FileRole.ARCHIVED) or owned.fingerprint is None
            lasting |= bool(owned.before) and any(
                u in others for u in self._scan.unpackers(owned.path)
            )
            needed = lasting or (addon is not None and is_needed(addon, owned))
            if needed or let_go(self._game, owned, _LEFT_BEHIND, others):
                self._files[key] = owned
            elif owned.role is FileRole.UNPACKED and self._changes.alters(owned.path):
                self.removed.append(owned.path)
        return tuple(self._files.values())

    def _expect_at(self, target: Path, packed: PackedFile, content: FileContent) -> None:
        changes = self._changes
        differs = changes.digest(target) and not changes.holds(target, content.fingerprint)
        in_the_way = differs and changes.can_change(target)
        if in_the_way and self._is_replaceable(target):
            self.place(target, FileRole.UNPACKED, content, _REFRESHED)
        elif in_the_way and packed.declared and self._is_unaccounted_for(target):
            self.place(target, FileRole.UNPACKED, content, _NEVER_UNPACKED)
        else:
            # A different file is the game's or another add-on's, and stays. The rules report it.
            self._own(target, FileRole.UNPACKED, content.fingerprint)

    def _own(self, path: Path, role: FileRole, fingerprint: Fingerprint | None) -> None:
        prior = self._inherited.get(file_key(path))
        before = self._owners.original(path, [prior] if prior else [])
        untouched = before == self._changes.digest(path)
        if fingerprint and before and untouched and self._changes.holds(path, fingerprint):
            fingerprint = fingerprint._replace(digest=before)  # It was there, if perhaps converted.
        self._files[file_key(path)] = OwnedFile(path, role, fingerprint, before)

    def _take_away(self, path: Path, role: FileRole, reason: str) -> None:
        self._own(path, role, None)
        self._changes.remove(path, reason)

    def _retire_catalogues(self, addon: AddOn) -> None:
        """A renamed catalogue repeats the old one's tags, and then the game will not start."""
        installation = self._game.installation
        if not any(p.folder is Folder.CATALOGUE for p in packed_files(addon, installation)):
            return
        for old in self._olds:
            for packed in packed_files(old.addon, installation):
                if packed.folder is Folder.CATALOGUE and not addon.needs(packed.name):
                    for path in self._scan.copies(packed.folder, packed.name):
                        free = file_key(path) not in self._files and self._changes.can_change(path)
                        if free and self._is_replaceable(path):
                            self._take_away(path, FileRole.UNPACKED, _LEFT_BEHIND)

    def _is_replaceable(self, path: Path, role: FileRole = FileRole.UNPACKED) -> bool:
        """Whether the file is the old version's alone, or left over from an add-on that is gone."""
        if path in self._old_files:
            return True
        holders, packers = self._owners.holders(path), self._scan.unpackers(path)
        if self._changes.alters(path) or not all(map(self._owners.is_gone, holders)):
            return False
        if any(packer not in self._olds for packer in packers):
            return False
        prior = self._inherited.get(file_key(path))
        if prior and not prior.was_there and self._changes.holds(path, prior.fingerprint):
            return True
        if self._scan.stock.is_stock(path):
            return False
        if holders or packers:
            return True
        # A loose file is meant to be copied over what is there. The game never does that.
        if role is FileRole.UNPACKED and self._may_be_the_games(path):
            return False
        return self._came_with_old_version(path)

    def _may_be_the_games(self, path: Path) -> bool:
        return self._scan.stock.may_be_stock(path) or self._scan.is_of_unknown_origin(path)

    def _came_with_old_version(self, path: Path) -> bool:
        """For a loose file that was copied in by hand, all there is to go by is who uses it."""
        if self._inherited or not any(old.addon.needs(path.name) for old in self._olds):
            return False
        return not any(other.addon.needs(path.name) for other in self._others())

    def _is_unaccounted_for(self, path: Path) -> bool:
        owned = self._owners.holders(path) or self._scan.unpackers(path)
        return not (owned or self._scan.stock.is_stock(path))

    def _others(self) -> list[InstalledAddOn]:
        addons = self._game.untouched_addons(with_disabled=True)
        return [other for other in addons if other not in self._olds]
