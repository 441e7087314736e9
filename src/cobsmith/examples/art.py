"""The toys' pictures. Each function draws one RGBA frame of a loop; frame 0 is the toy at rest."""

import math

from cobsmith.examples.canvas import INK, Canvas, Pose, Shape, oval, smile, smooth
from cobsmith.formats.sprites.records import Frame

FRAMES = 8

RED, ORANGE, YELLOW, CREAM = "#f04a48", "#ff8a2a", "#ffd83a", "#fff3d8"
TEAL, BLUE, STEEL, PINK = "#4fd0c4", "#4a8ce8", "#c4cedc", "#ff9a8c"


def _swing(number: int) -> float:
    return math.sin(number * math.tau / FRAMES)


def spinning_top(number: int) -> Frame:
    canvas = Canvas(64, 62)
    canvas.pose = Pose((32, 60), turn=9 * _swing(number))
    canvas.solid(smooth((28, 50), (36, 50), (33, 62), (31, 62)), STEEL)
    canvas.solid(oval(32, 14, 2.2, 7, 4), STEEL)
    canvas.solid(oval(32, 7, 5.2, 4.8), RED)
    body = smooth(
        (25, 16), (39, 16), (54, 23), (58, 35), (44, 45), (32, 58), (20, 45), (6, 35), (10, 23)
    )
    lower = [(0, 33), *smile(32, 33, 27, 7)[:13], (64, 33), (64, 62), (0, 62)]
    patches = [(lower, BLUE), *((gore, RED) for gore in _gores(number))]
    patches += [(oval(32, 16.5, 7, 3.4), YELLOW), (_belt(), YELLOW)]
    canvas.solid(body, CREAM, patches)
    for x in (24, 40):
        canvas.eye(x, 38, 1.9, shut=number > 0)
    canvas.flat(smile(32, 40, 3, 2.4), INK)
    return canvas.frame()


def _gores(number: int) -> list[Shape]:
    """The stripes on the top's dome. They move on by one pair in the course of the loop."""
    gores: list[Shape] = []
    for stripe in range(-2, 2):
        start = (stripe + number / FRAMES) * math.tau / 6
        left, right = (math.sin(min(max(a, -1.57), 1.57)) for a in (start, start + math.tau / 12))
        dome = [(28 * math.sqrt(step / 8), 14.5 + 2.2 * step) for step in range(9)]
        gores.append(
            [(32 + r * left, y) for r, y in dome] + [(32 + r * right, y) for r, y in dome[::-1]]
        )
    return gores


def _belt() -> Shape:
    steps = [step / 6 - 1 for step in range(13)]
    upper = [(32 + 28 * t, 32 - 4 * t * t) for t in steps]
    return upper + [(32 + 28 * t, 45.5 - 8 * t * t) for t in steps[::-1]]


def rubber_duck(number: int) -> Frame:
    canvas = Canvas(74, 66)
    gape = abs(_swing(number))
    canvas.pose = Pose((34, 46), turn=-8 * _swing(number), lift=gape)
    body = smooth((3, 24), (18, 38), (40, 33), (60, 38), (61, 58), (46, 65), (18, 65), (6, 52))
    canvas.solid(body, YELLOW)
    wing = smooth((13, 42), (28, 44), (42, 42), (43, 55), (30, 59), (19, 54))
    canvas.solid(Pose((40, 48), turn=24 * gape).place(wing), "#ffc224")
    for lean in (-45, -5):
        canvas.solid(Pose((43, 13), turn=lean).place(oval(43, 9.5, 1.9, 4.6)), YELLOW)
    canvas.solid(oval(43, 24, 15, 14.5), YELLOW)
    jaw = smooth((50, 27), (66, 28), (64, 34), (51, 33))
    canvas.solid(Pose((51, 29), turn=22 * gape).place(jaw), "#f0681e")
    bill = smooth((49, 30), (53, 21), (60, 25), (70, 22), (68, 30), (58, 31))
    canvas.solid(Pose((51, 29), turn=-10 * gape).place(bill), ORANGE)
    canvas.flat(oval(41.5, 28.5, 3.6, 2.4), PINK)
    canvas.eye(46, 21, 2.7, shut=gape > 0.9)
    for tip in (-1, 1):
        canvas.solid(smooth((46, 40), (46 + 9 * tip, 34), (46 + 9 * tip, 46), (46, 40)), RED)
    canvas.solid(oval(46, 40, 2.2, 2.4), RED)
    return canvas.frame()


def wind_up_robot(number: int) -> Frame:
    canvas, swing = Canvas(72, 84), _swing(number)
    for side in (-1, 1):
        canvas.pose = Pose(lift=4 * max(0, side * swing))
        canvas.solid(oval(36 + 7 * side, 72, 2.6, 7, 4), STEEL)
        canvas.solid(oval(36 + 8.5 * side, 79.3, 7, 3.7, 2.8), RED)
    canvas.pose = Pose((36, 70), turn=-4 * swing, lift=abs(swing))
    _key(canvas, number)
    for side, raised in ((-1, 18 + 110 * abs(math.sin(number * math.pi / FRAMES))), (1, 12)):
        x = 36 + 13.5 * side
        arm = Pose((x, 52), turn=-side * raised)
        canvas.solid(arm.place(oval(x, 58, 2.4, 8, 4)), STEEL)
        canvas.solid(arm.place(oval(x, 66, 3.8, 3.6)), RED)
    canvas.solid(oval(36, 58, 13.5, 12.5, 4), TEAL)
    beat = 1 + 0.2 * abs(swing)
    right = [(0, -2), (3, -6), (7.5, -2), (4, 3), (0, 6)]
    heart = [right[0], *right, *((-x, y) for x, y in right[:0:-1])]
    canvas.solid(smooth(*((36 + x * beat, 58.5 + y * beat) for x, y in heart)), RED)
    canvas.pose = Pose((36, 48), turn=-7 * swing, lift=abs(swing))
    _head(canvas, number)
    return canvas.frame()


def _key(canvas: Canvas, number: int) -> None:
    spread = max(0.3, abs(math.cos(number * math.pi / FRAMES)))
    canvas.solid(oval(55, 55, 8, 1.5, 4), YELLOW)
    for side in (-1, 1):
        y = 55 + 4.6 * spread * side
        canvas.solid(oval(63, y, 4.2, 4.4 * spread), YELLOW)
        canvas.flat(oval(63, y, 1.4, 1.5 * spread), INK)


def _head(canvas: Canvas, number: int) -> None:
    canvas.solid(oval(36, 14, 1.1, 6, 4), STEEL)
    canvas.solid(oval(36, 7, 3.8, 3.8), YELLOW if number % 4 > 1 else RED)
    for x in (17, 55):
        canvas.solid(oval(x, 31, 3.4, 5.4, 3), ORANGE)
    canvas.solid(oval(36, 31, 18, 14.5, 3.6), TEAL)
    canvas.flat(oval(36, 31.5, 14.2, 10.6, 3.6), INK)
    canvas.flat(oval(36, 31.5, 13.3, 9.7, 3.6), CREAM)
    for side in (-1, 1):
        canvas.flat(oval(36 + 9 * side, 35.5, 2.6, 1.7), PINK)
        canvas.eye(36 + 6.5 * side, 30, 2.5, shut=3 <= number <= 5)
    canvas.flat(smile(36, 35.5, 3.6, 2.8), INK)


def egg(colour: str) -> Frame:
    """A spotted egg, to stand for a breed until it has portraits of its own."""
    canvas = Canvas(44, 54)
    spots = [(15, 17, 3.4), (29, 24, 4.4), (12, 34, 4.6), (26, 42, 3.6), (38, 37, 3), (26, 9, 2.4)]
    shell = smooth((15, 2), (29, 2), (41, 22), (42, 42), (31, 53), (13, 53), (2, 42), (3, 22))
    canvas.solid(shell, CREAM, [(oval(x, y, r, r), colour) for x, y, r in spots])
    return canvas.frame()
