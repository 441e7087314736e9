"""`check` of scripts: its memory, and its time against the first release, which followed none."""

import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from itertools import count, cycle
from pathlib import Path

from benchmarks.harness import COBSMITH, PYTHON, Row, against, compare, measure
from benchmarks.real_data import CORPUS, scripts

_FIRST_RELEASE = "be52d4b"
_RUN_FROM = "import sys; sys.path[0] = sys.argv.pop(1); from cobsmith.__main__ import main; main()"
_STATUSES = (0, 1)
_EVENT_AND_BODY = re.compile(r"^scrp \d+ \d+ \d+ (\d+\s.*?^endm)", re.DOTALL | re.MULTILINE)
_DENSE_EVENT = """\
9
	doif ov00 gt 3 and totl 2 21 {species} lt 10
		velo rand -10 10 -2.5
		addv ov01 1
	else
		setv va00 rand 1 4
		tick va00
	endi
endm"""


def run(work: Path) -> Iterator[Row]:
    dense = (_DENSE_EVENT.format(species=species) for species in count(1000))
    yield _long_script("dense generated code", dense, work / "dense.cos")
    if not CORPUS:
        print("Real scripts are left out, since COBSMITH_CORPUS is not set.", file=sys.stderr)
        return
    texts = scripts()
    events = [event for text in texts for event in _EVENT_AND_BODY.findall(text)]
    yield _long_script("real scripts", cycle(events), work / "long.cos")
    yield _against_first_release(texts, work)


def _long_script(what: str, events: Iterable[str], path: Path) -> Row:
    """Each event script is for a species of its own."""
    with path.open("w", encoding="utf-8", newline="") as file:
        for species, event in enumerate(events, 1000):
            file.write(f"scrp 2 21 {species} {event}\n")
            if file.tell() >= 4e6:
                break
    long = measure([COBSMITH, "check", path], statuses=_STATUSES)
    return Row(f"`check` of 4 MB of {what} in one file: memory", long.peak_mb, "MB", at_most=200)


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
