import numpy as np
import pytest
from PIL import Image, ImageDraw

from cobsmith.addon.breed.body import Age, Placed, gather
from cobsmith.addon.breed.contents import bodies_of
from cobsmith.addon.breed.loose import LooseFiles
from cobsmith.addon.breed.picture import line_up, portrait, standing
from cobsmith.files.walk import disk_entry, files_under
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.profiles.breeds import Breed, LifeStage, Sex, Species, moved_name
from tests.support.breeds import (
    MOSS,
    body_files,
    breed_files,
    egg_agent,
    in_game_folders,
    lay_out,
    moss,
)

BOY = Age(Sex.MALE, LifeStage.BABY)


def loose(folder, files):
    entries = map(disk_entry, files_under(lay_out(folder, files)))
    return LooseFiles(entries, str(folder), DEFAULT_LIMITS)


def is_in_one_piece(frame):
    shape = Image.fromarray(frame.opaque.astype(np.uint8)).copy()
    ImageDraw.floodfill(shape, tuple(np.argwhere(frame.opaque)[0][::-1].tolist()), 0)
    return shape.getbbox() is None


def test_a_breed_is_the_same_packed_and_loose(tmp_path):
    files = breed_files(stages=(0, 4))
    packed, unpacked = egg_agent(files), loose(tmp_path, in_game_folders(files))
    (first,), (second,) = bodies_of(packed), bodies_of(unpacked)
    assert (first.breed, first.generation, len(first.files)) == (MOSS, 3, 112)
    assert (second.breed, second.generation, second.ages) == (MOSS, 3, first.ages)
    assert portrait(packed) == portrait(unpacked) == standing(first, Age(Sex.FEMALE, LifeStage(4)))


def test_places_add_up_unless_they_are_rivals():
    paths = ["a/att/a00y.att", "a/c16/a00y.c16", "b/A00Y.S16", "b/a00y.att", "b/readme.txt"]
    bodies = gather(Placed(path, *path.rsplit("/", 1)[::-1]) for path in paths)
    assert [(b.generation, b.places) for b in bodies] == [(3, ["a/att", "a/c16"]), (2, ["b"])]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a04y.c16", "a34q.c16"),
        ("N45Y.ATT", "N75Q.ATT"),
        ("over_b00y.c16", "over_b30q.c16"),
        ("q00y.c16", "q30q.c16"),
        ("a14y.c16", "a14y.c16"),
        ("a04x.c16", "a04x.c16"),
        ("a04y.wav", "a04y.wav"),
    ],
)
def test_names_in_another_slot(old, new):
    assert moved_name(old, MOSS, Breed(Species.GEAT, "q")) == new


@pytest.mark.parametrize("generation", [1, 2, 3])
def test_the_parts_join_into_one_creature(tmp_path, generation):
    (body,) = bodies_of(loose(tmp_path, body_files(generation)))
    picture = standing(body, BOY)
    assert (body.breed, body.generation) == (moss(generation), generation)
    # From the top of the head to the neck, the hip, the knee, the ankle and the sole.
    assert picture.height == 15 + 18 + 8 + 8 + 4
    assert is_in_one_piece(picture)


def test_a_wrong_point_shows_as_a_floating_head():
    files = body_files() | {"a00y.att": b"8 40 0 0 0 0 0 0 0 0\n" * 16}
    (body,) = bodies_of(egg_agent(files))
    assert not is_in_one_piece(standing(body, BOY))
    assert is_in_one_piece(standing(body, BOY._replace(sex=Sex.FEMALE)))


def test_a_missing_part_stays_young_and_damage_leaves_a_gap():
    files = body_files(stages=(0, 4))
    adult = BOY._replace(stage=LifeStage.ADULT)
    whole = standing(*bodies_of(egg_agent(files)), adult)
    del files["a04y.c16"], files["a04y.att"]
    assert standing(*bodies_of(egg_agent(files)), adult).height == whole.height - 2 * 15
    files |= {"a00y.c16": b"junk", "a00y.att": b"junk"}
    assert standing(*bodies_of(egg_agent(files)), adult).height == whole.height - 3 * 13


def test_the_line_up_has_a_row_for_each_sex():
    (body,) = bodies_of(egg_agent(body_files(stages=(0, 2))))
    small, large = (standing(body, age) for age in body.ages[:2])
    picture = line_up([body])
    assert (picture.width, picture.height) == (small.width + 8 + large.width, 2 * large.height + 8)


def test_a_sprite_with_a_limbs_name_is_no_creature():
    assert portrait(egg_agent(body_files(parts="e"))) is None
