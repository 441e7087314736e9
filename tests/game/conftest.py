import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support.player import Player


@pytest.fixture
def player_of(run, tmp_path):
    def make(game):
        root = make_practice_game(tmp_path / game, game).root
        return Player(run, root, tmp_path / "downloads")

    return make


@pytest.fixture
def player(player_of):
    return player_of(Game.DS)
