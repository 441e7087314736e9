import gzip
import zlib

import pytest
from hypothesis import given

import cobsmith
from cobsmith.formats.cob1 import Cob1File, Cob1Record, read_cob1, write_cob1
from cobsmith.formats.cob2 import (
    AgentChunk,
    AuthorChunk,
    ChunkDependency,
    Cob2File,
    FileChunk,
    UnknownChunk,
    read_cob2,
    write_cob2,
)
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.formats.pray import Block, PrayFile, read_pray, write_pray
from cobsmith.formats.tags import TagLists, read_tags, write_tags
from tests.support import containers as layouts
from tests.support import strategies
from tests.support.containers import agnt, auth, block, chunk, cob1, cob1_record, file_chunk, pray
from tests.support.corpus import corpus_files

CODECS = {
    PrayFile: (read_pray, write_pray),
    TagLists: (read_tags, write_tags),
    Cob1File: (read_cob1, write_cob1),
    Cob2File: (read_cob2, write_cob2),
}
NO_PICTURE = (0, 0, 0, b"")
BARE = cob1_record("", (), (), NO_PICTURE)

CASES = {
    "empty pray": (PrayFile(), b"PRAY"),
    "plain block": (PrayFile([Block("FILE", "a", b"xy", 2)]), pray(block("FILE", "a", b"xy"))),
    "odd block": (
        PrayFile([Block("odd!", "a ", b"xy", 9, 0x10, b"\0z")], b"FIL"),
        pray(block("odd!", b"a \0z", b"xy", size=9, flags=0x10), b"FIL"),
    ),
    "unterminated name": (
        PrayFile([Block("FILE", "n" * 128, b"", 0, 0, b"")]),
        pray(block("FILE", "n" * 128, b"")),
    ),
    "tags": (
        TagLists([("b", -1), ("b", 2)], [("b", "€\x81")], b"!"),
        layouts.tags([("b", -1), ("b", 2)], [("b", b"\x80\x81")]) + b"!",
    ),
    "every C1 field": (
        Cob1File(
            [
                Cob1Record(
                    *("Plum", "Ripe", 7, RawDate(1999, 12, 31), 1, 2, ["e"], ["i", "j"]),
                    picture=Thumbnail(1, 2, b"TB"),
                )
            ]
        ),
        cob1(cob1_record("Plum", "e", "ij", (1, 2, 1, b"BT"), b"\4Ripe", 7, (12, 31, 1999), 1, 2)),
    ),
    "two C1 records": (Cob1File([Cob1Record()] * 2, b"\0"), cob1(BARE, BARE) + b"\0"),
    "ends after name": (Cob1File([Cob1Record(description=None)]), cob1(BARE[:-1])),
    "255 needs two bytes": (
        Cob1File([Cob1Record(description="x" * 255)]),
        cob1(BARE[:-1] + b"\xff\xff\0" + b"x" * 255),
    ),
    "65534 needs four": (
        Cob1File([Cob1Record(description="x" * 65534)]),
        cob1(BARE[:-1] + b"\xff\xff\xff\xfe\xff\0\0" + b"x" * 65534),
    ),
    "needlessly wide": (
        Cob1File([Cob1Record(description="x", wide_lengths={"description": 2})]),
        cob1(BARE[:-1] + b"\xff\1\0x"),
    ),
    "every C2 chunk": (
        Cob2File(
            [
                AgentChunk(
                    *("Fish", "It swims.", 0xFFFF, 1000, 60, RawDate(2099, 12, 31)),
                    "inst,new: simp fish 1 0 500 0,setv cls2 2 20 900,endm",
                    "endm",
                    ["scrp 2 20 900 9,snde plop,endm"],
                    [ChunkDependency(0, "fish.s16"), ChunkDependency(1, "plop.wav")],
                    Thumbnail(2, 1, b"\0\xf8\0\0"),
                ),
                UnknownChunk("xtra", b"?"),
                FileChunk("plop.wav", 1, b"x"),
                AuthorChunk("Us", "us@example.org", "", "Hi", RawDate(1999, 3, 2), 1, 4),
                UnknownChunk("auth", b"cut"),
            ],
            b"ag",
        ),
        b"".join(
            [
                b"cob2" + agnt() + chunk("xtra", b"?") + file_chunk("plop.wav", b"x", 1),
                auth() + chunk("auth", b"cut") + b"ag",
            ]
        ),
    ),
}


@pytest.mark.parametrize(("record", "data"), CASES.values(), ids=CASES)
def test_a_record_and_its_bytes_give_each_other(record, data):
    read, write = CODECS[type(record)]
    assert read(data) == record
    assert write(record) == data


@pytest.mark.parametrize("records", ["pray_files", "tag_lists", "cob1_files", "cob2_files"])
def test_generated_records_survive(records):
    @given(getattr(strategies, records))
    def survives(record):
        read, write = CODECS[type(record)]
        assert read(write(record)) == record

    survives()


@pytest.mark.parametrize("wrap", [gzip.compress, zlib.compress])
def test_a_wrapper_is_kept_and_follows_an_edit(wrap):
    wrapped = wrap(layouts.COB2_FILE, 1) + b"\0\0"
    addon = cobsmith.open(wrapped)
    assert addon.to_bytes() == wrapped
    addon.agents[0].description = "It floats"
    expected = layouts.COB2_FILE.replace(b"It swims.", b"It floats")
    assert zlib.decompressobj(47).decompress(addon.to_bytes()) == expected


@pytest.mark.parametrize("path", corpus_files("pray/**/*", "cob/*", "creatures/*", "messages/*"))
def test_real_files_come_back_unchanged(path):
    addon = cobsmith.open(path)
    assert addon.to_bytes() == path.read_bytes()
    assert addon.warnings == []
    assert all(len(asset.read()) == asset.size for asset in addon.assets)
