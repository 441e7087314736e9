import struct
import sys
import tracemalloc
import zipfile
import zlib

import pytest

from cobsmith.addon.load.scan import Found, scan
from cobsmith.limits import Limits
from tests.support.containers import COB1_FILE, PRAY_FILE, block, pray, rcb
from tests.support.zips import marked, zipped, zipped_unflagged


@pytest.fixture
def scanned(tmp_path):
    def results(data, **limits):
        (tmp_path / "download.zip").write_bytes(data)
        return list(scan([tmp_path], Limits(**limits)))

    return results


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_members_are_found_by_content_through_nested_zips(scanned, method):
    inner = zipped({"c1\\Plum.COB": COB1_FILE, "c1/plum.rcb": rcb(), "top.dat": PRAY_FILE}, method)
    files = {"PRAY.txt": "PRAY source", "__MACOSX/._a.agents": "x", "inner.zip": inner}
    found = {f.entry.members: f.addon for f in scanned(zipped(files, method))}
    assert {members: addon and addon.format for members, addon in found.items()} == {
        ("PRAY.txt",): None,
        ("inner.zip", "top.dat"): "pray",
        ("inner.zip", "c1/Plum.COB"): "cob1",
        ("inner.zip", "c1/plum.rcb"): "cob1",
    }
    assert found["inner.zip", "c1/Plum.COB"].agents[0].remover


@pytest.mark.parametrize(
    ("limit", "enough"), [("zip_depth", 2), ("zip_members", 3), ("zip_bytes", 0)]
)
def test_nested_zips_share_the_limits(scanned, limit, enough):
    inner = zipped({"a": bytes(1000), "b": bytes(1000)})
    enough = enough or len(inner) + 2000
    outer = zipped({"inner.zip": inner})
    assert [type(found) for found in scanned(outer, **{limit: enough})] == [Found, Found]
    (refused,) = scanned(outer, **{limit: enough - 1})
    assert f"{limit.replace('_', '-')} limit" in str(refused.error)


def test_one_bad_member_does_not_hide_the_rest(scanned):
    data = zipped({"a.agents": PRAY_FILE.replace(b"Top", b"Bad"), "b.agents": PRAY_FILE}, 0)
    bad, good = scanned(data.replace(b"Bad", b"Hit"))
    assert "the zip is damaged" in str(bad.error)
    assert good.addon.agents


def test_a_zip_cut_anywhere_is_reported(scanned):
    data = zipped({"a.agents": PRAY_FILE})
    for size in range(4, len(data), 7):
        assert "damaged or cut short" in str(scanned(data[:size])[0].error)


def test_a_large_member_reads_the_same(scanned):
    (found,) = scanned(zipped({"a.agents": pray(block("FILE", "a", bytes(34 << 20) + b"end"))}))
    assert found.addon.asset("a").read().endswith(b"\0end")


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_inflates_no_further_than_it_says(scanned, method):
    data = bytearray(zipped({"a.agents": bytes(8 << 20)}, method))
    size_at = data.index(b"PK\x01\x02") + 24
    data[size_at : size_at + 4] = (10).to_bytes(4, "little")
    scanned(zipped({}))  # Imports would count as memory.
    tracemalloc.start()
    (unreadable,) = scanned(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "damaged" in str(unreadable.error)
    assert peak < 6 << 20


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
@pytest.mark.parametrize("content", [b"", b"a", bytes(range(256)) * 5000], ids=len)
def test_bzip2_and_lzma_members_read_whole(scanned, method, content):
    (found,) = scanned(zipped({"notes.bin": content}, method))
    assert found.entry.read() == content


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_that_fails_its_checksum_is_damaged(scanned, method):
    data = bytearray(zipped({"a.agents": PRAY_FILE}, method))
    data[data.index(b"PK\x01\x02") + 16] ^= 1
    assert "does not match its checksum" in str(scanned(data)[0].error)


def test_an_unknown_compression_method_is_named(scanned):
    data = bytearray(zipped({"a.agents": PRAY_FILE}))
    data[data.index(b"PK\x01\x02") + 10] = 98
    assert "compressed with PPMd" in str(scanned(data)[0].error)


def test_a_zip_that_cannot_be_extracted_at_all_is_named_once(scanned):
    (passed,) = scanned(marked(zipped({"a.cob": COB1_FILE, "b.cob": COB1_FILE, "c": ""}), method=9))
    assert passed.is_passed_over
    assert passed.path.endswith("download.zip")


@pytest.mark.skipif(sys.version_info < (3, 14), reason="Zstandard came with Python 3.14")
def test_zstandard_is_read_and_its_damage_is_reported(scanned):
    data = zipped({"a.agents": PRAY_FILE}, zipfile.ZIP_ZSTANDARD)
    assert scanned(data)[0].addon.agents
    (damaged,) = scanned(data.replace(b"\x28\xb5\x2f\xfd", b"junk"))
    assert "the zip is damaged" in str(damaged.error)
    assert not damaged.is_passed_over


def test_a_self_extractor_within_a_zip_is_opened(scanned):
    (found,) = scanned(zipped({"setup.exe": b"MZ\x90\0" + zipped({"a.agents": PRAY_FILE})}))
    assert found.entry.members == ("setup.exe", "a.agents")


def test_a_program_that_only_mentions_a_zips_end_is_a_program(scanned):
    (passed,) = scanned(zipped({"setup.exe": b"MZ\x90\0PK\5\6" + bytes(range(40))}))
    assert "it is a Windows program" in str(passed.error)


def unicode_path(name, stored):
    content = struct.pack("<BI", 1, zlib.crc32(stored)) + name.encode()
    return struct.pack("<HH", 0x7075, len(content)) + content


JAPANESE = "ソフト/表.s16".encode("cp932")


@pytest.mark.parametrize(
    ("stored", "extra", "encoding", "name", "warns"),
    [
        ("café.s16".encode(), b"", None, "café.s16", False),
        ("cafe\u0301.s16".encode(), b"", None, "café.s16", False),
        ("é\\表.s16".encode(), b"", "cp932", "é/表.s16", False),
        (JAPANESE, b"", "cp932", "ソフト/表.s16", False),
        (JAPANESE, b"", None, "â\\âtâg/ò\\.s16", True),
        (JAPANESE, unicode_path("ソフト/表.s16", JAPANESE), None, "ソフト/表.s16", False),
        (b"K\x84se.s16", unicode_path("Old.s16", b"renamed since"), None, "Käse.s16", True),
        (b"toys\\K\x84se.s16", b"", None, "toys/Käse.s16", True),
        (b"caf\x82.s16", b"", "cp932", "café.s16", True),
        (b"\xff\xfe.s16", b"", "cp1252", "ÿþ.s16", False),
    ],
)
def test_names_with_no_flag(scanned, stored, extra, encoding, name, warns):
    (found,) = scanned(zipped_unflagged({stored: b"x"}, extra), zip_encoding=encoding)
    assert found.entry.members == (name,)
    assert bool(found.entry.name_warning) == warns
