"""A PNG that is decoded in bands gives the sprite that it gives when decoded whole."""

import random
import struct
import zlib

import pytest

from cobsmith.errors import FormatError, LimitError
from cobsmith.formats.sprites import c16_encoder, codec
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.images import large_png
from cobsmith.images.folders import compile_sprite
from cobsmith.images.png import END, SIGNATURE, chunk, frame_to_png
from cobsmith.images.sheets import make_sheet
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.sources.pictures import sprite_from
from tests.support.sprites import noise

WIDTH, HEIGHT = 131, 133
CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
FORMS = [(0, 1), (0, 4), (0, 16), (2, 8), (2, 16), (3, 2), (3, 8), (4, 8), (4, 16), (6, 8), (6, 16)]


def any_png(colour_type=6, depth=8, filters=range(5)):
    """Noise under every filter, stored in several chunks."""
    chance, size = random.Random(1), (WIDTH * depth * CHANNELS[colour_type] + 7) // 8
    lines = (bytes([chance.choice(filters)]) + chance.randbytes(size) for _ in range(HEIGHT))
    stream = zlib.compress(b"".join(lines))
    palette = [(b"PLTE", chance.randbytes(3 << min(depth, 8))), (b"tRNS", b"\0\xff\x10")]
    parts = [
        (b"IHDR", struct.pack(">IIBB3x", WIDTH, HEIGHT, depth, colour_type)),
        *{0: [(b"tRNS", b"\0\1")], 3: palette}.get(colour_type, []),
        *((b"IDAT", stream[start : start + 999]) for start in range(0, len(stream), 999)),
        (b"IEND", b""),
    ]
    return SIGNATURE + b"".join(chunk(*part) for part in parts)


@pytest.fixture
def make_large(monkeypatch):
    def lower_the_bounds():
        monkeypatch.setattr(large_png, "_LARGE_PIXELS", 0)
        for module in (codec, c16_encoder):
            monkeypatch.setattr(module, "BATCH_PIXELS", 50 * WIDTH)

    return lower_the_bounds


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_every_form_of_png_and_kind_of_sprite(tmp_path, make_large, form):
    file, names = tmp_path / "a.png", ["a.c16", "a.s16", "a.blk"]
    file.write_bytes(any_png(*form))
    whole = [compile_sprite(file, name) for name in names]
    make_large()
    assert large_png.LargePng.of(file.read_bytes(), "", DEFAULT_LIMITS)
    assert [compile_sprite(file, name) for name in names] == whole


@pytest.mark.parametrize(
    "data",
    [any_png()[:5000], any_png()[:41] + bytes(9) + any_png()[50:], any_png(filters=[9])],
    ids=["cut short", "corrupt", "no such filter"],
)
def test_damage_is_reported_at_the_picture(tmp_path, make_large, data):
    (tmp_path / "0.png").write_bytes(data)
    make_large()
    with pytest.raises(FormatError, match=r"0\.png.*the picture cannot be read"):
        compile_sprite(tmp_path, "a.c16")


@pytest.mark.parametrize("between", [b"", bytes(12)], ids=["sound", "after junk"])
def test_a_transparent_colour_after_the_pixels_is_read_alike(tmp_path, make_large, between):
    file = tmp_path / "a.png"
    file.write_bytes(any_png(0, 1).removesuffix(END) + between + chunk(b"tRNS", b"\0\0") + END)
    whole = compile_sprite(file, "a.c16")
    make_large()
    assert compile_sprite(file, "a.c16") == whole


def test_the_limit_on_pixels_holds(tmp_path, make_large):
    (tmp_path / "0.png").write_bytes(any_png())
    make_large()
    with pytest.raises(LimitError):
        compile_sprite(tmp_path, "a.c16", limits=Limits(sprite_pixels=WIDTH * HEIGHT - 1))


def test_a_source_still_tells_a_sheet_from_a_picture(tmp_path, make_large):
    make_large()
    file = tmp_path / "a.png"
    for data, frames in ((frame_to_png(make_sheet([noise(9, 9)] * 3)), 3), (any_png(), 1)):
        file.write_bytes(data)
        assert len(read_sprite(sprite_from(file, "a.c16", DEFAULT_LIMITS)).frames) == frames
