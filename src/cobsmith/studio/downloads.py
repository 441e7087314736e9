"""The download that a listing came in, as it would be given to `cobsmith install`.

A zip is a download, and so is a drop, or a folder that a download was unzipped to. An add-on that
lies among many in a folder such as Downloads is named by itself, with the loose files that it uses.
"""

from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.files.names import names_in
from cobsmith.game.paths import subfolders
from cobsmith.library.records import Listing, ListingKind, Query
from cobsmith.operations.library.query import browse
from cobsmith.profiles.games import is_folder_name
from cobsmith.studio.settings import StudioHome

ADDON_KINDS = tuple(kind for kind in ListingKind if kind.is_addon)
_MOST_ADDONS = 12
"""A folder with more is someone's collection, and no single download."""
_MOST_FILES = 5_000


class Download(NamedTuple):
    paths: list[Path]
    only: list[str]
    """With `paths`, the arguments of `plan_install` that install the listing."""
    whole: Path | None = None
    """The zip or folder, if installing all of it may give more."""

    @property
    def noun(self) -> str:
        return "zip" if self.whole and self.whole.is_file() else "folder"


def download_of(home: StudioHome, listing: Listing, addon: AddOn | None) -> Download:
    """`addon` is None for a loose file, which stands for all of its download."""
    file = Path(listing.download)
    dropped = not listing.is_zipped and file.is_relative_to(home.dropped)
    container = Path(listing.container)
    if dropped:
        container = home.dropped / file.relative_to(home.dropped).parts[0]
    addons = len(addons_in(home, container))
    in_reach = any(map(container.is_relative_to, home.places))
    is_small = in_reach and addons <= _MOST_ADDONS
    # A folder that was opened may be the player's Downloads, whatever it holds today.
    is_unzipped = container not in home.opened or not addons or bool(_game_folders(container))
    if listing.is_zipped or dropped or (is_small and is_unzipped):
        if addon is None:
            return Download([container], [])
        return Download([container], [addon.path or ""], container if addons > 1 else None)
    paths = [file, *(_files_used(addon, container if in_reach else file.parent) if addon else ())]
    loose = loose_files_in(home, container) if is_small else []
    has_more = is_small and (addons > 1 or any(Path(each.path) not in paths for each in loose))
    return Download(paths, [], container if has_more else None)


def addons_in(home: StudioHome, container: Path, *, every: bool = False) -> list[Listing]:
    """Without `every`, only enough of them to tell a download from a collection."""
    return _listed_in(home, container, ADDON_KINDS, _MOST_FILES if every else _MOST_ADDONS + 1)


def loose_files_in(home: StudioHome, container: Path) -> list[Listing]:
    return _listed_in(home, container, (ListingKind.FILE,), _MOST_FILES)


def _listed_in(
    home: StudioHome, container: Path, kinds: tuple[ListingKind, ...], most: int
) -> list[Listing]:
    return browse(Query(kinds=kinds, within=(container,)), size=most, index=home.index).listings


def _files_used(addon: AddOn, folder: Path) -> list[Path]:
    """The files in `folder`, or in its `Images` and the like, that the add-on does not pack."""
    packed = {asset.name.lower() for asset in addon.assets if asset.packed}
    found: dict[str, Path] = {}
    for inner in (folder, *_game_folders(folder)):
        for name in sorted(names_in(inner)):
            path = inner / name
            if name.lower() not in packed and addon.needs(name) and _is_plain_file(path):
                found.setdefault(name.lower(), path)
    return list(found.values())


def _game_folders(folder: Path) -> list[Path]:
    return [inner for inner in subfolders(folder) if is_folder_name(inner.name)]


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()
