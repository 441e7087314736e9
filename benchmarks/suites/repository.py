"""Building a folder of sources in one run, against a loop that runs `build` for each."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.addon_data import Toy, make_addon
from benchmarks.harness import COBSMITH, Row, Run, against, compare
from cobsmith.caos.classifier import Classifier
from cobsmith.profiles.games import Game
from cobsmith.sources.writing import write_source

_SOURCES = 50


def run(work: Path) -> Iterator[Row]:
    folders = [work / "toys" / f"toy{number}" for number in range(_SOURCES)]
    for number, folder in enumerate(folders):
        _write_toy(number, folder)
    together, *singly = compare(
        [COBSMITH, "build", work / "toys", "--all"],
        *([COBSMITH, "build", folder] for folder in folders),
        repeats=3,
    )
    loop = Run(sum(each.seconds for each in singly), 0)
    job = f"`build --all` on {_SOURCES} sources, against {_SOURCES} runs of `build`"
    speed = loop.seconds / together.seconds
    yield Row(job, speed, "times as fast", at_least=4, detail=against(together, loop))


def _write_toy(number: int, folder: Path) -> None:
    addon = make_addon(Toy(number, Game.DS, f"Toy {number}", Classifier(2, 21, 10_000 + number)))
    folder.mkdir(parents=True)
    write_source(addon, folder)
