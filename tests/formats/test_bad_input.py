import gzip
import io
import random
import re
import struct
import zipfile
import zlib
from contextlib import suppress

import pytest

import cobsmith
from tests.support.containers import (
    COB1_FILE,
    COB2_FILE,
    PRAY_FILE,
    SOUND,
    agent,
    agnt,
    block,
    cob1,
    cob1_record,
    file_chunk,
    pray,
    tags,
)
from tests.support.corpus import CORPUS, needs_corpus

SAMPLES = {"pray": PRAY_FILE, "cob1": COB1_FILE, "cob2": COB2_FILE}
SAMPLES["gzip"] = gzip.compress(COB2_FILE, mtime=0)


def zipped():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("readme.txt", "Hello")
    return stream.getvalue()


BAD = {
    "cut in a block": (PRAY_FILE[:-20], "cut short"),
    "negative size": (pray(block("FILE", "a", b"", stored_size=-5)), "size -5"),
    "size beyond the file": (pray(block("FILE", "a", b"", stored_size=2**31 - 1)), "cut short"),
    "false tag count": (pray(block("DSAG", "a", struct.pack("<ii", 2**30, 0))), "cannot fit"),
    "false tag length": (
        pray(block("DSAG", "a", tags([("n", 1)]).replace(b"\1\0\0\0n", b"\xff" * 5))),
        "impossible",
    ),
    "inflates past its size": (
        pray(block("FILE", "a", bytes(10**6), compress=True, size=9)),
        "more than the 9 bytes",
    ),
    "inflates short": (pray(block("FILE", "a", b"abc", compress=True, size=9)), "3 bytes, not"),
    "size no stream could give": (
        pray(block("FILE", "a", b"", compress=True, size=10**8)),
        "cannot hold",
    ),
    "corrupt stream": (pray(block("FILE", "a", b"not zlib", flags=1)), "corrupt"),
    "over the block limit": (
        pray(block("FILE", "a", b"", compress=True, size=2**30)),
        "block-bytes limit",
    ),
    "over the total limit": (
        pray(block("FILE", "a", b"", compress=True, size=2**28) * 9),
        "inflated-bytes limit",
    ),
    "huge tag block": (pray(block("DSAG", "a", b"", compress=True, size=2**27)), "tag-bytes limit"),
    "false C1 picture": (cob1(cob1_record(picture=(2**31, 2**31, 0, b""))), "the picture of"),
    "false C1 count": (b"\2\0" + COB1_FILE[2:], "record 2"),
    "UTF-16 in C1": (cob1(cob1_record(description=b"\xff\xfe\xff\1a\0")), "UTF-16"),
    "false C2 chunk": (b"cob2agnt\xff\xff\xff\x7f", "agnt chunk needs"),
    "cut gzip": (SAMPLES["gzip"][:-30], "ends too soon"),
    "web page": (b"\n<!DOCTYPE html><title>404</title>", "HTML page"),
    "zip": (zipped(), "zip archive"),
    "empty": (b"", "empty"),
    "Mac": (b"\0\1\0\xff" + bytes(30), "big-endian"),
    "CR LF to LF": (PRAY_FILE.replace(b"\r\n", b"\n"), "every CR LF into LF"),
    "LF to CR LF": (pray(agent(), agent("B")).replace(b"\n", b"\r\n"), "every LF into CR LF"),
}


@pytest.mark.parametrize(("data", "cause"), BAD.values(), ids=BAD)
def test_bad_input_names_file_and_cause_and_leaves_nothing(run, tmp_path, data, cause):
    (tmp_path / "bad.cob").write_bytes(data)
    result = run("unpack", tmp_path / "bad.cob", "-o", tmp_path / "new" / "out", status=2)
    assert cause in result.stderr
    assert "bad.cob" in result.stderr
    assert "offset" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.cob"]


def parses_back_or_is_refused(data):
    try:
        addon = cobsmith.open(data)
        for asset in addon.assets:
            asset.read()
    except cobsmith.CobsmithError:
        return True
    return addon.to_bytes() == data


@pytest.mark.parametrize("data", SAMPLES.values(), ids=SAMPLES)
def test_a_cut_anywhere_parses_or_raises_our_error(data):
    assert all(parses_back_or_is_refused(data[:size]) for size in range(len(data)))


@pytest.mark.parametrize(
    ("limit", "enough"),
    [("file-bytes", len(PRAY_FILE)), ("block-bytes", len(SOUND)), ("blocks", 4), ("tags", 16)],
)
def test_a_limit_refuses_just_above_it_and_can_be_raised(run, tmp_path, limit, enough):
    (tmp_path / "top.agents").write_bytes(PRAY_FILE)
    result = run("info", tmp_path / "top.agents", "--limit", f"{limit}={enough - 1}", status=2)
    assert int(re.search(f"--limit {limit}=([0-9]+)", result.stderr)[1]) >= enough
    run("info", tmp_path / "top.agents", "--limit", f"{limit}={enough}")


def test_a_wrapper_inflates_only_up_to_the_limit():
    bomb = zlib.compress(b"cob2" + bytes(10**6))
    with pytest.raises(cobsmith.LimitError, match="block-bytes"):
        cobsmith.open(bomb, limits=cobsmith.Limits(block_bytes=1000))


@pytest.mark.parametrize("tail", [b"FILEpartial", bytes(500), b"<p>Hosted for free!</p>\n" * 20])
def test_what_the_game_tolerates_is_kept_with_a_warning(tail):
    addon = cobsmith.open(PRAY_FILE + tail)
    assert addon.to_bytes() == PRAY_FILE + tail
    assert [w.at.offset for w in addon.warnings] == [len(PRAY_FILE)]


def test_blocks_inflate_on_first_use():
    addon = cobsmith.open(pray(agent(), block("FILE", "a", b"not zlib", flags=1)))
    with pytest.raises(cobsmith.FormatError, match="corrupt"):
        addon.asset("a").read()


def salvaged(run, tmp_path, data, name="bad.agents"):
    (tmp_path / name).write_bytes(data)
    result = run("unpack", tmp_path / name, "--salvage", "-o", tmp_path / "out")
    run("build", tmp_path / "out", "-o", tmp_path / "saved")
    return (tmp_path / "saved").read_bytes(), result.stderr


NOISE = random.Random(1).randbytes(900).replace(b"\n", b"")
FIRST, LAST = block("FILE", "first", NOISE), block("FILE", "last", NOISE, compress=True)
NESTED = block("FILE", "inner.agents", pray(block("FILE", "deep", b"abc")))


@pytest.mark.parametrize(
    ("middle", "reported"),
    [
        (block("FILE", "hit", NOISE)[:-100], '"hit"'),
        (block("FILE", "hit", NOISE) + b"xx", '"hit"'),
        (block("FILE", "hit", NOISE, compress=True)[:-9] + bytes(9), '"hit"'),
        (block("DSAG", "hit", NOISE), '"hit"'),
        (b"\xff" * 144 + NOISE, "no readable header"),
    ],
    ids=["shortened", "stretched", "corrupt stream", "corrupt tags", "header destroyed"],
)
def test_salvage_saves_the_blocks_on_both_sides_of_the_damage(run, tmp_path, middle, reported):
    saved, said = salvaged(run, tmp_path, pray(FIRST, middle, NESTED, LAST))
    assert saved == pray(FIRST, NESTED, LAST)
    assert [line for line in said.splitlines() if "lost:" in line and reported in line]


def test_salvage_after_a_cut_and_after_a_text_mode_transfer(run, tmp_path):
    saved, said = salvaged(run, tmp_path, pray(agent(), FIRST, LAST).replace(b"\r\n", b"\n")[:-5])
    assert saved == pray(FIRST)
    assert said.count("lost:") == 2


def test_salvage_of_cobs(run, tmp_path):
    sound = file_chunk("plop.wav", NOISE, 1)
    saved, said = salvaged(run, tmp_path / "", b"cob2" + agnt()[:-9] + sound, "bad.cob")
    assert saved == b"cob2" + sound
    assert "lost:" in said
    (tmp_path / "c1").mkdir()
    saved, _ = salvaged(run, tmp_path / "c1", cob1(cob1_record(), cob1_record())[:-30], "bad.cob")
    assert saved == COB1_FILE


def test_salvage_of_a_cob_after_a_text_mode_transfer(run, tmp_path):
    mangled = (b"cob2" + agnt() + file_chunk("a.wav", SOUND, 1)).replace(b"\n", b"\r\n")
    saved, said = salvaged(run, tmp_path, mangled + file_chunk("b.wav", NOISE, 1), "bad.cob")
    assert saved == b"cob2" + agnt() + file_chunk("b.wav", NOISE, 1)
    assert '"a.wav", offset' in said
    assert "text-mode" in run("info", tmp_path / "bad.cob", status=2).stderr


@pytest.mark.parametrize("padding", [bytes(8000), b"\x1a" * 40])
def test_padding_after_a_c2_cob_is_no_chunk(padding):
    addon = cobsmith.open(COB2_FILE + padding)
    assert (len(addon.assets), len(addon.warnings)) == (2, 1)
    assert addon.to_bytes() == COB2_FILE + padding


def test_salvage_of_nothing_is_an_error(run, tmp_path):
    (tmp_path / "bad.agents").write_bytes(PRAY_FILE[:200])
    result = run("unpack", tmp_path / "bad.agents", "--salvage", "-o", tmp_path / "out", status=2)
    assert "nothing is intact" in result.stderr


@needs_corpus
def test_salvage_of_a_real_file_saves_exactly_the_untouched_blocks(run, tmp_path):
    saved, said = salvaged(run, tmp_path, (CORPUS / "damaged/rubber_ball.agents").read_bytes())
    original = cobsmith.open(CORPUS / "pray/rubber_ball.agents")
    untouched = {a.name: a.read() for a in original.assets if b"\r\n" not in a.read()}
    assert {asset.name: asset.read() for asset in cobsmith.open(saved).assets} == untouched
    assert "text-mode" in said
    assert said.count("lost:") == 4


def test_a_block_of_an_unknown_type_may_be_named_like_a_known_type():
    """Read from four bytes further on, its header looks like that of a `warp` block."""
    data = pray(block("ODD1", "warp portal", tags([("a", 1)])), agent())
    assert [item.name for item in cobsmith.open(data).items] == ["warp portal", "Top"]


@pytest.mark.parametrize(
    "data",
    [
        pray(*[block("FILE", "a.wav", b"not deflate", size=1000, flags=1)] * 11),
        b"cob2" + (b"agnt" + struct.pack("<I", 0x0404)) * 11 + b"\1" * 0x0404,
    ],
    ids=["blocks that fail to inflate", "chunks that overlap"],
)
def test_salvage_counts_the_work_that_damage_takes(run, tmp_path, data):
    (tmp_path / "bad.cob").write_bytes(data)
    flags = ("--salvage", "-o", tmp_path / "out", "--limit", "inflated-bytes=10000")
    assert "inflated-bytes limit" in run("unpack", tmp_path / "bad.cob", *flags, status=2).stderr


def test_salvage_keeps_no_hold_on_its_first_attempt(tmp_path):
    (tmp_path / "bad.cob").write_bytes(gzip.compress(b"cob2agnt\xff\xff\xff\x7f"))
    with pytest.raises(cobsmith.FormatError) as caught:
        cobsmith.unpack(tmp_path / "bad.cob", tmp_path / "out", salvage=True)
    assert caught.value.__context__ is None
    assert caught.traceback[-1].name == "salvage_addon"


@pytest.mark.parametrize("name", ["", "FILE", "a FILE"])
@pytest.mark.parametrize("before", [b"IMSG", b"FILE.txt", b"plain"])
def test_a_block_type_in_text_near_an_empty_unknown_block_is_no_damage(before, name):
    data = pray(block("FILE", "a", before), block("odd!", name, b""), block("FILE", "b", b"x"))
    assert len(cobsmith.open(data).assets) == 3


def test_a_block_type_in_the_name_of_an_unknown_block_is_no_damage():
    data = pray(block("odd!", "IMSG", b"\1\0\0\0", flags=256), b"\0\0")
    assert cobsmith.open(data).to_bytes() == data


# Types, names and contents that look like parts of headers when they are read out of step.
_SCRAPS = [b"FILE", b"DSAG", b"warp", b"a", b"\n", b"\1\0\0\0", bytes(124), bytes(128), bytes(3)]
_SCRAPS += [block("FILE", "a", b"x\n"), block("FILE", "a", b"x" * 9)[:-4], zipped()]


def contrived(chance):
    def scraps(most):
        return b"".join(chance.choices(_SCRAPS, k=chance.randint(0, most)))

    def any_block():
        kind = chance.choice([b"FILE", b"odd!", b"aFIL", b"CHUM", bytes(4), b"\xff\n\0a"])
        name, content = scraps(3)[:128], scraps(3)
        size = chance.choice([len(content), len(content), -1])
        return struct.pack("<4s128siiI", kind, name, len(content), size, 0) + content

    return pray(*(any_block() for _ in range(chance.randint(0, 4))), scraps(1)[:143])


def test_a_valid_file_is_never_called_damaged():
    chance = random.Random(1)
    for _ in range(1500):
        data = contrived(chance)
        assert cobsmith.open(data).to_bytes() == data
        with suppress(cobsmith.LimitError):
            cobsmith.open(data, limits=cobsmith.Limits(blocks=1))


def test_a_valid_file_is_checked_and_rebuilt_however_contrived(tmp_path):
    chance = random.Random(2)
    for number in range(40):
        file = tmp_path / f"{number}.agents"
        file.write_bytes(contrived(chance))
        built = cobsmith.build(cobsmith.unpack(file, tmp_path / str(number)).folder)
        assert built.path.read_bytes() == file.read_bytes()
        report = cobsmith.check(file, select="damaged-file")
        assert (report.addons, report.findings) == (1, [])


def test_a_block_that_no_game_reads_need_not_hold_tags():
    addon = cobsmith.open(pray(block("CHUM", "list", b"anne, bob")))
    assert addon.asset("list").read() == b"anne, bob"
    assert ["usually holds tags" in warning.message for warning in addon.warnings] == [True]
