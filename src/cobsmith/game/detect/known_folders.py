"""Where each edition is known to put itself, and where it keeps the player's files."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from cobsmith import codepage
from cobsmith.errors import CobsmithError
from cobsmith.files.names import locate, name_key
from cobsmith.game.detect.config import registered
from cobsmith.game.detect.host import Host
from cobsmith.game.paths import is_folder, local_path, steamapps_of, subfolders, wine_prefix_of
from cobsmith.profiles.games import Game

_PROGRAM_FOLDERS = (
    "Program Files",
    "Program Files (x86)",
    "GOG Games",
    "Games",
    "Program Files (x86)/GOG Galaxy/Games",
    "Program Files (x86)/GOG.com",
)
_STEAM_ON_A_DRIVE = ("Program Files (x86)/Steam", "Program Files/Steam")
_STEAM_AT_HOME = (
    ".local/share/Steam",
    ".steam/steam",
    ".steam/root",
    ".steam/debian-installation",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
    "Library/Application Support/Steam",
)
_STEAM_APPS = {Game.C1: 1818340, Game.C2: 1818340, Game.C3: 1659050, Game.DS: 1659050}
_GOG_KEY = "HKLM\\Software\\GOG.com\\Games"
_LINUX_NAMES = {Game.DS: "dockingstation", Game.C3: "creatures3"}


def program_places(host: Host) -> Iterator[Path]:
    """Folders that may be a game, or hold games."""
    yield from _registered_places(host)
    drives = [host.system_root] if host.is_windows else [p / "drive_c" for p in _prefixes(host)]
    parents = [locate(drive, name) for drive in drives for name in _PROGRAM_FOLDERS]
    parents += [locate(library, "steamapps/common") for library in _steam_libraries(host, drives)]
    parents += [host.home / "GOG Games", host.home / "Games"]
    if host.platform == "darwin":
        parents += [host.system_root / "Applications", host.home / "Applications"]
    for parent in parents:
        yield from filter(_is_named_like_a_game, subfolders(parent))
    for name in _LINUX_NAMES.values():
        yield host.home / f".{name}"
        yield host.system_root / "usr/local/games" / name


def documents_places(host: Host) -> Iterator[Path]:
    """The player's halves of split installations."""
    prefixes = [*_prefixes(host), *_proton_prefixes(_steamapps(host), Game.DS)]
    documents = [host.documents, *(d for prefix in prefixes for d in _documents_in(prefix))]
    for folder in documents:
        yield from subfolders(locate(folder, "Creatures"))


def documents_half(root: Path, game: Game, host: Host) -> Path | None:
    """The player's half of the installation at `root`, if it is split."""
    prefixes = _prefixes_for(root, game, host)
    documents = [d for p in prefixes for d in _documents_in(p)] if prefixes else [host.documents]
    halves = (locate(folder, f"Creatures/{game.profile.title}") for folder in documents)
    return next((half.resolve() for half in halves if is_folder(half)), None)


def linux_user_half(root: Path, game: Game, host: Host) -> Path | None:
    """For the Linux edition's shared files, the folder with the player's `machine.cfg`."""
    name = _LINUX_NAMES.get(game)
    half = host.home / f".{name}"
    return half if root.name == name and (half / "machine.cfg").is_file() else None


def prefix_for(root: Path, game: Game, host: Host) -> Path | None:
    """The Wine or Proton prefix that the game at `root` runs in."""
    return next(iter(_prefixes_for(root, game, host)), None)


def _prefixes_for(root: Path, game: Game, host: Host) -> list[Path]:
    """The likeliest first. A game that was moved may have left a prefix behind."""
    if host.is_windows:
        return []
    if prefix := wine_prefix_of(root):
        return [prefix]
    if (own := steamapps_of(root)) is None:
        return []
    # A Steam Deck keeps the prefix in its internal library, though the game is on the SD card.
    return _proton_prefixes([own, *_steamapps(host)], game)


def _proton_prefixes(steamapps: list[Path], game: Game) -> list[Path]:
    prefixes = (folder / "compatdata" / str(_STEAM_APPS[game]) / "pfx" for folder in steamapps)
    return list(filter(is_folder, prefixes))


def _steamapps(host: Host) -> list[Path]:
    return [locate(library, "steamapps") for library in _steam_libraries(host, [])]


def _is_named_like_a_game(folder: Path) -> bool:
    return any(word in name_key(folder.name) for word in ("creatures", "docking"))


def _prefixes(host: Host) -> list[Path]:
    return [] if host.is_windows else [p for p in (host.wine_prefix, host.home / ".wine") if p]


def _documents_in(prefix: Path) -> list[Path]:
    users = subfolders(locate(prefix, "drive_c/users"))
    return [locate(user, name) for user in users for name in ("Documents", "My Documents")]


def _registered_places(host: Host) -> Iterator[Path]:
    registry = host.registry
    written = [values["Main Directory"] for game in Game for values in registered(registry, game)]
    yield from filter(None, map(local_path, written))
    for product in registry.subkeys(_GOG_KEY):
        path = local_path(registry.value(f"{_GOG_KEY}\\{product}", "path") or "")
        title = registry.value(f"{_GOG_KEY}\\{product}", "gameName") or ""
        if path and (_is_named_like_a_game(path) or "creatures" in title.lower()):
            yield path


def _steam_libraries(host: Host, drives: list[Path]) -> Iterator[Path]:
    roots = [locate(drive, name) for drive in drives for name in _STEAM_ON_A_DRIVE]
    roots += [host.home / name for name in _STEAM_AT_HOME]
    if path := local_path(host.registry.value("HKCU\\Software\\Valve\\Steam", "SteamPath") or ""):
        roots.insert(0, path)
    for root in filter(is_folder, roots):
        yield root
        for written in _steam_words(locate(root, "steamapps/libraryfolders.vdf")):
            if library := local_path(written, wine_prefix_of(root)):
                yield library


def _steam_words(path: Path) -> list[str]:
    """The keys and values of a Steam VDF file, which are quoted and escaped as in a shell.

    Steam has changed how it nests its list of libraries, but in every form the libraries are
    the only absolute paths.
    """
    try:
        return shlex.split(codepage.decode_saved(path.read_bytes()))
    except (OSError, ValueError, CobsmithError):
        return []
