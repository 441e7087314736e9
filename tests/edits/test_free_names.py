import pytest

from cobsmith.caos.classifier import Classifier
from cobsmith.edits.free_names import free_classifier, free_file_name, free_title
from cobsmith.edits.numbering import stock_object
from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Game, Variant

BALL = Classifier(2, 13, 100)


@pytest.mark.parametrize("game", Game)
def test_a_free_classifier_keeps_its_genus_and_fits_the_game(game):
    first = free_classifier(BALL, game.variant, lambda _: False)
    second = free_classifier(BALL, game.variant, lambda each: each == first)
    assert len({BALL, first, second}) == 3
    for new in (first, second):
        assert new[:2] == BALL[:2]
        assert new.fits(game.variant)
        assert new.wrapped(game.variant) == new


def test_every_species_is_given_out_before_a_genus_is_full_but_no_stock_species():
    taken = set()
    stock = {s for s in range(1, 256) if stock_object(BALL._replace(species=s), Variant.C1)}
    assert stock
    for _ in range(254 - len(stock)):
        taken.add(free_classifier(BALL, Variant.C1, taken.__contains__))
    assert {each.species for each in taken} == set(range(1, 256)) - stock - {BALL.species}
    with pytest.raises(CobsmithError, match="every species of family 2 and genus 13"):
        free_classifier(BALL, Variant.C1, taken.__contains__)


@pytest.mark.parametrize(
    ("old", "game", "taken", "new"),
    [
        ("Kite.C16", Game.DS, [], "kite_2.c16"),
        ("kite.c16", Game.DS, ["kite_2.s16"], "kite_3.c16"),
        ("whee.wav", Game.DS, ["whe2.wav"], "whe3.wav"),
        ("kite.spr", Game.C1, [], "kit2.spr"),
        ("kite.s16", Game.C2, [], "kit2.s16"),
        ("a00x.spr", Game.C1, [], "a00a.spr"),  # With a digit it would be a body part.
        ("com9.wav", Game.C2, [], "coma.wav"),  # Windows keeps com2 for a device.
        ("my-kite.catalogue", Game.DS, [], "my_kite.catalogue"),
        ("moss.gen", Game.C3, [], "2_moss.gen"),
    ],
)
def test_a_free_file_name(old, game, taken, new):
    assert free_file_name(old, game, taken.__contains__) == new


@pytest.mark.parametrize("old", ["whee.wav", "kite.c16"])
def test_seeds_keep_apart_add_ons_that_cannot_see_each_other(old):
    names = {free_file_name(old, Game.DS, lambda _: False, seed=seed) for seed in "abc"}
    assert len(names) == 3


def test_a_free_title():
    assert free_title("Ball ", {"Ball 2"}.__contains__) == "Ball 3"
