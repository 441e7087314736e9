import struct
from contextlib import suppress
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from cobsmith.errors import FormatError, LimitError
from cobsmith.formats.sprites.codec import canonical_bytes, encode_sprite, read_sprite, write_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.formats.sprites.records import Frame, Sprite
from cobsmith.limits import Limits
from tests.support.sprites import (
    END,
    PALETTE,
    RGB555,
    RGB565,
    WRITABLE,
    c16_file,
    clear,
    colour,
    frame,
    noise,
    s16_file,
    sample,
    sprite,
    sprites,
    words,
)

SPR, S16, C16, BLK = SpriteKind.SPR, SpriteKind.S16, SpriteKind.C16, SpriteKind.BLK
SOLID = np.ones((128, 128))

CANONICAL = {
    "spr": (
        sprite(frame([[1, 0], [3, 4]], PALETTE), kind=SPR),
        struct.pack("<HIHH4B", 1, 10, 2, 2, 1, 0, 3, 4),
    ),
    "s16 555": (
        sprite(frame([[7, 0]], RGB555), frame([[9]], RGB555), kind=S16),
        s16_file([(0, 2, 1), (4, 1, 1)], words(7, 0, 9), flags=0),
    ),
    "c16": (
        sprite(frame([[0, 5, 6, 0], [0, 0, 0, 0]]), frame([[8]])),
        c16_file((4, [clear(1) + colour(5, 6) + clear(1), clear(4)]), (1, [colour(8)])),
    ),
    "c16 555 with black in a colour run": (
        sprite(frame([[5, 0, 0]], RGB555, black=[[0, 1, 0]])),
        c16_file((3, [colour(5, 0) + clear(1)]), flags=2),
    ),
    "c16 wider than a run": (
        sprite(frame(np.zeros((1, 65535)))),
        c16_file((65535, [clear(32767) + clear(32767) + clear(1)])),
    ),
    "blk": (
        Sprite(BLK, RGB565, (frame(SOLID * 0, black=SOLID), frame(SOLID)), (1, 2)),
        struct.pack("<I3HIHHIHH", 1, 1, 2, 2, 22, 128, 128, 32790, 128, 128)
        + words(0) * 16384
        + words(1) * 16384,
    ),
}

ROWS = [clear(1) + colour(5, 6), colour(7, 8, 9)]
PIXELS = [[0, 5, 6], [7, 8, 9]]
ODD = {
    "gaps": c16_file((3, ROWS), gap=b"????"),
    "odd offsets": c16_file((3, ROWS), gap=b"?"),
    "split and empty runs": c16_file((3, [ROWS[0], colour(7) + colour() + colour(8, 9)])),
    "trailing bytes": c16_file((3, ROWS)) + b"made with love",
    "no last terminator": c16_file((3, ROWS))[:-2],
    "rows out of order": struct.pack("<IHIHHI", 3, 1, 28, 3, 2, 18) + ROWS[1] + END + ROWS[0] + END,
    "s16 with a gap": s16_file([(3, 3, 2)], b"???" + words(0, 5, 6, 7, 8, 9)),
    "s16 with a false offset": s16_file([(9999, 3, 2)], words(0, 5, 6, 7, 8, 9)),
}


@pytest.mark.parametrize(("record", "data"), CANONICAL.values(), ids=CANONICAL)
def test_layouts_in_both_directions(record, data):
    assert read_sprite(data) == record
    assert write_sprite(record) == data


@pytest.mark.parametrize(("kind", "pixel_format"), WRITABLE)
@settings(max_examples=40)
@given(data=st.data())
def test_generated_sprites_come_back(kind, pixel_format, data):
    record = data.draw(sprites(kind, pixel_format))
    assert read_sprite(encode_sprite(record), f"x.{kind}") == record


@pytest.mark.parametrize("data", ODD.values(), ids=ODD)
def test_odd_files_are_read_and_go_back_unchanged(data):
    record = read_sprite(data)
    assert record.frames == (frame(PIXELS),)
    assert write_sprite(record) == data != encode_sprite(record)


PLAIN = c16_file((3, ROWS), (3, ROWS))
NEARLY_CANONICAL = {
    **ODD,
    "split colours": c16_file((2, [colour(1) + colour(2)])),
    "split gap": c16_file((2, [clear(1) + clear(1)])),
    "an empty run": c16_file((2, [clear(1) + colour() + clear(1)])),
    "a short row": c16_file((2, [colour(1)])),
    "a run over the usual break": c16_file((32769, [colour(1) + clear(32767) + colour(1)])),
    "no zero after the last frame": PLAIN[:-2] + words(1),
    "no zero between frames": PLAIN[:50] + words(1) + PLAIN[52:],
    "trailing zeros": PLAIN + END,
    "a frame of no height at offset 0": struct.pack("<IHIHHH", 3, 1, 0, 1, 0, 0),
}


@pytest.mark.parametrize("data", NEARLY_CANONICAL.values(), ids=NEARLY_CANONICAL)
def test_no_odd_file_is_taken_for_canonical(data):
    record = read_sprite(data)
    assert canonical_bytes(record) == encode_sprite(record) != data


def test_a_usual_c16_is_known_to_be_canonical_until_it_is_edited():
    for data in (PLAIN, encode_sprite(sprite(noise(900, 700), noise(5, 5)))):
        record = read_sprite(data)
        assert canonical_bytes(record) is data
        edited = replace(record, frames=record.frames[1:])
        assert canonical_bytes(edited) == encode_sprite(edited)


@pytest.mark.parametrize("gap", [b"", b"?", b"??"])
def test_many_rows_are_decoded_like_few(gap):
    rows = [clear(n % 5 + 1) + colour(n) * (n % 3) for n in range(60)]
    found = read_sprite(c16_file((8, rows), gap=gap)).frames[0]
    for n in range(60):
        drawn = [n % 5 < x <= n % 5 + n % 3 for x in range(8)]
        assert found.opaque[n].tolist() == drawn
        assert found.pixels[n].tolist() == [n * is_drawn for is_drawn in drawn]


def test_frames_that_span_batches_come_back():
    record = sprite(noise(900, 700), *(noise(1, 9000, seed=n) for n in range(4)))
    assert read_sprite(encode_sprite(record)) == record


def test_frames_may_share_pixels():
    record = read_sprite(s16_file([(0, 2, 1), (0, 2, 1)], words(1, 2)))
    assert record.frames == (frame([[1, 2]]),) * 2


def test_overlapping_offsets_are_ignored_if_the_frames_fit_in_sequence():
    record = read_sprite(s16_file([(0, 1, 1), (0, 1, 1)], words(1, 2)))
    assert record.frames == (frame([[1]]), frame([[2]]))


def test_a_blk_is_read_in_sequence_whatever_its_offsets():
    record, data = CANONICAL["blk"]
    assert read_sprite(data[:10] + bytes(4) + data[14:]) == record


def test_editing_a_frame_leaves_the_rest_alone():
    record = read_sprite(c16_file((3, ROWS), (2, [colour(0) + colour(4)]), gap=b"?") + b"tail")
    edited = write_sprite(replace(record, frames=(frame([[1]]), record.frames[1])))
    assert read_sprite(edited).frames == (frame([[1]]), frame([[0, 4]], black=[[1, 0]]))
    assert edited.endswith(b"tail")


def test_pixels_cannot_be_changed_behind_the_writers_back():
    for data in ODD.values():
        with pytest.raises(ValueError, match="read-only"):
            read_sprite(data).frames[0].pixels[0, 0] = 1


@pytest.mark.parametrize(("pixel_format", "stand_in"), [(RGB565, 0x0821), (RGB555, 0x0421)])
def test_black_stays_visible_in_s16(pixel_format, stand_in):
    data = encode_sprite(sprite(frame([[0, 0]], pixel_format, black=[[1, 0]]), kind=S16))
    assert data.endswith(words(stand_in, 0))


@pytest.mark.parametrize(("flags", "kind"), [(1, SpriteKind.N16), (3, SpriteKind.M16)])
def test_mac_sprites_are_big_endian_5551(flags, kind):
    data = struct.pack(">IHIHH2H", flags, 1, 14, 2, 1, 0xF801, 0x003E)
    record = read_sprite(data)
    assert record == sprite(frame([[0x7C00, 0x001F]], RGB555), kind=kind)
    assert write_sprite(record) == data
    with pytest.raises(FormatError, match="cannot be written"):
        encode_sprite(record)


def s32_file(size=(2, 1)):
    stream = BytesIO()
    Image.new("RGBA", (2, 1), (1, 2, 3, 77)).save(stream, "png")
    png = stream.getvalue()
    return s16_file([(0, *size), (len(png), *size)], png * 2, flags=4)


def test_an_s32_frame_of_one_bit_can_have_a_transparent_white():
    stream = BytesIO()
    Image.frombytes("1", (2, 1), b"\x40").save(stream, "png", transparency=1)
    (frame,) = read_sprite(s16_file([(0, 2, 1)], stream.getvalue(), flags=4)).frames
    assert frame.pixels[..., 3].tolist() == [[255, 0]]


def test_s32_frames_are_pngs():
    record = read_sprite(s32_file())
    assert record.kind is SpriteKind.S32
    assert [f.pixels.tolist() for f in record.frames] == [[[[1, 2, 3, 77]] * 2]] * 2
    assert write_sprite(record) == s32_file()
    with pytest.raises(FormatError, match="the table says 1 x 1"):
        read_sprite(s32_file((1, 1)))


SMALL_FILES = [
    *(encode_sprite(sample(kind, form)) for kind, form in WRITABLE if kind is not BLK),
    encode_sprite(sprite(noise(3, 20))),
    s32_file(),
]


@pytest.mark.parametrize("data", SMALL_FILES[:-1], ids=range(len(SMALL_FILES) - 1))
def test_a_cut_in_the_frames_is_refused(data):
    for size in range(len(data) - 2):
        with pytest.raises(FormatError) as caught:
            read_sprite(data[:size])
        assert caught.value.diagnostics[0].at.offset is not None


@settings(max_examples=400)
@given(st.sampled_from(SMALL_FILES), st.data())
def test_damaged_files_parse_or_raise_our_error(original, data):
    damaged = bytearray(original)
    for _ in range(data.draw(st.integers(1, 3))):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    damaged = bytes(damaged[: data.draw(st.none() | st.integers(0, len(damaged)))])
    with suppress(FormatError, LimitError):
        assert write_sprite(read_sprite(damaged, "x.spr")) == damaged


def test_a_row_wider_than_its_frame_is_refused():
    with pytest.raises(FormatError, match="frame 1, offset 38: a row has 3 pixels"):
        read_sprite(c16_file((1, [colour(1)]), (2, [clear(2), colour(1, 2, 3)])))


def test_the_pixel_limit_is_checked_before_decoding():
    with pytest.raises(LimitError, match="sprite-pixels"):
        read_sprite(c16_file((3, ROWS)), limits=Limits(sprite_pixels=5))


@pytest.mark.parametrize("row", [colour(*[1] * 4000), colour() * 4000], ids=["pixels", "runs"])
def test_shared_rows_cannot_multiply_the_work(row):
    height = 2000
    offset = struct.pack("<I", 10 + 4 * height)
    table = offset + words(4000, height) + offset * (height - 1)
    with pytest.raises(FormatError, match="overlap"):
        read_sprite(struct.pack("<IH", 3, 1) + table + row + END)


def test_shared_frames_cannot_multiply_the_work():
    with pytest.raises(FormatError, match="overlap"):
        read_sprite(s16_file([(0, 100, 100)] * 1000, bytes(20_000)))


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (sprite(frame(np.zeros((1, 65536)))), "neither side"),
        (sprite(frame([[1]]), frame([[1]], RGB555)), "frame 1 has 555"),
        (sprite(frame([[1]]), kind=SPR), "cannot be written"),
        (sprite(*[frame([[1]])] * 65536), "number of frames"),
        (Sprite(BLK, RGB565, (frame([[1]]),), (1, 1)), "128 x 128"),
        (Sprite(BLK, RGB565, (), (1, 1)), "cannot fill"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(record, cause):
    with pytest.raises(FormatError, match=cause):
        encode_sprite(record)


def test_a_frame_refuses_pixels_of_the_wrong_type():
    with pytest.raises(FormatError, match="not a 565 frame"):
        Frame(np.zeros((2, 2), np.uint8), RGB565)


def test_rows_of_no_width_count_towards_the_limit():
    with pytest.raises(LimitError):
        read_sprite(s16_file([(0, 0, 65535)] * 5000, b""))
