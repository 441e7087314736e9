"""How `renumber`, `diff` and `check --fix` grow with one agent: in step with its code."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cobsmith
from benchmarks.harness import COBSMITH, Command, Row, against, compare

Job = Callable[[Path, int], Command]
_MOVE = ("2 21 9000", "2 21 9001", "--dry-run")


def run(work: Path) -> Iterator[Row]:
    for job, size, what in JOBS:
        # `check --fix` uses its input up, so each run is given a new input.
        def make(job: Job = job, size: int = size) -> list[Command]:
            return [job(work / str(times), times * size) for times in (1, 10)]

        small, large = compare(*make(), repeats=3, before_each=make, statuses=(0, 1))
        title = f"{what.format(f'{10 * size:,}')} against {size:,}"
        ratio, detail = large.seconds / small.seconds, against(large, small)
        yield Row(title, ratio, "times", at_most=12, detail=detail)


def _saved(path: Path, game: str, scripts: Sequence[str]) -> Path:
    addon = cobsmith.new(game)
    addon.add_agent("Toy").set_scripts(scripts)
    addon.save(path, force=True)
    return path


def _events(number: int, value: int = 1) -> list[str]:
    return [f"scrp 2 21 9000 {n}\nsetv ov00 {value}\nstop\nendm\n" for n in range(number)]


def _renumber_commands(folder: Path, commands: int) -> Command:
    code = "".join(f"rtar 2 21 9000\nsetv va00 {n}\n" for n in range(commands // 2))
    return [COBSMITH, "renumber", _saved(folder / "a.agents", "ds", [code]), *_MOVE]


def _renumber_scripts(folder: Path, scripts: int) -> Command:
    return [COBSMITH, "renumber", _saved(folder / "a.agents", "ds", _events(scripts)), *_MOVE]


def _diff(folder: Path, scripts: int) -> Command:
    files = (_saved(folder / f"{v}.agents", "ds", ["".join(_events(scripts, v))]) for v in (1, 2))
    return [COBSMITH, "diff", *files]


def _fix(folder: Path, scripts: int) -> Command:
    """Each script has a space after a comma, which Creatures 2 cannot read."""
    code = [f"scrp 2 21 {9000 + n} 1,setv ov00 1, stop,endm" for n in range(scripts)]
    return [COBSMITH, "check", _saved(folder / "a.cob", "c2", code), "--fix"]


JOBS: list[tuple[Job, int, str]] = [
    (_renumber_commands, 2_000, "`renumber`, {} commands"),
    (_renumber_scripts, 400, "`renumber`, {} scripts"),
    (_diff, 330, "`diff`, {} scripts"),
    (_fix, 400, "`check --fix`, {} scripts"),
]
