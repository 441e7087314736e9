"""Fuzz cobsmith's parsers with atheris, one after another. Exits 1 if anything is found."""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

from fuzz.targets import TARGETS

_ROOT = Path(__file__).resolve().parent.parent
_WORK = _ROOT / ".fuzz"
_SECONDS_AN_INPUT = 10
_MEGABYTES = 500
"""The interpreter, numpy and the instrumented code take about a fifth of this."""


class Campaign:
    """The fuzzing of one target, in its own folder."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._inputs, self._finds = _WORK / name / "inputs", _WORK / name / "finds"
        self._log = _WORK / name / "log.txt"

    def run(self, seconds: int, least_runs: int) -> bool:
        """Whether it ran to its end with no find."""
        self._prepare()
        started, status = time.monotonic(), 0
        while not status and (end := self._end(started + seconds, least_runs)):
            status = self._engine(str(self._inputs), end)
            if status and self._was_false_alarm():
                status = 0
        runs, taken = self._runs(), time.monotonic() - started
        found = sorted(self._finds.iterdir())
        print(f"{self._name:<13}{runs:>10,} runs {taken:>5.0f} s {len(found):>3} found", flush=True)
        for path in [*found, self._log] if status else found:
            print(f"    {path}", flush=True)
        return not status and not found

    def _end(self, deadline: float, least_runs: int) -> str | None:
        """libFuzzer's flag for what is still to do."""
        if (seconds := round(deadline - time.monotonic())) > 0:
            return f"-max_total_time={seconds}"
        return f"-runs={runs}" if (runs := least_runs - self._runs()) > 0 else None

    def _runs(self) -> int:
        counts = re.findall(rb"number_of_executed_units: (\d+)", self._log.read_bytes())
        return sum(map(int, counts))

    def _prepare(self) -> None:
        self._inputs.mkdir(parents=True, exist_ok=True)
        self._finds.mkdir(exist_ok=True)
        self._log.write_bytes(b"")
        # Earlier finds become inputs, so those that have not been mended are found again at once.
        earlier = list(self._finds.iterdir())
        for data in [*TARGETS[self._name].seeds(), *(find.read_bytes() for find in earlier)]:
            (self._inputs / hashlib.sha1(data).hexdigest()).write_bytes(data)
        for find in earlier:
            find.unlink()

    def _was_false_alarm(self) -> bool:
        """Whether memory ran out on an input that needs little when it is run alone.

        atheris never frees the result of a comparison, and numpy's are whole arrays.
        """
        blamed = next(self._finds.glob("oom-*"), None)
        if blamed is None or self._engine(str(blamed)):
            return False
        blamed.unlink()
        return True

    def _engine(self, *arguments: str) -> int:
        target = TARGETS[self._name]
        command = [
            *(sys.executable, "-m", "fuzz.engine", self._name, str(self._finds)),
            *(",".join(target.watched), *arguments),
            *([f"-max_len={target.longest}", "-len_control=0"] if target.longest else []),
            f"-timeout={_SECONDS_AN_INPUT}",
            f"-rss_limit_mb={_MEGABYTES}",
            f"-artifact_prefix={self._finds}{os.sep}",
            "-print_final_stats=1",
        ]
        with self._log.open("ab") as output:
            return subprocess.call(command, cwd=_ROOT, stdout=output, stderr=output)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=120, help="for each target (default 120)")
    parser.add_argument("--runs", type=int, default=0, help="then go on until it has had this many")
    parser.add_argument(
        "--replay", type=Path, metavar="FILE", help="run one input, without atheris"
    )
    options = parser.parse_args()
    names = options.targets or list(TARGETS)
    if unknown := [name for name in names if name not in TARGETS]:
        parser.error(f"there is no target {unknown[0]}; choose from {', '.join(TARGETS)}")
    if options.replay:
        for name in names:
            TARGETS[name].run(options.replay.read_bytes())
        return
    if find_spec("atheris") is None:
        parser.error("atheris is not installed: on Linux or macOS, run python3 dev.py fuzz")
    results = [Campaign(name).run(options.seconds, options.runs) for name in names]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
