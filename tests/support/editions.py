"""Game folders as each edition lays them out, on a pretend computer."""

from dataclasses import dataclass
from pathlib import Path

from cobsmith.formats.settings import write_settings
from cobsmith.game.detect.config import DIRECTORY_KEYS, folders_of
from cobsmith.profiles.games import Folder, Game

ENGINE_KINDS = [kind for kind in folders_of(Game.DS) if kind is not Folder.MAIN]


@dataclass
class Edition:
    game: Game
    root: Path
    addons: Path
    """Where add-ons must go."""
    images: Path
    """Where sprites must go."""


def lay(root, *names):
    """Make files, and folders for the names that end in a slash."""
    root.mkdir(parents=True, exist_ok=True)
    for name in names:
        if name.endswith("/"):
            (root / name).mkdir(parents=True, exist_ok=True)
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(b"")
    return root


def engine_tree(root, *names):
    return lay(root, *(f"{kind.value}/" for kind in ENGINE_KINDS), *names)


def directory_set(base, separator="/", number=0):
    prefix = f"Auxiliary {number} " if number else ""
    values = {prefix + DIRECTORY_KEYS[k]: f"{base}{separator}{k.value}" for k in ENGINE_KINDS}
    return {**values, prefix + "Main Directory": f"{base}{separator}"}


def configure(root, *sets, name="Docking Station"):
    values = {"Game Name": name} | {key: value for one in sets for key, value in one.items()}
    (root / "machine.cfg").write_bytes(write_settings(values))


def _plain(game, root):
    folder = game.profile.addon_folder
    return Edition(
        game, root, root / ("" if folder is Folder.MAIN else folder.value), root / "Images"
    )


def _program_files(host):
    return host.home / ".wine/drive_c/Program Files"


def c1(host):
    return _plain(
        Game.C1, lay(_program_files(host) / "Creatures", "Creatures.exe", "Images/", "Sounds/")
    )


def c2(host):
    root = _program_files(host) / "Creatures 2"
    return _plain(Game.C2, lay(root, "Creatures2.exe", "Images/", "Sounds/", "Objects/"))


def c3(host):
    root = _program_files(host) / "Creatures 3"
    return _plain(Game.C3, engine_tree(root, "engine.exe", "Bootstrap/001 World/"))


def ds(host):
    root = engine_tree(_program_files(host) / "Docking Station", "engine.exe")
    configure(root, directory_set("."))
    return _plain(Game.DS, root)


def docked(host):
    c3(host)
    edition = ds(host)
    configure(edition.root, directory_set("."), directory_set("..\\Creatures 3", "\\", 1))
    return edition


def exodus(host):
    drive = host.home / ".wine/drive_c"
    root = engine_tree(drive / "GOG Games/Creatures Exodus/Docking Station", "engine.exe")
    configure(root, directory_set("."))
    half = lay(drive / "users/player/Documents/Creatures/Docking Station", "My Agents/", "Images/")
    return Edition(Game.DS, root, half / "My Agents", half / "Images")


def proton(host):
    steamapps = lay(host.home / ".local/share/Steam/steamapps", "compatdata/1659050/pfx/drive_c/")
    folder = steamapps / "common/Creatures Docking Station"
    root = engine_tree(folder / "Docking Station", "engine.exe")
    engine_tree(folder / "Creatures 3", "engine.exe", "Bootstrap/001 World/")
    base = "C:\\Program Files (x86)\\Steam\\steamapps\\common\\Creatures Docking Station"
    configure(
        root,
        directory_set(f"{base}\\Docking Station", "\\"),
        directory_set(f"{base}\\Creatures 3", "\\", 1),
    )
    return _plain(Game.DS, root)


def linux(host):
    shared = engine_tree(host.system_root / "usr/local/games/dockingstation", "lc2e")
    root = engine_tree(host.home / ".dockingstation")
    dummy = lay(shared / "Everything Dummy")
    placeholder = dict.fromkeys(directory_set(".", number=1), str(dummy))
    own = directory_set(root, number=2)
    configure(root, directory_set(shared), placeholder, own, {"Main Auxiliary": "2"})
    return _plain(Game.DS, root)


EDITIONS = [c1, c2, c3, ds, docked, exodus, proton, linux]


def snapshot(folder):
    """Every file with its bytes, and every folder, leaving out cobsmith's own."""
    return {
        path.relative_to(folder).as_posix(): None if path.is_dir() else path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if ".cobsmith" not in path.parts[len(folder.parts) :] and path.exists()
    }
