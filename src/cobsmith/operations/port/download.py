"""The add-ons at a path that is to be ported, and the places where their files may be."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import find_loose_file
from cobsmith.addon.load.open import open_addon
from cobsmith.addon.load.scan import Found, scan, why_no_addon
from cobsmith.diagnostics import NOWHERE, Diagnostic, Location
from cobsmith.errors import CobsmithError, SourceError
from cobsmith.files.names import locate, name_key
from cobsmith.files.reading import read_bytes
from cobsmith.files.walk import Entry, Unreadable
from cobsmith.game.detect.find import existing_folder, open_installation
from cobsmith.inputs import InputKind, compile_source, resolve
from cobsmith.limits import Limits
from cobsmith.porting.notes import Fit, PortNote
from cobsmith.porting.original import FoundFile, Original
from cobsmith.profiles.games import Folder, Game
from cobsmith.sources.compiling import main_sources

_MEDIA = (Folder.IMAGES, Folder.SOUNDS, Folder.BACKGROUNDS, Folder.GENETICS)


class Download(NamedTuple):
    originals: list[Original]
    entries: list[Entry]
    """The files of a zip or a folder of add-ons."""
    unread: list[Unreadable]
    """Files of a zip or a folder that may hold more add-ons."""
    warnings: list[Diagnostic]


def download_at(path: Path, from_game: Path | None, limits: Limits) -> Download:
    from_game = from_game and existing_folder(from_game)
    kind = resolve(path, limits)
    entries: list[Entry] = []
    unread: list[Unreadable] = []
    warnings: list[Diagnostic] = []
    if kind is InputKind.ZIP or (kind is InputKind.FOLDER and not main_sources(path, limits)):
        members = list(scan([path], limits))
        unread = [member for member in members if isinstance(member, Unreadable)]
        found = [member for member in members if isinstance(member, Found)]
        entries = [member.entry for member in found]
        addons = [member.addon for member in found if member.addon and not member.addon.is_remover]
        if not addons:
            raise _no_addon(path, unread, limits)
    elif kind.is_source:
        compiled = compile_source(path, compression=None, limits=limits)
        addons, warnings = [compiled.addon], compiled.warnings
    else:
        addons = [open_addon(path, limits=limits)]
        if addons[0].is_remover:
            raise CobsmithError("this is a remover", Location(str(path)), "port its COB instead")
    beside = _media_folders(path if path.is_dir() else path.parent)
    finder = _Finder(addons, entries, beside, from_game, limits)
    warnings += [warning for addon in addons for warning in addon.warnings]
    warnings += (each.as_warning() for member in unread for each in member.error.diagnostics)
    originals = [Original(addon, partial(finder.find, addon)) for addon in addons]
    return Download(originals, entries, unread, warnings)


def notes_on_unread(download: Download) -> Iterator[PortNote]:
    for addon, _ in download.originals:
        if not addon.items and not addon.assets:
            message = f"nothing could be read in {addon.file_name}"
            yield PortNote(Fit.TODO, "unread", message, NOWHERE)
    for each in download.unread:
        message = f"{Path(each.path).name} was not read: {each.error.diagnostics[0].message}"
        yield PortNote(Fit.DROPPED if each.is_passed_over else Fit.TODO, "unread", message, NOWHERE)


def _no_addon(path: Path, unread: Sequence[Unreadable], limits: Limits) -> CobsmithError:
    if unread:
        return min(unread, key=lambda member: member.is_passed_over).error
    if path.is_dir():
        return CobsmithError("this folder has no add-on and no project", Location(str(path)))
    return SourceError([why_no_addon(path, limits)])


def _media_folders(folder: Path) -> list[Path]:
    """A COB's files lie beside it, or as in a game, where Creatures 2 keeps COBs in a subfolder."""
    is_in_game = name_key(folder.resolve().name) == name_key(Folder.OBJECTS.value)
    tops = [folder, folder / ".."] if is_in_game else [folder]
    return [folder, *(locate(top, kind.value) for top in tops for kind in _MEDIA)]


class _Finder:
    def __init__(
        self,
        addons: Sequence[AddOn],
        entries: Sequence[Entry],
        beside: Sequence[Path],
        from_game: Path | None,
        limits: Limits,
    ) -> None:
        self._addons = addons
        self._entries = entries
        self._beside = beside
        self._from_game = from_game
        self._limits = limits
        self._game_folders: dict[Game, list[Path]] = {}

    def find(self, addon: AddOn, name: str) -> FoundFile | None:
        """The add-on's own file comes first, then the download's, and last the game's."""
        if asset := addon.find_asset(name):
            return FoundFile(str(asset.location), asset.read())
        if named := [entry for entry in self._entries if name_key(entry.name) == name_key(name)]:
            nearest = max(named, key=lambda entry: _closeness(entry, addon))
            return FoundFile(nearest.path, nearest.read())
        if asset := next(filter(None, (other.find_asset(name) for other in self._addons)), None):
            return FoundFile(str(asset.location), asset.read())
        for folder in (*self._beside, *self._folders_of(addon.usable_games[0])):
            if path := find_loose_file(folder, name):
                return FoundFile(str(path), read_bytes(path, self._limits))
        return None

    def _folders_of(self, game: Game) -> list[Path]:
        if self._from_game is None:
            return []
        if game not in self._game_folders:
            self._game_folders[game] = folders = _media_folders(self._from_game)
            # A folder that only holds copies of a few files is no game, and serves as well.
            with suppress(CobsmithError):
                installation = open_installation(self._from_game, game)
                folders += (path for kind in _MEDIA for path in installation.read_folders(kind))
        return self._game_folders[game]


def _closeness(entry: Entry, addon: AddOn) -> tuple[int, int]:
    """Higher for more folders in common, and then for fewer folders beyond those."""
    theirs, ours = Path(entry.path).parent.parts, Path(addon.path or "").parent.parts
    same = [mine == other for mine, other in zip(ours, theirs, strict=False)]
    return [*same, False].index(False), -len(theirs)
