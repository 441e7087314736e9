"""A small painter of rounded, glossy shapes.

A shape is a mask drawn at several times the final size. Blurring the mask gives it a height, and
the slope of that height gives light and shade, so a flat outline comes out as a solid thing.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import Frame

Point = tuple[float, float]
Shape = Sequence[Point]

INK = "#33202e"

_SCALE = 4
_LINE = 0.9
_SHADOW = np.array([0.42, 0.58, 0.5])
"""How much of red, green and blue the deepest shade takes."""


class Pose(NamedTuple):
    """A turn, clockwise in degrees, about `pivot`, and then a lift."""

    pivot: Point = (0, 0)
    turn: float = 0
    lift: float = 0

    def place(self, shape: Shape) -> Shape:
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        x0, y0 = self.pivot
        return [
            (x0 + (x - x0) * cos - (y - y0) * sin, y0 + (x - x0) * sin + (y - y0) * cos - self.lift)
            for x, y in shape
        ]


def oval(x: float, y: float, across: float, down: float, squareness: float = 2) -> Shape:
    """An ellipse by its centre and radii. A greater `squareness` makes it a rounded box."""

    def bulge(value: float) -> float:
        return math.copysign(abs(value) ** (2 / squareness), value)

    angles = (step * math.tau / 48 for step in range(48))
    return [(x + across * bulge(math.cos(a)), y + down * bulge(math.sin(a))) for a in angles]


def smooth(*corners: Point) -> Shape:
    """A closed curve that follows the corners."""
    points = list(corners)
    for _ in range(3):
        points = [
            (x0 + (x1 - x0) * part, y0 + (y1 - y0) * part)
            for (x0, y0), (x1, y1) in zip(points, points[1:] + points[:1], strict=True)
            for part in (0.25, 0.75)
        ]
    return points


def smile(x: float, y: float, across: float, down: float) -> Shape:
    """A crescent that hangs from its two tips. With a negative `down`, it arches."""
    steps = [step / 6 - 1 for step in range(13)]
    thickness = math.copysign(1.3, down)
    outer = [(x + across * t, y + down * (1 - t * t)) for t in steps]
    inner = [(x + across * t, y + (down - thickness) * (1 - t * t) - thickness / 3) for t in steps]
    return outer + inner[::-1]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGBA", (width * _SCALE, height * _SCALE))
        self.pose = Pose()
        """Applies to whatever is drawn next."""

    def solid(self, shape: Shape, colour: str, patches: Sequence[tuple[Shape, str]] = ()) -> None:
        """An outlined, lit shape, with `patches` of other colours painted on its surface."""
        points = self._points(shape)
        line = round(2 * _LINE * _SCALE)
        ImageDraw.Draw(self._image).line(points + points[:2], INK, line, joint="curve")
        surface, mask = Image.new("RGB", self._image.size, colour), Image.new("L", self._image.size)
        for patch, patch_colour in patches:
            ImageDraw.Draw(surface).polygon(self._points(patch), patch_colour)
        ImageDraw.Draw(mask).polygon(points, 255)
        if box := mask.getbbox():
            mask = mask.crop(box)
            self._image.paste(_lit(surface.crop(box), mask), box, mask)

    def flat(self, shape: Shape, colour: str) -> None:
        ImageDraw.Draw(self._image).polygon(self._points(shape), colour)

    def eye(self, x: float, y: float, size: float, *, shut: bool = False) -> None:
        if shut:
            self.flat(smile(x, y + size / 2, size * 1.2, -size * 1.1), INK)
        else:
            self.flat(oval(x, y, size, size * 1.25), INK)
            self.flat(oval(x - size / 4, y - size / 2, size / 2.4, size / 2.4), "white")

    def frame(self) -> Frame:
        """The finished picture. Its edge is hard, as it has to be in the games."""
        pixels = np.array(self._image.reduce(_SCALE))
        solid = pixels[..., 3] >= 128
        pixels[solid, 3], pixels[~solid] = 255, 0
        return Frame(pixels, PixelFormat.RGBA)

    def _points(self, shape: Shape) -> list[Point]:
        return [(x * _SCALE, y * _SCALE) for x, y in self.pose.place(shape)]


def _lit(surface: Image.Image, mask: Image.Image) -> Image.Image:
    """Light from the top left: a warm shadow inside the far edge, a gleam inside the near one."""
    depth = max(2, min(mask.size) // 6)
    padded = ImageOps.expand(mask, 3 * depth)
    height = padded.filter(ImageFilter.GaussianBlur(depth))

    def shifted(right: float, down: float) -> NDArray[np.float64]:
        left, top = round((3 + right) * depth), round((3 + down) * depth)
        part = height.crop((left, top, left + mask.width, top + mask.height))
        return np.asarray(part, np.float64)[..., None] / 255

    shade = 1 - shifted(0.5, 0.8)
    gleam = (shifted(0, 0) ** 2 * (shifted(0.7, 1) - shifted(-0.7, -1)) * 2).clip(0, 1) ** 2
    colours = np.asarray(surface) * (1 - shade * _SHADOW)
    return Image.fromarray((colours + (255 - colours) * gleam).astype(np.uint8))
