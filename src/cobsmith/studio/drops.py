"""The drops that the studio keeps: the latest drop's report, and removing files with an undo.

Removed files wait in the scratch folder, and so are gone for good when the studio closes.
"""

import shutil
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from cobsmith.addon.load.companions import is_rcb_of
from cobsmith.errors import CobsmithError, located
from cobsmith.files.atomic import atomic_file
from cobsmith.files.zip_edits import edit_zip
from cobsmith.library.readmes import is_readme_name
from cobsmith.library.records import Listing, ListingKind, NeedKind, container_of
from cobsmith.limits import Limits
from cobsmith.operations.library.add import remove
from cobsmith.operations.library.query import contents, look_up
from cobsmith.studio.outcomes import Outcome, Verdict, as_just_dropped, outcomes_of
from cobsmith.studio.scanner import Scanner
from cobsmith.studio.settings import StudioHome
from cobsmith.studio.uploads import Drop, files_in


class Removal(NamedTuple):
    """What goes when one dropped copy of something is removed."""

    listing: Listing
    files: list[Path]
    members: tuple[str, ...] = ()
    """If there are any, `files` is one zip, which stays and loses only these paths."""
    others: tuple[Listing, ...] = ()
    """The add-ons that stay in that zip."""


class Removed(NamedTuple):
    title: str
    waiting: dict[Path, Path]
    """Where each file is now, by where it was."""


class _Latest(NamedTuple):
    folder: Path | None
    """None if every file was refused."""
    is_repeat: bool
    refused: list[Outcome]


class Drops:
    def __init__(self, home: StudioHome, scanner: Scanner, scratch: Path, limits: Limits) -> None:
        self._home = home
        self._scanner = scanner
        self._scratch = scratch
        self._limits = limits
        self._lock = threading.RLock()
        self._latest: _Latest | None = None
        self._report: list[Outcome] | None = None
        self.removed: Removed | None = None
        """The last removal, while it can be undone."""

    def folders(self) -> list[Path]:
        """The folder of each drop, the latest first."""
        dropped = self._home.dropped
        found = [path for path in dropped.glob("*") if path.is_dir() and files_in(path)]
        return sorted(found, key=lambda folder: folder.stat().st_mtime_ns, reverse=True)

    def keep(self, drop: Drop) -> None:
        refused = [Outcome(name, Verdict.REFUSED, problems=(why,)) for name, why in drop.refused]
        with self._lock:
            earlier = set(self._home.dropped.glob("*"))
            folder = drop.keep(self._home.dropped) if drop.files or not refused else None
            self._latest, self._report = _Latest(folder, folder in earlier, refused), None
            self.removed, self._scanner.notes = None, []
            if folder:
                self._scanner.start([folder])

    def report(self) -> list[Outcome]:
        """What became of the files of the latest drop, once they have been read."""
        with self._lock:
            if self._latest and self._report is None and not self._scanner.running:
                folder, is_repeat, refused = self._latest
                self._report = list(refused)
                if folder:
                    self._report += (
                        as_just_dropped(outcome, folder, is_repeat=is_repeat)
                        for outcome in outcomes_of(folder, self._home, self._limits)
                    )
            return self._report or []

    @property
    def latest_folder(self) -> Path | None:
        latest = self._latest
        return latest.folder if latest else None

    def dismiss(self) -> None:
        with self._lock:
            self._latest = self._report = None

    def removal(self, listing: Listing, versions: Sequence[Listing] = ()) -> Removal:
        """The files go that nothing else in the drop has a use for.

        Those of its `versions` that lie in the same zip go too.
        """
        file = Path(listing.download)
        held = contents(files_in(self._drop_holding(file)), index=self._home.index)
        if listing.is_zipped:
            return _from_zip(listing, versions, held.get(file, []))
        unzipped = [each for found in held.values() for each in found if not each.is_zipped]
        beside = [each for each in unzipped if each.container == listing.container]
        if listing.kind is ListingKind.FILE:
            going = [each for each in beside if each.kind is ListingKind.FILE]
        else:
            going = [listing, *self._companions(listing, unzipped)]
        files = [Path(each.download) for each in going]
        gone = {each.id for each in going}
        if all(each.id in gone or each.kind is ListingKind.UNREADABLE for each in beside):
            files += _readmes_in(listing, (path for path, found in held.items() if not found))
        return Removal(listing, files)

    def _companions(self, addon: Listing, unzipped: list[Listing]) -> list[Listing]:
        """Its RCB, and the loose files of its drop that only this add-on needs."""
        others = (each for each in unzipped if each.id != addon.id)
        shared = {key for each in others for need in each.needs for key in need.keys}
        drop = self._drop_holding(Path(addon.download))
        suppliers = {
            supplier.id
            for need in look_up(addon.id, within=[drop], index=self._home.index).needs
            if need.kind is not NeedKind.BREED and shared.isdisjoint(need.keys)
            for supplier in need.suppliers
        }
        loose = (each for each in unzipped if each.kind is ListingKind.FILE)
        return [each for each in loose if each.id in suppliers or is_rcb_of(each.path, addon.path)]

    def files_at(self, path: Path) -> list[Path]:
        """A dropped file, or the files of a dropped folder."""
        path = path.resolve()
        self._drop_holding(path)
        return files_in(path) if path.is_dir() else [path]

    def remove(
        self, title: str, files: Sequence[Path], members: Mapping[Path, Sequence[str]]
    ) -> None:
        """Take all the files out of the collection and off the disk, or else none of them.

        A zip among `members` comes back at once, without those members.
        """
        with self._lock:
            drops = {self._drop_holding(file) for file in files}
            folder = Path(mkdtemp(dir=self._scratch))
            waiting = {file: folder / str(n) for n, file in enumerate(dict.fromkeys(files))}
            with ExitStack() as undoing:
                for file, aside in waiting.items():
                    shutil.move(file, aside)
                    undoing.callback(shutil.move, aside, file)
                    if file in members:
                        _put_back_without(aside, file, members[file], self._limits)
                if indexed := list(contents(waiting, index=self._home.index)):
                    remove(indexed, index=self._home.index)
                undoing.pop_all()
            self.removed, self._report = Removed(title, waiting), None
            for drop in drops:
                if drop.is_dir() and not files_in(drop):
                    with suppress(OSError):
                        shutil.rmtree(drop)
            # A scan that is under way may be about to store what it has read of these files.
            if members or self._scanner.running:
                self._scanner.start([self._home.dropped])

    def restore(self) -> Removed:
        with self._lock:
            if (removed := self.removed) is None:
                raise CobsmithError("there is nothing to put back")
            for file, aside in removed.waiting.items():
                file.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(aside, file)
            self.removed = self._report = None
            self._scanner.start(list({self._drop_holding(file) for file in removed.waiting}))
            return removed

    def _drop_holding(self, path: Path) -> Path:
        dropped = self._home.dropped
        if dropped not in path.parents:
            remedy = "the studio deletes nothing from your own folders: close the folder instead"
            raise CobsmithError("this was not dropped", remedy=remedy)
        if not path.exists():
            raise CobsmithError("this has been removed already")
        return dropped / path.relative_to(dropped).parts[0]


def _from_zip(listing: Listing, versions: Sequence[Listing], entries: list[Listing]) -> Removal:
    """The zip goes whole with its last add-on."""
    file = Path(listing.download)
    if listing.kind is ListingKind.FILE:
        going = {each.path for each in entries if each.kind is ListingKind.FILE}
    else:
        own = [each.path for each in (listing, *versions) if each.download == listing.download]
        going = {*own, *(e.path for e in entries if any(is_rcb_of(e.path, cob) for cob in own))}
    staying = [each for each in entries if each.path not in going]
    others = tuple(each for each in staying if each.kind.is_addon)
    if not others and not (staying and listing.kind is ListingKind.UNREADABLE):
        return Removal(listing, [file])
    members = tuple(sorted(path.removeprefix(f"{listing.download}/") for path in going))
    return Removal(listing, [file], members, others)


def _put_back_without(aside: Path, file: Path, members: Sequence[str], limits: Limits) -> None:
    """The zip keeps its date, which may be what orders its add-ons among their versions."""
    with located(str(file)), aside.open("rb") as old, atomic_file(file) as new:
        edit_zip(old, new, dict.fromkeys(members), limits)
    shutil.copystat(aside, file)


def _readmes_in(listing: Listing, unlisted: Iterable[Path]) -> list[Path]:
    if listing.kind is ListingKind.UNREADABLE:
        return []
    texts = (path for path in unlisted if is_readme_name(path.name))
    return [path for path in texts if container_of(str(path), str(path)) == listing.container]
