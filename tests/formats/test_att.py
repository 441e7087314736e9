import pytest

from cobsmith.errors import FormatError, LimitError
from cobsmith.formats.att import read_att
from cobsmith.limits import Limits
from tests.support.corpus import corpus_files

TEXT = "1 2 30 255 \n5 0 7 8 \n"
ROWS = ((1, 2, 30, 255), (5, 0, 7, 8))

SAVED = {
    "plain": TEXT.encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "tabs": TEXT.replace(" ", "\t").encode(),
    "trimmed": b"1 2 30 255\n5 0 7 8",
    "blank lines": b"\n\n  1  2 30 255\n\n5 0 7 8\n\n",
    "padded numbers": b"001 +2 030 255\n5 00 7 8",
    "ctrl-z": TEXT.encode() + b"\x1a",
    "a note": TEXT.encode() + "tête, 1999".encode("cp1252"),
    "utf-8 mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "no-break spaces": TEXT.replace(" ", "\xa0").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_it_reads_the_same_however_it_was_saved(how):
    att = read_att(SAVED[how])
    assert att.rows == ROWS
    assert att.shape.fault(views=2, points=2) is None
    assert att.shape.is_plain == (how not in ("utf-8 mark", "utf-16", "no-break spaces"))


def test_points_ignore_rows_as_the_engine_does():
    att = read_att(b"1 2 3\n4 5 6 7")
    assert (att.points(0, 2), att.points(1, 2)) == ([(1, 2), (3, 4)], [(5, 6), (7, 0)])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("1 2 3 4", "has 1 row of 4 numbers, not 2 of 4"),
        ("1 2\n3 4", "has 2 rows of 2 numbers, not 2 of 4"),
        ("1 2 3\n4 5 6 7 8", "has 3 numbers in row 1, not 4"),
        ("1 2 3 4 0 0\n5 6 7 8", "has 6 numbers in row 1, not 4"),
        ("1 2 3 4\n5 6 256 8", 'has "256" where a number from 0 to 255 should be'),
        ("1 2 3 4\n5 -6 7 8", 'has "-6" where a number from 0 to 255 should be'),
        ("1 2 3 4 5 6 7 8", None),
        ("1 2\n3 4\n5 6\n7 8", None),
        ("1 2 3 4\n5 6 7 8 9\n10", None),
    ],
)
def test_what_a_game_would_misread(text, fault):
    assert read_att(text.encode()).shape.fault(views=2, points=2) == fault


@pytest.mark.parametrize(("data", "cause"), [(b"junk", 'starts with "junk"'), (b" \n", "is empty")])
def test_a_file_without_numbers_is_refused(data, cause):
    with pytest.raises(FormatError, match=cause):
        read_att(data)


def test_a_huge_file_is_refused():
    with pytest.raises(LimitError):
        read_att(b"1 " * 6, Limits(text_bytes=10))


@pytest.mark.parametrize("path", corpus_files("breeds/att/*"))
def test_real_files(path):
    att = read_att(path.read_bytes())
    assert [number for row in att.rows for number in row] == [*map(int, path.read_bytes().split())]
    assert att.shape.fault(16, 6 if path.stem.endswith("b") else 2) is None
