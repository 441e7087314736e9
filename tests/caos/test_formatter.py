import re
from textwrap import dedent

import pytest

from cobsmith.caos import formatter
from cobsmith.caos.formatter import format_caos
from cobsmith.caos.stored_form import to_source
from cobsmith.errors import SourceError
from cobsmith.profiles.games import Variant

C1, C2, CV, C3, DS = Variant

LAID_OUT = dedent("""\
    **CAOS2Pray
    *# DS-Name   "Ball"

    new: simp 2 21 45001 "ball" 1 0 500
    enum 2 21 45001
      anim [0 1
          * The second half.
          2 255]
    next


    * On a push.
    scrp 2 21 45001 1
      doif ov00 = 1
          and ov01 ne 2
        * Nothing yet.
      elif ov00 eq 2
        gsub Roll
      * In any other case.
      else
        outs "two  spaces" setv va00 ' '
        * The last word.
      endi
      subr Roll
        doif ov00 eq 0
          retn
        endi
      retn
    endm

    rscr
      scrx 2 21 45001 1 * Tidy.
      * Done.
    """)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("indent", ["", "\t", "       "])
def test_there_is_one_layout(indent, line_end):
    typed = re.sub(r"(?m)^ *(.*)\n", rf"{indent}\1{indent}{line_end}", LAID_OUT)
    assert format_caos(typed, DS) == LAID_OUT.replace("\n", line_end)


@pytest.mark.parametrize(
    ("typed", "formatted"),
    [
        ("", ""),
        (" \n\t", "\n"),
        ("  * Only  a comment. ", "* Only  a comment."),
        ("doif va00<>1\tendi\n", "doif va00 <> 1 endi\n"),
        ('NEW:   Simp 1 1 1   "a" 1 0 0\n', 'NEW: Simp 1 1 1 "a" 1 0 0\n'),
        ("anim   [ 0  1 ]  anim [ ]\n", "anim [0 1] anim []\n"),
        ("inst\r\n  slow\n  lock\r\r\n", "inst\r\nslow\nlock\r\r\n"),
        ("scrp 1 1 1 1\nstop\nendm* x", "scrp 1 1 1 1\n  stop\nendm * x"),
        (" inst\r\n\x1a", "inst\r\n\x1a"),
        # The loader drops a last line that has no end. To add the end would make the line run.
        ("  inst ", "inst"),
    ],
)
def test_spacing(typed, formatted):
    assert format_caos(typed, DS) == formatted


@pytest.mark.parametrize("variant", [C3, DS])
@pytest.mark.parametrize(
    "line", ["* " + "a" * 1021, "* " + "é" * 600, "stop" + " " * 1100 + "stop"]
)
def test_a_line_at_the_loaders_limit_stays_as_it_is(line, variant):
    typed = f"scrp 1 1 1 1\ninst\n{line}\nendm\n"
    assert format_caos(typed, variant) == typed.replace("inst", "  inst")


@pytest.mark.parametrize("variant", [C1, C2])
def test_the_first_two_games_keep_the_spacing_within_a_line(variant):
    typed = " scrp 2 6 200  5 \nanim[012],  over\t* Play.\n   ,dde: puts [a  b]\n endm\n"
    formatted = "scrp 2 6 200  5\n  anim[012],  over * Play.\n  ,dde: puts [a  b]\nendm\n"
    assert format_caos(typed, variant) == formatted


def test_caos2cob_is_spaced_as_it_is_built():
    typed = "iscr\nSETV   var0\t1 , anim[012]\nanim   [012]\nendm\n"
    formatted = "iscr\n  SETV var0 1,anim[012]\n  anim [012]\nendm\n"
    assert format_caos(typed, C1, is_caos2cob=True) == formatted


def test_an_unpacked_script_is_formatted_already():
    stored = "scrp 2 6 200 9,doif obv0 gt 3,gsub move,else,endm,endi,endm,subr move,pose 1,retn"
    assert format_caos(source := to_source(stored, C1), C1) == source


def test_a_syntax_error_is_refused_with_its_place():
    with pytest.raises(SourceError, match='line 2, column 3: "atrt" is not a command'):
        format_caos("inst\n  atrt 4\n", DS)


def test_lone_carriage_returns_are_named_where_they_matter():
    typed = "inst\r" + "    setv va00 1\r" * 100 + "\n"
    with pytest.raises(SourceError, match="carriage return"):
        format_caos(typed, DS)
    assert format_caos(typed, C2) == typed.replace("    ", "")


@pytest.mark.parametrize(
    ("variant", "typed", "old", "new"),
    [
        (DS, "inst\nslow\n", "\n", " "),
        (DS, 'outs "a  b"\n', "a  b", "a b"),
        (DS, "* a  b\n", "a  b", "a b"),
        (DS, "setv va00 1 setv va01 2\n", "va01 2", "va012"),
        (C3, "inst\nslow\n", "\nslow", "\n" + " " * 1100 + "slow"),
        (C1, "scrp 2 6 200  5\nendm\n", "  5", " 5"),
        (C1, "anim[012]\n", "anim[", "anim ["),
        (DS, "inst\n", "inst", " inst"),  # Harmless, but a second pass would go on.
    ],
)
def test_the_proof_catches_a_faulty_layout(monkeypatch, variant, typed, old, new):
    monkeypatch.setattr(formatter, "lay_out", lambda program, _: program.text.replace(old, new))
    with pytest.raises(SourceError, match="might run this script differently"):
        format_caos(typed, variant)
