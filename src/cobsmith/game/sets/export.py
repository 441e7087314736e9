"""Writing a set as a zip. Files are taken as they are in the game, so what was settled stays so."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from cobsmith.diagnostics import Diagnostic, Location, Severity, listing
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import atomic_file
from cobsmith.files.names import UniqueNames, name_key, safe_name, split_suffix, suffix_of
from cobsmith.game.ledger.plan import Choice
from cobsmith.game.ledger.records import Package
from cobsmith.game.sets.belongings import Belongings
from cobsmith.game.sets.contents import FILE_NAME, ExportedAddOn, write_contents
from cobsmith.game.sets.members import ResolvedSet
from cobsmith.game.state.filenames import in_sight
from cobsmith.game.state.inventory import InventoryEntry
from cobsmith.game.state.open_game import OpenGame
from cobsmith.profiles.games import Folder
from cobsmith.progress import tracked


class Exported(NamedTuple):
    name: str
    path: Path
    addons: list[str]
    files: list[str]
    """As they are named in the zip."""
    left_out: list[Choice]
    warnings: list[Diagnostic]


class _Folder(NamedTuple):
    """The files of one folder of the zip."""

    name: str
    package: Package | None
    own: list[Path]
    loose: list[Path]


def export_set(game: OpenGame, resolved: ResolvedSet, path: Path) -> Exported:
    packer = _Packer(game, resolved)
    folders, name = packer.folders(), resolved.saved.name
    if not folders:
        raise CobsmithError(f'the set "{name}" has no add-on that can be exported')
    names, contents, files = UniqueNames(), [], dict[str, Path]()
    names.claim(FILE_NAME)
    for title, package, own, loose in folders:
        folder = names.claim(_portable(split_suffix(title)[0]))
        record = (package.download, package.moves, package.original) if package else (title,)
        contents.append(ExportedAddOn(folder, *record))
        files |= {f"{folder}/{_portable(file.name)}": file for file in own}
        files |= {f"{folder}/{_place(game, file)}/{_portable(file.name)}": file for file in loose}
    with atomic_file(path) as out, ZipFile(out, "w", ZIP_DEFLATED, strict_timestamps=False) as zip_:
        zip_.writestr(FILE_NAME, write_contents(contents))
        for member, file in tracked(files.items(), game.progress):
            zip_.write(file, member)
    warnings = [*game.warnings, *resolved.notes(), *packer.notes]
    left_out = [*resolved.left_out(), *packer.left_out]
    return Exported(name, path, [each.name for each in folders], list(files), left_out, warnings)


class _Packer:
    def __init__(self, game: OpenGame, resolved: ResolvedSet) -> None:
        self._game, self._resolved = game, resolved
        self._belongings = Belongings(game)
        addons = game.scan.all_addons
        self._readable = {
            each.path: each for each in tracked(addons, game.progress) if game.scan.summary(each)
        }
        self.left_out: list[Choice] = []
        self.notes: list[Diagnostic] = []

    def folders(self) -> list[_Folder]:
        folders = [folder for entry in self._resolved.found for folder in self._recorded(entry)]
        members = {own[0]: loose for _, _, own, loose in folders if own}
        provided = {name_key(file.name) for folder in folders for file in folder.loose}
        provided |= {name_key(a.name) for m in members for a in self._readable[m].addon.assets}
        used = {path: self._belongings.of(each.addon) for path, each in self._readable.items()}
        for path, loose in members.items():
            loose += (file for file in used[path] if name_key(file.name) not in provided)
        accounted_for = {file for files in used.values() for file in files}
        for breed, files in self._belongings.breeds_besides(accounted_for):
            folders.append(_Folder(f"Breed {breed.code}", None, [], files))
            message = f"the breed in slot {breed} was copied in by hand, and goes with every set"
            self.notes.append(Diagnostic(message, severity=Severity.NOTE))
        if scripts := self._belongings.stray_scripts():
            self.notes.append(self._left_behind(scripts))
        return folders

    def _left_behind(self, scripts: list[Path]) -> Diagnostic:
        """The list of stock scripts is partial, and the game's own are not ours to pass on."""
        names = listing(map(self._game.installation.shown, scripts), most=len(scripts))
        message = f"the zip lacks the start-up scripts that cobsmith did not install: {names}"
        return Diagnostic(message, remedy="if you added any of them, pass those on yourself")

    def _recorded(self, entry: InventoryEntry) -> Iterator[_Folder]:
        """The add-on with the loose files that the ledger gives it, unless it is of no use."""
        installed = self._readable.get(entry.path) if entry.path else None
        if entry.path and installed is None:
            self._leave_out(entry.name, Diagnostic("it is damaged", Location(str(entry.path))))
            return
        owned = entry.package.loose_files if entry.package else ()
        recorded = [self._game.changes.spelt(each.path) for each in owned]
        loose = [path for path in recorded if path.is_file() and self._may_read(path)]
        if gone := sorted({*recorded} - {*loose}):
            reason = Diagnostic(f"it came with {entry.name}, and is no longer in the game")
            self._leave_out(listing(path.name for path in gone), reason)
        own = [path for path in (installed.path, installed.rcb) if path] if installed else []
        if own or loose:
            yield _Folder(entry.name, entry.package, own, loose)

    def _may_read(self, path: Path) -> bool:
        """A ledger that names a file outside the game must not get it into a zip that is shared."""
        return self._game.installation.may_change(path)

    def _leave_out(self, name: str, reason: Diagnostic) -> None:
        self.left_out.append(Choice(name, name, (reason,)))


def _place(game: OpenGame, file: Path) -> str:
    """The usual name of the file's folder, whatever this computer calls it."""
    folder = in_sight(file).parent
    if suffix_of(file.name) == ".cos":
        return f"{Folder.BOOTSTRAP.value}/{_portable(folder.name)}"
    kinds = (kind for kind, folders in game.installation.searched.items() if folder in folders)
    return next((kind.value for kind in kinds if kind is not Folder.MAIN), "Other files")


def _portable(name: str) -> str:
    """A name on Linux may hold bytes that are no text."""
    return safe_name(name.encode(errors="replace").decode())
