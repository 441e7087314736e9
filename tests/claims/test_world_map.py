from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.addon.areas import Rectangle, Size
from cobsmith.claims.world_map import MARGIN, find_space
from cobsmith.errors import CobsmithError

MAP = Size(3000, 2000)
sides = st.integers(1, 3500)
rectangles = st.builds(Rectangle, st.integers(-500, 3500), st.integers(-500, 2500), sides, sides)


def with_margin(area):
    return Rectangle(
        area.x - MARGIN, area.y - MARGIN, area.width + 2 * MARGIN, area.height + 2 * MARGIN
    )


@given(st.builds(Size, sides, sides), st.lists(rectangles, max_size=6))
def test_every_place_is_clear_and_on_a_map_that_is_enlarged_only_if_it_must_be(wanted, taken):
    places, needed = find_space(wanted, taken, MAP)
    assert places
    for place in places:
        assert (place.size, place.lies_within(needed or MAP)) == (wanted, True)
        assert not any(with_margin(place).overlaps(area) for area in taken)
    assert not any(with_margin(one).overlaps(other) for one, other in combinations(places, 2))
    grid = (
        Rectangle(x, y, *wanted) for x in range(0, 3000, MARGIN) for y in range(0, 2000, MARGIN)
    )
    inside = (with_margin(place) for place in grid if place.lies_within(MAP))
    fits = any(not any(place.overlaps(area) for area in taken) for place in inside)
    assert fits == (needed is None)


def test_the_highest_place_comes_first():
    taken = [Rectangle(0, 0, 1050, 500), Rectangle(2500, 0, 500, 2000)]
    assert find_space(Size(800, 600), taken, MAP).places[0] == (1200, 0, 800, 600)


def test_a_larger_map_is_never_smaller_in_either_direction():
    assert find_space(Size(4000, 100), [], MAP) == ([(0, 0, 4000, 100)], (4000, 2000))


@pytest.mark.parametrize("text", ["800x600", "800 X 600", " 800×600 ", "800, 600", "800 600"])
def test_a_size_as_people_write_it(text):
    assert Size.parse(text) == (800, 600)


@pytest.mark.parametrize("text", ["800", "0x600", "-8x6", "8x6x4", "8.5x6", ""])
def test_what_is_no_size(text):
    with pytest.raises(CobsmithError, match="is not a size"):
        Size.parse(text)
