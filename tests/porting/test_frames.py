from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.porting.frames import as_c16, padded_sizes
from tests.support.sprites import empty_frame, frame, noise


def ported(*frames, runs=()):
    return read_sprite(as_c16(frames, runs), "ported.c16").frames


def test_only_index_0_of_the_palette_is_transparent():
    [new] = ported(frame([[0, 243, 100]] * 3, PixelFormat.PALETTE))
    assert new.opaque.tolist() == [[False, True, True]] * 3
    assert new.pixels[0, 1] != 0, "the engine's own conversions take 0 for transparent"


def test_a_555_sprite_keeps_its_colours():
    [new] = ported(frame([[0x7C00, 0x03E0, 0x001F]] * 3, PixelFormat.RGB555))
    assert new.pixels[0].tolist() == [0xF800, 0x07E0, 0x001F]


def test_an_empty_frame_keeps_its_number_and_gets_the_least_size():
    frames = ported(empty_frame(), frame([[7]]))
    assert [(each.width, each.height, each.opaque.sum()) for each in frames] == [
        (3, 3, 0),
        (3, 3, 1),
    ]


def test_a_padded_picture_stands_at_the_bottom_centre():
    small, _ = ported(frame([[7] * 3] * 3), noise(5, 4), runs=[range(2)])
    assert small.pixels.tolist() == [[0] * 5, *[[0, 7, 7, 7, 0]] * 3]


def test_runs_that_overlap_share_a_size_and_other_frames_are_left():
    frames = [noise(size, 20 - size) for size in (4, 5, 6, 7, 8, 9)]
    runs = [range(1, 3), range(2), range(4, 99), range(50, 60)]
    assert padded_sizes(frames, runs) == [*[(6, 16)] * 3, (7, 13), *[(9, 12)] * 2]
