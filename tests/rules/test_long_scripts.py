from cobsmith.addon.loose import LooseScript
from cobsmith.caos.syntax import tree
from cobsmith.diagnostics import Location
from cobsmith.rules.runner import check_script

SOUND = """\
scrp 2 21 1000 9
    doif ov00 gt 3 and totl 2 21 1000 lt 10
        velo rand -10 10 -2.5
    else
        setv va00 rand 1 4
        tick va00
    endi
    inst
    loop
        addv ov01 1
    untl ov01 gt 5
endm
"""


def test_checking_sound_code_places_no_literal(monkeypatch):
    """Tokens would be a fifth of the memory that a long script takes."""
    placed = []
    monkeypatch.setattr(tree._Phrase, "_placed", lambda node: placed.append(node) or ())
    checked = check_script(LooseScript(SOUND, None, Location("top.cos")))
    assert (len(checked.summary.claims), len(placed)) == (2, 0)
