"""The language server, over its pipes: how soon it answers a key, against a whole `check`."""

import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import COBSMITH, Row, measure
from tests.support.lsp_client import Editor, position

_LINES = 2000
_REPEATS = 5
_EDITS = 3
"""For each run of `check`."""

_INSTALL = """\
new: simp 2 21 {species} "blank" 1 0 500
attr 199
bhvr 3
setv ov00 0
tick 20
mvsf 900 900
"""
_EVENTS = (1, 2, 4, 6, 9)
_WORK = """\
	* Step {n}
	inst
	setv va00 rand 0 {n}
	doif ov00 gt 3 and va00 lt 10
		velo va00 -2.5
		subv ov00 1
	elif carr eq null
		esee 4 0 0
			stim writ targ 97 1
		next
	else
		addv ov00 1
	endi
	slow
	wait 2
"""
_STEP_LINES = _WORK.count("\n")


def _steps(first: int, count: int) -> str:
    return "".join(_WORK.format(n=n) for n in range(first, first + count))


def _many_scripts() -> str:
    """Forty scripts of 47 lines, for eight kinds of agent."""
    kinds = range(40000, 40008)
    keys = [(species, event) for species in kinds for event in _EVENTS]
    scripts = (
        f"\n* Script {n}\nscrp 2 21 {species} {event}\n{_steps(1 + 3 * n, 3)}endm\n"
        for n, (species, event) in enumerate(keys)
    )
    return "".join((*(_INSTALL.format(species=species) for species in kinds), *scripts))


def _one_script() -> str:
    body = _steps(1, _LINES // _STEP_LINES)
    return f"{_INSTALL.format(species=40000)}scrp 2 21 40000 9\n{body}endm\n"


def run(work: Path) -> Iterator[Row]:
    manifest = '[[agent]]\nname = "Top"\ngame = "ds"\nscripts = ["top.cos"]\n'
    for number, (shape, text, is_project) in enumerate(
        (
            ("40 scripts, loose", _many_scripts(), False),
            ("40 scripts, with directives", '*# DS-Name "Top"\n' + _many_scripts(), False),
            ("40 scripts, in a project", _many_scripts(), True),
            ("one script, loose", _one_script(), False),
        )
    ):
        assert text.count("\n") >= _LINES
        (folder := work / str(number)).mkdir()
        (file := folder / "top.cos").write_text(text, encoding="utf-8")
        if is_project:
            (folder / "cobsmith.toml").write_text(manifest, encoding="utf-8")
        yield from _rows(shape, file, text, folder if is_project else file)


def _rows(shape: str, file: Path, text: str, checked: Path) -> Iterator[Row]:
    """Each edit adds or removes one character in the middle of the file."""
    middle = len(text) // 2
    number = text.index("va00 lt 10", middle) + len("va00 lt 10")
    word = text.index("velo", middle)
    caret = position(text, word + 1)
    with Editor() as editor:

        def edit(edited: str) -> None:
            editor.type(file, edited)
            editor.findings(file)

        def complete() -> float:
            """The findings of the key that was just typed are being worked out meanwhile."""
            editor.type(file, text[: word + 1] + text[word + 2 :])
            editor.findings(file)
            start = time.perf_counter()
            editor.type(file, text)
            assert editor.ask("completion", file, position=caret)["items"]
            seconds = time.perf_counter() - start
            editor.findings(file)
            return seconds

        def there_and_back(edited: str) -> float:
            start = time.perf_counter()
            edit(edited)
            seconds = time.perf_counter() - start
            edit(text)
            return seconds

        jobs: dict[str, tuple[Callable[[], float], int]] = {
            "Findings after changing a number": (
                lambda: there_and_back(f"{text[:number]}0{text[number:]}"),
                20,
            ),
            "Findings after breaking a word": (
                lambda: there_and_back(text[:word] + text[word + 1 :]),
                20,
            ),
            "Completion": (complete, 2),
        }
        editor.open(file)
        editor.findings(file)
        checks, times = [], {job: list[float]() for job in jobs}
        for _ in range(_REPEATS):
            checks.append(measure([COBSMITH, "check", checked], statuses=(0, 1)).seconds)
            for job, (timed, _) in jobs.items():
                times[job] += (timed() for _ in range(_EDITS))
    check = statistics.median(checks)
    for job, (_, most) in jobs.items():
        seconds = statistics.median(times[job])
        detail = f"{1000 * seconds:.1f} ms against {1000 * check:.0f} ms"
        yield Row(f"{job}: {shape}", 100 * seconds / check, "%", at_most=most, detail=detail)
