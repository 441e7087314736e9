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
"""The interpreter, numpy and the instrumented code take about a third of this."""


def fuzz(name: str, seconds: int) -> bool:
    """Whether the target ran to its end with no find."""
    inputs, finds, log = (_WORK / name / part for part in ("inputs", "finds", "log.txt"))
    inputs.mkdir(parents=True, exist_ok=True)
    finds.mkdir(exist_ok=True)
    for seed in TARGETS[name].seeds():
        (inputs / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    # Earlier finds become inputs, so those that have not been mended are found again at once.
    for find in finds.iterdir():
        find.replace(inputs / hashlib.sha1(find.read_bytes()).hexdigest())
    command = [
        *(sys.executable, "-m", "fuzz.engine", name, str(finds), str(inputs)),
        f"-max_total_time={seconds}",
        f"-timeout={_SECONDS_AN_INPUT}",
        f"-rss_limit_mb={_MEGABYTES}",
        f"-artifact_prefix={finds}{os.sep}",
        "-print_final_stats=1",
    ]
    started = time.monotonic()
    with log.open("wb") as output:
        status = subprocess.call(command, cwd=_ROOT, stdout=output, stderr=output)
    counted = re.search(rb"number_of_executed_units: (\d+)", log.read_bytes())
    runs, found = int(counted[1]) if counted else 0, sorted(finds.iterdir())
    print(f"{name:<13}{runs:>10,} runs {time.monotonic() - started:>5.0f} s {len(found):>3} found")
    for path in found + [log] * bool(status):
        print(f"    {path}")
    sys.stdout.flush()
    return not status and not found


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=120, help="for each target (default 120)")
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
    results = [fuzz(name, options.seconds) for name in names]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
