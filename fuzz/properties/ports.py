"""Porting a stranger's add-on."""

from contextlib import suppress

from cobsmith import codepage
from cobsmith.addon.load.open import new_addon
from cobsmith.addon.loose import LooseScript
from cobsmith.caos.engine_loader import hazards
from cobsmith.caos.syntax.parser import parse
from cobsmith.diagnostics import NOWHERE
from cobsmith.operations.port.port import port
from cobsmith.operations.port.report import read_report
from cobsmith.porting.notes import CannotPortError, Fit, Note, marks_in
from cobsmith.porting.sister.commands import mend_commands
from cobsmith.porting.sister.mending import Mending
from cobsmith.porting.sister.places import mend_places
from cobsmith.profiles.games import Game
from cobsmith.project.compiling import compile_project
from fuzz import programs
from fuzz.choices import Choices
from fuzz.harness import LIMITS, folder_of, no_refusal, showing
from tests.support.classic import FIXTURES, scripts_of, stand_in
from tests.support.translating import translated

_GAMES = list(Game)
_SISTERS = (Game.DS, Game.C3)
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


def translation(data: bytes) -> None:
    """C1 or C2 code becomes code that the later game loads and compiles, with its to-dos marked."""
    choices = Choices(data)
    old, new = choices.pick([(old, new) for old in (Game.C1, Game.C2) for new in _SISTERS])
    stored = [",".join(script) for script in programs.scripts(choices, old.variant)]
    with showing(old, new, *stored), no_refusal(), suppress(CannotPortError):
        text, notes = translated(old, stored, new)
        with showing(text):
            program = parse(text, new.variant)
            assert not program.errors, program.errors[0].message
            assert not list(hazards(program))
            _require_marks(text, notes)


def sister(data: bytes) -> None:
    """Code that compiles in C3 or DS then compiles in the other game, or has a to-do mark."""
    choices = Choices(data)
    old, new = choices.pick([_SISTERS, _SISTERS[::-1]])
    script = LooseScript(programs.typed(programs.scripts(choices, old.variant)), old, NOWHERE)
    with showing(old, script.text), no_refusal():
        mending = Mending(script, old, new)
        mend_commands(mending)
        mend_places(mending, [])
        text, notes = mending.finish()
        with showing(text):
            _require_marks(text, notes)
            if not script.facts.program.problems and not any(marks_in(text)):
                assert not parse(text, new.variant).problems


def _require_marks(text: str, notes: list[Note]) -> None:
    """Each to-do of the report has its mark in the code, and the reverse."""
    marked = {text.count("\n", 0, offset) + 1 for offset, _ in marks_in(text)}
    assert {note.line for note in notes if note.fit is Fit.TODO and note.line} == marked
    assert all(note.line <= text.count("\n") + 1 for note in notes)
