import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.caos.stored_form import flatten, to_source, to_stored
from cobsmith.profiles.games import Variant

STORED = (
    "scrp 2 6 200 9,doif obv0 gt 3,reps 2,gsub hop!,repe,else,say$ [up, * down],endi,stop,"
    "subr hop!,mvby 0 -4,retn,endm"
)
SOURCE = """\
scrp 2 6 200 9
  doif obv0 gt 3
    reps 2
      gsub hop!
    repe
  else
    say$ [up, * down]
  endi
  stop
  subr hop!
    mvby 0 -4
  retn
endm
"""
IRREGULAR = [
    "",
    "scrp 2 6 200  5,pose 1,endm",
    "anim[123],over,endm",
    "inst,mvto 1,2,endm",
    "inst pose 1 tick 2,endm",
    "inst,,pose 1,,,endm",
    "inst, pose 1 ,endm",
    "inst,pose 1,endm,",
    ",inst,endm",
    "inst,f**k,endm",
    "inst,wibble 1,2,[a,b],doif,endm",
    "inst,say$ [never closed,endm",
    "inst,dde: pict *,[,endm",
    "inst,say$ [\x85\xa0\x0c],endm",
    "doif 1 eq 1," * 300 + "endm",
]


def test_indents_by_blocks():
    assert to_source(STORED, Variant.C1) == SOURCE


@pytest.mark.parametrize("variant", [Variant.C1, Variant.C2])
@pytest.mark.parametrize("stored", [STORED, *IRREGULAR], ids=lambda text: ascii(text[:30]))
def test_comes_back_exactly(stored, variant):
    assert to_stored(to_source(stored, variant)) == stored


def test_a_comma_inside_a_command_does_not_break_the_line():
    assert to_source("inst,mvto 1,2,endm", Variant.C1) == "inst\nmvto 1,2\nendm\n"


def test_a_script_that_does_not_parse_is_still_laid_out():
    source = to_source("doif 1 eq 1,wibble 3,endi", Variant.C1)
    assert source == "doif 1 eq 1\n  wibble 3\nendi\n"


PIECES = ["inst", "doif", "endi", "pose", "1", "eq", "say$", "[a,*b]", "anim[1]", "x", "subr"]


@given(st.lists(st.tuples(st.sampled_from([",", ",", " ", ",,", " ,"]), st.sampled_from(PIECES))))
def test_any_mix_of_words_and_separators_comes_back(pieces):
    stored = "inst" + "".join(gap + word for gap, word in pieces)
    assert to_stored(to_source(stored, Variant.C1)) == stored


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_what_an_editor_adds_is_dropped(line_end):
    source = "* a ball\n\n\tinst  \npose 1 * the first\n  tick 2,\nendm\n\n"
    assert to_stored(source.replace("\n", line_end)) == "inst,pose 1,tick 2,endm"


@pytest.mark.parametrize(
    ("source", "stored"),
    [
        ("INST\n  mvto  1,\n 2  pose 1 * why\nendm\n", "inst,mvto 1 2,pose 1,endm"),
        ("doif VAR0 EQ TOKN Eve1\nendi", "doif var0 eq tokn Eve1,endi"),
        ("say$   [Hi,  there]\nanim[12]\nanim [12]", "say$ [Hi,  there],anim[12],anim [12]"),
        ("wibble   1\n\n* gone\npose  2,,endm", "wibble 1,pose 2,endm"),
        ("* nothing\n", ""),
    ],
)
def test_flattening_makes_hand_written_code_regular(source, stored):
    assert flatten(source, Variant.C1) == stored
