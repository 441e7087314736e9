"""`check` on real scripts: against the first release, which did not follow them, and its memory."""

import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.harness import COBSMITH, PYTHON, Row, against, compare, measure
from benchmarks.real_data import CORPUS, scripts

_FIRST_RELEASE = "be52d4b"
_RUN_FROM = "import sys; sys.path[0] = sys.argv.pop(1); from cobsmith.__main__ import main; main()"
_STATUSES = (0, 1)
_EVENT_AND_BODY = re.compile(r"^scrp \d+ \d+ \d+ (\d+\s.*?^endm)", re.DOTALL | re.MULTILINE)


def run(work: Path) -> Iterator[Row]:
    if not CORPUS:
        print("The suite `scripts` is left out, since COBSMITH_CORPUS is not set.", file=sys.stderr)
        return
    texts = scripts()
    yield _against_first_release(texts, work)
    yield _long_script(texts, work / "long.cos")


def _long_script(texts: list[str], path: Path) -> Row:
    """Real event scripts over and over, each for a species of its own."""
    events = [event for text in texts for event in _EVENT_AND_BODY.findall(text)]
    with path.open("w", encoding="utf-8", newline="") as file:
        for species, event in enumerate(cycle(events), 1000):
            file.write(f"scrp 2 21 {species} {event}\n")
            if file.tell() >= 4e6:
                break
    long = measure([COBSMITH, "check", path], statuses=_STATUSES)
    return Row(
        "`check` of 4 MB of real scripts in one file: memory", long.peak_mb, "MB", at_most=200
    )


def _against_first_release(texts: list[str], work: Path) -> Row:
    archive = ["git", "archive", "-o", work / "first.zip", _FIRST_RELEASE, "src"]
    subprocess.run(archive, cwd=Path(__file__).parents[2], check=True)
    zipfile.ZipFile(work / "first.zip").extractall(work)
    (work / "scripts").mkdir()
    for number, text in enumerate(texts):
        (work / f"scripts/{number}.cos").write_text(text, encoding="utf-8", newline="")
    lines = sum(len(text.splitlines()) for text in texts)
    ours, first = compare(
        [COBSMITH, "check", work / "scripts"],
        [PYTHON, "-c", _RUN_FROM, work / "src", "check", work / "scripts"],
        statuses=_STATUSES,
    )
    job = f"`check` of {lines:,} lines of real scripts, against the first release"
    time = ours.seconds / first.seconds
    return Row(job, time, "times as long", at_most=1, detail=against(ours, first))
