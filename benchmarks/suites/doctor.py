"""`doctor` on a Docking Station with 100 add-ons and with 1,000, all of them in use."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.addon_data import Toy, make_addon
from benchmarks.harness import COBSMITH, Row, against, compare
from cobsmith.caos.classifier import Classifier
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.game.state.packed_files import packed_files
from cobsmith.operations.game import apply_plan, plan_install
from cobsmith.profiles.games import Game

_SMALL, _LARGE = 100, 1_000
_ONE_FAULT_IN = 25


def run(work: Path) -> Iterator[Row]:
    games = [_played_game(work / str(size), size) for size in (_SMALL, _LARGE)]
    commands = ([COBSMITH, "doctor", "--game", game] for game in games)
    small, large = compare(*commands, repeats=3, statuses=(1,))
    ratio, detail = large.seconds / small.seconds, against(large, small)
    yield Row("`doctor`, 1,000 add-ons against 100", ratio, "times", at_most=12, detail=detail)
    yield Row("`doctor`, 1,000 add-ons: memory", large.peak_mb, "MB")


def _played_game(folder: Path, size: int) -> Path:
    """Every add-on is installed and unpacked. Some clash, and some have a stale file."""
    installation = make_practice_game(folder / "game", Game.DS)
    addons = []
    for number in range(size):
        species = 10_000 + number - (number % _ONE_FAULT_IN == 1)
        addon = make_addon(Toy(number, Game.DS, f"Toy {number}", Classifier(2, 21, species)))
        addon.save(folder / "downloads" / f"toy{number}.agents")
        addons.append(addon)
    apply_plan(plan_install([folder / "downloads"], installation.root), force=True)
    for number, addon in enumerate(addons):
        for packed in packed_files(addon, installation):
            stale = number % _ONE_FAULT_IN == 2 and packed.name.endswith(".wav")
            content = b"RIFF" if stale else packed.asset.read()
            (installation.write_folder(packed.folder) / packed.name).write_bytes(content)
    return installation.root
