import shutil

import pytest
from PIL import Image

import cobsmith
from cobsmith.formats.pray import read_pray
from cobsmith.formats.sprites.codec import read_sprite
from tests.support.containers import COB1_FILE, COB2_FILE, PRAY_FILE, SPRITE, s16


def edit(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def changed_blocks(data):
    pairs = zip(read_pray(PRAY_FILE).blocks, read_pray(data).blocks, strict=True)
    return {new.name: (old.read(), new.read()) for old, new in pairs if old != new}


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("scripts/Top.cos", "0 50", "0 99"), ("cobsmith.toml", "It spins.", "It hums.!")],
)
def test_editing_a_script_or_tag_changes_only_that(unpacked, rebuilt, file, old, new):
    project = unpacked(PRAY_FILE)
    edit(project / file, old, new)
    ((name, (before, after)),) = changed_blocks(rebuilt(project)).items()
    assert (name, after) == ("Top", before.replace(old.encode(), new.encode()))


def test_editing_a_pixel_changes_only_that(unpacked, rebuilt):
    project = unpacked(PRAY_FILE)
    with Image.open(frame := project / "sprites/top.s16/000.png") as picture:
        edited = picture.convert("RGBA")
    edited.putpixel((1, 1), (255, 255, 255, 255))
    edited.save(frame)
    expected = s16([0, 0xF800], [0x07E0, 0xFFFF])
    assert changed_blocks(rebuilt(project)) == {"top.s16": (SPRITE, expected)}


def test_pngs_are_frames(unpacked, rebuilt):
    project = unpacked(PRAY_FILE)
    Image.new("RGB", (3, 1), "red").save(project / "sprites/top.s16/001.png")

    def widths():
        sprite = read_sprite(cobsmith.open(rebuilt(project)).asset("top.s16").read())
        return [frame.width for frame in sprite.frames]

    assert widths() == [2, 3]
    (project / "sprites/top.s16/000.png").unlink()
    assert widths() == [3]


@pytest.mark.parametrize(
    ("data", "file", "old", "new"),
    [
        (COB1_FILE, "scripts/2 6 200 5.cos", "drop", "plop"),
        (COB1_FILE, "cobsmith.toml", 'name = "Plum"', 'name = "Pear"'),
        (COB2_FILE, "scripts/install.cos", "0 500", "0 600"),
        (COB2_FILE, "cobsmith.toml", "It swims.", "It sinks."),
    ],
)
def test_editing_a_cob_changes_only_that(unpacked, rebuilt, data, file, old, new):
    project = unpacked(data, "thing.cob")
    edit(project / file, old, new)
    old, new = (text.removeprefix("name = ").strip('"').encode() for text in (old, new))
    assert rebuilt(project) == data.replace(old, new)


def test_counts_and_categories_follow_the_lists(unpacked, rebuilt):
    project = unpacked(PRAY_FILE)
    edit(project / "cobsmith.toml", '["whir.wav"]', '["whir.wav", "top.s16"]')
    tags = cobsmith.open(rebuilt(project)).agent("Top").tags
    assert (tags["Dependency Count"], tags["Dependency Category 2"]) == (2, 2)


def test_a_file_that_is_not_listed_draws_a_warning(run, unpacked):
    project = unpacked(PRAY_FILE)
    shutil.copy(project / "sounds/whir.wav", project / "sounds/bang.wav")
    assert "sounds/bang.wav is not packed" in run("build", project).stderr
