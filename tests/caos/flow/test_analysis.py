"""Each risk, with the code that sets it off and code that nearly does.

Lines are parted by `|`, and the line that fails starts with `>`. Code with no `scrp` is the body of
the activate script of a toy with four frames.
"""

# ruff: noqa: E501

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cobsmith.addon.loose import LooseScript
from cobsmith.caos.flow.trace import RiskKind
from cobsmith.diagnostics import NOWHERE
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game
from cobsmith.rules.subjects import Code
from cobsmith.sourcetext import apply_edits
from tests.support.caos import generated_code

NEW = 'new: simp 2 21 900 "toyy" 4 0 500|attr 4|mvto 9 9'
PANEL = 'new: comp 2 21 900 "toyy" 4 0 500|attr 4|mvto 9 9|pat: dull 1 "toyy" 0 0 0 1'
PUSH = "scrp 2 21 900 1"
OTHER = 'new: simp 2 21 901 "toyy" 2 0 500'


def whole(code):
    return code if "scrp" in code or code.startswith("iscr") else f"{NEW}|{PUSH}|{code}|endm"


def risks(code, game=Game.DS, limits=Limits()):  # noqa: B008
    text = whole(code).replace(">", "").replace("|", "\n") + "\n"
    return Code.of_script(LooseScript(text, game, NOWHERE, limits)).analysis.risks


def verdicts(code, game=Game.DS):
    found = [risk for risk in risks(code, game) if risk.kind is not RiskKind.SLIP or "slip" in code]
    return [(f"{risk.severity} {risk.kind}", risk.call.position.line) for risk in found]


def expect(code, verdict, game=Game.DS):
    lines = [n for n, line in enumerate(whole(code).split("|"), 1) if line.startswith(">")]
    assert verdicts(code, game) == [(verdict, line) for line in lines]
    assert lines or verdict is None


FAULTS = {
    "error null-agent": [
        ("inst|doif totl 2 8 9 eq 0|pose 1|rtar 2 8 9|>pose 0|endi", 'inst|doif totl 2 8 9 eq 0|setv va00 pray injt "a" 1 va01|rtar 2 8 9|pose 0|endi'),
        ("inst|doif carr eq null|targ carr|>pose 0|endi", "doif carr eq null|wait 9|targ carr|pose 0|endi"),
        ("targ null|>pose 1|pose 2", "targ null|targ ownr|pose 1"),
        (f"inst|{OTHER}|seta va00 targ|kill targ|>mesg writ va00 4", f"inst|{OTHER}|seta va00 targ|{OTHER}|kill targ|mesg writ va00 4"),
        ("inst|rtar 2 8 9|doif targ eq null|>pose 0|endi", "inst|rtar 2 8 9|doif targ eq null|else|pose 0|endi"),
        ("inst|doif totl 2 8 9 eq 0|rtar 2 8 9|>pose 0|endi", "inst|doif totl 2 8 9 ne 0|rtar 2 8 9|pose 0|endi"),
        ("gsub lose|>pose 1|stop|subr lose|targ null|retn", "gsub lose|pose 1|stop|subr lose|targ null|targ ownr|retn"),
        ("targ null|gsub show|stop|subr show|>pose 1|retn", "gsub show|targ null|stop|subr show|pose 1|retn"),
        ("targ null|goto show|subr show|>pose 1", "targ null|stop|subr show|pose 1"),
        ("targ _it_|>pose 0", "scrp 4 1 0 17|targ _it_|pose 0|endm"),
        (f"iscr|{NEW}|enum 2 8 9|next|>pose 1", f"iscr|{NEW}|seta va00 targ|enum 2 8 9|next|targ va00|pose 1"),
        ("iscr|>esee 2 8 9|next", f"iscr|{NEW}|esee 2 8 9|next"),
        ("iscr|inst|endm|rscr|>kill targ", "iscr|inst|endm|rscr|enum 2 21 900|kill targ|next"),
    ],
    "warning null-agent": [
        ("inst|rtar 2 8 9|doif targ ne ownr|>pose 0|endi", "inst|rtar 2 8 9|doif touc ownr targ eq 1|kill targ|endi"),
        ("inst|rtar 2 8 9|doif targ ne null|endi|doif _p1_ eq 1|>pose 0|endi", "inst|doif _p1_ eq 0|rtar 2 8 9|endi|doif _p1_ eq 1|pose 0|endi"),
        ("inst|doif totl 2 8 9 gt 0|rtar 2 7 0|>pose 0|endi", "inst|doif totl 2 8 9 gt 0|rtar 2 8 0|pose 0|endi"),
        ("inst|star 2 21 0|>pose 0", "inst|ttar 2 21 0|pose 0"),
        ("inst|rtar 4 0 0|norn targ|targ norn|>dead", "inst|enum 4 0 0|norn targ|targ norn|dead|next"),
        ("inst|rtar 2 8 9|>pose 0|velo 1 1", "inst|rtar 2 8 9|doif targ eq null|stop|endi|pose 0"),
        ("inst|rtar 2 8 9|doif mv00 eq 1|>pose 0|endi", "inst|rtar 2 21 900|pose 0"),
        ("inst|setv va00 totl 2 8 9|rtar 2 8 9|>pose 0", "inst|setv va00 totl 2 8 9|doif va00 gt 0|rtar 2 8 9|pose 0|endi"),
        ("inst|rtar 2 8 9|seta va00 targ|targ ownr|>mesg writ va00 0", "inst|rtar 2 8 9|seta va00 targ|doif va00 ne null|pose 0|endi"),
        ("inst|rtar 2 8 9|doif targ ne null|endi|>pose 0", "inst|rtar 2 8 9|doif targ eq null|setv va00 1|endi|doif va00 eq 0|pose 0|endi"),
        ("inst|rtar 2 8 9|>doif targ ne null and ov11 eq 6|endi", "inst|rtar 2 8 9|doif targ ne null|doif ov11 eq 6|endi|endi"),
        ("inst|targ _p1_|>doif targ eq null or ov11 eq 6|endi", "inst|targ _p1_|doif targ eq null or mv11 eq 6|endi"),
        ("inst|rtar 2 8 9|doif targ ne null or mv00 eq 1|>pose 0|endi", "inst|rtar 2 8 9|doif targ ne null and mv00 eq 1|pose 0|endi"),
        ("inst|star 2 8 9|>pose 0", "inst|star 2 8 9|doif type targ ge 3|pose 0|endi"),
        ("inst|targ norn|>dead", "inst|doif norn ne null|targ norn|dead|endi"),
        ("targ carr|>velo 1 1", "doif movs eq 4|targ carr|velo 1 1|endi"),
        (
            "inst|seta va00 null|enum 4 0 0|seta va00 targ|next|>mesg writ va00 0",
            "inst|seta va00 null|enum 4 0 0|seta va00 targ|addv va01 1|next|doif va01 gt 0|mesg writ va00 0|endi",
        ),
        (
            f"{NEW}|seta ov00 null|{PUSH}|>mesg writ ov00 4|seta ov00 from|endm",
            f"{NEW}|seta ov00 null|{PUSH}|seta ov00 from|mesg writ ov00 4|endm",
        ),
        (
            f"{NEW}|{PUSH}|inst|rtar 2 21 901|>pose 0|endm",
            f"{OTHER}|{NEW}|{PUSH}|inst|rtar 2 21 901|pose 0|endm",
        ),
        ("gsub show|targ null|gsub show|stop|subr show|>pose 1|retn", "gsub show|gsub show|stop|subr show|pose 1|retn"),
        ("scrp 2 8 9 73|targ from|>pose 0|endm", "scrp 2 8 9 9|targ from|pose 0|endm"),
        (f"{PUSH}|targ null|>pose 1|endm|scrp 2 21 0 255|endm", None),
    ],
    "note null-agent": [
        ("enum 4 0 0|>doif dead eq 0|chem 1 1|aslp 1|endi|next", "inst|enum 4 0 0|doif dead eq 0|endi|next"),
        ("inst|enum 4 0 0|>aslp 1|wait 1|next", "inst|enum 4 0 0|aslp 1|next|wait 1"),
        ("scrp 2 8 9 9|doif ov00 ne null|wait 10|>mesg writ ov00 12|endi|endm", "scrp 2 8 9 9|wait 10|inst|doif ov00 ne null|mesg writ ov00 12|endi|endm"),
        ("rtar 2 8 9|doif targ ne null|>pose 0|pose 1|endi", "rtar 2 8 9|inst|doif targ ne null|pose 0|endi"),
        (f"{OTHER}|wait 5|>pose 1", f"{OTHER}|pose 1|wait 5"),
        ("inst|rtar 2 8 9|doif targ ne null|slow|>pose 0|endi", "wait 5|slow|pose 0|targ pntr|wait 1|velo 0 0"),
        (f"{PUSH}|inst|rtar 2 8 9|>pose 1|endm|scrp 2 21 900 255|endm", f"{PUSH}|enum 4 0 0|aslp 1|next|endm|scrp 2 21 900 255|endm"),
    ],
    "error owner-missing": [
        ("iscr|>setv mv00 1", "setv mv00 1"),
        ("iscr|inst|endm|rscr|>stim shou 1 1", "stim shou 1 1"),
    ],
    "error wrong-type": [
        ('>adds va00 "a"|adds va00 "b"', 'sets va00 ""|adds va00 "a"'),
        (">targ va00", "seta va00 ownr|targ va00"),
        ("seta va00 ownr|>setv va01 va00", "seta va00 ownr|seta va01 va00"),
        ("setv va00 posx|>modv va00 2", "setv va00 ftoi posx|modv va00 2"),
        ("setv va00 3|mulv va00 0.5|>andv va00 1", "setv va00 3|divv va00 2|andv va00 1"),
        (">doif va00 eq null|endi", "seta va00 null|doif va00 eq null|endi"),
        (">doif targ gt null|endi", "doif targ ne null|endi"),
        ('inst|sets ov00 "a"|>pose mv00', f'inst|sets ov00 "a"|{OTHER}|pose ov00'),
        (f'inst|{OTHER}|>adds ov00 "a"', f'inst|{OTHER}|sets ov00 ""|adds ov00 "a"'),
        ("doif type _p1_ eq 2|>pose _p1_|endi", "doif type _p1_ eq 0|pose _p1_|endi"),
        ('setv va00 1|sets va01 caos 0 0 0 0 "" 0 0 va02|>targ va00', 'setv va00 1|sets va01 caos 1 0 0 0 "" 0 0 va02|targ va00'),
    ],
    "warning wrong-type": [
        ('>targ game "toy"', 'targ game "c3_toy"'),
        ('setv game "toy" 1|wait 1|>outs game "toy"', 'sets game "toy" "a"|wait 1|outs game "toy"'),
        (f"{NEW}|setv ov00 0.5|{PUSH}|>modv ov00 2|endm", "doif ov00 eq 0|seta ov01 ownr|setv ov00 1|endi|targ ov01"),
        (f'{NEW}|mesg wrt+ targ 900 1 "a" 0|scrp 2 21 900 900|>outs _p1_|endm', f'{NEW}|{PUSH}|call 900 0 "a"|outs ov00|endm|scrp 2 21 900 900|sets ov00 _p2_|endm'),
        ("scrp 2 8 9 6|setv va00 _p1_|>andv va00 1|endm", "scrp 2 8 9 9|setv va00 _p1_|andv va00 1|endm"),
        ('setv va01 rand 0 2|doif va01 eq 1|sets va00 "a"|elif va01 eq 0|sets va00 "b"|endi|>outs va00', 'setv va01 rand 0 1|doif va01 eq 1|sets va00 "a"|elif va01 eq 0|sets va00 "b"|endi|outs va00'),
        (">doif ov00 eq null|endi", "doif type ov00 ge 3|doif ov00 eq null|endi|endi"),
        (">targ ov00", f"{NEW}|seta ov00 pntr|{PUSH}|targ ov00|endm"),
        (">doif ov00 eq null|seta ov00 from|endi", f"{NEW}|mesg writ targ 900|{PUSH}|doif ov00 eq null|endi|endm|scrp 2 21 900 900|seta ov00 null|endm"),
        ('>outs name "a"', 'outs name "a"|targ from|sets name _p1_ "b"'),
        (">outs ov00", 'sets va00 caos 0 0 0 0 "" 0 0 va01|outs ov00'),
        (">outs ov01", "scrp 2 8 9 1|outs ov01|endm"),
        (">outs ov02", f'{NEW}|{PUSH}|outs ov02|endm|scrp 2 8 9 1|sets avar _p1_ 2 "a"|endm'),
        ("inst|enum 4 0 0|seta va00 targ|next|>targ va00", "inst|enum 2 21 900|seta va00 targ|next|targ va00"),
        ('doif posx gt 1|sets va00 "a"|endi|>outs va00', 'doif posx gt 1|sets va00 "a"|elif posx le 1|sets va00 "b"|endi|outs va00'),
        ('sets va00 "a"|>addv va00 1', "addv va00 1"),
        ('>doif game "toy mode" eq "a"|endi', 'doif type game "toy mode" eq 2|doif game "toy mode" eq "a"|endi|endi'),
        ("scrp 2 8 9 10|>targ from|endm", "scrp 2 8 9 1|targ from|endm"),
    ],
    "error bad-value": [
        ('sets va00 ""|>setv game va00 1', 'sets va00 ""|doif va00 ne ""|setv game va00 1|endi'),
        (">divv va00 0", "divv va00 2"),
        ("setv va01 2|subv va01 2|>modv va00 va01", "setv va01 2|subv va01 1|modv va00 va01"),
        (">reps 0|repe", "reps 1|repe"),
        (">frat 0", "frat 255"),
        (">rnge 2000", "rnge 1999"),
        (">chem 300 1", "chem 255 1"),
        (">emit 80 1", "emit -1 1"),
        (">setv va00 prop 1 20", "setv va00 prop 1 19"),
        (">setv va00 sqrt -1", "setv va00 sqrt 0"),
        ('>sets va00 subs "abc" 0 1', 'sets va00 subs "abc" 1 1'),
        ('sets va01 "abc"|>sets va00 subs va01 3 2', 'sets va01 "abc"|sets va00 subs va01 strl va01 1'),
        ('sets va00 "a"|>char va00 2 65', 'sets va00 "a"|char va00 1 65'),
        ('>setv game "" 1', 'setv game "a" 1'),
        ('>anms "0 x"', 'anms "0 1"'),
        (">dbg: asrt 1 eq 2", "dbg: asrt posx eq 2"),
        ('>gene load ownr 0 "a"', 'gene load ownr 1 "a"'),
        (f"inst|{OTHER}|>new: crea 4 targ 1 0 0", f'inst|{OTHER}|gene load targ 1 "a"|new: crea 4 targ 1 0 0'),
        ('gene load ownr 1 "a"|new: crea 4 ownr 1 0 0|born|>born', 'gene load ownr 1 "a"|new: crea 4 ownr 1 0 0|born'),
    ],
    "warning bad-value": [
        ("reps 21|>setv va01 prop 1 va00|addv va00 1|repe", "setv va01 totl 2 8 9|setv va02 va01|mulv va02 2|doif va02 gt 0|divv va00 va01|endi"),
        ('file iope 0 "a"|file iclo|>sets va00 innl', 'file iclo|file iope 0 "a"|sets va00 innl'),
        (">divv va00 totl 2 8 9", "divv va00 totl 2 21 900"),
        ("setv va01 totl 2 8 9|>divv va00 va01", "setv va01 totl 2 8 9|doif va01 gt 0|divv va00 va01|endi"),
        (">divv va00 rand -2 2", "divv va00 rand 1 2"),
        ("inst|enum 4 0 0|addv va01 1|next|>divv va00 va01", "inst|setv va01 1|enum 4 0 0|addv va01 1|next|divv va00 va01"),
        (">reps rand 0 3|repe", "setv va00 rand 0 3|addv va00 1|reps va00|repe"),
        (">divv va00 ov05", f"{NEW}|setv ov05 2|{PUSH}|divv va00 ov05|endm"),
        (">stim writ from 790 1", "stim writ from 79 1"),
        (">perm 600", "perm 60"),
        (">setv va00 avar ownr 100", "setv va00 avar ownr 99"),
        (">sets va00 innl", 'file iope 0 "a"|sets va00 innl'),
        (">sets va00 sorc 2 21 900 2", "sets va00 sorc 2 21 900 1"),
    ],
    "note bad-value": [
        (f"iscr|{NEW}|attr 64|>mvto 50000 9", f"iscr|mapd 99999 99999|{NEW}|attr 64|mvto 50000 9"),
    ],
    "error sprite-frames": [
        ("anim [0 2 255]|>base 2", "anim [0 2 255]|pose 0|base 2"),
        (">pose 4", "pose 3"),
        (">pose -1", "pose 0"),
        (">anim [0 4 255]", "anim [0 3 255 1]"),
        (">anim [0 1 255 2]", "anim [0 1 255 1]"),
        ("base 2|>pose 2", "base 2|pose 1"),
        (f"{NEW}|base 2|{PUSH}|>pose 2|endm", f"{NEW}|base 2|{PUSH}|pose 2|base 0|endm"),
        (">base 4", "base 3"),
        ("setv va00 3|mulv va00 2|>pose va00", "setv va00 1.5|pose va00"),
        ("doif posx ge 4|>pose 9|endi", "doif spcs eq 901|pose 9|endi"),
        ("setv va00 _p1_|doif va00 ge 4|>pose va00|endi", "setv va00 _p1_|doif va00 le 3|pose va00|endi"),
        (">puhl 4 0 0", "puhl -1 0 0"),
        ('gall "wide" 0|>pose 4', "tint 1 1 1 1 1|pose 4"),
        (f"{OTHER}|>pose 2", f"{OTHER}|targ ownr|pose 2"),
        (f"{NEW}|scrp 2 21 900 5|>pose 9|endm", f"{NEW}|scrp 2 21 900 101|pose 9|endm"),
    ],
    "warning sprite-frames": [
        ("reps 5|doif posx gt 1|>pose va00|endi|addv va00 1|repe", "reps 5|doif va00 lt 4|pose va00|endi|addv va00 1|repe"),
        (">pose rand 0 4", "pose rand 0 3"),
        ("setv va00 rand 0 4|doif va00 gt 0|>pose va00|endi", "setv va00 rand 0 4|doif va00 lt 4|pose va00|endi"),
        ("reps 5|>pose va00|addv va00 1|repe", "reps 4|pose va00|addv va00 1|repe"),
        ("loop|>pose va00|addv va00 1|untl va00 gt 4", "loop|pose va00|addv va00 1|untl va00 ge 4"),
        ("doif posx gt 1|setv va00 9|endi|>pose va00", "doif posx gt 1|setv va00 3|endi|pose va00"),
    ],
    "error missing-part": [
        (f"{PANEL}|{PUSH}|part 2|>pose 0|pose 1|endm", f"{PANEL}|{PUSH}|part 1|pose 0|endm"),
        (f'iscr|{PANEL}|>pat: dull 1 "toyy" 0 0 0 1', f'iscr|{PANEL}|pat: kill 1|pat: dull 1 "toyy" 0 0 0 1'),
        (f'{PANEL}|{PUSH}|>pat: dull 1 "toyy" 0 0 0 1|endm', f'{PANEL}|{PUSH}|pat: dull 2 "toyy" 0 0 0 1|endm'),
        (f'iscr|{PANEL}|part 1|>ptxt "a"', f'iscr|{PANEL}|pat: fixd 2 "toyy" 0 0 0 1 "font"|part 2|ptxt "a"'),
        (f"{PANEL}|{PUSH}|>pat: kill 3|endm", f"{PANEL}|{PUSH}|doif part 3 eq 1|pat: kill 3|endi|endm"),
        (
            f'{PANEL}|setv va00 2|reps 2|pat: dull va00 "toyy" 0 0 0 1|addv va00 1|repe|{PUSH}|part 4|>pose 0|endm',
            f'{PANEL}|setv va00 2|reps 3|pat: dull va00 "toyy" 0 0 0 1|addv va00 1|repe|{PUSH}|part 4|pose 0|endm',
        ),
        (f"{PANEL}|{PUSH}|part 5|>base 0|endm", f'{PANEL}|pat: dull rand 2 9 "toyy" 0 0 0 1|{PUSH}|part 5|base 0|endm'),
        (">prt: send 0 1", f'{NEW}|prt: onew 0 "" "" 0 0|{PUSH}|prt: send 0 1|endm'),
        (">prt: join ownr 0 from 0", "prt: join from 0 from 0"),
    ],
    "warning missing-part": [(f'iscr|{PANEL}|reps 2|>pat: dull 2 "toyy" 0 0 0 1|repe', f"iscr|reps 2|{PANEL}|repe")],
    "error wrong-agent-kind": [
        (">cabn 0 0 9 9", f"{NEW.replace('simp', 'vhcl')}|{PUSH}|cabn 0 0 9 9|endm"),
        ('>pat: dull 1 "toyy" 0 0 0 1', "part 1|pose 0"),
        (">setv va00 chem 1|setv va00 driv 1", "chem 1 1"),
        ("inst|enum 2 8 0|>dead|next", "inst|enum 2 8 0|doif fmly eq 4|dead|endi|next"),
        (">spas ownr from", "spas from ownr"),
    ],
    "warning wrong-agent-kind": [
        ("inst|esee 0 0 0|>dead|next", "inst|esee 0 0 0|doif crea targ eq 1|dead|endi|next"),
        ("targ from|>setv va00 chem 1", "doif crea from eq 1|targ from|setv va00 chem 1|endi"),
        ("inst|enum 4 0 0|>mvto 9 9|next", "inst|enum 4 0 0|mvft 9 9|next"),
    ],
    "error cannot-wait": [
        ("iscr|>wait 5", "wait 5"),
        (f"iscr|{NEW}|anim [0 1]|>over", f"iscr|{NEW}|pose 1|over"),
        ("iscr|inst|endm|rscr|gsub rest|stop|subr rest|>wait 1|retn", "iscr|inst|endm|rscr|stop|subr rest|wait 1|retn"),
    ],
    "error endless-loop": [
        ("inst|doif held ne null|>loop|pose 0|untl held eq null|endi", "inst|doif held ne null|loop|drop|untl held eq null|endi"),
        ("inst|>loop|velo 1 1|ever", "loop|velo 1 1|ever"),
        ("inst|>loop|addv va00 1|untl va00 lt 0", "inst|loop|addv va00 1|untl va00 gt 5000"),
        ("inst|>loop|doif posx gt 1|velo 1 1|endi|ever", "inst|loop|wait 1|ever"),
        ("iscr|>loop|addv va00 1|untl va01 eq 1", "iscr|loop|doif rand 0 1 eq 1|stop|endi|ever"),
        (">mesg writ ownr 0", "mesg wrt+ ownr 0 0 0 1"),
        ("inst|pose 1|>mesg writ targ 0", "pose 1|mesg writ targ 0"),
    ],
    "warning endless-loop": [
        ("scrp 2 8 9 1|inst|>loop|pose 1|untl ov00 eq 5|endm", "scrp 2 8 9 1|inst|loop|addv mv00 1|untl ov00 eq 5|endm"),
        ("inst|setv va00 posx|>loop|mvby 1 0|untl va00 gt 9", "inst|loop|mvby 1 0|setv va00 posx|untl va00 gt 9"),
        ("anim [0 1 255]|>over", "anim [0 1]|over"),
    ],
    "error call-stack": [
        ("pose 1|>retn", "gsub rest|stop|subr rest|retn"),
        (">call 1 0 0", "doif posx gt 1|call 1 0 0|endi"),
    ],
    "warning call-stack": [
        ("gsub look|stop|subr look|reps 2|>retn|repe|retn", "gsub look|stop|subr look|reps 2|stop|repe|retn"),
        ("loop|>goto done|ever|subr done", "reps 2|gsub done|repe|subr done|retn"),
    ],
    "error script-in-use": [(">scrx 2 21 900 1", "scrx 2 21 900 2")],
    "warning script-never-runs": [
        (f"{NEW}|>scrp 2 21 900 9|endm", f"{NEW}|{PUSH}|tick 5|endm|scrp 2 21 900 9|endm"),
        (f"{NEW}|>tick 5|{PUSH}|endm", f"{NEW}|tick 5|{PUSH}|endm|scrp 2 21 0 9|endm"),
        (">mesg writ ownr 1", "mesg writ from 1"),
        (">call 900 0 0", "mesg writ ownr 4"),
        (f"{NEW}|bhvr 32|>scrp 2 21 900 12|endm", f"{NEW}|bhvr 48|scrp 2 21 900 12|endm"),
    ],
    "note script-never-runs": [
        (f"{NEW}|>scrp 2 21 900 900|endm", f"{NEW}|clac 900|scrp 2 21 900 900|endm"),
        (f"{NEW}|>scrp 2 21 900 2|endm", "scrp 2 8 9 2|endm"),
    ],
    "note suspicious-code": [
        ("* slip|>velo va07 1", "* slip|addv va07 1|velo va07 1"),
        ("* slip|>velo ov07 1", "* slip|velo ov07 1|setv ov07 2"),
        ('* slip|setv game "lamp: lit" 1|>velo game "lamp lit" 1', '* slip|setv game "lamp 1" 1|velo game "lamp 2" game "other"'),
        ("* slip|>scrp 2 11 9 12|kill ownr|endm", "* slip|scrp 2 11 9 12|stim writ from 79 1|endm"),
        ("* slip|scrp 2 11 9 12|>stim writ from 97 1|endm", "* slip|scrp 2 21 9 12|stim writ from 97 1|endm"),
    ],
    "warning suspicious-code": [
        (f"* slip|inst|>{OTHER}|attr 195", f"* slip|inst|{OTHER}|attr 195|mvsf 9 9"),
    ],
}  # fmt: skip
CASES = [(verdict, *pair) for verdict, pairs in FAULTS.items() for pair in pairs]


@pytest.mark.parametrize(("verdict", "faulty", "sound"), CASES, ids=[c[1][-60:] for c in CASES])
def test_finds_the_risk_at_its_line_and_not_in_its_near_miss(verdict, faulty, sound):
    expect(faulty, verdict)
    if sound:
        expect(sound, None)


CLASSIC_NEW = "new: simp toyy 4 0 500 0|setv cls2 2 21 900"


@pytest.mark.parametrize(
    ("verdict", "faulty", "sound"),
    [
        ("warning null-agent", "rtar 2 8 9|>pose 1", "rtar 2 8 9|doif targ gt 0|pose 1|endi"),
        ("warning null-agent", "targ norn|>chem 1 9", "doif norn ne 0|targ norn|chem 1 9|endi"),
        ("warning null-agent", "rtar 2 8 9|setv var0 targ|>kill var0", "enum 2 8 9|setv var0 targ|wait 1|kill var0|next"),
        ("warning bad-value", ">divv var0 totl 2 8 9", "reps 0|repe|divv var0 2"),
        ("error endless-loop", "inst|>loop|mvby 1 0|ever", "loop|mvby 1 0|ever"),
    ],
)  # fmt: skip
def test_the_first_two_games_get_only_what_holds_there(verdict, faulty, sound):
    expect(f"{PUSH}|{faulty}|endm|{CLASSIC_NEW}", verdict, Game.C2)
    expect(f"{PUSH}|{sound}|endm|{CLASSIC_NEW}", None, Game.C2)


@pytest.mark.parametrize("command", ["setv", "addv", "divv", "modv", "negv", "rndv"])
def test_a_variable_that_takes_the_values_leaves_its_command_without(command):
    expect(f"{PUSH}|{command} puhl 0 1 2|endm|{CLASSIC_NEW}", None, Game.C2)


def test_creatures_3_lets_a_string_pass_for_a_number():
    expect('sets va00 "a"|>velo va00 1', "warning wrong-type", Game.C3)
    expect('sets va00 "a"|>velo va00 1', "error wrong-type", Game.DS)


def test_a_script_that_does_not_compile_is_not_followed():
    assert verdicts("targ null|pose 1|wiat 1") == []


@pytest.mark.parametrize(
    ("faulty", "fixed"),
    [
        ("inst|rtar 2 8 9|doif targ ne null and ov11 eq 6|pose 0|endi", "inst|rtar 2 8 9|doif targ ne null|doif ov11 eq 6|pose 0|endi|endi"),
        ("inst|rtar 2 8 9|doif targ ne null and ov11 eq 6|else|stop|endi", None),
        ("inst|rtar 2 8 9|doif targ ne null and ov11 eq 6 or mv00 eq 1|endi", None),
        ('adds va00 "a"', 'sets va00 "a"'),
        ('setv va00 1|adds va00 "a"', None),
        ("seta va00 ownr|setv va01 va00", "seta va00 ownr|seta va01 va00"),
        ("iscr|inst|wait 5|slow", "iscr|inst||slow"),
    ],
)  # fmt: skip
def test_a_fix_is_offered_only_where_it_is_safe(faulty, fixed):
    [risk] = (risk for risk in risks(faulty) if risk.kind is not RiskKind.SLIP)
    text = whole(faulty).replace("|", "\n")
    assert apply_edits(text, risk.fix) == whole(fixed or faulty).replace("|", "\n")
    if fixed:
        expect(fixed, None)


def test_a_risk_names_its_cause_and_the_guard():
    [risk] = risks("inst|rtar 2 8 9|pose 0")
    assert (risk.cause.call.name, risk.cause.words) == ("rtar", "may find nothing")
    assert risk.remedy == 'put this inside "doif targ ne null"'


def chain(length, calls):
    return "|".join(f"subr s{n}|{f'gsub s{n + 1}|' * calls}retn" for n in range(length))


@pytest.mark.parametrize(
    "code",
    [
        f"gsub s0|{chain(60, 3)}|subr s60|retn",
        "gsub s0|subr s0|doif posx gt 1|gsub s0|endi|retn",
        "reps 2|addv va00 1|" * 1500 + "repe|" * 1500,
        "doif posx gt 1|" * 1500 + "endi|" * 1500,
        "setv va00 " + "sqrt " * 1500 + "2",
    ],
    ids=["calls that multiply", "recursion", "loops", "tests", "values"],
)
def test_gives_up_quietly_and_goes_on(code):
    found = risks(
        f"{PUSH}|{code}|endm|scrp 2 8 9 1|reps 0|repe|endm", limits=Limits(caos_depth=5000)
    )
    assert [risk.kind for risk in found] == [RiskKind.BAD_VALUE]


def test_a_subroutine_that_was_passed_over_is_still_checked():
    code = f"gsub s0|{chain(60, 1)}|subr s60|>frat 0|retn"
    expect(code, "error bad-value")


@settings(max_examples=300)
@given(
    st.sampled_from(Game).flatmap(
        lambda game: st.tuples(st.just(game), generated_code(game.variant))
    )
)
def test_any_valid_code_is_followed_to_its_end(case):
    game, text = case
    code = Code.of_script(LooseScript(text, game, NOWHERE))
    for kind in RiskKind:
        for fault in code.faults(kind):
            assert 1 <= fault.at.line <= text.count("\n")
