"""Which packages own each file, and what was there before them."""

from bisect import insort
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.files.names import name_key
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.fingerprint import Fingerprint
from cobsmith.game.ledger.records import FileRole, OwnedFile, Package
from cobsmith.game.state.filenames import hiding_folders, in_sight, is_hidden

FileKey = tuple[Path, str]

_USED_BY_AGENTS = (FileRole.LOOSE, FileRole.UNPACKED)


def file_key(path: Path) -> FileKey:
    return path.parent, name_key(path.name)


class _PackageFiles:
    """A package's records in their order, each of which can be found or changed by its file."""

    def __init__(self) -> None:
        self._records: dict[int, OwnedFile] = {}
        self._places: dict[FileKey, list[int]] = {}
        self._new_places = count()

    def all(self) -> tuple[OwnedFile, ...]:
        return tuple(self._records.values())

    def of(self, key: FileKey) -> list[OwnedFile]:
        return [self._records[place] for place in self._places.get(key, ())]

    def add(self, owned: OwnedFile) -> None:
        self._put(next(self._new_places), owned)

    def replace(self, old: OwnedFile, new: OwnedFile | None) -> None:
        places = self._places.get(file_key(old.path), [])
        for place in [place for place in places if self._records[place] == old]:
            places.remove(place)
            if new:
                self._put(place, new)
            else:
                del self._records[place]

    def _put(self, place: int, owned: OwnedFile) -> None:
        self._records[place] = owned
        insort(self._places.setdefault(file_key(owned.path), []), place)


class Owners:
    """The packages as the ledger will have them, indexed by file and by agent."""

    def __init__(self, packages: Mapping[int, Package], changes: ChangeSet) -> None:
        self.packages: dict[int, Package] = {}
        """Packages may be taken out directly, but every other change must go through a method."""
        self._changes = changes
        self._files: dict[int, _PackageFiles] = {}
        self._by_file: dict[FileKey, set[int]] = {}
        self._by_content: dict[tuple[FileKey, str], set[int]] = {}
        """By a file and either half of its fingerprint."""
        self._by_agent: dict[str, set[int]] = {}
        self._displaced: set[FileKey] = set()
        """The files that some package found in its way."""
        self._last_number = max(packages, default=0)
        for number, package in packages.items():
            self.store(number, package)

    def add(self, package: Package) -> int:
        self._last_number += 1
        self.store(self._last_number, package)
        return self._last_number

    def store(self, number: int, package: Package) -> None:
        self.packages[number] = package
        files = self._files[number] = _PackageFiles()
        for owned in package.files:
            files.add(owned)
            self._index(number, owned)
        for agent in package.agents:
            self._by_agent.setdefault(agent, set()).add(number)

    def go_back_to(self, earlier: dict[int, Package]) -> None:
        """`earlier` is a copy that was taken of `packages`."""
        later, self.packages = self.packages, earlier
        for number, package in earlier.items():
            if later.get(number) is not package:
                self.store(number, package)

    def grant(self, number: int, owned: OwnedFile) -> None:
        self._files[number].add(owned)
        self._update(number, owned)

    def amend(self, number: int, old: OwnedFile, new: OwnedFile | None) -> None:
        self._files[number].replace(old, new)
        self._update(number, new)

    def take_over(self, number: int, path: Path, role: FileRole, new: Fingerprint) -> None:
        """Record that the package is about to have `new` at `path`, whatever it had there."""
        owned, files = OwnedFile(path, role, new, self.original(path)), self._files[number]
        for old in files.of(file_key(path)):
            files.replace(old, None)
        self.grant(number, owned)

    def record_hidden(self, number: int, owned: OwnedFile, target: Path) -> None:
        """What the file had displaced stays on record at its old place, for an uninstall."""
        before = owned.before if owned.was_there else None
        self.amend(number, owned, owned._replace(path=target, before=before))
        if owned.before and not owned.was_there and owned.role is FileRole.ADDON:
            self.grant(number, owned._replace(fingerprint=None))

    def record_unhidden(
        self, number: int, owned: OwnedFile, target: Path, in_the_way: str | None = None
    ) -> None:
        before = owned.before or in_the_way
        for vacancy in self._files[number].of(file_key(target)):
            if vacancy.fingerprint is None:
                self.amend(number, vacancy, None)
                before = vacancy.before
        self.amend(number, owned, owned._replace(path=target, before=before))

    def follow_the_player(self) -> None:
        """An add-on that was moved out of a hiding folder by hand, or into one, is still ours."""
        for number, package in list(self.packages.items()):
            for owned in package.files:
                if not (target := self._found_elsewhere(owned)):
                    continue
                record = self.record_hidden if is_hidden(target) else self.record_unhidden
                record(number, owned, target)
                if owned == package.addon_file:
                    self.store(number, self.packages[number]._replace(disabled=is_hidden(target)))

    def _found_elsewhere(self, owned: OwnedFile) -> Path | None:
        path, changes = owned.path, self._changes
        may_hide = owned.role is FileRole.ADDON or is_hidden(path)
        if not (may_hide and owned.fingerprint) or path.exists() or changes.spelt(path).exists():
            return None
        folder = in_sight(path).parent if is_hidden(path) else next(hiding_folders(path.parent))
        target = changes.spelt(folder / path.name)
        is_there = changes.holds(target, owned.fingerprint) and not self.holders(target)
        return target if is_there else None

    def _update(self, number: int, added: OwnedFile | None) -> None:
        self.packages[number] = self.packages[number]._replace(files=self._files[number].all())
        if added:
            self._index(number, added)

    def _index(self, number: int, owned: OwnedFile) -> None:
        key = file_key(owned.path)
        self._by_file.setdefault(key, set()).add(number)
        for half in filter(None, owned.fingerprint or ()):
            self._by_content.setdefault((key, half), set()).add(number)
        if owned.before:
            self._displaced.add(key)

    def with_agents(self, names: Iterable[str]) -> set[int]:
        """The numbers of the packages that have an agent of any of these names."""
        return {n for name in names for n in self._by_agent.get(name, ()) if n in self.packages}

    def records_of(self, path: Path) -> list[tuple[int, OwnedFile]]:
        """Each package's record of the file, with the package's number, oldest first."""
        key = file_key(path)
        numbers = sorted(n for n in self._by_file.get(key, ()) if n in self.packages)
        return [(n, owned) for n in numbers for owned in self._files[n].of(key)]

    def current_records_of(self, path: Path) -> list[tuple[int, OwnedFile]]:
        """The records whose content is what `path` holds."""
        return list(self._current_records_of(path))

    def _current_records_of(self, path: Path) -> Iterator[tuple[int, OwnedFile]]:
        key, changes = file_key(path), self._changes
        if key not in self._by_file or not (digest := changes.digest(path)):
            return
        numbers = self._by_content.get((key, digest), set())
        # Decoding a sprite is slow, so only where some package's digest does not match.
        if len(numbers) < len(self._by_file[key]) and (look := changes.look(path)):
            numbers = numbers | self._by_content.get((key, look), set())
        for number in sorted(numbers):
            for owned in self._files[number].of(key) if number in self.packages else ():
                if owned.fingerprint and changes.holds(path, owned.fingerprint):
                    yield number, owned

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
        if present := self._changes.digest(path):
            current = chain(
                (owned for owned in further if self._changes.holds(path, owned.fingerprint)),
                (owned for _, owned in self._current_records_of(path)),
            )
            return next((owned.before for owned in current if not owned.was_there), present)
        recorded = self.records_of(path) if file_key(path) in self._displaced else ()
        records = (*further, *(owned for _, owned in recorded))
        return next((f.before for f in records if f.before and not f.was_there), None)

    def before_displacing(self, path: Path) -> None:
        """Record the very bytes that will be backed up, since the game may have converted them."""
        present = self._changes.digest(path)
        for number, owned in self.current_records_of(path):
            if present and owned.fingerprint:
                before = present if owned.was_there else owned.before
                fingerprint = owned.fingerprint._replace(digest=present)
                self.amend(number, owned, owned._replace(fingerprint=fingerprint, before=before))


def is_needed(addon: AddOn, owned: OwnedFile) -> bool:
    return owned.role in _USED_BY_AGENTS and addon.needs(owned.path.name)


def needed_names(addons: Iterable[AddOn]) -> set[str]:
    """The key of each name for which `AddOn.needs` is true, for asking about many files."""
    names = set[str]()
    for agent in (agent for addon in addons for agent in addon.agents):
        names.update(name for name, _ in agent.declared_files(agent.game))
        names.update(n for s in agent.scripts for use in s.facts.files for n in use.candidates)
    return set(map(name_key, names))


def is_among(needed: set[str], owned: OwnedFile) -> bool:
    return owned.role in _USED_BY_AGENTS and name_key(owned.path.name) in needed
