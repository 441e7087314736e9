"""Every name of the classic games is translated or reported."""

import pytest

from cobsmith.caos.commands import NameRole
from cobsmith.caos.syntax.parser import parse
from cobsmith.porting.notes import CannotPortError
from cobsmith.porting.translate.rules.table import RULES, SUBJECTS
from cobsmith.profiles.games import Game
from tests.support.classic_generator import CLASSES, classifying, names_of
from tests.support.translating import translated

_ARGUMENTS = {"token": "abcd", "text": "[abcd]", "anim": "[01]", "var": "var0", "agent": "norn"}
_ARGUMENTS |= {"pict": "A|B", "points": "1 2", "cond": "var0 eq 1", "label": "sub0"}
_WHOLE = {
    **dict.fromkeys(("doif", "endi"), "doif var0 eq 1,tick 0,endi"),
    "else": "doif var0 eq 1,else,endi",
    **dict.fromkeys(("loop", "untl"), "loop,untl var0 eq 1"),
    "ever": "loop,ever",
    **dict.fromkeys(("reps", "repe"), "reps 2,repe"),
    **dict.fromkeys(("enum", "next"), "enum 4 0 0,next"),
    **dict.fromkeys(("esee", "etch"), "{} 4 0 0,next"),
    **dict.fromkeys(("escn", "nscn"), "escn 2 13 200,nscn"),
    **dict.fromkeys(("gsub", "subr", "retn"), "gsub sub0,stop,subr sub0,retn"),
    "endm": "doif var0 eq 1,endm,endi",
}
_MARKERS = ("scrp", "iscr", "rscr")


def uses(variant):
    """Each name, with a command that uses it."""
    for role in NameRole:
        for name, signature in names_of(variant, role).items():
            kinds = (parameter.type for parameter in signature.parameters)
            call = " ".join([name, *(_ARGUMENTS.get(kind, "1") for kind in kinds)])
            if role is NameRole.VALUE:
                yield name, f"setv var1 {call}"
            elif role is NameRole.VARIABLE:
                yield name, f"setv {call}" + ("" if name in ("cls2", "puhl", "pupt") else " 1")
            elif name not in _MARKERS:
                yield name, _WHOLE.get(name, call).format(name)


@pytest.mark.parametrize(("game", "to"), [("c1", "c3"), ("c2", "ds")])
def test_every_name_is_translated_or_reported(game, to):
    variant = Game(game).variant
    install = f"new: simp abcd 4 0 9 0,{classifying(variant, CLASSES[0])},setv attr 71,bhvr 1 1"

    def ported(code):
        script = f"scrp {CLASSES[0]} 1,wait 1,targ ownr,{code}endm"
        assert parse(script, variant).errors == [] or "setv clas" in code, script
        return translated(game, [install, script], to)

    plain, refused = ported(""), []
    for name, code in uses(variant):
        try:
            text, notes = ported(f"{code},")
        except CannotPortError as error:
            assert f'"{name}"' in str(error)
            refused.append(name)
            continue
        assert text != plain.text or len(notes) > len(plain.notes), code
        assert {note.rule for note in notes}.isdisjoint({"unreadable", "stray"}), code
        assert parse(text, Game(to).variant).problems == [], code
    assert {"new: lift", "new: bkbd", "new: crea", "room"} <= set(refused)


@pytest.mark.parametrize(
    ("role", "table"),
    [(NameRole.COMMAND, "commands"), (NameRole.VALUE, "values"), (NameRole.VARIABLE, "setters")],
)
def test_each_name_has_just_one_rule(role, table):
    signatures = [s for game in ("c1", "c2") for s in names_of(Game(game).variant, role).values()]
    walked = {"stop", "gsub"} | {each.name for each in signatures if each.block}
    ruled = [name for subject in SUBJECTS for name in getattr(subject.rules, table)]
    assert sorted(ruled) == sorted({each.name for each in signatures} - walked)
    assert set(ruled) == set(getattr(RULES, table))
