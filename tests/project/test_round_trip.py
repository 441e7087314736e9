import gzip
import shutil
import tempfile
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from PIL import Image

import cobsmith
from cobsmith.formats.cob1 import write_cob1
from cobsmith.formats.cob2 import write_cob2
from cobsmith.formats.pray import read_pray, write_pray
from cobsmith.project.compiling import compile_project
from tests.support import strategies
from tests.support.containers import (
    COB1_FILE,
    COB2_FILE,
    PRAY_FILE,
    SPRITE,
    agent,
    block,
    cob1,
    cob1_record,
    pray,
    rcb,
    s16,
    tags,
)
from tests.support.corpus import corpus_files
from tests.support.sprites import blank_c16, s16_file

REAL = corpus_files("pray/**/*", "cob/*", "creatures/*", "messages/*", "sprites/*")


def contents(data):
    if not data.startswith(b"PRAY"):
        return data
    return [(b.id, b.name, b.read()) for b in read_pray(data).blocks]


@pytest.mark.parametrize("raw", [False, True], ids=["png", "raw"])
@pytest.mark.parametrize("path", REAL)
def test_real_files_rebuild_exactly(tmp_path, path, raw):
    project = cobsmith.unpack(path, tmp_path / "project", raw=raw).folder
    assert compile_project(project).addon.to_bytes() == path.read_bytes()
    if (project / ".cobsmith").exists():
        shutil.rmtree(project / ".cobsmith")
        assert contents(compile_project(project).addon.to_bytes()) == contents(path.read_bytes())


@pytest.mark.parametrize(
    ("records", "write"),
    [("pray_files", write_pray), ("cob1_files", write_cob1), ("cob2_files", write_cob2)],
)
def test_generated_files_rebuild_exactly(records, write):
    @settings(max_examples=150)
    @given(getattr(strategies, records))
    def rebuilds(record):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "generated.cob")
            file.write_bytes(write(record))
            project = cobsmith.unpack(file, Path(folder, "project")).folder
            assert compile_project(project).addon.to_bytes() == write(record)

    rebuilds()


def incompressible():
    """Content whose zlib stream is exactly as long as itself."""
    tries = (bytes(range(40)) + b"a" * run for run in range(40))
    return next(content for content in tries if len(zlib.compress(content, 1)) == len(content))


ODD_PRAY = {
    "breaks and quotes": agent(description='Café "au" lait\r\nline\\two\n'),
    "undefined bytes": agent(description=b"\x81\x8d\x8f\x90\x9d"),
    "tag twice": block("DSAG", "a", tags([("n", 1), ("n", 2)], [("n", "x"), ("a", "y")])),
    "bytes after tags": block("DSAG", "a", tags() + b"stray"),
    "bytes after name": block("FILE", b"a.wav\0stray", b"x"),
    "bytes after blocks": agent() + b"FILEcut",
    "stream as long as content": block("FILE", "a", incompressible(), compress=True),
    "files first": block("FILE", "a", b"1") + agent() + block("FILE", "b", b"2") + agent("B"),
    "wrong size": block("FILE", "a", b"123", size=7),
    "name of 128": block("FILE", "n" * 128, b"1"),
    "catalogue in UTF-8": block("FILE", "a.catalogue", 'TAG "é☃"'.encode("utf-8-sig")),
    "not a sprite": block("FILE", "a.c16", b"text"),
    "S16 named C16": block("FILE", "a.c16", SPRITE),
    "odd sprite": block("FILE", "a.s16", SPRITE + b"stray", compress=True),
    "555 spare bit": block("FILE", "a.s16", s16([0x8000, 1], flags=0)),
}
ODD_COB1 = {
    "second width 0": cob1_record(picture=(2, 1, 0, b"\x20\x30")),
    "no picture": cob1_record(picture=(0, 0, 0, b"")),
    "ends after name": cob1_record(description=b""),
    "two spaces": cob1_record(events=["scrp 2 13 10  5,stop,endm"]),
    "bracket without space": cob1_record(events=["scrp 2 13 10 5,anim[123],endm"]),
    "scrp inside install": cob1_record(installs=["inst,stop,endm,scrp 2 1 1 1,stop,endm"]),
}


@pytest.mark.parametrize("blocks", ODD_PRAY.values(), ids=ODD_PRAY)
def test_odd_pray_files_rebuild_exactly(unpacked, blocks):
    assert (unpacked(pray(blocks)) / "cobsmith.toml").is_file()


@pytest.mark.parametrize("record", ODD_COB1.values(), ids=ODD_COB1)
def test_odd_cobs_rebuild_exactly_from_one_command_to_a_line(unpacked, record):
    project = unpacked(cob1(record), "plum.cob")
    assert (project / "scripts/install.cos").read_text().startswith("inst\n")


def test_the_flag_alone_says_that_a_block_is_compressed(unpacked):
    project = unpacked(pray(ODD_PRAY["stream as long as content"]))
    assert (project / "files/a").read_bytes() == incompressible()


def test_stray_utf8_is_shown_as_its_author_meant_it(unpacked):
    project = unpacked(pray(agent(description="Crème ♥".encode())))
    assert "Crème ♥" in (project / "cobsmith.toml").read_text("utf-8")


def test_japanese_is_offered(unpacked):
    data = cob1(cob1_record("すもも".encode("cp932")))
    project = unpacked(data, "plum.cob", "--encoding", "cp932")
    assert "すもも" in (project / "cobsmith.toml").read_text("utf-8")


def test_every_name_gets_its_own_safe_file(unpacked, tmp_path):
    names = ["a.wav", "A.wav", "a.wav ", "../../up", "/root", "a\\b", "c:d", "<e", "COM1", "f.", ""]
    names += ["nul.txt", ".cobsmith", "..", *["same.wav"] * 9]
    project = unpacked(pray(*(block("FILE", name, bytes([n])) for n, name in enumerate(names))))
    files = [p for p in (tmp_path / "work").rglob("*") if p.is_file() and p.parent != project]
    assert len({path.name.lower() for path in files}) == len(names)
    assert (project / "sounds/same.wav").read_bytes() == bytes([len(names) - 1])
    assert all(path.parent.parent == project for path in files)
    assert not [p for p in files if set(p.name) & set("\\:<") or p.name[-1] in ". "]
    assert not {path.name.split(".")[0].lower() for path in files} & {"com1", "nul"}


@pytest.mark.parametrize("wrap", [gzip.compress, zlib.compress])
def test_a_wrapped_cob_rebuilds_without_a_copy_of_itself(unpacked, wrap):
    assert not (unpacked(wrap(COB2_FILE, 9), "fish.cob.gz") / ".cobsmith").exists()


@pytest.mark.parametrize("remover", [rcb(), rcb("Another name") + b"\0"], ids=["usual", "odd"])
def test_a_cob_brings_its_rcb(unpacked, tmp_path, remover):
    (tmp_path / "PLUM.RCB").write_bytes(remover)
    unpacked(COB1_FILE, "plum.cob")
    assert (tmp_path / "again/plum.rcb").read_bytes() == remover


def test_a_sprite_alone_is_a_project(unpacked):
    project = unpacked(s16([0x7C00, 0], flags=0), "red.s16")
    with Image.open(project / "sprites/red.s16/000.png") as picture:
        assert picture.convert("RGBA").getpixel((0, 0)) == (255, 0, 0, 255)


def test_the_c1_picture_is_upright(unpacked):
    project = unpacked(cob1(cob1_record(picture=(1, 2, 1, b"\x30\0"))), "plum.cob")
    with Image.open(project / "previews/Plum.png") as picture:
        assert [picture.convert("RGBA").getpixel((0, y))[3] for y in (0, 1)] == [0, 255]


@pytest.mark.parametrize("spoil", [Path.unlink, lambda p: p.write_bytes(zlib.compress(b"evil"))])
def test_the_cache_never_changes_what_the_game_sees(unpacked, rebuilt, spoil):
    project = unpacked(PRAY_FILE)
    for entry in (project / ".cobsmith").iterdir():
        spoil(entry)
    assert rebuilt(project) != PRAY_FILE
    assert contents(rebuilt(project)) == contents(PRAY_FILE)


def test_unpack_replaces_nothing_unasked_and_keeps_the_users_own_files(run, unpacked, tmp_path):
    project = unpacked(PRAY_FILE)
    (project / "scripts/Top.cos").write_text("mine")
    (project / "sprites/top.s16/001.png").write_text("stale")
    (project / "scripts/notes.txt").write_text("mine")
    assert "--force" in run("unpack", tmp_path / "top.agents", "-o", project, status=2).stderr
    assert (project / "scripts/Top.cos").read_text() == "mine"
    run("unpack", tmp_path / "top.agents", "-o", project, "--force")
    assert (project / "scripts/Top.cos").read_text() != "mine"
    assert (project / "scripts/notes.txt").read_text() == "mine"
    assert not (project / "sprites/top.s16/001.png").exists()


def test_unpack_never_replaces_its_own_input(run, tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/Top.cos").write_bytes(PRAY_FILE)
    run("unpack", tmp_path / "scripts/Top.cos", "-o", tmp_path, "--force", status=2)
    assert (tmp_path / "scripts/Top.cos").read_bytes() == PRAY_FILE


def test_an_s32_is_not_decoded_only_to_be_kept_as_it_is(run, tmp_path):
    vast = s16_file([(0, 16_000, 16_000)], b"\x89PNG", flags=4)
    (tmp_path / "a.agents").write_bytes(pray(block("FILE", "top.s32", vast)))
    assert "but not written" in run("unpack", tmp_path / "a.agents", "-o", tmp_path / "a").stderr


@pytest.mark.parametrize("limit", ["blocks=3", "inflated-bytes=7999"])
def test_sprites_beyond_so_many_frames_or_pixels_stay_in_game_format(unpacked, limit):
    data = pray(*(block("FILE", f"{n}.c16", blank_c16(200, 10)) for n in range(2)))
    if limit.startswith("blocks"):
        data = pray(*(block("FILE", f"{n}.s16", s16_file([(0, 0, 0)] * 2, b"")) for n in range(2)))
    sprites = unpacked(data, "top.agents", "--limit", limit) / "sprites"
    assert [path.is_dir() for path in sorted(sprites.iterdir())] == [True, False]
