"""Working out an `Installation` from a folder that is known to be a certain game.

The settings give the directories. A split edition then adds its half in Documents, which no
setting mentions.
"""

from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.files.names import locate, name_key, names_in
from cobsmith.formats.settings import Settings
from cobsmith.game.detect import known_folders
from cobsmith.game.detect.config import (
    DirectorySets,
    directory_key,
    folders_of,
    registered,
    usual_place,
)
from cobsmith.game.detect.host import Host
from cobsmith.game.detect.identify import is_users_half
from cobsmith.game.installation import Engine, Installation, read_settings
from cobsmith.game.paths import is_folder, local_path, steamapps_of, subfolders
from cobsmith.profiles.games import Folder, Game

PRACTICE_MARK = "Practice folder.txt"
"""A folder with this file in it stands alone: it is never joined to a real game's Documents."""

Searched = dict[Folder, list[Path]]


def lay_out(root: Path, game: Game, host: Host) -> Installation:
    root = (known_folders.linux_user_half(root, game, host) or root).resolve()
    settings = _settings(root, game, host)
    main_set = max(0, settings.number("Main Auxiliary") or 0)
    values = _registered_auxiliary(settings, host) | settings.values
    sets = DirectorySets(values, root, known_folders.prefix_for(root, game, host))
    searched = {folder: sets.searched(folder, main_set) for folder in folders_of(game)}
    own = [paths[0] for paths in searched.values()]
    documents = None if main_set else _documents_half(root, game, host, searched)
    if documents:
        _add_documents(searched, documents, game)
    home = searched[Folder.MAIN][0]
    engine = _engine(root, game, host, settings)
    return Installation(
        game=game,
        edition=_edition(root, game, host, engine, split=documents is not None),
        root=root,
        home=home,
        searched={folder: tuple(paths) for folder, paths in searched.items()},
        territory=_territory([root, home], own),
        engine_name=settings.values.get("Game Name") or game.profile.title,
        engine=engine,
        docked=game is Game.DS and _is_docked(sets, main_set),
        warnings=(*settings.warnings, *_check_main(root, own[0], main_set)),
    )


def _settings(root: Path, game: Game, host: Host) -> Settings:
    """From `machine.cfg`, or else from the registry key that describes this very folder."""
    path = locate(root, "machine.cfg")
    if not game.is_classic and path.is_file():
        return read_settings(path)
    for values in registered(host.registry, game):
        main = local_path(values["Main Directory"])
        if main and main.resolve() == root and not (root / PRACTICE_MARK).exists():
            return Settings(values, [])
    return Settings({}, [])


def _registered_auxiliary(settings: Settings, host: Host) -> dict[str, str]:
    """The keys of set 1, where the settings say to take them from Creatures 3's registry key."""
    if settings.values.get("Win32 Auxiliary Game Name 1") != Game.C3.profile.title:
        return {}
    for values in registered(host.registry, Game.C3):
        if main := local_path(values["Main Directory"]):
            sets = DirectorySets(values, main, None)
            return {directory_key(f, 1): str(sets.written_to(f, 0)) for f in folders_of(Game.C3)}
    return {}


def _documents_half(root: Path, game: Game, host: Host, searched: Searched) -> Path | None:
    if (root / PRACTICE_MARK).exists():
        return None
    # An edition that uses Documents saves its worlds only there. If this copy has worlds of its
    # own, the tree in Documents belongs to another copy of the game.
    worlds = [world for top in searched.get(Folder.MY_WORLDS, ()) for world in subfolders(top)]
    if any(world.is_relative_to(root) and name_key(world.name) != "startup" for world in worlds):
        return None
    half = known_folders.documents_half(root, game, host)
    return None if half == root else half


def _add_documents(searched: Searched, documents: Path, game: Game) -> None:
    for folder, paths in searched.items():
        there = usual_place(documents, folder)
        if game.is_classic:
            paths.append(there)  # Which half comes first is unknown, so the named half does.
        elif folder in (Folder.MY_WORLDS, Folder.MY_CREATURES):
            paths[0] = there
        elif folder is Folder.MY_AGENTS and is_folder(paths[0]) and not is_folder(there):
            continue
        elif folder is not Folder.BOOTSTRAP:
            paths.insert(0, there)


def _territory(mains: list[Path], own: list[Path]) -> tuple[Path, ...]:
    """The main folders, and directories that the settings put elsewhere.

    A directory inside a main folder adds nothing, so a link there stays outside.
    """
    elsewhere = [path for path in own if not any(map(path.is_relative_to, mains))]
    return tuple(dict.fromkeys(path.resolve() for path in (*mains, *elsewhere)))


def _is_docked(sets: DirectorySets, main_set: int) -> bool:
    """Set 1 is that of Creatures 3, unless it is the Linux launcher's placeholder."""
    paths = (sets.directory(folder, 1) for folder in folders_of(Game.C3))
    return main_set != 1 and any(
        path and is_folder(path) and "everything dummy" not in map(name_key, path.parts[-2:])
        for path in paths
    )


def _engine(root: Path, game: Game, host: Host, settings: Settings) -> Engine:
    if game.is_classic or host.platform in ("win32", "darwin"):
        return Engine.WINDOWS
    if steamapps_of(root) or known_folders.prefix_for(root, game, host):
        return Engine.WINDOWS
    names = {name_key(name) for name in names_in(root)}
    from_windows = any(name.endswith(".exe") for name in names) or any(
        "\\" in value for value in settings.values.values()
    )
    return Engine.EITHER if from_windows and "lc2e" not in names else Engine.LINUX


def _edition(root: Path, game: Game, host: Host, engine: Engine, *, split: bool) -> str:
    if (root / PRACTICE_MARK).exists():
        return "practice folder"
    if is_users_half(root):
        return "the half in Documents"
    steam = steamapps_of(root) is not None
    names = [name_key(name) for name in (*root.parts[-3:], *names_in(root))]
    traits = {
        "Steam": steam,
        "GOG": any(name.startswith(("gog games", "gog.com", "goggame-")) for name in names),
        "Proton" if steam else "Wine": known_folders.prefix_for(root, game, host) is not None,
        "Linux": engine is Engine.LINUX,
        "Mac": any(part.endswith(".app") for part in root.parts),
        "split with Documents": split,
    }
    return ", ".join(trait for trait, applies in traits.items() if applies)


def _check_main(root: Path, main: Path, main_set: int) -> list[Diagnostic]:
    if main_set or main.resolve() == root:
        return []
    return [
        Diagnostic(
            f"these settings send the game to {main}, so that is where files go",
            Location(str(root / "machine.cfg")),
            "if this folder is a copy, correct the paths in the file",
        )
    ]
