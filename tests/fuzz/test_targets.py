"""A quick pass over every fuzz target, with seeded mutations and without atheris."""

from random import Random

import pytest

from fuzz.targets import TARGETS
from tests.support.mutations import mutated

RUNS = 60


@pytest.mark.parametrize("name", TARGETS)
def test_no_seed_is_refused(name):
    """A seed that is refused would lead the fuzzer nowhere."""
    seeds = TARGETS[name].seeds()
    assert seeds
    for seed in seeds:
        TARGETS[name].holds(seed)


@pytest.mark.parametrize("name", TARGETS)
def test_the_property_holds_for_mutated_seeds(name):
    random, target = Random(name), TARGETS[name]
    seeds = target.seeds()
    for _ in range(RUNS):
        target.run(mutated(random, random.choice(seeds))[: target.longest or None])
