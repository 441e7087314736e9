import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.addon.load.scan import scan
from cobsmith.caos.analysis.facts import facts_of
from cobsmith.caos.analysis.quick_scan import created_classifiers, metarooms, script_keys, strings
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.caos.syntax.tree import string_of
from cobsmith.profiles.games import Variant
from tests.support.corpus import CORPUS, needs_corpus

CASES = [
    (Variant.DS, "scrp 2 21 1000 1\nendm\n\t scrp 2 21 1000 9\r\nendm", [1, 9]),
    (Variant.DS, '* scrp 2 21 1000 1\nouts "scrp 2 21 1000 2"', []),
    (Variant.DS, "SCRP 2 21 1000 1\nendm\ninst scrp 2 21 1000 2\nendm", []),
    (Variant.DS, "scrp 2 21 1000 1\nendm\nrscr\nscrp 2 21 1000 2\nendm", [1]),
    (Variant.C1, "scrp 2 6 200 1,pose 1,endm", [1]),
    (Variant.C1, "scrp,2,6,200,1,endm", [1]),
    (Variant.C1, "scrp 2 6 200  5,endm", [101]),
    (Variant.C1, "scrp 2 6 200 1,endm,scrp 2 6 200 2,endm", [1]),
    (Variant.C1, "inst,endm,scrp 2 6 200 2,endm", []),
    (Variant.C1, "endm,scrp 2 6 200 2,endm", []),
    (Variant.C1, "inst,snde endm,dde: scrp 2 6 200 3,scrp 2 6 200 2,endm", [2]),
    (Variant.C1, "inst,say$ [a scrp 2 6 200 1],endm", []),
    (Variant.C2, "scrp 2 6 30000  5,endm", [5]),
]


@pytest.mark.parametrize(("variant", "text", "events"), CASES)
def test_finds_only_what_the_game_installs(variant, text, events):
    assert [key.event for key in script_keys(text, variant)] == events
    assert_agrees_with_the_parser(text, variant)


def assert_agrees_with_the_parser(text, variant):
    facts = facts_of(text, variant, policy=Policy.STORED)
    assert script_keys(text, variant) == [script.key for script in facts.scripts]
    created = dict.fromkeys(creation.classifier for creation in facts.created)
    assert created_classifiers(text, variant) == list(created)
    if not variant.is_classic:
        literals = (leaf.text[1:-1] for leaf in facts.program.leaves() if string_of(leaf))
        assert strings(text) == list(literals)
        assert metarooms(text) == [room[:4] for room in facts.metarooms]


MODERN = [
    "scrp 2 21 7 1", "SCRP 2 21 8 1", "endm", "rscr", "iscr", "inst",
    "setv va00 '\"'", "setv va00 '*'",
    'new: simp 2 21 9 "a" 1 0 0', 'NEW: COMP 3 8 1 "b" 1 0 0', 'new: simp 2 _p1_ 9 "a" 1 0 0',
    'outs "new: simp 1 1 1"', 'outs "scrp 1 1 1 1 \\" * x"', '* new: simp 1 1 2 "c" 1 0 0\n',
    '* "d\n', "anim [1 2]", 'setv va01 ADDM 1 -2 30 40 "e"', 'setv va01 addm 1 2 3 mapw "e"',
    'outs "addm 1 2 3 4"',
]  # fmt: skip
CLASSIC = [
    "scrp 2 6 200 1", "endm", "inst", "snde endm", "gsub scrp", "dde: scrp 2 6 200 3",
    "setv clas 33999104",
    "say$ [scrp 2 6 200 1,setv clas 1]", "new: simp endm 1 0 0 0", "setv clas posl",
]  # fmt: skip


@given(st.lists(st.sampled_from(MODERN)), st.sampled_from([" ", "\n", "\r\n\t"]))
def test_agrees_with_the_parser_on_generated_code(commands, gap):
    assert_agrees_with_the_parser(gap.join(commands), Variant.DS)


@given(st.lists(st.sampled_from(CLASSIC)), st.sampled_from([" ", ","]))
def test_agrees_with_the_parser_on_generated_classic_code(commands, gap):
    assert_agrees_with_the_parser(gap.join(commands), Variant.C1)


@needs_corpus
def test_agrees_with_the_parser_on_real_code():
    found = scan([CORPUS / "pray", CORPUS / "cob"])
    scripts = [s for each in found if getattr(each, "addon", None) for s in each.addon.all_scripts]
    assert len(scripts) > 100
    for text, variant in {(script.text, script.variant) for script in scripts}:
        assert_agrees_with_the_parser(text, variant)
