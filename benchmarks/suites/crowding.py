"""`doctor` and `install` where much is crowded into one agent or under one name, at two sizes."""

import struct
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import COBSMITH, Command, Row, against, compare
from cobsmith.addon.load.open import new_addon
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.operations.game import apply_plan, plan_install
from cobsmith.profiles.games import Game

_GROWTH = 10


def run(work: Path) -> Iterator[Row]:
    yield _growth("`doctor`, {:,} files in one agent against {:,}", _many_files, 300, work / "a")
    job = "`install`, {:,} add-ons of one file name against {:,}"
    yield _growth(job, _namesakes, 100, work / "b")
    job = "`install`, {:,} add-ons that pack one file name against {:,}"
    yield _growth(job, _rivals, 100, work / "c")


def _growth(job: str, prepare: Callable[[Path, int], Command], size: int, work: Path) -> Row:
    commands = [prepare(work / str(each), each) for each in (size, size * _GROWTH)]
    small, large = compare(*commands, repeats=3, statuses=(0, 1))
    ratio, detail = large.seconds / small.seconds, against(large, small)
    return Row(job.format(size * _GROWTH, size), ratio, "times", at_most=12, detail=detail)


def _many_files(folder: Path, size: int) -> Command:
    """The agent is installed and unpacked, and every other file is stale."""
    game = make_practice_game(folder / "game", Game.DS).root
    files = {f"s{number}.wav": _sound(number) for number in range(size)}
    apply_plan(plan_install([_agent(folder / "toy.agents", 0, files)], game), force=True)
    for number, (name, content) in enumerate(files.items()):
        (game / "Sounds" / name).write_bytes(content + b"old" * (number % 2))
    return [COBSMITH, "doctor", "--game", game]


def _namesakes(folder: Path, size: int) -> Command:
    for number in range(size):
        _agent(folder / "new" / str(number) / "toy.agents", number, {f"s{number}.wav": _sound(0)})
    return _install(folder)


def _rivals(folder: Path, size: int) -> Command:
    for number in range(size):
        _agent(folder / "new" / f"toy{number}.agents", number, {"shared.wav": _sound(number)})
    return _install(folder)


def _install(folder: Path) -> Command:
    """Only planned, so that every run finds the same game."""
    game = make_practice_game(folder / "game", Game.DS).root
    return [COBSMITH, "install", folder / "new", "--game", game, "--dry-run"]


def _agent(path: Path, number: int, files: dict[str, bytes]) -> Path:
    addon = new_addon(Game.DS)
    agent = addon.add_agent(f"Toy {number}")
    agent.set_scripts([f"scrp 2 21 {10_000 + number} 1\nstop\nendm\n"])
    for name, content in files.items():
        addon.add_asset(name, content)
    agent.set_dependencies((name, None) for name in files)
    addon.save(path)
    return path


def _sound(number: int) -> bytes:
    return b"RIFF" + struct.pack("<I", number)
