import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.caos.syntax.tree import CodeBlock, Command, Error, If, ScriptSlice, Variable
from cobsmith.profiles.games import Variant
from tests.support.caos import near_caos


@settings(max_examples=600)
@given(st.sampled_from(Variant), st.sampled_from(Policy), near_caos | st.text())
@example(Variant.DS, Policy.TYPED, "mvto 1\npose 2 * why\n")
@example(Variant.DS, Policy.TYPED, "doif 1 eq 1 and\ntarg ownr")
@example(Variant.DS, Policy.TYPED, 'mvto pray\nkill "a" "b"')
@example(Variant.C1, Policy.STORED, "dde: pict , ,,endm,")
def test_any_text_is_printed_back(variant, policy, text):
    program = parse(text, variant, policy=policy)
    assert str(program) == text
    for node in list(program.walk())[1:]:
        assert str(node).endswith(text[node.start : node.end])
    assert [node for node in program.walk() if isinstance(node, Command)] == program.commands


def test_the_text_after_too_many_mistakes_is_kept():
    text = "x\n" * 10_005 + "inst * last"
    assert str(parse(text, Variant.DS)) == text


def shape(node):
    """Blocks as `Kind(...)`, commands by name, and errors in angle brackets."""
    if isinstance(node, CodeBlock | If | ScriptSlice):
        kind = node.role if isinstance(node, ScriptSlice) else type(node).__name__
        return f"{kind}({' '.join(map(shape, node.children))})"
    return f"<{node.text}>" if isinstance(node, Error) else node.name


def shapes(text, variant=Variant.DS, policy=Policy.TYPED):
    return " ".join(map(shape, parse(text, variant, policy=policy).parts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "doif 1 eq 1 inst elif 1 eq 2 else stop endi",
            "If(Branch(doif inst) Branch(elif) Branch(else stop) endi)",
        ),
        ("loop reps 2 over repe untl 1 eq 1", "Loop(loop Reps(reps over repe) untl)"),
        ("esee 4 0 0 kill targ next", "Enum(esee kill next)"),
        (
            "gsub a subr a doif 1 eq 1 retn endi retn subr b subr c",
            "gsub Subroutine(subr If(Branch(doif retn) endi) retn) "
            "Subroutine(subr) Subroutine(subr)",
        ),
        ("reps 2 subr a repe", "Reps(reps Subroutine(subr) repe)"),
        ("enum 1 2 3 doif 1 eq 1 next endi", "Enum(enum If(Branch(doif)) next) endi"),
        ("inst\nwiat 1 2\nstop", "inst <wiat 1 2> stop"),
        ('mvto 1 "a" 3 stop', 'mvto <"a" 3> stop'),
    ],
)
def test_blocks_are_nodes(text, expected):
    assert shapes(text) == f"install({expected})"


def test_comparisons_and_variables_are_nodes():
    [command] = parse('doif OV07 <> 1 AND game "a" eq mv12', Variant.DS).commands
    first, second = command.condition.comparisons
    assert (first.operator, command.condition.joiners, second.operator) == ("ne", ["and"], "eq")
    variables = [(v.bank, v.number) for v in command.walk() if isinstance(v, Variable)]
    assert variables == [("ov", 7), ("game", None), ("mv", 12)]


def test_both_spellings_of_a_creatures_2_variable_are_one_variable():
    [command] = parse("setv obv2 ov02", Variant.C2).commands
    assert {(v.bank, v.number) for v in command.arguments} == {("ov", 2)}


LATE_SUBROUTINE = "scrp 2 6 200 1\ngsub bump\nendm\nsubr bump\npose 1\nretn"
WITH_SUBROUTINE = "event(scrp gsub endm Subroutine(subr pose retn))"


@pytest.mark.parametrize(
    ("policy", "text", "expected"),
    [
        *((policy, LATE_SUBROUTINE, WITH_SUBROUTINE) for policy in Policy),
        (Policy.TYPED, f"{LATE_SUBROUTINE}\ninst", f"{WITH_SUBROUTINE} install(inst)"),
        (Policy.TYPED, "scrp 2 6 200 1\nendm\ninst", "event(scrp endm) install(inst)"),
        (Policy.INDENTED, "scrp 2 6 200 1,endm,inst", "event(scrp endm) install(inst)"),
        (Policy.STORED, "scrp 2 6 200 1,endm,inst", "event(scrp endm inst)"),
        (Policy.TYPED, "inst endm stop rscr", "install(inst endm) install(stop) remove(rscr)"),
        (Policy.INDENTED, "inst endm stop rscr", "install(inst endm stop rscr)"),
        (Policy.TYPED, "reps 2\nendm\nrepe\nendm\nendm", "install(Reps(reps endm repe) endm) endm"),
        (Policy.TYPED, "snde endm\nsay$ [rscr]\n* scrp", "install(snde say$)"),
    ],
)
def test_each_policy_cuts_classic_code(policy, text, expected):
    assert shapes(text, Variant.C1, policy) == expected


@pytest.mark.parametrize("policy", Policy)
def test_endm_always_ends_a_script_of_the_later_games(policy):
    expected = "event(scrp gsub endm) install(Subroutine(subr pose retn)) remove(rscr)"
    assert shapes(f"{LATE_SUBROUTINE} rscr* why", policy=policy) == expected


def test_a_literal_becomes_a_token_once_and_in_its_place():
    text = f"inst\n{' ' * 300}velo rand  1 rand 2 3\n\t-4.5 doif 6 eq va00 or 7 < 8 endi"
    _, velo, doif, _ = parse(text, Variant.DS).commands
    assert (velo.end, doif.end) == (text.index(" doif"), text.index(" endi"))
    assert velo.operands[1] is velo.arguments[1].piece
    assert velo.arguments[1] is velo.arguments[1]
    for leaf in (*velo.leaves(), *doif.leaves()):
        assert text[leaf.start - len(leaf.trivia) :].startswith(leaf.trivia + leaf.text)
