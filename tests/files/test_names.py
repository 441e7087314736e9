import os
from pathlib import Path

import pytest

from cobsmith.files.names import UniqueNames, find_ignoring_case, locate, name_key

COMPOSED, DECOMPOSED = "caf\u00e9.c16", "cafe\u0301.c16"

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links, or names that Windows bans")


@pytest.fixture
def game(tmp_path):
    (tmp_path / "Images").mkdir()
    (tmp_path / "Images" / "Ball.c16").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ball.C16", "ball.c16"),
        ("My Agents ", "my agents"),
        (COMPOSED, DECOMPOSED.upper()),
        ("kırmızı.wav", "KIRMIZI.WAV"),
        ("straße.cob", "STRASSE.COB"),
    ],
)
def test_spellings_of_the_same_file_share_a_key(first, second):
    assert name_key(first) == name_key(second)
    names = UniqueNames()
    assert name_key(names.claim(first)) != name_key(names.claim(second))


@pytest.mark.parametrize("other", [" cafe.c16", "cafe .c16", COMPOSED])
def test_other_names_have_other_keys(other):
    assert name_key(other) != name_key("cafe.c16")


@pytest.mark.parametrize(
    "written",
    [
        "Images/Ball.c16",
        "Images \\Ball.c16 ",
        "./Images//Ball.c16\0",
        "Images/../Images/Ball.c16",
        "absent/../Images/Ball.c16",
    ],
)
def test_a_path_is_read_as_windows_reads_it(game, written):
    ball = game / "Images" / "Ball.c16"
    assert locate(game, written) == find_ignoring_case(game, written) == ball
    assert find_ignoring_case(game, written.upper()).samefile(ball)


def test_an_accent_is_found_however_it_is_composed(tmp_path):
    (tmp_path / DECOMPOSED).touch()
    assert locate(tmp_path, COMPOSED).samefile(tmp_path / DECOMPOSED)


@pytest.mark.parametrize("name", ["New.c16", "n" * 5000, "Ball.c16/inner"])
def test_a_missing_file_has_a_place_but_is_not_found(game, name):
    assert locate(game, f"Images /{name} ") == game / "Images" / name
    assert find_ignoring_case(game, f"Images/{name}") is None


def test_an_exact_match_is_preferred(game):
    (game / "Images" / "ball.c16").write_text("lower")
    assert locate(game, "Images/ball.c16").read_text() == "lower"


def test_the_parent_of_the_current_folder_is_reached(game, monkeypatch):
    (game / "Images" / "deep").mkdir()
    monkeypatch.chdir(game / "Images" / "deep")
    assert locate(Path(), "../../Images/Ball.c16") == Path("../../Images/Ball.c16")


@posix_only
def test_the_parent_of_a_link_is_the_parent_of_its_target(game):
    (game / "Images" / "deep").mkdir()
    (game / "link").symlink_to(game / "Images" / "deep")
    assert locate(game / "link", "../Ball.c16").samefile(game / "Images" / "Ball.c16")


@posix_only
def test_a_broken_link_has_a_place_but_is_not_found(game):
    (game / "Gone").symlink_to(game / "nowhere")
    assert locate(game, "Gone") == game / "Gone"
    assert find_ignoring_case(game, "Gone") is None
