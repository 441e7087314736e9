import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from cobsmith.errors import FormatError, LimitError
from cobsmith.formats.sprites.codec import encode_sprite, read_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.images.colours import to_rgba
from cobsmith.images.folders import compile_sprite, encode_pictures, picture_files, write_frames
from cobsmith.images.png import frame_to_png
from cobsmith.limits import Limits
from tests.support.sprites import RGB565, WRITABLE, frame, noise, sample, sprite, sprites

C16, BLK = SpriteKind.C16, SpriteKind.BLK


@pytest.mark.parametrize(("kind", "pixel_format"), WRITABLE)
@settings(max_examples=20)
@given(data=st.data())
def test_a_sprite_survives_a_folder(tmp_path_factory, kind, pixel_format, data):
    folder, record = tmp_path_factory.mktemp("frames"), data.draw(sprites(kind, pixel_format))
    write_frames(record, folder)
    assert encode_pictures(picture_files(folder), kind, pixel_format) == encode_sprite(record)


def test_order_is_kept_across_threads(tmp_path):
    record = sprite(*(noise(90, 90, seed=n) for n in range(70)))
    assert write_frames(record, tmp_path)[-1] == "069.png"
    assert read_sprite(encode_pictures(picture_files(tmp_path), C16)) == record


def test_natural_order_and_litter(tmp_path):
    for value, name in enumerate(["f1.png", "f1a.PNG", "F2.png", "f010.png"], 1):
        (tmp_path / name).write_bytes(frame_to_png(frame([[value]])))
    for name in ("Thumbs.db", ".DS_Store", "._f1.png", "notes.txt", "f1.png~"):
        (tmp_path / name).write_bytes(b"litter")
    (tmp_path / "old.png").mkdir()
    assert [
        f.pixels.item() for f in read_sprite(encode_pictures(picture_files(tmp_path), C16)).frames
    ] == [
        1,
        2,
        3,
        4,
    ]


def test_adding_and_deleting_pictures(tmp_path):
    record = sample(C16, RGB565)
    write_frames(record, tmp_path)
    (tmp_path / "001.png").unlink()
    Image.new("RGB", (1, 1), "red").save(tmp_path / "003.png")
    assert read_sprite(encode_pictures(picture_files(tmp_path), C16)).frames == (
        *record.frames[::2],
        frame([[0xF800]]),
    )


def test_a_blk_is_one_picture_with_tiles_down_each_column(tmp_path):
    record = sample(BLK, RGB565)
    write_frames(record, tmp_path)
    (path,) = picture_files(tmp_path)
    whole = np.asarray(Image.open(path))
    assert whole.shape == (256, 384, 4)
    assert np.array_equal(whole[128:, :128], to_rgba(record.frames[1]))


def test_compiling_goes_by_the_wanted_name(tmp_path):
    record = sample(SpriteKind.S16, RGB565)
    first = tmp_path / write_frames(record, tmp_path)[0]
    assert compile_sprite(tmp_path, "Ball.S16") == encode_sprite(record)
    assert compile_sprite(first, "ball.c16") == encode_sprite(sprite(record.frames[0]))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.wav", "cannot become"), ("a.m16", "not written"), ("a.blk", "not 3 pictures")],
)
def test_compiling_refusals(tmp_path, name, cause):
    write_frames(sample(C16, RGB565), tmp_path)
    with pytest.raises(FormatError, match=cause):
        compile_sprite(tmp_path, name)


def test_frames_are_whole_though_the_system_writes_little_at_a_time(tmp_path, monkeypatch):
    record, write = sample(C16, RGB565), os.write
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda descriptor, content: write(descriptor, content[:9]))
        write_frames(record, tmp_path)
    assert (tmp_path / "000.png").read_bytes() == frame_to_png(record.frames[0])


def test_a_bad_picture_is_named(tmp_path):
    (tmp_path / "007.png").write_bytes(b"<html>")
    with pytest.raises(FormatError, match=r"007\.png: this is not a PNG"):
        encode_pictures(picture_files(tmp_path), C16)


def test_the_limit_covers_the_whole_folder(tmp_path):
    write_frames(sample(C16, RGB565), tmp_path)
    with pytest.raises(LimitError):
        encode_pictures(picture_files(tmp_path), C16, limits=Limits(sprite_pixels=50))
