import pytest

from cobsmith.files.patterns import covers, files_matching, would_match
from tests.support.sources import put

FILES = ["s/10.cos", "s/2.cos", "s/A.COS", "s/[x].cos", "s/2.cos.bak", "s/.#2.cos", "s/in/b.cos"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("s/*.cos", ["s/2.cos", "s/10.cos", "s/[x].cos", "s/A.COS"]),
        (".\\S\\*", ["s/2.cos", "s/10.cos", "s/[x].cos", "s/A.COS"]),
        ("s/?.cos", ["s/2.cos", "s/A.COS"]),
        ("s/[x]*", ["s/[x].cos"]),
        ("**/?.cos", ["s/2.cos", "s/A.COS", "s/in/b.cos"]),
        ("*/*/*", ["s/in/b.cos"]),
        ("absent/*", []),
    ],
)
def test_matches_come_in_natural_order_without_leftovers(tmp_path, pattern, expected):
    put(tmp_path, dict.fromkeys(FILES, ""))
    found = files_matching(tmp_path, pattern)
    assert [path.relative_to(tmp_path).as_posix() for path in found] == expected
    assert all(would_match(tmp_path, pattern, path) for path in found)
    assert not would_match(tmp_path, pattern, tmp_path / "other/name.txt")


@pytest.mark.parametrize(
    ("pattern", "covered"),
    [
        *(
            (each, True)
            for each in ("old", "OLD/", "*.cos", "a/old", "a\\old\\*", "**/old/**", "/a")
        ),
        *((each, False) for each in ("ol", "old/x.cos", "/old", "./old", "a/*.cos", "", ".")),
    ],
)
def test_a_pattern_covers_what_lies_in_a_folder_that_it_matches(pattern, covered):
    assert covers(pattern, ["a", "old", "x.cos"]) is covered
