"""Ten times the files or add-ons take about ten times the work, counted in calls and not timed."""

import cProfile
import pstats

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.operations.doctor import doctor
from cobsmith.operations.game import apply_plan, plan_install
from cobsmith.profiles.games import Game
from tests.support.player import sprite, toy, write


def sounds(stem, size):
    return {f"{stem}{number}.wav": b"RIFF%d" % number for number in range(size)}


def stale_files(game, new, size):
    apply_plan(
        plan_install([write(new / "toy.agents", toy(files=sounds("s", size)))], game), force=True
    )
    for name in sounds("s", size):
        write(game / "Sounds" / name, b"old")
    return lambda: doctor(None, game).fixes


def orphan_files(game, new, size):
    stale_files(game, new, size)
    for name, content in sounds("s", size).items():
        write(game / "Sounds" / name, content)
    write(game / "My Agents/kite.agents", toy(name="Kite", species=7, files=sounds("k", size)))
    (game / "My Agents/toy.agents").unlink()
    return lambda: doctor(None, game).fixes


def namesakes(game, new, size):
    for number in range(size):
        write(new / str(number) / "toy.agents", toy(name=f"T{number}", species=1000 + number))
    return lambda: plan_install([new], game)


def rivals(game, new, size):
    for number in range(size + 1):
        files, folder = {"shared.s16": sprite(number << 6)}, new if number else game / "My Agents"
        write(folder / f"t{number}.agents", toy(Game.DS, f"T{number}", 1000 + number, files))
    write(game / "Images/shared.s16", sprite(0))
    return lambda: plan_install([new], game)


@pytest.mark.parametrize("case", [stale_files, orphan_files, namesakes, rivals])
def test_the_work_grows_in_step_with_the_input(tmp_path, case):
    calls = {}
    for size in (2, 12, 120):  # The first run pays for the imports.
        game = make_practice_game(tmp_path / str(size) / "game", Game.DS).root
        job, profile = case(game, tmp_path / str(size) / "new", size), cProfile.Profile()
        assert len(profile.runcall(job).proposal.changes) == size
        calls[size] = pstats.Stats(profile).total_calls
    assert calls[120] <= 11 * calls[12]
