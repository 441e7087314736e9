import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.diagnostics import Severity
from cobsmith.errors import CobsmithError, LimitError
from cobsmith.formats.archive import SIGNATURE
from cobsmith.formats.typed_text import TypedText
from cobsmith.inputs import compile_source
from cobsmith.limits import Limits
from cobsmith.sources.pray.syntax import parse_pray_source
from tests.support.links import link_or_skip
from tests.support.sources import SAVED_AS, compiled, mistakes, place, put

HEAD = '"en-GB"\ngroup DSAG "Kite"\n'


def tags_of(folder, text, files=None):
    return dict(compiled(folder, text, files).addon.items[0].tags)


def test_the_output_is_the_official_compilers_byte_for_byte(tmp_path):
    text = """"en-GB"
        inline FILE "b.wav" "sound.wav"
        group AGNT "Kite"
        "b" "é\\n\\r\\t\\0\\\\\\"\\'" "Dependency 2" 2 "Z" @ "z.cos" "Dependency 10" 1 "b" 7
    """
    script = b"a\r\nb\n\xc3\xa9\x81"

    def sized(data):
        return struct.pack("<i", len(data)) + data

    def block(kind, name, data):
        return struct.pack("<4s128siiI", kind, name, len(data), len(data), 0) + data

    numbers = [(b"Dependency 10", 1), (b"Dependency 2", 2), (b"b", 7)]
    tags = struct.pack("<i", 3) + b"".join(sized(n) + struct.pack("<i", v) for n, v in numbers)
    tags += struct.pack("<i", 2) + b"".join(map(sized, [b"Z", script, b"b", b"\xe9\n\r\t\0\\\"'"]))
    result = compiled(tmp_path, text, {"sound.wav": b"RIFF", "z.cos": script})
    expected = b"PRAY" + block(b"FILE", b"b.wav", b"RIFF") + block(b"AGNT", b"Kite", tags)
    assert result.addon.to_bytes() == expected
    assert (result.file_name, result.warnings) == ("kite.agents", [])
    assert [path.name for path in result.inputs] == ["kite.src", "sound.wav", "z.cos"]


@pytest.mark.parametrize("encoding", SAVED_AS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_tags_are_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = HEAD + '# née\n"Agent Description" "Café “é” €"\n"n" 1\n'
    saved = text.replace("\n", line_end).encode(encoding)
    assert tags_of(tmp_path, saved) == {"Agent Description": "Café “é” €", "n": 1}


@pytest.mark.parametrize(
    "text",
    [
        '"en-gb" GROUP DSAG "Kite" "a" -1 "b" @"x"',
        '(-tight-)"en-GB"(-tight-) Group DSAG "Kite" "a" -1(-tight-) "b" @ "x" (-last-)',
        '# first\n* second\n"de"\ngroup DSAG"Kite"# why\n"a"-1*why\n"b"\n@\n"x"\x1a',
        '"en-GB" (- a # and * and " and é -) group DSAG "Kite" "a" -1 "b" @ "x"',
        '"en-GB" (- smile :-) "c" 3\n -) group DSAG "Kite" (- a-) "a" -1 (- b -) "b" @ "x"',
        '"en-GB"\ngroup\xa0DSAG\xa0"Kite"\n"a"\n-1\n"b"\t@\t"X"',
    ],
)
def test_what_any_compiler_takes_is_taken(tmp_path, text):
    result = compiled(tmp_path, text, {"x": "text"})
    assert (dict(result.addon.items[0].tags), result.warnings) == ({"a": -1, "b": "text"}, [])


@pytest.mark.parametrize(
    ("text", "value", "warning"),
    [
        (HEAD + '"a" "\\q"', "q", "not an escape"),
        (HEAD + '"a" "one\r\ntwo"\n', "one\ntwo", "more than one line"),
        (HEAD + 'Now the tags\n"a" 1', 1, "ignored"),
        (HEAD + '"a" 1 // "b" 2', 1, "ignored"),
        (HEAD + '"a" 2 "a" 1', 1, "given again"),
        ('en-GB\ngroup DSAG "Kite" "a" 1', 1, "ignored"),
        ('My kite\n"en-GB"\ngroup DSAG "Kite" "a" 1', 1, "ignored"),
        ('group DSAG "Kite" "a" 1', 1, "language line"),
        ('"en-GB" group dsag "Kite" "a" 1', 1, "write DSAG"),
    ],
)
def test_oddities_build_with_a_warning(tmp_path, text, value, warning):
    result = compiled(tmp_path, text)
    assert dict(result.addon.items[0].tags) == {"a": value}
    assert [warning in str(each) for each in result.warnings] == [True]


def test_monks_own_forms(tmp_path):
    text = HEAD + '"Script 1" "k.cos" "Script 2" "outv 1.5"\n'
    text += 'inline FILE "art/k.wav" "k.wav" inline archive CREA "c" "k.cos"'
    addon = compiled(tmp_path, text, {"k.cos": "inst", "art/k.wav": "RIFF"}).addon
    assert dict(addon.items[0].tags) == {"Script 1": "inst\n", "Script 2": "outv 1.5\n"}
    assert addon.asset("k.wav").read() == b"RIFF"
    assert zlib.decompress(addon.asset("c").read().removeprefix(SIGNATURE)) == b"inst"


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("“Agent Type” 0", 1, 'use the straight quote: "'),
        ('"a" “b”', 5, "curly quote"),
        ('"a" "b”', 7, "curly quote"),
        ('"a" “b', 5, "curly quote"),
        ("\"a\" 'b'", 5, "single quote"),
        ('gruop AGNT "x"\n"a" 1', 1, 'did you mean "group"?'),
        ('inlin FILE "x" "kite.src"', 1, 'did you mean "inline"?'),
        ('"a" 1.5', 5, "not 1.5"),
        ('"a" zero', 5, "not zero"),
        ('"a" 2147483648', 5, "out of range"),
        ('"a" ' + "9" * 5000, 5, "out of range"),
        ('"a"\n"b" 1', 4, 'a value for "a"'),
        ('"a" "unclosed\n"b" 1', 5, "no closing quote"),
        ('"a" "say "hi" now"', 11, "quote inside text"),
        ('"a" @ k.cos', 7, "file name in quotes"),
        ("Agent Type 0", 1, "name in quotes"),
        ('group "x"\n"a" 1', 7, "block's type"),
        ('group AGENT "x"', 7, "not four characters"),
        ('inline FILE "x"\ngroup AGNT "y"', 16, "its file"),
        ('inline FILE "x" "kite.src" "a" 1', 28, "in no group"),
        ('inline DSAG "x" "kite.src"', 8, "holds tags"),
        ("(- never closed\n\n", 1, "never closed"),
        ('"a" "snow ☃"', 11, "U+2603"),
        (f'group AGNT "{"n" * 140}"', 12, "140 characters"),
        ('group AGNT "a\\0b"', 12, "NUL"),
    ],
)
def test_each_mistake_is_reported_once_at_its_place(tmp_path, line, column, words):
    (problem,) = mistakes(tmp_path, HEAD + line)
    assert (place(problem), problem.severity) == ((3, column), Severity.ERROR)
    assert words in str(problem)
    assert problem.excerpt == line.split("\n")[0]


def test_all_mistakes_come_in_one_run_with_near_matches(tmp_path):
    text = HEAD + '"a" @ "kyte.cos"\n"b" 1.5\ninline FILE "x" "wirr.wav"\ninline FILE "y" "y.wav"'
    files = {"kite.cos": "", "whirr.wav": "", "sounds/y.wav": ""}
    assert [(each.at.line, each.remedy) for each in mistakes(tmp_path, text, files)] == [
        (3, 'did you mean "kite.cos"?'),
        (4, 'give a whole number, "text" in quotes, or @ "file"'),
        (5, 'did you mean "whirr.wav"?'),
        (6, 'did you mean "sounds/y.wav"?'),
    ]


@pytest.mark.parametrize(
    "typed", [r"sprites\\top.c16", r"sprites\top.c16", "Sprites/Top.C16", "./sprites//top.c16"]
)
def test_paths_are_found_as_windows_would_find_them(tmp_path, typed):
    result = compiled(tmp_path, f'"en-GB" inline FILE "t" "{typed}"', {"sprites/top.c16": "x"})
    assert (result.addon.asset("t").read(), result.warnings) == (b"x", [])


def test_a_file_in_the_working_folder_is_found_as_by_the_official_compiler(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = put(tmp_path, {"src/k.txt": '"en-GB" inline FILE "t" "art/t"', "art/t": "x"})
    assert compile_source(source).addon.asset("t").read() == b"x"


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_a_file_outside_the_folder_is_packed_with_a_warning_that_names_it(tmp_path, way):
    diary = put(tmp_path, {"diary.txt": "dear"})
    (tmp_path / "download").mkdir()
    if way == "link":
        link_or_skip(tmp_path / "download/t.wav", diary)
    typed = {"relative": "../diary.txt", "absolute": diary.as_posix(), "link": "t.wav"}[way]
    result = compiled(tmp_path / "download", f'"en-GB" inline FILE "t" "{typed}"')
    assert result.addon.asset("t").read() == b"dear"
    assert str(diary.resolve()) in result.warnings[0].message


def test_a_script_with_a_mark_is_kept_and_one_in_utf16_is_converted(tmp_path):
    files = {"a.cos": "inst".encode("utf-8-sig"), "b.cos": "* é".encode("utf-16")}
    result = compiled(tmp_path, HEAD + '"Script 1" @ "a.cos" "Script 2" @ "b.cos"', files)
    assert [s.text for s in result.addon.agents[0].scripts] == ["ï»¿inst\n", "* é"]
    assert ["byte order mark" in w.message for w in result.warnings] == [True, False]


def test_parts_know_where_they_were_typed(tmp_path):
    text = HEAD + '"Script 1" @ "k.cos"\n  "Remove script" "inst\\nkill targ"\n"Camera X" 1'
    (agent,) = compiled(tmp_path, text, {"k.cos": "inst\r\n  stop"}).addon.agents
    assert str(agent.scripts[0].locate(8)) == f"{tmp_path / 'k.cos'}:2:3"
    assert str(agent.remover.locate(10)) == f"{tmp_path / 'kite.src'}:4:31"
    assert (agent.locate("Camera X").line, agent.locate().line) == (5, 2)


def test_one_file_packed_over_and_over_meets_the_limit(tmp_path):
    source = put(tmp_path, {"k.txt": '"en-GB"' + ' inline FILE "a" "a"' * 11, "a": "x" * 100})
    with pytest.raises(LimitError, match="inflated-bytes"):
        compile_source(source, limits=Limits(inflated_bytes=1000))


def test_a_listing_of_a_c2_cob_is_not_taken_for_pray_source(tmp_path):
    with pytest.raises(CobsmithError, match="from the COB itself"):
        compiled(tmp_path, 'group agnt "Kite"\n"Quantity Remaining" 1')


PIECES = [*"\"\\\n @#*“”'1x", "group ", "inline ", "archive ", "DSAG ", "(-", "-)", '"a"']


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_parses_and_every_problem_has_a_place(pieces):
    source = TypedText("".join(pieces))
    parse_pray_source(source)
    assert all(problem.at.line and problem.at.column for problem in source.problems)


def warnings_of(folder, text, files=None):
    return [warning.message for warning in compiled(folder, text, files).warnings]


@pytest.mark.parametrize(
    "body",
    [
        '"a"\n"b" "c"\n"d"',
        '(- use (-1) or (a-) here -)\n"a" "b" "c" "d"',
        '"a" "b" -- the first\n"c" "d" and the last',
    ],
)
def test_any_layout_that_another_compiler_takes(tmp_path, body):
    assert tags_of(tmp_path, HEAD + body) == {"a": "b", "c": "d"}


@pytest.mark.parametrize("after", ["", " # one", " (- one -)"])
def test_a_tag_without_a_value_does_not_take_the_next_name(tmp_path, after):
    (mistake,) = mistakes(tmp_path, f'{HEAD}"a"\n"b" 1{after}\n')
    assert (mistake.message, place(mistake)) == ('expected a value for "a"', (3, 4))


def test_a_source_without_blocks_gets_a_warning(tmp_path):
    assert "no block" in warnings_of(tmp_path, '"en-GB"')[0]


@pytest.mark.parametrize(
    ("tag", "text", "warned"),
    [("Script 1", 'outs "é"\n', True), ("Script 1", "* é\ninst\n", False), ("Note", "* é", True)],
)
def test_utf8_that_the_game_would_garble_is_packed_with_a_warning(tmp_path, tag, text, warned):
    result = compiled(tmp_path, f'{HEAD}"{tag}" @ "a.txt"', {"a.txt": text})
    assert result.addon.items[0].tags[tag].encode("cp1252") == text.encode()
    assert ["UTF-8" in warning.message for warning in result.warnings] == [True] * warned


@pytest.mark.parametrize(
    "path", [r"Q:\\My Work\\Art\\new.txt", r"q:\art\new.txt", "Q:/art/new.txt"]
)
def test_a_path_from_the_authors_computer_is_looked_for_beside_the_source(tmp_path, path):
    text, files = f'{HEAD}"a" @ "{path}"', {"art/new.txt": "near", "new.txt": "far"}
    assert tags_of(tmp_path, text, files) == {"a": "near"}
    assert "not on this computer" in warnings_of(tmp_path, text)[0]


def test_a_space_after_a_path_is_ignored_as_on_windows(tmp_path):
    assert tags_of(tmp_path, f'{HEAD}"a" @ "a.txt "', {"a.txt": "b"}) == {"a": "b"}
