import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.caos.analysis.facts import facts_of
from cobsmith.caos.classifier import Classifier
from cobsmith.edits.remover import derive_remover, remover_for_classifier
from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Variant
from tests.support.corpus import CORPUS, corpus_files, needs_corpus
from tests.support.edits import C1_VENDOR, C2_BALL, DS_TOP, agent_with


def test_covers_a_vendor_and_then_its_products():
    assert derive_remover(agent_with("c1", C1_VENDOR)) == (
        "inst,enum 2 8 200,kill targ,next,enum 2 6 201,kill targ,next,"
        "scrx 2 6 201 1,scrx 2 8 200 1,endm",
        [],
    )


def test_creatures_2():
    assert derive_remover(agent_with("c2", C2_BALL)) == (
        "inst,enum 2 13 30000,kill targ,next,scrx 2 13 30000 1,scrx 2 13 30000 6,endm",
        [],
    )


def test_docking_station():
    assert derive_remover(agent_with("ds", DS_TOP)) == (
        "inst\nenum 2 21 1000 kill targ next\nscrx 2 21 1000 1\nscrx 2 21 1000 9\n",
        [],
    )


def test_deletes_the_script_that_a_doubled_space_really_installs():
    remover = derive_remover(agent_with("c1", ["scrp 2 6 200  5,endm"]))
    assert "scrx 2 6 200 101," in remover.text


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        ('new: simp 2 21 0 "a" 1 0 0', "0 matches everything"),
        ('new: simp 4 1 1 "a" 1 0 0', "family 4 is the creatures"),
        ('new: simp 2 21 game "n" "a" 1 0 0', "computed as the game runs"),
        ("scrp 1 2 11 9\nendm", "may replace those of the Inventory of Docking Station"),
        ("scrp 1 2 99 9\nendm", "may replace stock ones"),
        ("scrp 1 2 9999 9\nendm", "may replace another add-on's"),
        ("enum 2 21 7 next\nsetv va00 addm 0 0 80 60 va01", "leaves this metaroom"),
        ('new: simp 2 21 7 "a"', "may be incomplete"),
    ],
)
def test_kills_nothing_doubtful_and_says_why(script, warning):
    remover = derive_remover(agent_with("ds", script))
    assert "kill" not in remover.text
    assert [warning in each.message for each in remover.warnings] == [True]


def test_warns_of_an_object_that_has_no_scripts_of_its_own():
    remover = derive_remover(agent_with("ds", 'inst\nnew: simp 2 11 3 "cheese" 1 0 0'))
    [warning] = remover.warnings
    assert "enum 2 11 3 kill" in remover.text
    assert "may be a stock object" in warning.message
    assert (warning.at.part, warning.at.line) == ("Script 1", 2)


def test_warns_of_an_object_numbered_like_a_stock_one():
    [warning] = derive_remover(agent_with("ds", DS_TOP.replace("21 1000", "21 77"))).warnings
    assert "low species number" in warning.message


def test_ignores_what_the_game_never_runs():
    script = DS_TOP + 'rscr\nnew: simp 2 21 5 "a" 1 0 0\nscrp 2 21 5 1\nendm\n'
    assert "2 21 5" not in derive_remover(agent_with("ds", script)).text


@pytest.mark.parametrize("variant", Variant)
def test_for_a_bare_classifier(variant):
    facts = facts_of(remover_for_classifier(Classifier(2, 6, 200), variant).text, variant)
    assert not facts.program.problems
    assert [kill.classifier for kill in facts.kills] == [(2, 6, 200)]
    assert {0, 1, 2, 9} < {removal.key.event for removal in facts.removed_scripts}


@pytest.mark.parametrize("classifier", [(2, 0, 0), (4, 1, 1), (2, 6, 256)])
def test_refuses_a_classifier_that_is_nobody_s_own(classifier):
    with pytest.raises(CobsmithError):
        remover_for_classifier(Classifier(*classifier), Variant.C1)


@needs_corpus
def test_removes_all_that_a_real_rcb_does():
    [agent] = open_addon(CORPUS / "cob" / "hot chocolate.cob").agents
    assert derive_remover(agent) == (agent.remover.text, [])


@pytest.mark.parametrize("path", corpus_files("cob/*.cob", "pray/*"))
def test_a_real_agent_s_remover_is_valid_complete_and_safe(path):
    for agent in open_addon(path).agents:
        facts = facts_of(derive_remover(agent).text, agent.variant)
        assert not facts.program.problems
        assert {removal.key for removal in facts.removed_scripts} == set(agent.events)
        assert not any(k.classifier.has_wildcard or k.classifier.is_creature for k in facts.kills)
