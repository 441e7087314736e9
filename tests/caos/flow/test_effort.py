"""The analysis leaves out needless work, and keeps little. Lines are parted by `|`."""

import gc
from collections import Counter

import pytest

from cobsmith.caos.flow import analysis, walker
from cobsmith.caos.flow.analysis import analyse, first_pass
from cobsmith.caos.flow.knowledge import Knowledge, TracedScript
from cobsmith.caos.flow.run import Run
from cobsmith.caos.flow.trace import Killed, Made, Resolved, Sent, Trace, Write
from cobsmith.caos.syntax.parser import parse
from cobsmith.profiles.games import Variant


def scripts_of(code):
    program = parse(code.replace("|", "\n"), Variant.DS)
    assert not program.errors
    return program.scripts


def visits(code, monkeypatch, *, checking):
    """How often the analysis comes to each command, in rounds that it discards too."""
    [script], names = scripts_of(code), Counter()
    visit = walker.Walker._visit

    def counting(self, command):
        names[command.name] += 1
        visit(self, command)

    with monkeypatch.context() as patch:
        patch.setattr(walker.Walker, "_visit", counting)
        walker.Walker(Run(script, script.role, Knowledge(Variant.DS), checking=checking)).walk()
    return names


REPORT = (
    'scrp 2 21 900 9|sets va01 ""|setv va00 66|loop'
    '|doif chem va00 gt 0.5|adds va01 read "chemical_names" va00|endi'
    '|addv va00 1|untl va00 gt 89|doif va01 eq ""|pose 0|endi|ptxt va01|endm'
)


def test_the_first_pass_leaves_out_a_report_that_the_second_checks(monkeypatch):
    first = visits(REPORT, monkeypatch, checking=False)
    assert first == {"setv": 1, "addv": 24, "untl": 24, "doif": 1, "pose": 1}
    assert visits(REPORT, monkeypatch, checking=True)["adds"] == 24


def records(script):
    trace = first_pass(script, Variant.DS)
    return (
        [(w.agent, w.slot, w.value.identified_as(0), w.always) for w in trace.of(Write)],
        [(each.call, [(v.low, v.text) for v in each.values]) for each in trace.of(Resolved)],
        [trace.of(kind) for kind in (Made, Killed, Sent)],
    )


@pytest.mark.parametrize(
    "code",
    [
        "setv va00 3|setv va01 va00|mulv va01 2|setv ov00 va01",
        "doif posx gt 1|setv va00 3|else|setv va00 5|endi|tick va00",
        "setv va00 1|doif va00 eq 1|setv va01 7|endi|setv ov00 va01",
        "setv va00 1|doif va00 eq 0|setv ov00 1|else|kill targ|endi",
        "setv va00 posx|doif va00 lt 4|stop|endi|setv ov00 va00",
        'sets va00 "a"|adds va00 "b"|sndc va00',
        'sets va00 "a"|setv va01 reaq va00',
        'sets va00 "a"|doif va00 eq "a"|setv game va00 1|endi',
        "setv va00 2|reps va00|pat: kill va01|addv va01 1|repe",
        "seta va00 ownr|enum 4 0 0|next|targ pntr|mesg writ va00 900",
        "doif _p1_ eq 1|velo 1 1|endi|mesg wrt+ ownr 900 _p1_ 0 0",
        'setv va00 5|setv va01 pray injt "a" 1 va00|setv ov00 va00',
        "setv ov00 5|loop|velo 1 1|untl posx gt 1|setv ov01 ov00",
        "gsub fill|setv ov00 va00|stop|subr fill|setv va00 4|retn",
    ],
)
def test_what_is_left_out_changes_no_record(code, monkeypatch):
    [script] = scripts_of(f"scrp 2 21 900 1|reps 2|addv va99 1|repe|{code}|endm")
    assert walker.idle_statements(script)
    sliced = records(script)
    monkeypatch.setattr(walker, "idle_statements", lambda _: set())
    assert sliced == records(script)
    assert sliced != ([], [], [[], [], []])


def test_idle_statements_draw_on_the_budget(monkeypatch):
    code = f"scrp 2 21 900 1|{'gsub show|' * 500}stop|subr show|{'velo 1 1|' * 500}retn|endm"
    assert visits(code, monkeypatch, checking=False)["retn"] < 50


@pytest.mark.parametrize("checking", [False, True])
def test_a_removers_loop_takes_one_round(checking, monkeypatch):
    assert visits("rscr|enum 2 21 900|kill targ|next", monkeypatch, checking=checking)["kill"] == 1


def test_the_traces_of_the_second_pass_are_not_kept(monkeypatch):
    scripts = scripts_of("".join(f"scrp 2 21 {n} 1|pose ov00|endm|" for n in range(1, 21)))
    traced = [TracedScript(each, each.role, first_pass(each, Variant.DS)) for each in scripts]
    alive, follow = [], analysis.follow_again

    def counting(script, *arguments):
        if script in (scripts[0], scripts[-1]):
            gc.collect()
            alive.append(sum(type(each) is Trace for each in gc.get_objects()))
        return follow(script, *arguments)

    monkeypatch.setattr(analysis, "follow_again", counting)
    analyse(Variant.DS, traced, set())
    assert alive[1] - alive[0] <= 1
