"""A standing creature, put together from a body's parts. Importing this loads numpy.

Each part is drawn so that its first point lies on a point of its parent, as in the games. Nothing
is corrected, so the picture shows what a bad ATT file does. A part that the body lacks is left
out, and a part without points hangs by its top left corner.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.body import Age, Body
from cobsmith.addon.breed.contents import bodies_of, open_att
from cobsmith.addon.items import Asset
from cobsmith.addon.preview import frames_to_show
from cobsmith.errors import CobsmithError
from cobsmith.formats.att import Point
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.colours import to_rgba
from cobsmith.profiles.breeds import BODY, HEAD, BodyName, LifeStage, Sex

_CHAINS = ("a", "cde", "fgh", "ij", "kl", "mn")
"""The parts that hang from each of the body's six points, nearest first."""
_VIEWS = dict(zip("abcdefghijklmn", (2, 2, 1, 2, 2, 2, 2, 2, 1, 1, 0, 1, 1, 1), strict=True))
"""Which of the four views to the right makes a creature stand."""
_FAR_TO_NEAR = "ijcdemnbfghakl"
_LONGEST_SIDE = 512  # A point cannot lie beyond 255.
_GAP = 8


class _Piece(NamedTuple):
    frame: Frame
    left: int
    top: int


def standing(body: Body[Asset], age: Age) -> Frame | None:
    """The creature in RGBA, facing right. None if no part can be drawn."""
    corners = {BODY: (0, 0)}
    for chain, joint in zip(_CHAINS, _points(body, BODY, age), strict=True):
        x, y = joint
        for part in chain:
            near, far, *_ = _points(body, part, age)
            corners[part] = left, top = x - near[0], y - near[1]
            x, y = left + far[0], top + far[1]
    frames = ((part, _frame(body, part, age)) for part in _FAR_TO_NEAR)
    return _painted([_Piece(frame, *corners[part]) for part, frame in frames if frame])


def portrait(addon: AddOn) -> Frame | None:
    """The picture of the first breed in an add-on: a female adult, or the nearest age there is."""
    for body in bodies_of(addon):
        if frame := portrait_of_body(body):
            return frame
    return None


def portrait_of_body(body: Body[Asset]) -> Frame | None:
    age = portrait_age(body)
    return age and standing(body, age)


def portrait_age(body: Body[Asset]) -> Age | None:
    """None without a head or a body, since an ordinary sprite can have a limb's name by chance."""
    ages = [age for age in body.ages if body.has(HEAD, age) or body.has(BODY, age)]
    ages.sort(key=lambda age: (abs(age.stage - LifeStage.ADULT), age.sex is Sex.MALE))
    return next(iter(ages), None)


def line_up(bodies: Iterable[Body[Asset]]) -> Frame | None:
    """Every age of the bodies, with a row for each sex of each body."""
    pieces, ground = [], 0
    for body, sex in ((body, sex) for body in bodies for sex in Sex):
        pictures = (standing(body, age) for age in body.drawn_ages if age.sex is sex)
        row, left = [frame for frame in pictures if frame], 0
        ground += max((frame.height + _GAP for frame in row), default=0)
        for frame in row:
            pieces.append(_Piece(frame, left, ground - frame.height))
            left += frame.width + _GAP
    return _painted(pieces)


def _points(body: Body[Asset], part: str, age: Age) -> list[Point]:
    points = body.skeleton.points(part)
    if asset := body.nearest(BodyName(part, *age, is_att=True)):
        with suppress(CobsmithError):  # Damage is for the rules to report.
            return open_att(asset).points(_VIEWS[part], points)
    return [(0, 0)] * points


def _frame(body: Body[Asset], part: str, age: Age) -> Frame | None:
    if asset := body.nearest(BodyName(part, *age)):
        with suppress(CobsmithError):
            for frame in frames_to_show(asset)[_VIEWS[part] :][:1]:
                return frame if max(frame.width, frame.height) <= _LONGEST_SIDE else None
    return None


def _painted(pieces: Sequence[_Piece]) -> Frame | None:
    """The pieces in order, each over the earlier pieces, cut down to what is drawn."""
    if not pieces:
        return None
    left, top = min(piece.left for piece in pieces), min(piece.top for piece in pieces)
    width = max(piece.left + piece.frame.width for piece in pieces) - left
    height = max(piece.top + piece.frame.height for piece in pieces) - top
    canvas = np.zeros((height, width, 4), np.uint8)
    for frame, x, y in pieces:
        area = canvas[y - top :, x - left :][: frame.height, : frame.width]
        np.copyto(area, to_rgba(frame), where=frame.opaque[..., None])
    rows, columns = np.nonzero(canvas[..., 3])
    if not rows.size:
        return None
    drawn = canvas[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    return Frame(np.ascontiguousarray(drawn), PixelFormat.RGBA)
