import pytest

from cobsmith.language.document import Document
from cobsmith.language.hover import hover, usage_at
from cobsmith.profiles.games import Variant
from tests.support.carets import at_caret, scope_of
from tests.support.rules import spr, sprite

SCOPE = scope_of(
    {
        "Top.c16": sprite(4, size=(5, 3)),
        "spin.spr": spr(2),
        "torn.c16": b"\3\0",
        "top.catalogue": b'TAG "Top" "one" "two"',
    }
)


def said(marked, variant=Variant.DS):
    found = hover(*at_caret(marked, variant), SCOPE)
    return found and "\n".join([found.title, *found.lines])


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("me|sg writ ownr 0", "mesg writ agent:agent message:int"),
        ("mesg writ| ownr 0", "Needs: agent is not null"),
        ("mesg writ ownr |0", "activate 1 (script 1)"),
        ("at|tr 195", "carryable (1) + mouseable (2)"),
        ("attr 19|5", "carryable (1) + mouseable (2)"),
        ("doif attr eq 3|\nendi", "carryable (1) + mouseable (2)"),
        ("bhvr 1|6", "eat"),
        ("scrp 2 21 900 |9\nendm", "event: 9\ntimer"),
        ("scrp 2 2|1 900 9\nendm", "toy"),
        ("stim writ from 9|7 1", "toy"),
        ("enum 2 21 |0\nnext", "0 matches everything"),
        ("setv va00 ra|nd 1 6", "Gives a number"),
        ('new: simp 2 21 900 "t|op" 4 0 500', "Top.c16: 4 frames of 5 by 3 pixels"),
        ('new: simp 2 21 900 "to|rn" 4 0 500', "torn.c16"),
        ('new: simp 2 21 900 "no|ne" 4 0 500', "There is no such sprite here"),
        ('new: simp 2 21 900 "bla|nk" 1 0 500', "comes with the game"),
        ('outs read "T|op" 0', '2 strings in top.catalogue\n0: "one"\n1: "two"'),
        ("*# ds na|me x", "Docking Station"),
    ],
)
def test_hover(marked, words):
    assert words in said(marked)


@pytest.mark.parametrize(
    ("marked", "held"),
    [
        ("setv va|00 rand 1 6", "a whole number (1 to 6)."),
        ("setv va00 1.5 outv va|00 setv va00 2", "a float (1.5)."),
        ('sets va00 "a\\"b" outs va|00', 'the string "a\\"b".'),
        ('doif posx gt 1 sets va00 "a" endi outv type va|00', "a whole number (0) or a string."),
        ("rtar 2 21 900 seta va|00 targ", "an agent of 2 21 900 or null."),
        ("scrp 2 21 900 1 outv ov|00 endm", "not known."),
        ("stop outv va|00", "leads here."),
    ],
)
def test_a_variable_has_the_type_that_it_holds_at_the_caret(marked, held):
    assert said(marked).splitlines()[1].endswith(held)


def test_an_agents_variable_has_the_type_that_another_file_gives_it():
    maker = Document('new: simp 2 21 40000 "top" 1 0 9 sets ov00 "a"', Variant.DS)
    found = hover(*at_caret("scrp 2 21 40000 1 outs ov|00 endm"), SCOPE, [maker])
    assert found.lines[0] == 'Here it holds the string "a", unless another add-on changes it.'


def test_hover_in_creatures_1():
    assert "spin.spr: 2 frames" in said("new: simp sp|in 2 0 500 0", Variant.C1)
    assert "2 13 200" in said("setv clas 3445|7600", Variant.C1)


@pytest.mark.parametrize("marked", ["|", "* at|tr 3", "inst  |  slow", "nons|ense", "pose  |  1"])
def test_no_hover_where_there_is_no_known_word(marked):
    assert said(marked) is None


@pytest.mark.parametrize(
    ("marked", "name", "active"),
    [
        ("mesg writ |", "mesg writ", "agent:agent"),
        ("mesg writ ownr 10|", "mesg writ", "message:int"),
        ("mesg writ ownr rand 1 |", "rand", "int"),
        ("mesg wrt+ ownr rand 1 2 |", "mesg wrt+", "p1:any"),
        ("doif posx gt |", "doif", "condition:cond"),
    ],
)
def test_usage_is_of_the_innermost_call_that_lacks_an_argument(marked, name, active):
    usage = usage_at(*at_caret(marked))
    assert usage.label.startswith(name)
    assert usage.label[slice(*usage.parameters[usage.active])].endswith(active)


@pytest.mark.parametrize("marked", ["pose 1 |", "* pose |", "po|"])
def test_no_usage_outside_a_command(marked):
    assert usage_at(*at_caret(marked)) is None
