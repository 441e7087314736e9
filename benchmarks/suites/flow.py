"""The flow analysis: that its time grows no faster than the script, whatever the script's shape."""

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import Row, medians_in_process
from cobsmith.addon.loose import LooseScript
from cobsmith.caos.syntax.parser import parse
from cobsmith.diagnostics import NOWHERE
from cobsmith.profiles.games import Game, Variant
from cobsmith.rules.subjects import Code

_NEW = 'new: comp 2 21 900 "top" 4 0 500\ntick 5\n'
_WORK = """\
rtar 2 8 {n}
doif targ ne null and va01 lt {n}
setv va0{digit} rand 0 3
seta mv0{digit} targ
endi
targ ownr
pose va0{digit}
"""


def _work(n: int) -> str:
    return _WORK.format(n=n, digit=n % 10)


def _timer(body: str, number: int = 0) -> str:
    return f"scrp 2 21 {900 + number} 9\ninst\n{body}endm\n"


def _longer(size: int) -> str:
    return _NEW + _timer("".join(map(_work, range(10 * size))))


def _more_scripts(size: int) -> str:
    return "".join(
        _NEW.replace("900", str(900 + n)) + _timer(_work(n), n) for n in range(10 * size)
    )


def _nested(size: int) -> str:
    """`size` blocks deep, each with work that keeps the loops around it from settling."""
    blocks = [("reps rand 1 5", "repe"), ("doif posx gt 9", "endi"), ("enum 4 0 0", "next")] * size
    opening = "".join(
        f"{head}\naddv va{n % 90 + 10} 1\n{_work(n)}" for n, (head, _) in enumerate(blocks[:size])
    )
    closing = "".join(f"{closer}\n" for _, closer in reversed(blocks[:size]))
    return _NEW + "".join(_timer(opening + closing, number) for number in range(2))


def _calling(size: int) -> str:
    """Each subroutine calls two others, so the ways through them multiply."""
    count = 2 * size
    subroutines = "".join(
        f"subr s{n}\n{_work(n)}gsub s{(n + 1) % count}\ngsub s{(n + 2) % count}\nretn\n"
        for n in range(count)
    )
    return _NEW + _timer(f"gsub s0\nstop\n{subroutines}")


_SHAPES: dict[str, Callable[[int], str]] = {
    "as long": _longer,
    "as many scripts": _more_scripts,
    "as deeply nested": _nested,
    "as many subroutines that call each other": _calling,
}


def run(work: Path) -> Iterator[Row]:
    for name, shape in _SHAPES.items():
        short, long = medians_in_process(_analyse, shape(19), shape(190), repeats=3)
        detail = f"{long:.3f} s against {short:.3f} s"
        yield Row(f"Follow code ten times {name}", long / short, "times", at_most=12, detail=detail)
    text = _more_scripts(50)
    [parsing] = medians_in_process(lambda text: parse(text, Variant.DS), text)
    [following] = medians_in_process(_analyse, text)
    detail = f"{following:.3f} s against {parsing:.3f} s"
    yield Row(
        "Parse and follow, against parsing alone", following / parsing, "times", detail=detail
    )


def _analyse(text: str) -> object:
    return Code.of_script(LooseScript(text, Game.DS, NOWHERE)).analysis
