import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.caos.engine_loader import hazards, load
from cobsmith.caos.problems import ProblemKind as Kind
from cobsmith.caos.syntax.parser import parse
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import apply_edits


def hazards_in(text, variant=Variant.DS):
    return hazards(parse(text + "\n", variant))


def loaded(text, variant=Variant.DS):
    result = load(text, variant)
    return [(s.key, s.code) for s in result.events], [s.code for s in result.installs]


def test_splits_by_lines_and_joins_with_spaces():
    text = (
        "inst\r\n* dropped\r\n  wait 1 * kept\r\nstop\r\n"
        "scrp 1 2 3 4 lost\r\n\tpose 1\r\nendm\r\nslow\r\n"
        "rscr\r\nscrx 1 2 3 4\r\nscrp 1 2 3 5\r\npose 2\r\nendm\r\n"
    )
    assert loaded(text) == ([((1, 2, 3, 4), "pose 1")], ["inst wait 1 * kept stop", "slow"])


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("scrp 1 2 3 4\npose 1\n\nscrp 1 2 3 5\nendm\n", "pose 1 scrp 1 2 3 5", 4),
        ("scrp 1 2 3 4\r\npose 1\r\n  rscr\r\nstop\r\n", "pose 1 rscr stop", 3),
        ("inst\niscr\nstop\nendm\n", "inst iscr stop", 2),
        ("iscr\ninst\niscr\nstop\n", "inst iscr stop", 3),
    ],
)
def test_a_marker_that_comes_before_an_endm_is_taken_for_code(text, code, line):
    result, program = load(text, Variant.DS), parse(text, Variant.DS)
    assert [script.code for script in (*result.events, *result.installs)] == [code]
    [problem] = hazards(program)
    assert (problem.kind, problem.severity) == (Kind.END_MISSING, "error")
    assert program.diagnostic(problem).at.line == line
    assert hazards(parse(apply_edits(text, problem.fix), Variant.DS)) == []


@pytest.mark.parametrize(
    "text", ["inst\nscrp 1 2 3 4\nendm\niscr\nstop\nrscr\n", "* a\niscr\nstop"]
)
def test_install_code_needs_no_endm_before_another_kind_of_script(text):
    assert hazards(parse(text, Variant.DS)) == []


@pytest.mark.parametrize("text", ["* Makes one.\ninst", "scrp 1 2 3 4\r\nendm\r\ninst"])
def test_a_last_line_that_starts_a_script_needs_its_line_end(text):
    [problem] = hazards(parse(text, Variant.DS))
    assert (problem.kind, loaded(text)[1]) == (Kind.LAST_LINE_DROPPED, [])
    assert loaded(apply_edits(text, problem.fix))[1] == ["inst"]
    assert loaded(f"{text}\nstop")[1] == ["inst stop"]


def test_a_long_line_is_split_by_docking_station_and_ends_the_file_in_creatures_3():
    text = "inst\n" + " " * 1021 + "stop\nslow\n"
    assert loaded(text, Variant.DS)[1] == ["inst st op slow"]
    assert loaded(text, Variant.C3)[1] == ["inst"]
    [split], [lost] = hazards_in(text, Variant.DS), hazards_in(text, Variant.C3)
    assert (split.severity, lost.severity) == ("warning", "error")
    assert "breaks it" in split.message
    assert "all the rest of the file" in lost.message


@pytest.mark.parametrize(
    ("kind", "faulty", "sound"),
    [
        (Kind.COMMENT_SWALLOWS_CODE, "inst * why\nstop", "inst\n  * why\nstop\n* last"),
        (Kind.COMMENT_SWALLOWS_CODE, "mvto 1 * x\n2", 'outs "a * b"\nstop'),
        (
            Kind.COMMENT_SWALLOWS_CODE,
            "scrp 1 2 3 4\ninst * a\nstop\nendm",
            "scrp 1 2 3 4 * a\nstop\n* b\nendm * c\nscrp 1 2 3 5\nstop\nendm",
        ),
        (Kind.MARKER_MISSED, "SCRP 1 2 3 4\nendm", "\t scrp 1 2 3 4\nendm"),
        (Kind.MARKER_MISSED, "scrp 1 2 3 4\nstop endm", "rscr\nstop endm"),
        (Kind.MARKER_MISSED, "scrp 1 2 3\n4\nendm", "scrp 1 2 3 4\nendm"),
        (Kind.CODE_AFTER_MARKER, "scrp 1 2 3 4 stop\nendm", "scrp 1 2 3 4\nstop\nendm"),
        (Kind.LONG_LINE, "inst" + " " * 1016 + "stop", "inst" + " " * 1015 + "stop"),
        (Kind.SCRIPT_AFTER_REMOVER, "rscr\nscrp 1 2 3 4\nendm", "* rscr\nscrp 1 2 3 4\nendm"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_finds_the_hazard_and_not_its_near_miss(kind, faulty, sound):
    assert [problem.kind for problem in hazards_in(faulty)] == [kind]
    assert hazards_in(sound) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_swallowing_comment_is_moved_above_its_line(line_end):
    text = "inst * one\n\twait 1  * two\nstop\n".replace("\n", line_end)
    fixed = apply_edits(text, [edit for problem in hazards_in(text) for edit in problem.fix])
    assert fixed == "* one\ninst\n\t* two\n\twait 1\nstop\n".replace("\n", line_end)


def test_old_macintosh_line_ends_are_named_as_the_cause():
    [problem] = hazards(parse("inst\rscrp 1 2 3 4\rstop\rendm\r", Variant.DS))
    assert "carriage return alone" in problem.message


def test_the_first_two_games_have_no_such_loader():
    assert hazards(parse("inst * why\nstop", Variant.C2)) == []


LINES = ["scrp 2 21 9 1", " endm", "iscr", "rscr", "wait 1\r", "* note", "", "x" * 1023 + "endm"]


@given(st.lists(st.sampled_from(LINES)).map("\n".join), st.sampled_from([Variant.C3, Variant.DS]))
def test_an_outline_has_the_scripts_that_run_past_a_marker_without_their_bodies(text, variant):
    whole, outline = (load(text, variant, outline=each) for each in (False, True))
    for script in (*whole.events, *whole.installs):
        script.lines[1:] = [line for line in script.lines[1:] if line.marker]
    for scripts in (whole.events, whole.installs):
        scripts[:] = [script for script in scripts if any(line.marker for line in script.lines)]
    assert outline == whole
