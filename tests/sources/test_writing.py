import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cobsmith import codepage
from cobsmith.addon.load.open import new_addon, open_addon
from cobsmith.formats.cob2 import UnknownChunk
from cobsmith.formats.pray import Block, PrayFile, write_pray
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.inputs import compile_source
from cobsmith.sources.writing import write_source
from tests.support.sources import meaning, png

STRING = r'"(?:[^"\\\r\n]|\\[nrt0\\"])*"'
OFFICIAL_LINE = re.compile(
    rf"|#.*|group \S{{4}} {STRING}|inline \S{{4}} {STRING} {STRING}|{STRING} (\d+|(@ )?{STRING})"
)
stored_text = st.binary(max_size=12).map(codepage.decode)


def pray(*blocks, trailing=b""):
    return open_addon(write_pray(PrayFile([Block.create(*block) for block in blocks], trailing)))


def round_trip(addon, folder):
    warnings = write_source(addon, folder)
    assert meaning(compile_source(folder).addon) == meaning(addon)
    return [warning.message for warning in warnings]


def assert_official(source):
    first, *lines = codepage.decode(source.read_bytes()).split("\r\n")
    assert first == '"en-GB"'
    assert [line for line in lines if not OFFICIAL_LINE.fullmatch(line)] == []


def test_pray_source_reads_as_a_person_would_write_it(tmp_path):
    addon = new_addon("ds")
    agent = addon.add_agent("Kite")
    agent.add_script("inst\r\n")
    agent.set_remover("stop")
    agent.add_dependency("kite.wav")
    addon.add_asset("kite.wav", b"RIFF")
    assert round_trip(addon, tmp_path) == []
    assert (tmp_path / "agent.txt").read_text("cp1252").splitlines() == [
        '"en-GB"',
        "",
        'group DSAG "Kite"',
        '"Agent Type" 0',
        '"Dependency Count" 1',
        '"Dependency 1" "kite.wav"',
        '"Dependency Category 1" 1',
        '"Remove script" @ "Kite remove.cos"',
        '"Script Count" 1',
        '"Script 1" @ "Kite.cos"',
        "",
        'inline FILE "kite.wav" "kite.wav"',
    ]


@settings(max_examples=60)
@given(st.dictionaries(stored_text, stored_text), stored_text.filter(lambda name: "\0" not in name))
def test_any_tags_and_names_come_back(tmp_path_factory, strings, name):
    folder = tmp_path_factory.mktemp("source")
    tags = write_tags(TagLists(strings=list(strings.items())))
    assert round_trip(pray(("DSAG", name, tags), ("FILE", name, b"x")), folder) == []
    assert_official(folder / "agent.txt")


def test_stray_utf8_is_not_read_back_as_accents(tmp_path):
    tags = write_tags(TagLists(strings=[("Agent Description", "cafÃ©")]))
    assert round_trip(pray(("DSAG", "Kite", tags)), tmp_path) == []


def test_a_strangers_names_stay_in_the_folder(tmp_path):
    names = ["../up.c16", "/root.c16", "a\\b", "COM1", "", "A.wav", "a.wav", "a.wav ", "agent.txt"]
    (folder := tmp_path / "source").mkdir()
    addon = pray(*(("FILE", name, name.encode()) for name in names))
    assert round_trip(addon, folder) == []
    assert len({path.name.lower() for path in folder.iterdir()}) == len(names) + 1
    assert list(tmp_path.iterdir()) == [folder]


def test_what_pray_source_cannot_hold_is_named(tmp_path):
    tags = write_tags(TagLists([("a", 1), ("a", -2)], trailing=b"x"))
    warnings = write_source(
        pray(("DSAG", "K", tags), ("1 \1.", "odd", b"x"), trailing=b"x"), tmp_path
    )
    causes = ["repeated tag", "after the tags", "no sign", "block is left out", "at the end"]
    assert [cause in w.message for cause, w in zip(causes, warnings, strict=True)] == [True] * 5
    assert dict(compile_source(tmp_path).addon.items[0].tags) == {"a": -2}


def classic(game, **tags):
    addon = new_addon(game)
    agent = addon.add_agent('The "big" café \\')
    agent.set_scripts(["scrp 2 13 200 1,dde: puts [a, *b],endm", "inst,wait 1,endm"])
    agent.set_remover("scrx 2 13 200 1,endm")
    agent.set_preview(png())
    agent.tags.update({"Description": "one\r\ntwo = 2", "Quantity": 3, **tags})
    return addon, agent


def test_a_c1_cob_comes_back(tmp_path):
    addon, agent = classic("c1", **{"Installs Used": 1})
    agent.add_script("wait 2,endm")
    assert round_trip(addon, tmp_path) == []
    assert compile_source(tmp_path).warnings == []


def test_a_c2_cob_comes_back(tmp_path):
    tags = {"Author": "me", "Version": 0, "Expiry Date": "2031-01-02", "Reuse Interval": 9}
    addon, agent = classic("c2", **tags)
    agent.set_dependencies([("stock.wav", None), ("my kite.s16", None)])
    addon.add_asset("my kite.s16", b"sprite")
    addon.add_asset("spare.wav", b"sound")
    assert round_trip(addon, tmp_path) == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda addon, agent: addon.add_agent("Other"), "has 2 agents"),
        (lambda addon, agent: addon.add_asset("../k.wav", b""), 'becomes "_k.wav"'),
        (lambda addon, agent: addon.record.chunks.append(UnknownChunk("what", b"")), "unknown"),
        (lambda addon, agent: agent.tags.update({"Last Used": 5}), "last use"),
        (lambda addon, agent: agent.tags.update({"Expiry Date": "2031-13-1"}), "2031-12-01"),
        (lambda addon, agent: agent.set_scripts(["wait  1,endm"]), "irregularly"),
        (lambda addon, agent: agent.set_dependencies([("k.wav", 0)]), "dependency type"),
    ],
)
def test_what_caos2cob_cannot_hold_is_named_and_the_rest_builds(tmp_path, change, words):
    addon, agent = classic("c2")
    change(addon, agent)
    warnings = write_source(open_addon(addon.to_bytes()), tmp_path)
    assert [words in warning.message for warning in warnings] == [True]
    built = [compile_source(source).addon.agents[0].name for source in tmp_path.glob("*.cos")]
    assert sorted(built) == sorted(each.name for each in addon.agents)
