"""A breed's own formats: ATT files, and the genomes of all three generations."""

from cobsmith.addon.breed.picture import portrait
from cobsmith.addon.creature.genome import breeds_named, breeds_needed, with_breed_moved
from cobsmith.formats.att import read_att
from cobsmith.formats.genome import read_any_genome, write_genome
from cobsmith.profiles.breeds import SKELETONS, Sex
from cobsmith.rules.runner import check_addon
from fuzz.harness import LIMITS, is_sampled, no_refusal
from tests.support.breeds import body_files, egg_agent


def att(data: bytes) -> None:
    """Its numbers survive plain writing, and a creature can wear it."""
    read = read_att(data, LIMITS)
    with no_refusal():
        plain = "\n".join(" ".join(map(str, row)) for row in read.rows)
        assert read_att(plain.encode()).rows == read.rows
        for shape in (10, 2), (16, 6):
            if read.shape.fault(*shape) is None:
                assert sum(map(len, read.rows)) >= 2 * shape[0] * shape[1]
        if is_sampled(data):
            addon = egg_agent(body_files(sexes=[Sex.MALE], parts="bc") | {"b00y.att": data})
            assert portrait(addon) is not None
            check_addon(addon)


def genome(data: bytes) -> None:
    """It writes back the same, and each breed that it names can be moved out of it."""
    read = read_any_genome(data, LIMITS)
    with no_refusal():
        assert write_genome(read) == data
        breeds_needed(read)
        for old in breeds_named(read):
            new = old._replace(slot=SKELETONS[read.version].slots.replace(old.slot, "")[0])
            moved = with_breed_moved(read, old, new)
            assert breeds_named(moved) == breeds_named(read) - {old} | {new}
            assert len(write_genome(moved)) == len(data)
        if is_sampled(data):
            check_addon(egg_agent({"moss.gen": data}))
