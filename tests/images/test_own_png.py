import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import Frame
from cobsmith.images import colours
from cobsmith.images.own_png import OwnPng
from cobsmith.images.pictures import read_picture
from cobsmith.images.png import END, chunk, frame_to_png, png_start
from cobsmith.limits import DEFAULT_LIMITS, Limits
from tests.support.sprites import PALETTE, RGB555, RGB565, RGBA, empty_frame, frame, noise

ANY_COLOURS = Frame(np.random.default_rng(0).integers(0, 256, (9, 7, 4), np.uint8), RGBA)
OURS = frame_to_png(ANY_COLOURS)


def one_by_two(lines):
    return png_start(1, 2) + chunk(b"IDAT", zlib.compress(lines, 1)) + END


def saved_by_pillow():
    stream = BytesIO()
    Image.fromarray(ANY_COLOURS.pixels).save(stream, "PNG")
    return stream.getvalue()


@pytest.mark.parametrize("pixel_format", PixelFormat)
def test_our_file_gives_what_pillow_gives_without_it(monkeypatch, pixel_format):
    expected = read_picture(OURS, pixel_format)
    monkeypatch.delattr("cobsmith.images.pictures.read_picture")
    assert OwnPng.of(OURS, DEFAULT_LIMITS).frame(pixel_format) == expected


def test_a_large_picture_is_narrowed_in_bands(monkeypatch):
    pixels = noise(7, 9).pixels
    original = frame(pixels, black=(pixels == 0) & (np.arange(9) == 4)[:, None])
    monkeypatch.setattr(colours, "BATCH_PIXELS", 15)
    assert OwnPng.of(frame_to_png(original), DEFAULT_LIMITS).frame(RGB565) == original


OTHERS = {
    "an editor's": saved_by_pillow(),
    "indexed": frame_to_png(noise(3, 3, PALETTE)),
    "an empty frame": frame_to_png(empty_frame()),
    "spare bits": frame_to_png(frame([[0x8001]], RGB555)),
    "a later chunk": OURS[: -len(END)] + chunk(b"tEXt", b"a\0b") + END,
    "a damaged header": OURS[:30] + b"?" + OURS[31:],
    "cut short": OURS[:-1],
    "no picture": b"",
}


@pytest.mark.parametrize("data", OTHERS.values(), ids=OTHERS)
def test_other_files_are_left_to_pillow(data):
    assert OwnPng.of(data, DEFAULT_LIMITS) is None


def test_a_picture_over_the_limit_is_left_to_be_refused():
    assert OwnPng.of(OURS, Limits(sprite_pixels=62)) is None


def test_filtered_rows_are_still_read_rightly():
    data = one_by_two(bytes([0, 1, 2, 3, 255, 2, 1, 1, 1, 0]))
    found = OwnPng.of(data, DEFAULT_LIMITS).frame(RGBA)
    assert found.pixels.tolist() == [[[1, 2, 3, 255]], [[2, 3, 4, 255]]]


@pytest.mark.parametrize("data", [one_by_two(bytes(7)), OURS[:43] + b"\xff" + OURS[44:]])
def test_damaged_pixels_are_refused(data):
    with pytest.raises(FormatError, match="the picture cannot be read"):
        OwnPng.of(data, DEFAULT_LIMITS).frame(RGB565)
