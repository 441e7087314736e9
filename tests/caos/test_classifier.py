import pytest

from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.caos.events import event_name
from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Variant


@pytest.mark.parametrize(
    "typed",
    ["2 21 1000", "2,21,1000", "2, 21, 1000", "2.21.1000", "2:21:1000", " 2  21\t1000 ",
     "'2 21 1000'", "(2, 21, 1000)", "2-21-1000"],
)  # fmt: skip
def test_reads_a_classifier_as_people_type_it(typed):
    assert Classifier.parse(typed) == Classifier(2, 21, 1000)


@pytest.mark.parametrize("typed", ["", "2 21", "2 21 1000 9", "2 21 -5", "2 21 x", "2,,21,3"])
def test_refuses_anything_else(typed):
    with pytest.raises(CobsmithError, match="not a classifier"):
        Classifier.parse(typed)


def test_packs_for_creatures_1():
    assert Classifier(2, 6, 200).packed == 0x0206C800
    assert Classifier.unpack(0x0206C809) == Classifier(2, 6, 200)


def test_zero_covers_anything():
    assert Classifier(2, 0, 0).covers(Classifier(2, 6, 200))
    assert not Classifier(2, 6, 200).covers(Classifier(2, 0, 0))


def test_range_depends_on_the_game():
    assert [v.name for v in Variant if not Classifier(2, 6, 256).fits(v)] == ["C1"]
    assert [v.name for v in Variant if not Classifier(2, 6, 70_000).fits(v)] == ["C1", "C2"]


def test_prints_as_in_a_script():
    key = ScriptKey(2, 21, 1000, 9)
    assert (str(key), str(key.classifier)) == ("2 21 1000 9", "2 21 1000")


def test_event_names_depend_on_the_game():
    assert event_name(7, Variant.C1) == "enter scope"
    assert event_name(7, Variant.DS) == "bump"
    assert event_name(12, Variant.C1) is None
    assert event_name(33, Variant.C2) == "creature: activate 1 (second set)"
    assert event_name(1000, Variant.DS) is None
