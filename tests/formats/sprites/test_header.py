import struct
import subprocess
import sys

import pytest

from cobsmith.errors import FormatError
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.header import is_sprite, read_header
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.spans import Span
from tests.support.sprites import WRITABLE, sample


@pytest.mark.parametrize(("kind", "pixel_format"), WRITABLE)
@pytest.mark.parametrize("name", ["", "a.C16", "a.blk", "a.s16", "a.spr"])
def test_content_decides_the_kind(kind, pixel_format, name):
    record = sample(kind, pixel_format)
    data = encode_sprite(record)
    header = read_header(Span(b"??" + data, 2, len(data)), name)
    assert (header.kind, header.pixel_format, header.grid) == (kind, pixel_format, record.grid)
    assert [(f.width, f.height) for f in header.frames] == [
        (f.width, f.height) for f in record.frames
    ]


@pytest.mark.parametrize(("kind", "pixel_format"), WRITABLE)
def test_unknown_bytes_must_fit_exactly(kind, pixel_format):
    data = encode_sprite(sample(kind, pixel_format))
    assert is_sprite(data)
    assert not is_sprite(data + b"more")
    assert is_sprite(data + b"more", f"a.{kind}")
    assert not is_sprite(data[:-5], f"a.{kind}")


@pytest.mark.parametrize(
    "data",
    [b"", bytes(6), bytes(500), b"PRAY", b"<html>" * 9, struct.pack("<HH", 1, 10) + bytes(40)],
    ids=["empty", "no frames", "zeros", "pray", "html", "a C1 COB with quantity 10"],
)
def test_other_files_are_not_sprites(data):
    assert not is_sprite(data)


def test_an_spr_with_a_corrupt_table_needs_its_name():
    data = struct.pack("<HIHHB", 1, 777, 1, 1, 42)
    assert read_header(data, "BACK.SPR").frames == ((10, 1, 1),)
    with pytest.raises(FormatError, match="not a sprite file"):
        read_header(data)


def test_kinds_from_names():
    assert SpriteKind.from_name("My.Ball.C16") is SpriteKind.C16
    assert SpriteKind.from_name("c16") is SpriteKind.from_name("ball.wav") is None


def test_headers_are_read_without_numpy():
    code = "import sys, cobsmith.formats.sprites.header; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
