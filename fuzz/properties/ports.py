"""Porting a stranger's add-on."""

from cobsmith import codepage
from cobsmith.addon.load.open import new_addon
from cobsmith.operations.port.port import port
from cobsmith.operations.port.report import read_report
from cobsmith.porting.notes import marks_in
from cobsmith.profiles.games import Game
from cobsmith.project.compiling import compile_project
from fuzz.harness import LIMITS, folder_of, no_refusal
from tests.support.classic import FIXTURES, scripts_of, stand_in

_GAMES = list(Game)
_NEXT_SCRIPT = "\0"
_C3_CODE = """new: simp 2 21 40000 "kite" 1 0 5 setv va00 5440
doif tmvt va00 3580 eq 1 mvto va00 3580 endi cmra 5000 3400 0 volm -5 rtar 2 21 4 snde "open"
"""
_DS_CODE = """new: simp 2 21 40000 "kite" 1 0 5 mvsf game "CreatorX" game "CreatorY"
scrp 2 21 40000 10 alph 9 1 call 1 0 0 endm
"""


def seeds() -> list[bytes]:
    """A digit for the game, and then its scripts."""
    agents = [(Game(fixture[:2]), scripts_of(fixture)) for fixture in FIXTURES]
    agents += [(Game.C3, [_C3_CODE]), (Game.DS, [_DS_CODE])]
    return [f"{_GAMES.index(game)}{_NEXT_SCRIPT.join(each)}".encode() for game, each in agents]


def scripts(data: bytes) -> None:
    """Any game's agent is refused, or becomes a project that builds and owns up to its marks."""
    game, text = _GAMES[sum(data[:1]) % len(_GAMES)], codepage.decode(data[1:])
    read_report(text)
    addon = new_addon(game, limits=LIMITS)
    agent = addon.add_agent("Sample")
    agent.set_scripts(text.split(_NEXT_SCRIPT))
    names = {use.candidates[0] for each in agent.scripts for use in each.facts.files}
    media = (name.lower() for name in names if name.endswith((".spr", ".s16", ".c16", ".wav")))
    files = {name: stand_in(name) for name in media if name[:-4].isalnum() and len(name) < 50}
    with folder_of({**files, "sample.cob": addon.to_bytes()}) as folder:
        target = Game.C3 if game is Game.DS else Game.DS
        ported = port(folder / "sample.cob", target, folder / "port", limits=LIMITS)
        with no_refusal():
            built = compile_project(ported.folder, limits=LIMITS).addon
        assert read_report(ported.report.read_text("utf-8"))
        if "TODO" not in text and any(any(marks_in(each.text)) for each in built.all_scripts):
            assert not ported.complete
