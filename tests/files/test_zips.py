import tracemalloc
import zipfile

import pytest

from cobsmith.addon.load.scan import Found, scan
from cobsmith.limits import Limits
from tests.support.containers import COB1_FILE, PRAY_FILE, block, pray, rcb
from tests.support.zips import zipped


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
    assert "lacks: compression method 98" in str(scanned(data)[0].error)
