"""What each kind of starter is in each generation of games. Its scripts are in `templates/`."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cobsmith.examples import art, food_art, sound
from cobsmith.examples.kinds import Kind
from cobsmith.formats.sprites.records import Frame


class Product(NamedTuple):
    """What a vendor or a plant gives. It has its maker's species, and the sprite's last frame."""

    name: str
    description: str
    genus: int
    draw: Callable[[], Frame]


class Design(NamedTuple):
    description: str
    genus: int
    draw: Callable[[int], Frame]
    sounds: Mapping[str, Callable[[], bytes]]
    """At most two, by the name that the template has for each."""
    preview: Sequence[int]
    """The injector's animation, with every frame in it. A still picture is the first of them."""
    product: Product | None = None

    @property
    def frames(self) -> int:
        return max(self.preview) + 1


def _held(frames: Sequence[int], ticks: int) -> list[int]:
    return [frame for frame in frames for _ in range(ticks)]


_LOOP = _held(range(art.FRAMES), 2)


def _toy(
    description: str, genus: int, draw: Callable[[int], Frame], noise: Callable[[], bytes]
) -> Design:
    return Design(description, genus, draw, {"noise": noise}, _LOOP)


def _food(genus: int) -> Design:
    description, preview = "A slice of cake, good for three bites.", _held(range(food_art.BITES), 8)
    return Design(description, genus, food_art.cake, {"bite": sound.crunch}, preview)


def _vendor(genus: int, food_genus: int) -> Design:
    biscuit = Product("Biscuit", "Crisp, and gone in one bite.", food_genus, food_art.biscuit)
    sounds = {"chime": sound.chime, "bite": sound.crunch}
    return Design("Push it for a biscuit.", genus, food_art.biscuit_machine, sounds, _LOOP, biscuit)


def _plant(description: str, fruit_genus: int | None = None) -> Design:
    ripe = food_art.STAGES - 1
    preview = _held([ripe, *range(ripe)], 5)
    herb = Design(description, 4, food_art.strawberry_plant, {"bite": sound.crunch}, preview)
    if fruit_genus is None:
        return herb
    fruit = Product("Strawberry", "Sweet, but it does not keep.", fruit_genus, food_art.strawberry)
    return herb._replace(sounds={"rustle": sound.rustle, **herb.sounds}, product=fruit)


DESIGNS = {
    Kind.TOY: {
        1: _toy("Push it and it spins, humming to itself.", 13, art.spinning_top, sound.hum),
        2: _toy("Squeaks when pushed, and hops away when hit.", 13, art.rubber_duck, sound.squeak),
        3: _toy(
            "Push it and it dances to its own tune. Pull it and it hops.",
            21,
            art.wind_up_robot,
            sound.jingle,
        ),
    },
    Kind.FOOD: {1: _food(6), 2: _food(6), 3: _food(11)},
    Kind.VENDOR: {1: _vendor(8, 6), 2: _vendor(8, 6), 3: _vendor(23, 11)},
    Kind.PLANT: {
        1: _plant("Grows, flowers and bears strawberries, again and again."),
        2: _plant("Grows, flowers and drops strawberries.", 25),
        3: _plant("Grows, flowers and drops strawberries, which take root in soil.", 8),
    },
}
"""By kind, and then by generation."""
