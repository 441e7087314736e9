"""Timing whole processes against baselines that run in the same go."""

import gc
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cobsmith.concurrency.starting import COLLECT_AFTER

Command = Sequence[str | Path]

PYTHON = sys.executable
COBSMITH = Path(sys.executable).with_name("cobsmith")
BASELINES = Path(__file__).with_name("baselines.py")

# A child starts with its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import json, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
seconds = time.perf_counter() - start
try:
    import resource
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
except ImportError:
    peak = float("nan")
print(json.dumps([status, seconds, peak / 1e6]))
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Row:
    """One figure, and the target it is held to, if any."""

    job: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f"at least {self.at_least:g}"
        return "" if self.at_most is None else f"at most {self.at_most:g}"

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)


def measure(command: Command, *, statuses: Sequence[int] = (0,)) -> Run:
    """Run a command once."""
    words = [str(word) for word in command]
    done = subprocess.run([PYTHON, "-c", _MEASURE, *words], capture_output=True, check=True)
    status, seconds, peak_mb = json.loads(done.stdout)
    if status not in statuses:
        raise SystemExit(f"{words} exited with {status}:\n{done.stderr.decode()}")
    return Run(seconds, peak_mb)


def compare(
    *commands: Command,
    repeats: int = 5,
    before_each: Callable[[], object] = lambda: None,
    statuses: Sequence[int] = (0,),
) -> list[Run]:
    """Each command's median time and greatest memory. They take turns, so drift hits all alike."""
    runs: list[list[Run]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, results in zip(commands, runs, strict=True):
            before_each()
            results.append(measure(command, statuses=statuses))
    return [
        Run(statistics.median(r.seconds for r in results), max(r.peak_mb for r in results))
        for results in runs
    ]


def against(ours: Run, baseline: Run) -> str:
    return f"{ours.seconds:.3f} s against {baseline.seconds:.3f} s"


def medians_in_process(job: Callable[[str], object], *texts: str, repeats: int = 7) -> list[float]:
    """CPU seconds for each text. Starting another process would hide how the time grows.

    The texts take turns, and the garbage collector is set as the `cobsmith` program sets it.
    """
    gc.set_threshold(COLLECT_AFTER)
    times: list[list[float]] = [[] for _ in texts]
    for _ in range(repeats):
        for text, results in zip(texts, times, strict=True):
            gc.collect()
            start = time.process_time()
            job(text)
            results.append(time.process_time() - start)
    return [statistics.median(results) for results in times]
