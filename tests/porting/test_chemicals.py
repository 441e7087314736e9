import pytest

from cobsmith.porting import chemicals
from cobsmith.profiles.games import Variant

C1, C2 = Variant.C1, Variant.C2


@pytest.mark.parametrize(
    ("source", "pairs", "given"),
    [
        (C1, [(11, 255)], [(159, 1)]),
        (C1, [(27, 51)], [(159, 0.2)]),
        (C1, [(43, 51)], [(159, -0.2)]),
        (C2, [(45, 51)], [(159, -0.2)]),
        (C2, [(37, 153)], [(149, -0.2), (150, -0.2), (151, -0.2)]),
        (C2, [(48, 255), (34, 255)], [(127, -1), (128, 1)]),
        (C1, [(57, 255), (0, 0), (58, 0)], [(5, 1)]),
        (C1, [(102, 51)], [(148, -0.2)]),
        (C2, [(255, 51)], [(89, 0.2)]),
        (C1, [(43, 200), (34, 200)], [(159, -1)]),
        (C1, [(27, 90), (43, 90)], []),
    ],
)
def test_classic_amounts_become_later_doses(source, pairs, given):
    assert chemicals.doses(pairs, source) == (given, [])


def test_a_chemical_with_no_counterpart_is_named_once():
    assert chemicals.doses([(16, 9), (73, 255), (16, 9)], C2) == ([(5, 1)], [16])


def test_every_counterpart_has_a_name():
    shares = [s for game in (C1, C2) for n in range(256) for s in chemicals.counterpart(n, game)]
    later = {share.chemical for share in shares}
    assert not [each for each in later if chemicals.chemical_name(each).startswith("chemical")]


def test_food_is_no_medicine():
    assert [chemicals.is_medicine(each) for each in (5, 150, 75, 99)] == [False, False, True, True]


def test_drives_and_stimuli_are_renumbered_or_have_no_counterpart():
    assert [chemicals.drive(n, C2) for n in (0, 2, 3, 10, 13, 15)] == [0, 2, 4, 11, None, None]
    assert [chemicals.stimulus(n, C1) for n in (0, 5, 24, 28)] == [0, None, None, 28]
    assert [chemicals.stimulus(n, C2) for n in (24, 37, 46)] == [24, None, None]
