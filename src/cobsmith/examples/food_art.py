"""The pictures of the food, the vendor and the plant, and of what the last two give.

All the frames of one object have one size: a game may refuse a frame that grows into the floor.
"""

import math

from cobsmith.examples.art import CREAM, FRAMES, PINK, RED, STEEL, TEAL, YELLOW
from cobsmith.examples.canvas import INK, Canvas, Point, Pose, Shape, oval, smooth
from cobsmith.formats.sprites.records import Frame

BITES = 3
STAGES = 6

_SPONGE, _DOUGH, _COCOA, _GLASS = "#ffd27a", "#eeb060", "#6a3a26", "#d8f2fa"
_LEAF, _DARK_LEAF, _UNRIPE, _SOIL = "#62c84e", "#3a9a48", "#d6ee9a", "#94603a"


def cake(bites: int) -> Frame:
    """A slice that is eaten from its tip."""
    canvas, tip = Canvas(50, 44), (3, 15, 27)[bites]
    ridge = 25 - (tip - 3) * 0.1
    dent = 4 if bites else 0
    edge = [
        (tip + dent * abs(math.sin(n * math.pi / 6)), 42 - n * (42 - ridge) / 12) for n in range(13)
    ]
    fillings = [(_band(28.5, 31), RED), (_band(31, 33), CREAM), (_band(36.5, 38.5), CREAM)]
    canvas.solid([*edge, (47, 22), (47, 42)], _SPONGE, fillings)
    back = (max(tip + 3, 31), 12.5) if bites < 2 else (tip + 4, 13)
    bitten = [(tip + 4, ridge - 4), (tip + 2, 25 - (tip - 3) * 0.45)] if bites else []
    canvas.solid([(tip, ridge + 1), *bitten, back, (41, 14), (47, 19), (47, 24)], PINK)
    canvas.solid(oval(37.5, 15, 6, 3.4), "white")
    canvas.solid(Pose((38, 8), turn=30).place(oval(38, 4.5, 0.5, 3, 4)), _DARK_LEAF)
    canvas.solid(oval(37.5, 10, 4, 3.8), RED)
    return canvas.frame()


def _band(top: float, bottom: float) -> Shape:
    return [(0, top + 1), (50, top - 1), (50, bottom - 1), (0, bottom + 1)]


def biscuit_machine(number: int) -> Frame:
    """Frame 0 is the machine at rest. Over the loop its handle turns once."""
    canvas, angle = Canvas(60, 92), number * math.tau / FRAMES
    canvas.solid(oval(30, 87, 23, 3.8, 5), STEEL)
    canvas.solid(
        smooth(
            (14, 44), (30, 44), (46, 44), (48, 60), (53, 86), (44, 86), (16, 86), (7, 86), (12, 60)
        ),
        RED,
    )
    canvas.solid(oval(30, 29, 24, 21.5), _GLASS)
    heap = [(21, 24), (37, 23), (16, 34), (44, 33), (30, 31), (23, 41), (37, 41)]
    for turn, (x, y) in enumerate(heap):
        _biscuit(canvas, x, y - 2 * abs(math.sin(angle * (1 + turn % 2))), 6, turn + angle)
    canvas.flat(Pose((17, 17), turn=-42).place(oval(17, 17, 5, 1.3)), "white")
    canvas.solid(oval(30, 4.5, 3.4, 3.2), YELLOW)
    canvas.solid(oval(30, 9.5, 13, 3.6, 2.6), RED)
    canvas.solid(oval(30, 49.5, 18, 2.6, 4), STEEL)
    canvas.solid(oval(30, 61, 7, 7), TEAL)
    canvas.solid(Pose((30, 61), turn=math.degrees(angle)).place(oval(33, 61, 8, 2, 3)), YELLOW)
    canvas.solid(oval(30, 77.5, 10.5, 6, 4), STEEL)
    canvas.flat(oval(30, 78, 8.5, 4.2, 4), INK)
    return canvas.frame()


def biscuit() -> Frame:
    canvas = Canvas(22, 22)
    _biscuit(canvas, 11, 11, 9.6, 0)
    return canvas.frame()


def _biscuit(canvas: Canvas, x: float, y: float, radius: float, angle: float) -> None:
    chips = [(x, y), *(_around((x, y), radius * 0.62, angle + n * 1.3) for n in range(5))]
    size = radius / 6.5
    canvas.solid(
        oval(x, y, radius, radius), _DOUGH, [(oval(*c, size, size), _COCOA) for c in chips]
    )


def _around(centre: Point, distance: float, angle: float) -> Point:
    """`angle` is clockwise from straight up, in radians."""
    return centre[0] + distance * math.sin(angle), centre[1] - distance * math.cos(angle)


def strawberry_plant(stage: int) -> Frame:
    """A shoot, a young plant, a grown plant, then that in flower, with green fruit and ripe."""
    canvas, root = Canvas(68, 66), (34, 60)
    foliage: list[list[tuple[float, float, float]]] = [
        [(-24, 13, 5), (24, 13, 5)],
        [(0, 27, 7), (-42, 20, 6.5), (42, 20, 6.5)],
        [(-25, 39, 8), (22, 41, 8), (-62, 24, 7), (62, 24, 7), (-3, 23, 7.5)],
    ]
    for number, (lean, length, size) in enumerate(foliage[min(stage, 2)]):
        canvas.pose = Pose(root, turn=lean)
        canvas.solid(oval(34, 60 - length / 2, 0.9, length / 2, 4), _LEAF)
        for turn in (-72, 72, 0) if stage else (0,):
            leaflet = oval(34, 60 - length - size * 0.7, size * 0.55, size * 0.8)
            vein = oval(34, 60 - length - size * 0.6, 0.35, size * 0.55)
            place = Pose((34, 60 - length), turn=turn).place
            colour = _DARK_LEAF if stage > 1 and number < 2 else _LEAF
            canvas.solid(place(leaflet), colour, [(place(vein), _UNRIPE)])
    canvas.pose = Pose()
    canvas.solid(smooth((17, 66), (25, 57), (34, 55), (43, 57), (51, 66), (34, 65)), _SOIL)
    for x, y in ((17, 36), (36, 19), (50, 39)):
        if stage == 3:
            _flower(canvas, x, y)
        elif stage > 3:
            _berry(canvas, x, y, *((4.5, _UNRIPE) if stage == 4 else (7.5, RED)))
    return canvas.frame()


def _flower(canvas: Canvas, x: float, y: float) -> None:
    for petal in range(5):
        canvas.solid(oval(*_around((x, y), 3.8, petal * math.tau / 5), 2.7, 2.7), "white")
    canvas.solid(oval(x, y, 2, 2), YELLOW)


def strawberry() -> Frame:
    canvas = Canvas(22, 24)
    _berry(canvas, 11, 12, 9.5, RED)
    return canvas.frame()


def _berry(canvas: Canvas, x: float, y: float, size: float, colour: str) -> None:
    def scaled(*points: Point) -> list[Point]:
        return [(x + size * across, y + size * down) for across, down in points]

    pips = scaled((-0.5, -0.15), (0, -0.1), (0.5, -0.15), (-0.27, 0.32), (0.27, 0.32), (0, 0.72))
    body = smooth(*scaled((-1.1, -0.85), (1.1, -0.85), (0.85, 0.4), (0, 1.35), (-0.85, 0.4)))
    canvas.solid(body, colour, [(oval(*pip, size / 14, size / 9), CREAM) for pip in pips])
    half = [(0.12, -1.15), (0.2, -0.9), (0.75, -0.8), (0.3, -0.65), (0, -0.45)]
    canvas.solid(scaled(*half, *((-across, down) for across, down in half[::-1])), _LEAF)
