import pytest

from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.images.compare import FrameChange, changed_frames, same_but_for_conversion
from tests.support.sprites import PALETTE, RGB555, frame, sprite

PACKED = frame([[0xFFFF, 0x0020, 0x0821, 0, 0]], black=[[0, 0, 0, 1, 0]])


def same(first, second):
    return same_but_for_conversion(encode_sprite(sprite(first)), encode_sprite(sprite(second)))


@pytest.mark.parametrize(
    "installed",
    [
        frame([[0x7FFF, 0x0421, 0x0401, 0x0421, 0]], RGB555),
        frame([[0x7FFF, 0, 0x0401, 0, 0]], RGB555, black=[[0, 1, 0, 1, 0]]),
        frame([[0xFFDF, 0x0841, 0x0801, 0x0841, 0]]),
    ],
    ids=["to 555", "to 555 keeping black", "there and back"],
)
def test_the_engines_conversion_is_no_difference(installed):
    assert same(PACKED, installed)


@pytest.mark.parametrize(
    "other",
    [
        frame([[0x7FFE, 0x0421, 0x0401, 0x0421, 0]], RGB555),
        frame([[0x7FFF, 0x0421, 0x0401, 0, 0]], RGB555),
        frame([[0x7FFF]], RGB555),
    ],
    ids=["colour", "transparency", "size"],
)
def test_a_real_change_is_one(other):
    assert not same(PACKED, other)


def test_files_that_are_not_sprites_differ():
    assert not same_but_for_conversion(b"RIFF one", b"RIFF two")


def test_changes_frame_by_frame():
    old = sprite(frame([[1, 2]]), frame([[3, 0]]), frame([[4]]))
    new = sprite(frame([[1, 2]]), frame([[3, 0]], black=[[0, 1]]), frame([[4, 4]]), frame([[5]]))
    assert changed_frames(old, new) == [
        FrameChange(1, (2, 1), (2, 1), 1),
        FrameChange(2, (1, 1), (2, 1), None),
        FrameChange(3, None, (1, 1), None),
    ]


def test_indices_of_one_colour_are_told_apart():
    old, new = (sprite(frame([[n]], PALETTE), kind=SpriteKind.SPR) for n in (1, 2))
    assert changed_frames(old, new) == [FrameChange(0, (1, 1), (1, 1), 1)]
