"""Building one package: putting its files in the draft, and taking over from its old version.

An upgrade inherits the old package's claims, so uninstalling the last version still leads back to
the game as it was before the first.
"""

from collections.abc import Sequence
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.game.ledger.changeset import Content
from cobsmith.game.ledger.records import FileRole, Fingerprint, OwnedFile
from cobsmith.game.state.ownership import FileKey, Owners, file_key, is_needed
from cobsmith.game.state.packed_files import PackedFile, needs, packed_files
from cobsmith.game.state.scan import GameScan, InstalledAddOn
from cobsmith.profiles.games import Folder

_REFRESHED = "the game unpacked this from the old version, and would never update it"
_LEFT_BEHIND = "only the old version used it"


class PackageBuilder:
    def __init__(
        self,
        owners: Owners,
        survey: GameScan,
        old_versions: Sequence[InstalledAddOn],
        old_packages: Sequence[int],
    ) -> None:
        self._owners = owners
        self._draft = owners.draft
        self._survey = survey
        self._olds = old_versions
        self._old_files = [path for old in old_versions for path in (old.path, old.rcb) if path]
        self._inherited: dict[FileKey, OwnedFile] = {}
        for number in sorted(old_packages):
            self._inherited |= {
                file_key(c.path): c for c in self._draft.packages.pop(number).claims
            }
        self._claims: dict[FileKey, OwnedFile] = {}
        self.displaced: list[Path] = []
        """Files in the way that are not known to be the old version's."""
        self.removed: list[Path] = []
        """Unpacked files that only the old version had."""

    def place(self, path: Path, role: FileRole, content: Content, reason: str) -> None:
        """Write a file, unless the same is there already."""
        in_the_way = self._draft.digest(path) and not self._draft.holds(path, content.stamp)
        if in_the_way and role is not FileRole.ARCHIVED and not self._is_replaceable(path, role):
            self.displaced.append(path)
        self._claim(path, role, content.stamp)
        if not self._draft.holds(path, content.stamp):
            self._owners.before_displacing(path)
            self._draft.put(path, content, reason)

    def hold(self, path: Path) -> None:
        """Leave a file as it is, and keep any claim that the old version had on it."""
        self.place(path, FileRole.ADDON, self._draft.content(path.name, path.read_bytes), "")

    def expect(self, packed: PackedFile) -> None:
        """Claim a file that the game will unpack, and refresh any copy that would stop it."""
        draft = self._draft
        target = draft.place(draft.installation.write_folder(packed.folder), packed.name)
        if file_key(target) in self._claims:
            return
        content = draft.content(packed.name, packed.asset.read)
        for copy in self._survey.copies(packed.folder, packed.name):
            if copy == target or draft.holds(copy, content.stamp) or not self._is_replaceable(copy):
                continue
            if draft.can_change(copy):
                self.place(copy, FileRole.UNPACKED, content, _REFRESHED)
            elif not draft.digest(target):  # In a docked game's folder, which is searched later.
                self.place(target, FileRole.UNPACKED, content, f"to be found before the old {copy}")
        if file_key(target) not in self._claims:
            self._expect_at(target, packed, content)

    def finish(self, addon: AddOn | None) -> tuple[OwnedFile, ...]:
        """Deal with what the old version leaves behind, and give the new package's claims."""
        for path in self._old_files:
            if file_key(path) not in self._claims and self._draft.digest(path):
                self._take_away(path, FileRole.ADDON, "the old version")
        if addon is not None:
            self._retire_catalogues(addon)
        others = self._others()
        for key, claim in self._inherited.items():
            if key in self._claims:
                continue
            lasting = claim.role in (FileRole.LOOSE, FileRole.ARCHIVED) or claim.stamp is None
            if lasting or (addon is not None and is_needed(addon, claim)):
                self._claims[key] = claim
                continue
            other_user = self._owners.let_go(claim, _LEFT_BEHIND, others)
            if other_user:
                self._claims[key] = claim
            elif claim.role is FileRole.UNPACKED and self._draft.changes(claim.path):
                self.removed.append(claim.path)
        return tuple(self._claims.values())

    def _expect_at(self, target: Path, packed: PackedFile, content: Content) -> None:
        draft = self._draft
        if not draft.digest(target) or draft.holds(target, content.stamp):
            self._claim(target, FileRole.UNPACKED, content.stamp)
        elif draft.can_change(target) and self._is_replaceable(target):
            self.place(target, FileRole.UNPACKED, content, _REFRESHED)
        elif packed.declared and draft.can_change(target) and self._is_unaccounted_for(target):
            self.place(
                target, FileRole.UNPACKED, content, "the game would keep the one that is there"
            )
        else:
            # The file is the game's or another add-on's, and stays. The rules report the clash.
            self._claim(target, FileRole.UNPACKED, content.stamp)

    def _claim(self, path: Path, role: FileRole, stamp: Fingerprint | None) -> None:
        prior = self._inherited.get(file_key(path))
        before = self._owners.original(path, [prior] if prior else [])
        untouched = before == self._draft.digest(path)
        if stamp and before and untouched and self._draft.holds(path, stamp):
            stamp = stamp._replace(digest=before)  # It was there, if perhaps converted.
        self._claims[file_key(path)] = OwnedFile(path, role, stamp, before)

    def _take_away(self, path: Path, role: FileRole, reason: str) -> None:
        self._claim(path, role, None)
        self._draft.remove(path, reason)

    def _retire_catalogues(self, addon: AddOn) -> None:
        """A renamed catalogue repeats the old one's tags, and then the game will not start."""
        installation = self._draft.installation
        if not any(p.folder is Folder.CATALOGUE for p in packed_files(addon, installation)):
            return
        for old in self._olds:
            for packed in packed_files(old.addon, installation):
                if packed.folder is Folder.CATALOGUE and not needs(addon, packed.name):
                    for path in self._survey.copies(packed.folder, packed.name):
                        free = file_key(path) not in self._claims and self._draft.can_change(path)
                        if free and self._is_replaceable(path):
                            self._take_away(path, FileRole.UNPACKED, _LEFT_BEHIND)

    def _is_replaceable(self, path: Path, role: FileRole = FileRole.UNPACKED) -> bool:
        """Whether the file is the old version's alone, or left over from an add-on that is gone."""
        if path in self._old_files:
            return True
        holders, packers = self._owners.holders(path), self._survey.unpackers(path)
        if self._draft.changes(path) or not all(map(self._owners.is_gone, holders)):
            return False
        if any(packer not in self._olds for packer in packers):
            return False
        prior = self._inherited.get(file_key(path))
        if prior and not prior.was_there and self._draft.holds(path, prior.stamp):
            return True
        if self._survey.stock.is_stock(path):
            return False
        if holders or packers:
            return True
        # A loose file is meant to be copied over what is there. The game never does that.
        if role is FileRole.UNPACKED and self._may_be_the_games(path):
            return False
        return self._came_with_old_version(path)

    def _may_be_the_games(self, path: Path) -> bool:
        return self._survey.stock.may_be_stock(path) or self._survey.is_of_unknown_origin(path)

    def _came_with_old_version(self, path: Path) -> bool:
        """For a loose file that was copied in by hand, all there is to go by is who uses it."""
        if self._inherited or not any(needs(old.addon, path.name) for old in self._olds):
            return False
        return not any(needs(other.addon, path.name) for other in self._others())

    def _is_unaccounted_for(self, path: Path) -> bool:
        owned = self._owners.holders(path) or self._survey.unpackers(path)
        return not (owned or self._survey.stock.is_stock(path))

    def _others(self) -> list[InstalledAddOn]:
        changes = self._draft.changes
        return [r for r in self._survey.residents if r not in self._olds and not changes(r.path)]
