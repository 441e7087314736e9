"""Following a page of the manual as a reader would.

A fenced block whose first line has `file=NAME` is saved under that name, and a `python` block is
run. In a `console` block, each line that starts with `$ ` is run: `cobsmith`, `cd` or `rm`. It must
exit with 0, or with the status in a closing `# exits N`. The lines below it must be among what it
prints, in that order, with `...` standing for anything.
"""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]

BLOCK = re.compile(r"^```(?P<info>[^\n]*)\n(?P<body>.*?)^```$", re.MULTILINE | re.DOTALL)
_ENDLESS = {"studio", "serve", "--watch", "--follow"}


def follow(text, run, monkeypatch):
    """Do all that a page's `text` says, in the working folder. Returns how many steps it took."""
    steps = 0
    for block in BLOCK.finditer(text):
        if named := re.search(r"\bfile=(\S+)", block["info"]):
            file = Path(named[1])
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block["body"], "utf-8")
        elif block["info"] == "python":
            exec(block["body"], {"__name__": "__main__"})
            steps += 1
        elif block["info"] == "console":
            assert block["body"].startswith("$ "), f"no prompt in:\n{block['body']}"
            for step in re.split(r"(?m)^\$ ", block["body"])[1:]:
                _take_step(*step.splitlines(), run=run, monkeypatch=monkeypatch)
                steps += 1
    return steps


def _take_step(command, *shown, run, monkeypatch):
    program, *arguments = shlex.split(command, comments=True)
    if program == "cd":
        monkeypatch.chdir(*arguments)
        return
    if program == "rm":
        Path(*arguments).unlink()
        return
    assert program == "cobsmith", f"cannot run {command}"
    assert _ENDLESS.isdisjoint(arguments), f"{command} never ends, so put it in an sh block"
    status = re.search(r"# exits (\d+)$", command)
    output = run(*arguments, status=int(status[1]) if status else 0).output
    printed = iter(output.splitlines())
    for line in shown:
        if line.strip(" ."):
            assert any(map(_pattern(line).fullmatch, printed)), f"no {line!r} in:\n{output}"


def _pattern(line):
    """Windows prints its paths with the other slash."""
    pieces = (re.escape(piece).replace("/", r"[/\\]") for piece in line.split("..."))
    return re.compile(".*".join(pieces))
