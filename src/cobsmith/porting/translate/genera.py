"""Which genus of the later games stands for a classic genus, and so what creatures see."""

from cobsmith.caos.classifier import CREATURE_FAMILY, Classifier
from cobsmith.profiles.games import Variant

Genus = tuple[int, int]
"""A family and a genus."""

UNSEEN, HAND, SEED, PLANT, WEED, FRUIT = (1, 1), (2, 1), (2, 3), (2, 4), (2, 5), (2, 8)
FOOD, TOY, MACHINERY = (2, 11), (2, 21), (3, 3)

_BOTH: dict[Genus, Genus] = {
    (2, 2): (2, 12),
    (2, 3): UNSEEN,
    (2, 4): PLANT,
    (2, 6): FOOD,
    (2, 7): FOOD,
    (2, 8): (2, 23),
    (2, 13): TOY,
    (2, 15): WEED,
    (3, 1): (3, 10),
    (3, 2): (3, 1),
    (3, 3): MACHINERY,
    (3, 4): TOY,
}
_GENERA: dict[Variant, dict[Genus, Genus]] = {
    Variant.C1: {
        **_BOTH,
        (2, 9): TOY,
        (2, 10): (2, 15),
        (2, 11): MACHINERY,
        (2, 12): MACHINERY,
        (2, 14): TOY,
        (3, 5): MACHINERY,
    },
    Variant.C2: {
        **_BOTH,
        (2, 9): (2, 24),
        (2, 10): UNSEEN,
        (2, 11): (2, 10),
        (2, 12): (2, 25),
        (2, 14): (2, 19),
        (2, 16): (2, 17),
        (2, 17): (2, 14),
        (2, 18): (2, 13),
        (2, 19): (2, 16),
        (2, 20): (2, 15),
        (2, 21): SEED,
        (2, 22): (2, 6),
        (2, 23): FOOD,
        (2, 24): (2, 7),
        (2, 25): FRUIT,
        (3, 7): (2, 22),
        (3, 8): (3, 2),
        (3, 10): MACHINERY,
    },
}

MEAL_STIMULI: dict[Genus, int] = {
    **dict.fromkeys((SEED, PLANT, WEED, (2, 6), (2, 7)), 77),
    FRUIT: 78,
    FOOD: 79,
    **dict.fromkeys(((2, 13), (2, 14), (2, 15), (2, 16)), 80),
    (2, 10): 81,
}
"""The stock stimulus for eating a thing of each later genus."""


def later_genus(old: Classifier, source: Variant) -> Genus | None:
    """None if the later games have nothing like it."""
    if old.family == 1:
        return UNSEEN
    return _GENERA[source].get(old[:2])


def is_the_games_own(classifier: Classifier) -> bool:
    """Whether it is a creature or the hand, which have the same genus in every game."""
    return classifier.family == CREATURE_FAMILY or classifier == (*HAND, 1)
