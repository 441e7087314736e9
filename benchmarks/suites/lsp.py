"""The language server, over its pipes: how soon it answers a key, against a whole `check`."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import COBSMITH, Row, measure
from tests.support.lsp_client import Editor, position

_LINES = 2000
_REPEATS = 5
_EDITS = 2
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
    for shape, text, is_project in (
        ("40 scripts, loose", _many_scripts(), False),
        ("40 scripts with directives", '*# DS-Name "Top"\n' + _many_scripts(), False),
        ("40 scripts in a project", _many_scripts(), True),
        ("One script, loose", _one_script(), False),
    ):
        assert text.count("\n") >= _LINES
        (folder := work / shape).mkdir()
        (file := folder / "top.cos").write_bytes(text.encode())
        if is_project:
            (folder / "cobsmith.toml").write_bytes(manifest.encode())
        with Editor() as editor:
            yield from _rows(shape, _Typist(editor, file, text), folder if is_project else file)


class _Typist:
    """Each job changes one character in the middle of the file, gives its time, and undoes that."""

    def __init__(self, editor: Editor, file: Path, text: str) -> None:
        self._editor, self._file, self._text = editor, file, text
        self._word = text.index("velo", len(text) // 2)
        editor.open(file)
        editor.findings(file)

    def change_number(self) -> float:
        end = self._text.index("\n", self._word)
        return self._findings(f"{self._text[:end]}1{self._text[end:]}")

    def break_word(self) -> float:
        return self._findings(self._text[: self._word] + self._text[self._word + 1 :])

    def complete(self) -> float:
        """As in an editor, the request follows the key at once, while the check is to be done."""
        text = f"{self._text[: self._word]}s{self._text[self._word :]}"
        caret, start = position(text, self._word + 1), time.perf_counter()
        self._editor.type(self._file, text)
        assert self._editor.ask("completion", self._file, position=caret)["items"]
        seconds = time.perf_counter() - start
        self._editor.findings(self._file)
        self._type(self._text)
        return seconds

    def _findings(self, text: str) -> float:
        start = time.perf_counter()
        self._type(text)
        seconds = time.perf_counter() - start
        self._type(self._text)
        return seconds

    def _type(self, text: str) -> None:
        self._editor.type(self._file, text)
        self._editor.findings(self._file)


def _rows(shape: str, typist: _Typist, checked: Path) -> Iterator[Row]:
    jobs = {
        "findings after changing a number": (typist.change_number, 20),
        "findings after breaking a word": (typist.break_word, 20),
        "completion": (typist.complete, 2),
    }
    checks, times = [], {job: [] for job in jobs}
    for _ in range(_REPEATS):
        checks.append(measure([COBSMITH, "check", checked], statuses=(0, 1)).seconds)
        for job, (timed, _) in jobs.items():
            times[job] += (timed() for _ in range(_EDITS))
    check = statistics.median(checks)
    for job, (_, most) in jobs.items():
        seconds = statistics.median(times[job])
        detail = f"{1000 * seconds:.1f} ms against {1000 * check:.0f} ms"
        yield Row(f"{shape}: {job}", 100 * seconds / check, "%", at_most=most, detail=detail)
