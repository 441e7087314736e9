import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.errors import CobsmithError
from cobsmith.formats.settings import parse_settings, write_settings


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('"Game Name" "Docking Station"', {"Game Name": "Docking Station"}),
        ('\n# note\n  "Main Directory"\t.   # here\n', {"Main Directory": "."}),
        (r'Path "..\\Creatures 3\\"', {"Path": "..\\Creatures 3\\"}),
        (r"Path C:\new", {"Path": r"C:\new"}),
        (r'Text "a\tb\n\"c\" # d"', {"Text": 'a\tb\n"c" # d'}),
        ("Port 1\rport 2\r\nPort 3", {"Port": "3", "port": "2"}),
        ('Empty ""', {"Empty": ""}),
    ],
)
def test_reads_what_the_engine_reads(text, values):
    assert parse_settings(text.encode()) == (values, [])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_any_encoding(encoding):
    assert parse_settings('Home "Zoë"\r\n'.encode(encoding)).values == {"Home": "Zoë"}


@pytest.mark.parametrize("line", ["Lonely", "Game Name DS", '"Open quote', 'Key "open'])
def test_a_bad_line_is_reported_and_the_rest_is_read(line):
    settings = parse_settings(f"Port 1\n{line}\nLanguage en".encode())
    assert settings.values == {"Port": "1", "Language": "en"}
    assert [warning.at.line for warning in settings.warnings] == [2]


@pytest.mark.parametrize("path", [r"C:\Games\new", "C:\\Games\\"])
def test_single_backslashes_are_read_as_meant_and_reported(path):
    settings = parse_settings(f'Path "{path}"'.encode())
    assert settings.values == {"Path": path}
    assert "backslash" in settings.warnings[0].message


def test_numbers():
    settings = parse_settings(b'Port 20001\nQuoted "2"\nWord two')
    assert [settings.number(k) for k in ("Port", "Quoted", "Word", "No")] == [20001, 2, None, None]


@given(st.dictionaries(*[st.text(alphabet='ab "\\#\n\r\t')] * 2))
def test_round_trip(values):
    assert parse_settings(write_settings(values)) == (values, [])


@given(st.binary())
def test_any_bytes_parse_or_raise_our_error(data):
    try:
        settings = parse_settings(data)
    except CobsmithError as error:
        assert error.diagnostics
    else:
        assert all(warning.at.line for warning in settings.warnings)


def test_one_endless_word_is_not_tried_at_every_length():
    settings = parse_settings(b"a" * 200_000 + b" b c\nPort 1")
    assert (settings.values, len(settings.warnings)) == ({"Port": "1"}, 1)
