"""`check` on creatures."""

import json

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support.corpus import corpus_files
from tests.support.creatures import blocks_of, file_of, photo, with_content, without


@pytest.fixture
def check(run, tmp_path):
    def findings(blocks, *options):
        (tmp_path / "pippin.creature").write_bytes(file_of(blocks))
        result = run("check", "--json", tmp_path / "pippin.creature", *options, status=None)
        return [(f["rule"], f["message"]) for f in json.loads(result.stdout)["findings"]]

    return findings


def test_a_whole_creature_has_no_findings(check):
    assert check(blocks_of()) == []


@pytest.mark.parametrize("block_id", ["GLST", "CREA", "GENE", "PHOT", "DSEX"])
def test_a_missing_block(check, block_id):
    assert {rule for rule, _ in check(without(blocks_of(), block_id))} == {"creature-incomplete"}


def test_a_damaged_block(check):
    ((rule, message),) = check(with_content(blocks_of(), "CREA", b"junk"))
    assert (rule, "cannot be read" in message) == ("creature-incomplete", True)


def test_a_breed_that_the_game_lacks(check, tmp_path):
    game = make_practice_game(tmp_path / "game", Game.DS).root
    (game / "Images/a14d.c16").write_bytes(photo())
    ((rule, message),) = check(blocks_of(), "--game", game)
    assert (rule, "Norn D" in message) == ("breed-missing", True)
    (game / "Images/a00d.c16").write_bytes(photo())
    assert check(blocks_of(), "--game", game) == []


@pytest.mark.parametrize("path", corpus_files("creatures/*"))
def test_real_creatures_are_whole(run, path):
    assert json.loads(run("check", "--json", path).stdout)["findings"] == []
