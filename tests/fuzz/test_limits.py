"""Every limit, wherever a file can meet it: refused just above, and taken exactly at it."""

import gzip
import re
import zipfile
from dataclasses import fields
from io import BytesIO
from typing import NamedTuple

import pytest

from cobsmith.limits import Limits
from tests.support import containers as layouts
from tests.support.containers import agent, block, pray, tags
from tests.support.sources import png, put
from tests.support.sprites import blank_c16


class Case(NamedTuple):
    limit: str
    enough: int
    command: str
    files: dict[str, bytes | str]
    """The command is given the first."""


def zipped(files):
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def scripted(script):
    return pray(block("DSAG", "Top", tags([], [("Script 1", script)])))


def packed(*contents, name="top.c16"):
    return {"a.agents": pray(*(block("FILE", name, content) for content in contents))}


TAGS = tags([("Agent Type", 0)])
TWO_TAG_BLOCKS = pray(block("MESG", "a", TAGS), block("MESG", "b", TAGS))
TWO_RECORDS = layouts.cob1(layouts.cob1_record(), layouts.cob1_record())
TWO_AGENTS = b"cob2" + layouts.agnt() * 2
SIZE_OF_TWO_AGENTS = 2 * len(layouts.agnt()[8:])
INNER = zipped({"a.cob": layouts.COB1_FILE, "b.txt": b""})
NESTED = {"a.zip": zipped({"inner.zip": INNER})}
CATALOGUE = b'TAG "a" "b"'
SOURCE = '"en-GB" inline FILE "a" "b.wav" inline FILE "c" "b.wav"'
BUILT = {"a.txt": SOURCE, "b.wav": bytes(100)}
PROJECT = {"cobsmith.toml": 'format = "pray"', "sprites/a.c16/0.png": png(size=(200, 150))}
BACKGROUND = {"cobsmith.toml": 'format = "pray"', "sprites/a.blk.png": png(size=(1, 65_536))}
BLOCKS = "loop " * 3 + "ever " * 3

CASES = {
    "a file in a zip": Case(
        "file-bytes", 1024, "check", {"a.zip": zipped({"a.wav": layouts.SOUND})}
    ),
    "a chunk": Case(
        "block-bytes", 100, "info", {"a.cob": b"cob2" + layouts.chunk("odd1", bytes(100))}
    ),
    "an inlined file": Case("block-bytes", 100, "build", BUILT),
    "a thin picture": Case("sprite-pixels", 128 * 65_536, "build", BACKGROUND),
    "rows with no width": Case("block-bytes", 16 * 50, "info", {"a.c16": blank_c16(0, 50)}),
    "all blocks": Case("inflated-bytes", 200, "info", packed(bytes(100), bytes(100))),
    "all built blocks": Case("inflated-bytes", 200, "build", BUILT),
    "records": Case("blocks", 2, "info", {"a.cob": TWO_RECORDS}),
    "chunks": Case("blocks", 4, "info", {"a.cob": layouts.COB2_FILE}),
    "built blocks": Case("blocks", 2, "build", BUILT),
    "tag blocks": Case("tag-bytes", 2 * len(TAGS), "info", {"a.agents": TWO_TAG_BLOCKS}),
    "a C1 COB": Case("tag-bytes", len(TWO_RECORDS), "info", {"a.cob": TWO_RECORDS}),
    "C2 agents": Case("tag-bytes", SIZE_OF_TWO_AGENTS, "info", {"a.cob": TWO_AGENTS}),
    "a compressed COB": Case(
        "block-bytes", len(layouts.COB2_FILE), "info", {"a.cob": gzip.compress(layouts.COB2_FILE)}
    ),
    "C1 scripts": Case("tags", 4, "info", {"a.cob": TWO_RECORDS}),
    "C2 scripts and dependencies": Case("tags", 6, "info", {"a.cob": TWO_AGENTS}),
    "a script": Case("text-bytes", 4, "check", {"a.agents": scripted("inst")}),
    "two agents' scripts": Case(
        "text-bytes", 2 * (len(layouts.SCRIPT) + 44), "check", {"a.agents": pray(agent(), agent())}
    ),
    "catalogues": Case("text-bytes", 22, "check", packed(CATALOGUE, CATALOGUE, name="a.catalogue")),
    "a loose script": Case("text-bytes", 4, "check", {"a.zip": zipped({"a.cos": "inst"})}),
    "a loose catalogue": Case("text-bytes", 11, "check", {"a.catalogue": CATALOGUE}),
    "a source": Case("tag-bytes", len(SOURCE), "build", BUILT),
    "a sprite": Case("sprite-pixels", 1000, "info", {"a.c16": blank_c16(100, 10)}),
    "a picture": Case("sprite-pixels", 30_000, "build", PROJECT),
    "zips in zips": Case("zip-depth", 2, "info", NESTED),
    "nested sizes": Case("zip-bytes", len(INNER) + len(layouts.COB1_FILE), "info", NESTED),
    "nested members": Case("zip-members", 3, "info", NESTED),
    "blocks of CAOS": Case("caos-depth", 3, "check", {"a.cos": BLOCKS}),
    "an expression": Case("caos-depth", 3, "check", {"a.cos": "wait rand rand rand 1 2 3 4"}),
}


def test_every_limit_has_a_case():
    names = {field.name.replace("_", "-") for field in fields(Limits) if field.type is int}
    assert {case.limit for case in CASES.values()} == names


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_limit_refuses_just_above_it(run, tmp_path, monkeypatch, case):
    path = put(tmp_path / "in", case.files)
    monkeypatch.chdir(tmp_path)
    before = set(tmp_path.rglob("*"))
    # To `check`, a file that cannot be read is an error, and one too long to check is a warning.
    status = 2 if case.command != "check" else 0 if case.limit == "text-bytes" else 1
    result = run(case.command, path, f"--limit={case.limit}={case.enough - 1}", status=status)
    assert int(re.search(f"--limit {case.limit}=([0-9]+)", result.output)[1]) >= case.enough
    assert set(tmp_path.rglob("*")) == before
    result = run(case.command, path, f"--limit={case.limit}={case.enough}", status=None)
    assert result.exit_code < 2
    assert "--limit" not in result.output


@pytest.mark.parametrize("data", [layouts.PRAY_FILE, layouts.COB1_FILE, layouts.COB2_FILE])
def test_scripts_too_long_to_check_are_still_listed_unpacked_and_built(run, tmp_path, data):
    path, limit = put(tmp_path, {"a.cob": data}), "--limit=text-bytes=10"
    run("info", path, limit)
    run("library", "add", path, limit)
    run("unpack", path, "-o", tmp_path / "project", limit)
    assert (
        "text-bytes" in run("build", tmp_path / "project", "-o", tmp_path / "b.cob", limit).stderr
    )
    assert (tmp_path / "b.cob").read_bytes() == data
