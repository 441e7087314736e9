import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.caos.classifier import Classifier
from cobsmith.edits.diff.addons import compare
from cobsmith.edits.renumber.addon import own_classifiers, renumber_addon, variant_of
from cobsmith.edits.renumber.code import Move
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import apply_edits
from tests.support.corpus import corpus_files
from tests.support.edits import DS_TOP, DS_TOP_REMOVER, agent_with

MOVES = {
    "c1": Move(Classifier(2, 6, 200), Classifier(2, 6, 77), Variant.C1, DEFAULT_LIMITS),
    "c2": Move(Classifier(2, 6, 1000), Classifier(2, 7, 77), Variant.C2, DEFAULT_LIMITS),
    "ds": Move(Classifier(2, 21, 1000), Classifier(2, 21, 77), Variant.DS, DEFAULT_LIMITS),
}


@pytest.mark.parametrize(
    ("game", "template", "before", "after"),
    [
        ("ds", "scrp  2\t21 {} 1000 wait 1000 endm * 2 21 1000", 1000, 77),
        ("ds", 'NEW: SIMP 2 21 {} "1000" 2 21 1000', 1000, 77),
        ("ds", "scrx 2 21 {} va00 scrx 2 22 1000 1 enum 2 0 0 next", 1000, 77),
        ("ds", "targ ncls ownr 2 21 {0} outv sorq 2 21 {0} 9 dpas 2 21 {0}", 1000, 77),
        ("ds", "doif fmly eq 2 and 21 = gnus and spcs eq {} endi", 1000, 77),
        ("ds", 'outs read "Agent Help 2 21 {}" 0', 1000, 77),
        ("ds", r'outs caos 0 0 0 0 "outs \"a\"\nrtar 2 21 {}" 0 0 va00', 1000, 77),
        ("ds", "setv va00 {} rtar 2 21 va00 outv totl 2 21 va00", 1000, 77),
        ("ds", "setv va00 5 rtar 2 21 va00 rtar 2 21 {}", 1000, 77),
        ("c1", "setv var0 {},setv clas var0", 0x0206C800, 0x02064D00),
        ("c2", "setv cls2 2 {0},escn 2 {0},nscn,dde: scrp 2 {0} 1", "6 1000", "7 77"),
        ("c1", "setv clas {0},doif clas ne {0},endi,wait 33998848", 0x0206C800, 0x02064D00),
        ("c1", "setv clas {}", 0x0206C809, 0x02064D09),
        ("c1", "scrp 2 6 {}  5,anim[12],endm", 200, 77),
    ],
)
def test_changes_only_the_classifier(game, template, before, after):
    text = template.format(before)
    renumbering = MOVES[game].in_script(text)
    assert (apply_edits(text, renumbering.edits), renumbering.warnings) == (
        template.format(after),
        [],
    )


@pytest.mark.parametrize(
    ("game", "text", "words"),
    [
        ("ds", "enum 2 21 _p1_ next enum 3 21 _p1_ next", "computes a classifier"),
        ("ds", "setv va00 1000", "kept in a variable"),
        ("c1", "setv var0 33998848", "kept in a variable"),
        ("c1", "setv clas obv0", "computes a classifier"),
        ("ds", "doif spcs eq 1000 endi", "species alone"),
        ("ds", 'sets va00 "scrx 2 21 1000 1" outs "2 21 10000"', "string mentions"),
        ("ds", "enmu 2 21 1000", "cannot be read"),
        ("c2", "rtar 2 6 0", "but not 2 7 77"),
    ],
)
def test_says_what_it_cannot_follow(game, text, words):
    renumbering = MOVES[game].in_script(text)
    assert renumbering.edits == []
    assert [words in warning.message for warning in renumbering.warnings] == [True]


def test_only_the_help_tags_of_a_catalogue_move():
    text = '# 2 21 1000\nTAG "Agent Help 2 21 {0}" "Top"\nTAG "ToolTip 2 21 {0} 3" "Spin"\n'
    text += 'TAG "Agent Help 2 21 10000" "2 21 1000"'
    renumbering = MOVES["ds"].in_catalogue(text.format(1000))
    assert apply_edits(text.format(1000), renumbering.edits) == text.format(77)
    assert len(renumbering.warnings) == 1


def test_moves_scripts_that_the_game_overlooks_and_packed_ones():
    agent = agent_with("ds", DS_TOP)
    agent.tags.update({"Remove Script": DS_TOP_REMOVER, "Agent Description": "Uses 2 21 1000."})
    agent.addon.add_asset("more.cos", b"* caf\xc3\xa9\r\nrtar 2 21 1000")
    [warning] = renumber_addon(agent.addon, MOVES["ds"]).warnings
    assert agent.tags["Remove Script"] == DS_TOP_REMOVER.replace("1000", "77")
    assert agent.addon.asset("more.cos").read() == b"* caf\xc3\xa9\r\nrtar 2 21 77"
    assert warning.at.part == "Agent Description"


@pytest.mark.parametrize("path", corpus_files("cob/*.cob", "pray/*"))
def test_a_real_add_on_moves_and_comes_back(path):
    def owned(addon):
        return own_classifiers(script.facts for script in addon.all_scripts)

    for old in owned(open_addon(path))[:2]:
        addon, new = open_addon(path), old._replace(species=254)
        before = set(owned(addon))
        renumber_addon(addon, Move(old, new, variant_of(addon), DEFAULT_LIMITS))
        assert set(owned(open_addon(addon.to_bytes()))) == before - {old} | {new}
        renumber_addon(addon, Move(new, old, variant_of(addon), DEFAULT_LIMITS))
        assert compare(open_addon(path), addon).differences == []


@pytest.mark.parametrize(
    "text",
    [
        "setv va00 1000 rtar 2 21 va00 wait va00",
        "setv va00 1000 rtar 2 21 va00 rtar 2 22 va00",
        "setv va00 999 reps 2 rtar 2 21 va00 addv va00 1 repe",
    ],
)
def test_a_variable_with_other_uses_is_left_alone_with_a_warning(text):
    renumbering = MOVES["ds"].in_script(text)
    assert renumbering.edits == []
    assert any("gets 2 21 1000 from a variable" in each.message for each in renumbering.warnings)
