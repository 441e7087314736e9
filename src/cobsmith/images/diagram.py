"""A diagram of numbered boxes within a frame, with a key, as a PNG."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]

_SIDE = 900
_BORDER = 24
_ROW = 20
_KEY_WIDTH = 460
_MOST_IN_KEY = 80
_LONGEST_LABEL = 58
_PAPER, _GROUND, _INK = (247, 239, 220), (255, 250, 240), (56, 42, 25)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    mark: str
    """What is written on the box."""
    label: str
    colour: Colour


def diagram_png(
    title: str, frame: tuple[int, int], extent: tuple[int, int], boxes: Sequence[Box]
) -> bytes:
    """`frame` is the size of the outlined area, and `extent` that of the area which is shown."""
    scale = _SIDE / max(extent)
    top = _BORDER + 2 * _ROW
    rows = min(len(boxes), _MOST_IN_KEY + 1)
    height = top + max(round(extent[1] * scale), rows * _ROW) + _BORDER
    key_left = 2 * _BORDER + round(extent[0] * scale)
    picture = Image.new("RGB", (key_left + _KEY_WIDTH, height), _PAPER)
    draw, font = ImageDraw.Draw(picture, "RGBA"), ImageFont.load_default(14)

    def point(x: int, y: int) -> tuple[float, float]:
        x, y = min(max(x, 0), extent[0]), min(max(y, 0), extent[1])
        return _BORDER + x * scale, top + y * scale

    def corners(x: int, y: int, right: int, bottom: int) -> tuple[float, float, float, float]:
        return *point(min(x, right), min(y, bottom)), *point(max(x, right), max(y, bottom))

    draw.text((_BORDER, _BORDER), title, _INK, font)
    draw.rectangle(corners(0, 0, *frame), _GROUND, _INK)
    areas = [corners(box.x, box.y, box.x + box.width, box.y + box.height) for box in boxes]
    for box, area in zip(boxes, areas, strict=True):
        draw.rectangle(area, (*box.colour, 110), box.colour)
    for box, (left, upper, right, lower) in zip(boxes, areas, strict=True):
        draw.text(((left + right) / 2, (upper + lower) / 2), box.mark, _INK, font, anchor="mm")
    for number, box in enumerate(boxes[:_MOST_IN_KEY], 1):
        y = top + (number - 1) * _ROW
        draw.rectangle((key_left, y + 2, key_left + 12, y + 14), (*box.colour, 110), box.colour)
        draw.text((key_left + 20, y), f"{number}  {box.label[:_LONGEST_LABEL]}", _INK, font)
    if rest := len(boxes[_MOST_IN_KEY:]):
        draw.text((key_left + 20, top + _MOST_IN_KEY * _ROW), f"and {rest:,} more", _INK, font)
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    return stream.getvalue()
