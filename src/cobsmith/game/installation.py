"""One installed game: where it reads each kind of file from, and where it writes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError, located
from cobsmith.files.names import locate
from cobsmith.files.reading import read_bytes
from cobsmith.formats.settings import Settings, parse_settings
from cobsmith.game.paths import is_folder
from cobsmith.profiles.games import Folder, Game

PRACTICE_SCRIPT = "practice.cos"
"""In a practice folder, it stands in for the game's own start-up scripts."""


class Engine(Enum):
    """What runs the game, as far as the letter case of names goes."""

    WINDOWS = auto()
    """Also under Wine, and on the Mac."""
    LINUX = auto()
    """This engine finds only names in lower case."""
    EITHER = auto()
    """A Windows copy on Linux, with no sign of Wine."""


@dataclass(frozen=True, kw_only=True)
class Installation:
    game: Game
    edition: str
    """In words, such as `Steam, Proton`. Empty if nothing tells."""
    root: Path
    """The folder that the game is known by: the folder that the user names."""
    home: Path
    """The main folder that the game writes to. The ledger is kept here."""
    searched: Mapping[Folder, tuple[Path, ...]]
    """The directories of each kind, in order. The first is written to, and may not exist yet."""
    territory: tuple[Path, ...]
    """The real paths under which files may be changed. A docked game's folders are not here."""
    engine_name: str
    """What the running game calls itself, such as `Docking Station`."""
    engine: Engine
    docked: bool
    """Whether this is a Docking Station that also reads the folders of Creatures 3."""
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def case_sensitive(self) -> bool:
        return self.engine is Engine.LINUX

    @property
    def playable(self) -> frozenset[Game]:
        """The games whose agents can be used here."""
        return frozenset({self.game, Game.C3} if self.docked else {self.game})

    def write_folder(self, folder: Folder) -> Path:
        return self.searched[folder][0]

    def read_folders(self, folder: Folder) -> list[Path]:
        """The directories of a kind that exist, in the order the game searches them."""
        return [path for path in self.searched.get(folder, ()) if is_folder(path)]

    def find(self, folder: Folder, name: str) -> Path | None:
        """The file of this name, in any letter case, that the game comes to first."""
        candidates = (locate(path, name) for path in self.read_folders(folder))
        return next((path for path in candidates if path.is_file()), None)

    def settings(self, name: str) -> Settings:
        """A file such as `user.cfg`. A missing file has no values."""
        path = locate(self.root, name)
        return read_settings(path if path.is_file() else locate(self.home, name))

    def may_change(self, path: Path) -> bool:
        """Whether `path` is in the game's own folders, wherever the links above it lead."""
        try:
            folder = path.parent.resolve()
        except (OSError, RuntimeError, ValueError):
            return False
        return path.name != ".." and any(folder.is_relative_to(top) for top in self.territory)

    def only_reads(self, path: Path) -> bool:
        """Whether `path` is in a folder that is searched but is not the game's own."""
        further = any(path.parent in folders[1:] for folders in self.searched.values())
        return further and not self.may_change(path)

    def require_changeable(self, path: Path) -> None:
        if not self.may_change(path):
            raise CobsmithError(
                "this leads outside the game's folders, and cobsmith changes nothing there",
                Location(str(path)),
                f"if {path.parent} is a symbolic link, put a real folder in its place",
            )

    def shown(self, path: Path) -> str:
        """`path` as it is shown to the player: relative to `home` where it can be."""
        inside = path.is_relative_to(self.home) and path != self.home
        return path.relative_to(self.home).as_posix() if inside else str(path)


def read_settings(path: Path) -> Settings:
    if not path.is_file():
        return Settings({}, [])
    with located(str(path)):
        values, warnings = parse_settings(read_bytes(path))
    return Settings(values, [w._replace(at=w.at._replace(file=str(path))) for w in warnings])
