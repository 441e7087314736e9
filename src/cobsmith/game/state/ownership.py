"""Which packages own each file, and what was there before them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.files.names import name_key
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.fingerprint import Fingerprint
from cobsmith.game.ledger.records import FileRole, OwnedFile, Package

FileKey = tuple[Path, str]


def file_key(path: Path) -> FileKey:
    return path.parent, name_key(path.name)


class Owners:
    """The packages as the ledger will have them, indexed by file."""

    def __init__(self, packages: Mapping[int, Package], changes: ChangeSet) -> None:
        self.packages: dict[int, Package] = {}
        """Packages may be taken out directly, but new files must go through `store`."""
        self._changes = changes
        self._numbers: dict[FileKey, set[int]] = {}
        self._last_number = max(packages, default=0)
        for number, package in packages.items():
            self.store(number, package)

    def add(self, package: Package) -> int:
        self._last_number += 1
        self.store(self._last_number, package)
        return self._last_number

    def store(self, number: int, package: Package) -> None:
        self.packages[number] = package
        for owned in package.files:
            self._numbers.setdefault(file_key(owned.path), set()).add(number)

    def grant(self, number: int, owned: OwnedFile) -> None:
        package = self.packages[number]
        self.store(number, package._replace(files=(*package.files, owned)))

    def amend(self, number: int, old: OwnedFile, new: OwnedFile | None) -> None:
        package = self.packages[number]
        files = (new if owned == old else owned for owned in package.files)
        self.store(number, package._replace(files=tuple(filter(None, files))))

    def take_over(self, number: int, path: Path, role: FileRole, new: Fingerprint) -> None:
        """Record that the package is about to have `new` at `path`, whatever it had there."""
        owned, package = OwnedFile(path, role, new, self.original(path)), self.packages[number]
        others = (f for f in package.files if file_key(f.path) != file_key(path))
        self.store(number, package._replace(files=(*others, owned)))

    def records_of(self, path: Path) -> list[tuple[int, OwnedFile]]:
        """Each package's record of the file, with the package's number, oldest first."""
        key, packages = file_key(path), self.packages
        numbers = sorted(n for n in self._numbers.get(key, ()) if n in packages)
        return [(n, f) for n in numbers for f in packages[n].files if file_key(f.path) == key]

    def current_records_of(self, path: Path) -> list[tuple[int, OwnedFile]]:
        """The records whose content is what `path` holds."""
        records, holds = self.records_of(path), self._changes.holds
        return [(n, f) for n, f in records if f.fingerprint and holds(path, f.fingerprint)]

    def holders(self, path: Path) -> list[Package]:
        """The packages whose content is what `path` holds."""
        return [self.packages[number] for number, _ in self.current_records_of(path)]

    def package_of(self, path: Path) -> int | None:
        """The number of the package that installed the add-on file at `path`."""
        records = reversed(self.records_of(path))
        return next((n for n, f in records if f.role is FileRole.ADDON and f.fingerprint), None)

    def origin_of(self, path: Path) -> str:
        """The add-on's file name, after its download's name if cobsmith installed it."""
        number = self.package_of(path)
        return path.name if number is None else f"{self.packages[number].download}/{path.name}"

    def is_gone(self, package: Package) -> bool:
        """Whether its add-on has been uninstalled, or deleted by hand."""
        if package.addon_file is None:
            return package.uninstalled
        return not self._changes.digest(self._changes.spelt(package.addon_file.path))

    def original(self, path: Path, further: Iterable[OwnedFile] = ()) -> str | None:
        """The digest of what was at `path` before any package, going by `further` records too."""
        records = [*further, *(owned for _, owned in self.records_of(path))]
        written = [owned for owned in records if not owned.was_there]
        present = self._changes.digest(path)
        if present is None:
            return next((owned.before for owned in written if owned.before), None)
        return next(
            (f.before for f in written if self._changes.holds(path, f.fingerprint)), present
        )

    def before_displacing(self, path: Path) -> None:
        """Record the very bytes that will be backed up, since the game may have converted them."""
        present = self._changes.digest(path)
        for number, owned in self.current_records_of(path):
            if present and owned.fingerprint:
                before = present if owned.was_there else owned.before
                fingerprint = owned.fingerprint._replace(digest=present)
                self.amend(number, owned, owned._replace(fingerprint=fingerprint, before=before))


def is_needed(addon: AddOn, owned: OwnedFile) -> bool:
    return owned.role in (FileRole.LOOSE, FileRole.UNPACKED) and addon.needs(owned.path.name)
