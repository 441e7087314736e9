import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.addon.load.open import open_addon
from cobsmith.diagnostics import Location
from cobsmith.formats.catalogue import parse_catalogue, read_catalogue
from cobsmith.formats.tokens import quoted
from tests.support.catalogues import GOOD
from tests.support.corpus import corpus_files


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_entries_have_their_strings_and_places(line_end):
    text = GOOD.replace("\n", line_end)
    entries, problems = read_catalogue(text.encode("cp1252"), "kite.catalogue")
    assert problems == []
    assert [(e.name, e.strings, e.override) for e in entries] == [
        ("Agent Help 2 21 40000", ["Kite", 'It flies.\nSay "up".'], False),
        ("kite colours", ["red", "café"], False),
        ("nothing", [], True),
    ]
    assert entries[1].at == Location("kite.catalogue", line=6, column=1)
    assert text[entries[1].name_start : entries[1].name_end] == "kite colours"


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ('TAG "a"\nstray words "x\n"b"', 2, 1, "stray is outside quotes"),
        ('TAG "a"\n7', 2, 1, "7 is outside quotes"),
        ('TAG "a"\n"say "hi" now"', 2, 7, "hi is outside quotes"),
        ('TAG "a"\n"b"\n\x1a', 3, 1, "Ctrl-Z"),
        ('TAG "a"\n\xa0"b"', 2, 1, "no-break space"),
        ('TAG "a"\nÂ\xa0"b"', 2, 1, "no-break space"),
        ('TAG "a"\nâ€œoneâ€\x9d', 2, 1, "“one” is outside quotes"),
        ('TAG "a"\nâ€œoneâ€\x9d', 2, 1, "straight quote"),
        ('TAGS "a"', 1, 1, 'did you mean "TAG"'),
        ('tag "a"', 1, 1, "write TAG"),
        ('TAG"a"', 1, 4, "space is missing"),
        ('TAG a\n"b"', 1, 1, "no name"),
        ('"a" "b"\nTAG "c"', 1, 1, "belongs to no entry"),
        ('TAG "a" "b\\q"', 1, 11, "\\q is not an escape"),
        ('TAG "a"\n"one\ntwo"\n"b"', 2, 1, "more than one line"),
        ('TAG "a"\n"one\n"b"', 2, 1, "no closing quote"),
        ('TAG "a"\n“one”', 2, 1, "curly quote"),
        ('TAG "a"\n"one”', 2, 5, "curly quote"),
        ('ARRAY "a" 3 "x" "y"', 1, 11, "holds 2 strings, not 3"),
        ('ARRAY "a" 0 "x"', 1, 11, "holds 1 string, not 0"),
        ('ARRAY "a" "x"', 1, 10, "no size"),
        ('TAG "a"\nTAG "a"', 2, 6, "already defined on line 1"),
        ('(- note -)\nTAG "a"', 1, 1, "outside quotes"),
    ],
)
def test_each_mistake_is_reported_once(text, line, column, words):
    (problem,) = parse_catalogue(text).problems
    assert (problem.at.line, problem.at.column) == (line, column)
    assert words in str(problem)
    assert problem.excerpt == text.split("\n")[line - 1]


def test_creatures_3_rejects_override():
    (problem,) = parse_catalogue(GOOD, overrides=False).problems
    assert (problem.at.line, problem.at.column) == (8, 5)


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-8-sig", "byte order mark"), ("utf-16", "UTF-16"), ("utf-16-be", "UTF-16")],
)
def test_an_encoding_that_the_game_rejects_is_named_and_the_entries_are_still_read(encoding, cause):
    entries, (problem,) = read_catalogue(GOOD.encode(encoding))
    assert cause in problem.message
    assert len(entries) == 3


def test_endless_mistakes_give_a_bounded_report():
    assert len(parse_catalogue("x\n" * 5000).problems) == 200


@given(st.text())
def test_any_quoted_text_reads_back(value):
    entries, problems = parse_catalogue(f'TAG "a" {quoted(value)}')
    assert (entries[0].strings, problems) == ([value], [])


@given(st.lists(st.sampled_from([*"\"\\\n\r #*“'\0x1", "TAG", "ARRAY", "OVERRIDE", "\xa0"])))
def test_every_problem_in_any_text_has_a_place(pieces):
    _, problems = read_catalogue("".join(pieces).encode("cp1252"))
    assert all(problem.at.line and problem.at.column for problem in problems)


@pytest.mark.parametrize("path", corpus_files("pray/*"))
def test_published_catalogues_are_sound(path):
    for asset in open_addon(path).assets:
        if asset.name.lower().endswith(".catalogue"):
            entries, problems = read_catalogue(asset.read())
            assert entries
            assert problems == []


def test_endless_unclosed_quotes_do_not_each_search_the_rest_of_the_text():
    entries, problems = parse_catalogue('\\"\n' * 50_000 + 'TAG "last" "a"')
    assert [entry.name for entry in entries] == ["last"]
    assert len(problems) == 200
