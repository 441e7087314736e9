from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from cobsmith.formats.sprites.codec import encode_sprite, read_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from tests.support.sprites import (
    PALETTE,
    RGB555,
    RGB565,
    WRITABLE,
    empty_frame,
    frame,
    noise,
    sample,
    sprite,
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def put(name, record):
    Path(name).write_bytes(encode_sprite(record))


def get(name):
    return read_sprite(Path(name).read_bytes())


@pytest.mark.parametrize(("kind", "pixel_format"), WRITABLE)
@pytest.mark.parametrize("between", ["frames", "sheet.png"])
def test_there_and_back_loses_nothing(run, kind, pixel_format, between):
    put(f"a.{kind}", sample(kind, pixel_format))
    run("convert", f"a.{kind}", between)
    result = run("convert", between, f"b.{kind}", *["--pixels", "555"] * (pixel_format is RGB555))
    assert get(f"b.{kind}") == sample(kind, pixel_format)
    assert "warning" not in result.stderr


def test_a_slash_asks_for_a_folder_whatever_its_name(run):
    put("a.c16", sprite(noise(3, 3)))
    run("convert", "a.c16", "v1.2/")
    run("convert", "a.c16", "b.c16/")
    assert Path("v1.2/000.png").read_bytes() == Path("b.c16/000.png").read_bytes()


def test_taking_a_picture_for_a_sheet_is_said_unless_it_was_asked_for(run):
    put("a.c16", sprite(noise(3, 3), noise(4, 4)))
    run("convert", "a.c16", "a.png")
    note = run("convert", "a.png", "b.c16").stderr
    assert "cut into 2 frames" in note
    assert "--no-sheet" in note
    assert run("convert", "a.png", "c.c16", "--sheet").stderr == ""
    assert run("convert", "a.png", "d.c16", "--no-sheet").stderr == ""


def test_555_stays_555_unless_asked(run):
    put("a.s16", sprite(frame([[0x7C00] * 3] * 3, RGB555), kind=SpriteKind.S16))
    assert run("convert", "a.s16", "b.c16").stdout == "Wrote b.c16 (C16, 555, 1 frame)\n"
    run("convert", "a.s16", "c.c16", "--pixels", "565")
    assert get("c.c16") == sprite(frame([[0xF800] * 3] * 3))


def test_a_gif_keeps_repeats_transparency_and_black(run):
    first, blank = frame(noise(9, 9).pixels, black=np.eye(9)), empty_frame(9, 9)
    record = sprite(first, first, blank, noise(9, 9, seed=1), frame(np.full((9, 9), 7)), first)
    put("a.c16", record)
    assert run("convert", "a.c16", "a.gif").stderr == ""
    run("convert", "a.gif", "b.c16")
    assert get("b.c16") == record


def test_a_gif_says_what_it_loses(run):
    put("a.c16", sprite(noise(40, 30), empty_frame()))
    warnings = run("convert", "a.c16", "a.gif").stderr
    assert "1 frame had to be reduced" in warnings and "is 40 x 30" in warnings
    run("convert", "a.gif", "b.c16")
    assert np.array_equal(get("b.c16").frames[0].opaque, noise(40, 30).opaque)


def test_a_sheet_wraps_and_avoids_the_colours_of_its_frames(run):
    frames = [frame(np.full((3 + n, 300), 100), PALETTE) for n in range(5)]
    put("a.spr", sprite(*frames, kind=SpriteKind.SPR))
    run("convert", "a.spr", "a.png")
    with Image.open("a.png") as sheet:
        assert sheet.width == 615
    run("convert", "a.png", "b.spr")
    assert get("b.spr") == get("a.spr")


def test_another_tools_sheet_has_black_for_transparent(run):
    sheet = Image.new("RGB", (30, 14), (112, 164, 236))
    sheet.paste("black", (5, 5, 9, 9))
    sheet.paste("red", (14, 5, 17, 8))
    sheet.save("a.png")
    run("convert", "a.png", "a.c16")
    assert get("a.c16").frames == (empty_frame(4, 4), frame([[0xF800] * 3] * 3))
    run("convert", "a.png", "b.c16", "--no-sheet")
    assert [f.width for f in get("b.c16").frames] == [30]


@pytest.mark.parametrize("ground", ["white", (0, 0, 0, 0)])
def test_a_drawing_is_a_sheet_only_on_request(run, ground):
    drawing = Image.new("RGBA", (50, 30), ground)
    for left in (6, 26):
        ImageDraw.Draw(drawing).ellipse((left, 6, left + 10, 16), "red")
    drawing.save("a.png")
    assert "1 frame" in run("convert", "a.png", "a.c16").stdout
    run("convert", "a.png", "b.c16", "--sheet")
    assert [(f.width, f.opaque[0, 0]) for f in get("b.c16").frames] == [(11, False)] * 2


def test_a_classic_background_is_one_picture(run):
    tiles = [frame(np.full((150, 144), 11 + n % 200), PALETTE) for n in range(464)]
    put("back.spr", sprite(*tiles, kind=SpriteKind.SPR))
    run("convert", "back.spr", "back.png")
    with Image.open("back.png") as image:
        assert (image.size, image.getpixel((144, 150))) == ((8352, 1200), 20)
    run("convert", "back.png", "again.spr")
    assert get("again.spr") == get("back.spr")


@pytest.mark.parametrize(
    ("target", "warning"),
    [
        ("a.c16", "1 partly transparent pixel"),
        ("a.c16", "frames under 3 x 3"),
        ("a.s16", "1 black pixel became nearly black"),
        ("a.spr", "2 pixels took the nearest match in the Creatures 1 palette"),
        ("a.blk", "1 transparent pixel became black"),
        ("a.blk", "padded with black to 128 x 128"),
    ],
)
def test_losses_are_reported(run, target, warning):
    pixels = [[[0, 0, 0, 255], [0, 255, 99, 200], [0, 0, 0, 0]]]
    Image.fromarray(np.array(pixels, np.uint8)).save("a.png")
    assert warning in run("convert", "a.png", target).stderr


def test_a_c16_never_gets_a_frame_of_no_height(run):
    put("a.spr", sprite(empty_frame(pixel_format=PALETTE), kind=SpriteKind.SPR))
    assert "1 empty frame" in run("convert", "a.spr", "a.c16").stderr
    assert get("a.c16").frames == (frame([[0]]),)


def test_nothing_is_replaced_without_force(run):
    put("a.c16", sample(SpriteKind.C16, RGB565))
    Path("b.s16").write_bytes(b"mine")
    assert "--force" in run("convert", "a.c16", "b.s16", status=2).stderr
    assert Path("b.s16").read_bytes() == b"mine"
    run("convert", "a.c16", "b.s16", "--force")
    assert len(get("b.s16").frames) == 3


def test_force_leaves_no_stale_frames_and_spares_other_files(run):
    put("long.c16", sample(SpriteKind.C16, RGB565))
    put("short.c16", sprite(noise(3, 3)))
    run("convert", "long.c16", "frames")
    Path("frames/sketch.png").write_bytes(b"mine")
    run("convert", "short.c16", "frames", status=2)
    run("convert", "short.c16", "frames", "--force")
    assert sorted(p.name for p in Path("frames").iterdir()) == ["000.png", "sketch.png"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cut.c16", "new/frames"], "cut.c16, frame 2, offset"),
        (["good.c16", "new/a.blk"], "one picture, not 3"),
        (["good.c16", "a.tiff"], "cannot write .tiff"),
        (["good.c16", "a.s32"], "read but not written"),
        (["good.c16", "a.spr", "--pixels", "555"], "palette pixels, not 555"),
        (["good.c16", "a.png", "--pixels", "555"], "leave out the pixel format"),
        (["good.c16", "a.png", "--limit", "sprite-pixels=100"], "pixels in the sheet"),
        (["toy.agents", "a.png"], "cobsmith unpack"),
        (["page.html", "a.png"], "neither a sprite file nor a picture"),
        (["none.c16", "a.png"], "no frames"),
        (["empty", "a.c16"], "no pictures"),
        (["missing.c16", "a.png"], "missing.c16"),
    ],
)
def test_failures_say_why_and_leave_nothing(run, here, arguments, cause):
    put("good.c16", sample(SpriteKind.C16, RGB565))
    Path("cut.c16").write_bytes(Path("good.c16").read_bytes()[:-9])
    Path("none.c16").write_bytes(b"\3\0\0\0\0\0")
    Path("toy.agents").write_bytes(b"PRAY")
    Path("page.html").write_bytes(b"<html>")
    Path("empty").mkdir()
    before = set(here.rglob("*"))
    assert cause in run("convert", *arguments, status=2).stderr
    assert set(here.rglob("*")) == before
