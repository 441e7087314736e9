"""A stand-in game folder to try things on, laid out like a real game but with no engine."""

from pathlib import Path

from cobsmith.files.atomic import refuse_existing, staged_folder
from cobsmith.formats.settings import write_settings
from cobsmith.game.detect.config import DIRECTORY_KEYS, folders_of
from cobsmith.game.detect.editions import PRACTICE_MARK
from cobsmith.game.detect.find import open_installation
from cobsmith.game.installation import PRACTICE_SCRIPT, Installation
from cobsmith.profiles.games import WORLD_SCRIPTS, Folder, Game
from cobsmith.profiles.programs import PROGRAMS

_NOTICE = "cobsmith made this folder for practice. There is no game in it, and you may delete it.\n"
_STOCK_SCRIPT = """\
* Stands in for the scripts that come with the game.
scrp 1 1 9 1
	setv ov00 1
endm
"""


def make_practice_game(folder: Path, game: Game) -> Installation:
    """Lay out `folder`, which must be new or empty, as `game`."""
    refuse_existing(folder, force=False)
    kinds = folders_of(game)
    with staged_folder(folder) as root:
        for kind in kinds:
            if kind is not Folder.MAIN:
                (root / kind.value).mkdir()
        (root / PRACTICE_MARK).write_text(_NOTICE, encoding="ascii")
        (root / PROGRAMS[game][0]).touch()
        if game in WORLD_SCRIPTS:
            scripts = root / Folder.BOOTSTRAP.value / WORLD_SCRIPTS[game]
            scripts.mkdir()
            (scripts / PRACTICE_SCRIPT).write_text(_STOCK_SCRIPT, encoding="ascii")
        if game is Game.DS:
            values = {DIRECTORY_KEYS[kind]: kind.value for kind in kinds}
            values |= {"Main Directory": ".", "Game Name": game.profile.title}
            (root / "machine.cfg").write_bytes(write_settings(values))
    return open_installation(folder, game)
