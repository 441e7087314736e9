"""Parsing CAOS: its speed, and that the time grows no faster than the script."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, medians_in_process
from cobsmith.caos.analysis.facts import facts_of
from cobsmith.caos.analysis.quick_scan import created_classifiers, script_keys
from cobsmith.caos.syntax.parser import parse
from cobsmith.profiles.games import Variant

_SMALL = 400
"""Event scripts in the smaller file, which makes it as long as a large real one."""

_MODERN = """\
* What happens when it is pushed
scrp 2 21 {n} 1
	doif ov00 gt 3 and totl 2 21 {n} lt 10
		snde "whir"
		anim [0 1 2 3 255]
		velo rand -10 10 -2.5
	else
		new: simp 2 21 {n} "top" 4 0 500
		sets va00 read "Agent Help 2 21 {n}" 0
	endi
	enum 4 0 0
		stim writ targ 97 1
	next
endm
"""
_CLASSIC = "doif obv0 gt {n},snde whir,anim [0123R],else,new: simp spin 4 0 500 0,tick 5,endi,"
_FAULTY = "scrp 2 21 {n} 1\n\tdoif ov00 gt\n\tvelo 1\n\tpose 2\n\tsnde 3\n\tgsub none\nendm\n"


def run(work: Path) -> Iterator[Row]:
    for name, template, variant in (
        ("Docking Station code", _MODERN, Variant.DS),
        ("stored Creatures 1 code", _CLASSIC, Variant.C1),
        ("code full of mistakes", _FAULTY, Variant.DS),
    ):
        small, large = _script(template, _SMALL), _script(template, 10 * _SMALL)
        short, long = medians_in_process(lambda text, v=variant: parse(text, v), small, large)
        detail = f"{long:.3f} s against {short:.3f} s"
        yield Row(f"Parse ten times the {name}", long / short, "times", at_most=12, detail=detail)

    text = _script(_MODERN, _SMALL)
    commands = len(parse(text, Variant.DS).commands)
    for job, function in (("Parse CAOS", parse), ("Parse CAOS and gather its facts", facts_of)):
        [seconds] = medians_in_process(lambda text, f=function: f(text, Variant.DS), text)
        detail = f"{commands:,} commands in {seconds:.3f} s"
        yield Row(job, commands / seconds, "commands/s", detail=detail)
    [parsing] = medians_in_process(lambda text: facts_of(text, Variant.DS), text)
    [scanning] = medians_in_process(_quick_scan, text)
    detail = f"{parsing:.4f} s against {scanning:.4f} s"
    yield Row(
        "List scripts by the parser, against the quick scan",
        parsing / scanning,
        "times",
        detail=detail,
    )


def _quick_scan(text: str) -> object:
    return script_keys(text, Variant.DS), created_classifiers(text, Variant.DS)


def _script(template: str, repeats: int) -> str:
    return "".join(template.format(n=1000 + n) for n in range(repeats)).rstrip(",")
