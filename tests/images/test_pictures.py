import hashlib
import struct
import zlib
from contextlib import suppress
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from cobsmith.errors import FormatError, LimitError
from cobsmith.formats.sprites.codec import encode_sprite, frame_from_raw, frame_to_raw, read_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.images import colours, pictures, png
from cobsmith.images.colours import to_rgba
from cobsmith.images.palette import palette_rgba
from cobsmith.images.pictures import read_picture
from cobsmith.images.png import frame_to_png
from tests.support.sprites import (
    PALETTE,
    RGB555,
    RGB565,
    RGBA,
    c16_file,
    clear,
    colour,
    empty_frame,
    frame,
    noise,
    sprite,
)

EVERY_INDEX = frame(np.arange(256).reshape(16, 16), PALETTE)


def saved(image, kind="png", **options):
    stream = BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def one_row_png(colour_type, depth, row, width=3, height=1, **extra):
    chunks = {
        "IHDR": struct.pack(">IIBB3x", width, height, depth, colour_type),
        **extra,
        "IDAT": zlib.compress(b"\0" + row),
        "IEND": b"",
    }
    bodies = [name.encode() + data for name, data in chunks.items()]
    return png.SIGNATURE + b"".join(
        (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4) for body in bodies
    )


def wide(*samples):
    return struct.pack(f">{len(samples)}H", *samples)


TOP = 0xFFFF
# Each is black, white, transparent.
PNG_TYPES = {
    "alpha": one_row_png(6, 8, bytes([0, 0, 0, 128, 255, 255, 255, 255, 90, 90, 90, 127])),
    "alpha 16": one_row_png(6, 16, wide(0, 0, 0, TOP, TOP, TOP, TOP, TOP, TOP, 0, 0, 0)),
    "rgb": one_row_png(2, 8, bytes([0, 0, 0, 255, 255, 255, 255, 0, 255]), tRNS=wide(255, 0, 255)),
    "rgb 16": one_row_png(2, 16, wide(0, 0, 0, TOP, TOP, TOP, 0, 0, 1), tRNS=wide(0, 0, 1)),
    "palette": one_row_png(
        3, 2, bytes([0b00011000]), PLTE=bytes([0] * 3 + [255] * 3 + [0] * 3), tRNS=b"\xff\xff\0"
    ),
    "grey": one_row_png(0, 8, bytes([0, 255, 9]), tRNS=wide(9)),
    "grey 2": one_row_png(0, 2, bytes([0b00110100]), tRNS=wide(1)),
    "grey 4": one_row_png(0, 4, bytes([0x0F, 0x50]), tRNS=wide(5)),
    "grey 16": one_row_png(0, 16, wide(255, TOP, 254), tRNS=wide(254)),
    "grey and alpha": one_row_png(4, 8, bytes([0, 255, 255, 255, 50, 0])),
    "grey and alpha 16": one_row_png(4, 16, wide(0, TOP, TOP, TOP, 50, 0)),
}


@pytest.mark.parametrize("data", PNG_TYPES.values(), ids=PNG_TYPES)
def test_alpha_decides_transparency_and_black_stays_visible(data):
    assert read_picture(data, RGB565) == frame([[0, TOP, 0]], black=[[1, 0, 0]])
    for kind in (SpriteKind.C16, SpriteKind.S16, SpriteKind.SPR):
        record = sprite(read_picture(data, kind.writable_formats[0]), kind=kind)
        assert read_sprite(encode_sprite(record)).frames[0].opaque.tolist() == [[True, True, False]]


@pytest.mark.parametrize(("key", "opaque"), [(0, [False, True]), (1, [True, False])])
def test_one_bit_with_a_transparent_value(key, opaque):
    data = one_row_png(0, 1, b"\x40", width=2, tRNS=wide(key))
    assert read_picture(data, RGB565).opaque.tolist() == [opaque]


def test_sixteen_bit_grey_is_scaled_not_clipped():
    found = read_picture(one_row_png(0, 16, wide(0x8000), width=1), RGBA)
    assert found.pixels.tolist() == [[[128, 128, 128, 255]]]


@pytest.mark.parametrize("kind", ["gif", "bmp", "jpeg"])
def test_other_picture_formats(kind):
    found = read_picture(saved(Image.new("RGB", (3, 2), (252, 2, 2)), kind), RGB565)
    assert found == frame([[0xF800] * 3] * 2)


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read_picture(saved(Image.new("RGB", (8, 2)), "jpeg", exif=exif), RGB565).width == 2


def test_black_in_a_colour_run_is_opaque_in_the_png_and_comes_back():
    data = c16_file((3, [colour(0, 0x7FFF) + clear(1)]), flags=2)
    image = Image.open(BytesIO(frame_to_png(read_sprite(data).frames[0])))
    assert np.asarray(image).tolist() == [[[0, 0, 0, 255], [255] * 4, [0] * 4]]
    assert encode_sprite(sprite(read_picture(saved(image), RGB555))) == data


@pytest.mark.parametrize("pixel_format", [RGB555, RGB565])
def test_every_sixteen_bit_value_survives(pixel_format):
    original = frame(np.arange(1 << 16).reshape(256, 256), pixel_format)
    assert read_picture(frame_to_png(original), pixel_format) == original


@pytest.mark.parametrize("size", [(0, 0), (7, 0), (0, 7)])
@pytest.mark.parametrize("pixel_format", [PALETTE, RGB555])
def test_empty_frames_survive(size, pixel_format):
    original = empty_frame(*size, pixel_format)
    assert read_picture(frame_to_png(original), pixel_format) == original


def test_a_huge_frame_is_written_in_bands(monkeypatch):
    monkeypatch.setattr(png, "_BAND_PIXELS", 40)
    original = frame(noise(9, 30).pixels, black=np.eye(30, 9))
    assert read_picture(frame_to_png(original), RGB565) == original


def test_the_palette_is_the_games():
    digest = hashlib.sha256((palette_rgba()[:, :3] >> 2).tobytes()).hexdigest()
    assert digest == "e41e82ecd095eb2143902fdd199eaa4e57a07f8d7f402bb5747605f1f0e099cd"


def test_every_index_survives():
    assert read_picture(frame_to_png(EVERY_INDEX), PALETTE) == EVERY_INDEX


def test_indices_survive_an_editor_that_saves_rgba():
    image = Image.open(BytesIO(frame_to_png(EVERY_INDEX))).convert("RGBA")
    image.putpixel((3, 3), (113, 165, 235, 255))
    expected = EVERY_INDEX.pixels.copy()
    expected[3, 3] = 100
    assert read_picture(saved(image), PALETTE) == frame(expected, PALETTE)


def test_indices_are_kept_from_another_tools_copy_of_the_palette():
    image = Image.fromarray(EVERY_INDEX.pixels)
    image.putpalette((palette_rgba()[:, :3] & 0xFC).tobytes())
    assert read_picture(saved(image, "bmp"), PALETTE) == EVERY_INDEX


def test_new_art_avoids_the_reserved_indices():
    colours = np.random.default_rng(1).integers(0, 256, (80, 80, 3), np.uint8)
    colours[0, :3] = [[0, 0, 0], [255, 255, 255], palette_rgba()[243, :3]]
    indices = read_picture(saved(Image.fromarray(colours)), PALETTE).pixels
    assert indices.min() >= 11 and indices.max() <= 242


@pytest.mark.parametrize("kind", ["png", "gif", "bmp", "jpeg"])
def test_damaged_pictures_give_our_error(kind):
    data = saved(Image.fromarray(to_rgba(noise(6, 6))).convert("RGB"), kind)
    with pytest.raises(FormatError):
        read_picture(data[: len(data) // 2], RGB565)
    for at in range(min(len(data), 200)):
        for damaged in (data[:at], data[:at] + b"\x07" + data[at + 1 :]):
            with suppress(FormatError, LimitError):
                read_picture(damaged, RGB565)


def test_a_huge_picture_is_refused_before_it_is_decoded():
    with pytest.raises(LimitError, match="sprite-pixels"):
        read_picture(one_row_png(0, 8, b"", width=60_000, height=60_000), RGB565)


def test_raw_previews():
    picture = frame_from_raw(bytes([1, 2, 3, 4]), 2, 2, PALETTE)
    assert picture == frame([[1, 2], [3, 4]], PALETTE)
    assert frame_to_raw(picture) == bytes([1, 2, 3, 4])
    assert frame_to_raw(frame([[0, 0, 0xF800]], black=[[1, 0, 0]])) == b"\x21\x08\0\0\0\xf8"
    with pytest.raises(FormatError, match="not a 2 x 2"):
        frame_from_raw(bytes(4), 2, 2, RGB565)


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "P", "1"])
def test_a_huge_picture_is_read_in_bands(monkeypatch, mode):
    stream = BytesIO()
    Image.fromarray(to_rgba(noise(7, 9))).convert(mode).save(stream, "PNG")
    whole = read_picture(stream.getvalue(), RGB565)
    monkeypatch.setattr(pictures, "BATCH_PIXELS", 15)
    monkeypatch.setattr(colours, "BATCH_PIXELS", 15)
    assert read_picture(stream.getvalue(), RGB565) == whole


def test_a_gif_is_refused_before_a_later_frame_enlarges_it(monkeypatch):
    def gif_frame(side):
        cleared = b"!\xf9\x04\x08\0\0\0\0"
        return cleared + struct.pack("<c4HB", b",", 0, 0, side, side, 0) + b"\2\2\x44\1\0"

    start = b"GIF89a" + struct.pack("<2H3B6x", 1, 1, 0x80, 0, 0)
    filled, fill = [], Image.core.fill
    monkeypatch.setattr(Image.core, "fill", lambda *args: filled.append(args[1]) or fill(*args))
    picture = pictures.Picture(start + gif_frame(1) + gif_frame(13_000) + b";")
    with pytest.raises(LimitError, match="338,000,000"):
        picture.animation(RGBA)
    assert set(filled) == {(1, 1)}
