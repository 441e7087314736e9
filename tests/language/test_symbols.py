import pytest

from cobsmith.language.scope import Scope
from cobsmith.language.symbols import definitions, references
from cobsmith.profiles.games import Variant
from tests.support.carets import at_caret

SCRIPTS = """\
new: simp 2 21 900 "top" 1 0 500
mesg writ targ 0
scrp 2 21 900 1
gsub turn
rtar 2 21 901
mesg writ targ 1000
mesg writ from 1000
subr turn
retn
endm
scrp 2 21 900 1000
subr turn
retn
endm
scrp 2 21 901 1000
endm
rscr
scrx 2 21 900 1000
"""


def lines(find, marked, variant=Variant.DS, text=SCRIPTS):
    document, offset = at_caret(text.replace(marked.replace("|", ""), marked, 1), variant)
    places = (getattr(each, "at", each) for each in find(document, offset, Scope()))
    return [place.source.position(place.start).line for place in places]


@pytest.mark.parametrize(
    ("marked", "found"),
    [
        ("gsub tu|rn", [8]),
        ("scrx 2 2|1 900", [1]),
        ("rtar 2 21 9|01", [15]),
        ("writ targ |0", [3]),
        ("writ targ 10|00", [15]),
        ("writ from 10|00", [11, 15]),
        ("scrx 2 21 900 10|00", [11]),
        ("gs|ub", []),
    ],
)
def test_definitions(marked, found):
    assert lines(definitions, marked) == found


@pytest.mark.parametrize(
    ("marked", "found"),
    [
        ("subr tu|rn", [4, 8]),
        ("simp 2| 21", [1, 3, 11, 18]),
        ("scrp 2 21 900 10|00", [7, 11, 18]),
    ],
)
def test_references(marked, found):
    assert lines(references, marked) == found


def test_a_packed_classifier_of_creatures_1_is_a_definition():
    text = "new: simp spin 1 0 500 0\nsetv clas 34457600\nendm\nscrp 2 13 200 1\nendm\n"
    assert lines(definitions, "scrp 2 1|3", Variant.C1, text) == [2]
