import pytest

from cobsmith.caos.engine_loader import hazards, load
from cobsmith.caos.problems import ProblemKind as Kind
from cobsmith.caos.syntax.parser import parse
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import apply_edits


def hazards_in(text):
    return hazards(parse(text, Variant.DS))


def test_splits_by_lines_and_joins_with_spaces():
    text = (
        "inst\r\n* dropped\r\n  wait 1 * kept\r\nstop\r\n"
        "scrp 1 2 3 4 lost\r\n\tpose 1\r\nendm\r\nslow\r\n"
        "rscr\r\nscrx 1 2 3 4\r\nscrp 1 2 3 5\r\npose 2\r\nendm\r\n"
    )
    assert load(text) == (
        [((1, 2, 3, 4), "pose 1")],
        ["inst wait 1 * kept stop", "slow"],
        "scrx 1 2 3 4",
    )


def test_a_file_need_have_no_remover():
    assert load("iscr\ninst\nendm") == ([], ["inst"], None)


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
    [problem] = hazards_in("inst\rscrp 1 2 3 4\rstop\rendm\r")
    assert "carriage return alone" in problem.message


def test_the_first_two_games_have_no_such_loader():
    assert hazards(parse("inst * why\nstop", Variant.C2)) == []
