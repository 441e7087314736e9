import io
from datetime import date

import pytest
from PIL import Image

import cobsmith
from cobsmith.addon.load.scan import Found, scan
from cobsmith.addon.preview import preview_frames
from cobsmith.caos.analysis.quick_scan import created_classifiers
from cobsmith.examples.creature import example_creature
from tests.support.containers import (
    COB1_FILE,
    COB2_FILE,
    PRAY_FILE,
    SOUND,
    SPRITE,
    agent,
    block,
    cob1,
    cob1_record,
    pray,
    rcb,
    tags,
)
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.sprites import blank_c16


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (PRAY_FILE, ("pray", "Top", "ds", (2, 21, 900, 1), ["whir.wav"])),
        (COB1_FILE, ("cob1", "Plum", "c1", (2, 6, 200, 5), [])),
        (COB2_FILE, ("cob2", "Fish", "c2", (2, 20, 900, 9), ["fish.s16", "plop.wav"])),
    ],
)
def test_a_path_bytes_or_a_stream_opens_by_content(tmp_path, data, expected):
    (tmp_path / "misnamed.txt").write_bytes(data)
    for source in (data, bytearray(data), io.BytesIO(data), str(tmp_path / "misnamed.txt")):
        addon = cobsmith.open(source)
        first = addon.agents[0]
        needs = [dependency.name for dependency in first.dependencies]
        assert (addon.format, first.name, first.game, *first.events, needs) == expected


def test_an_edit_changes_only_its_own_block():
    addon = cobsmith.open(PRAY_FILE)
    addon.agent("Top").tags["Agent Description"] = "It spins."
    assert addon.to_bytes() == PRAY_FILE
    addon.agent("Top C3").description = "New"
    addon.asset("top.s16").replace(b"other")
    assert addon.to_bytes() == pray(
        agent(compress=True),
        agent("Top C3", "New", "AGNT"),
        block("FILE", "top.s16", b"other"),
        block("FILE", "whir.wav", SOUND, compress=True),
    )


def test_the_last_of_a_name_is_the_effective_one():
    copies = [block("FILE", "a.wav", bytes([n])) for n in range(9)]
    twice = block("DSAG", "A", tags([("n", 1), ("n", 2)]))
    addon = cobsmith.open(pray(twice, *copies))
    assert (addon.agents[0].tags["n"], addon.asset("a.wav").read()) == (2, b"\x08")
    addon.agents[0].tags["n"] = 3
    assert addon.to_bytes() == pray(block("DSAG", "A", tags([("n", 1), ("n", 3)])), *copies)


def test_an_unknown_block_is_tags_only_if_it_parses_exactly():
    addon = cobsmith.open(pray(block("NEWS", "a", tags()), block("NEWS", "b", tags() + b"!")))
    assert ([i.name for i in addon.items], [a.name for a in addon.assets]) == (["a"], ["b"])


@pytest.mark.parametrize("game", ["c1", "c2", "c3", "ds"])
def test_an_addon_from_nothing(tmp_path, game):
    picture = io.BytesIO()
    Image.new("RGB", (5, 3), "red").save(picture, "PNG")
    addon = cobsmith.new(game)
    plum = addon.add_agent("Plum")
    plum.description = "Ripe"
    plum.add_script("scrp 2 6 200 5\n  stop\nendm\n")
    plum.set_remover("scrx 2 6 200 5")
    plum.set_preview(picture.getvalue())
    plum.add_dependency(addon.add_asset("drop.wav", SOUND).name)
    written = addon.save(tmp_path / "plum.x")

    (again,) = cobsmith.open(tmp_path / "plum.x").agents
    assert (again.game, again.description, again.events) == (game, "Ripe", ((2, 6, 200, 5),))
    assert again.remover.text == "scrx 2 6 200 5"
    assert [(frame.width, frame.height) for frame in preview_frames(again)] == [(5, 3)]
    if game == "c1":
        assert [path.name for path in written] == ["plum.x", "plum.rcb", "drop.wav"]
    else:
        assert again.addon.asset(again.dependencies[0].name).read() == SOUND


def test_what_cannot_be_stored_is_refused_at_once():
    addon = cobsmith.open(PRAY_FILE)
    with pytest.raises(cobsmith.FormatError, match="140 characters"):
        addon.add_asset("n" * 140, b"")
    with pytest.raises(cobsmith.FormatError, match="☃"):
        addon.agents[0].description = "☃"
    with pytest.raises(cobsmith.CobsmithError, match=r'did you mean "top\.s16"'):
        addon.asset("Top.s16")
    with pytest.raises(cobsmith.FormatError, match='did you mean "Quantity"'):
        cobsmith.open(COB1_FILE).agents[0].tags["Quantiy"] = 1
    assert addon.to_bytes() == PRAY_FILE


def test_a_large_file_can_be_saved_over_itself_but_not_read_after_a_change(tmp_path):
    path, large = tmp_path / "large.agents", SOUND * 5000
    path.write_bytes(pray(agent(), block("FILE", "a.wav", large)))
    addon, other = cobsmith.open(path), cobsmith.open(path)
    addon.agents[0].description = "A longer description"
    with pytest.raises(cobsmith.OverwriteError):
        addon.save(path)
    addon.save(path, force=True)
    assert addon.asset("a.wav").read() == cobsmith.open(path).asset("a.wav").read() == large
    with pytest.raises(cobsmith.CobsmithError, match="changed while"):
        other.asset("a.wav").read()


@pytest.mark.parametrize(
    ("month_day_year", "last_day"),
    [((0, 0, 0), None), ((13, 0, 98), date(1998, 12, 1)), ((6, 31, 2000), date(2000, 7, 1))],
)
def test_expiry_is_read_as_the_injector_reads_it(month_day_year, last_day):
    (plum,) = cobsmith.open(cob1(cob1_record(expiry=month_day_year))).agents
    assert plum.supply.expires == last_day


@pytest.mark.parametrize(("used", "sprinkle", "sent"), [(0, 0, "ec"), (7, 0, "ea"), (0, 1, "eabc")])
def test_sprinkle_chooses_the_install_scripts(used, sprinkle, sent):
    record = cob1_record(events="e", installs="abc", used=used, sprinkle=sprinkle)
    assert "".join(s.text for s in cobsmith.open(cob1(record)).agents[0].injection_after(0)) == sent


def test_a_bad_rcb_does_not_stop_its_cob(tmp_path):
    (tmp_path / "plum.cob").write_bytes(COB1_FILE)
    (tmp_path / "plum.rcb").write_bytes(rcb()[:30])
    addon = cobsmith.open(tmp_path / "plum.cob")
    assert addon.agents[0].remover is None
    assert addon.warnings[0].at.file.endswith("plum.rcb")


def test_a_sprite_is_not_taken_for_a_cob():
    with pytest.raises(cobsmith.FormatError, match="sprite file"):
        cobsmith.open(SPRITE)


def test_created_classifiers_at_a_glance():
    text = '* new: simp 1 1 1\nouts "new: simp 1 1 2" NEW: comp 1 1 3 "a" new: simp 1 1 va00'
    assert created_classifiers(text, cobsmith.open(PRAY_FILE).agents[0].variant) == [(1, 1, 3)]


@needs_corpus
def test_the_glance_agrees_with_the_parser_on_real_scripts():
    addons = [found.addon for found in scan([CORPUS]) if isinstance(found, Found) and found.addon]
    scripts = [script for addon in addons for one in addon.agents for script in one.scripts]
    assert len(scripts) > 150
    for script in scripts:
        parsed = {creation.classifier for creation in script.facts.created}
        assert set(created_classifiers(script.text, script.variant)) == parsed, script


def test_a_vast_sprite_is_not_decoded_for_a_preview():
    addon = cobsmith.new("ds")
    top = addon.add_agent("Top")
    top.tags.update({"Agent Animation File": "top.c16", "Agent Animation String": "0 " * 10**6})
    addon.add_asset("top.c16", blank_c16(4, 4))
    assert len(preview_frames(top)) == 2048
    addon.add_asset("top.c16", blank_c16(65_535, 4096))
    assert preview_frames(top) == []


def test_an_addon_needs_the_files_that_it_lists_or_uses_in_any_letter_case():
    addon = cobsmith.new("ds")
    agent = addon.add_agent(" Ball ")
    agent.add_dependency("Café.wav")
    agent.add_script('new: simp 2 21 900 "Ball" 1 0 500 outs "bat"')
    addon.add_agent("Ball", "c3")
    assert addon.needs("CAFE\N{COMBINING ACUTE ACCENT}.WAV")
    assert addon.needs("ball.C16")
    assert not addon.needs("ball.wav")
    assert not addon.needs("bat.c16")
    assert addon.agent_names == ("Ball",)


def test_the_games_that_can_use_an_addon_with_no_agent():
    assert cobsmith.new("ds").usable_games == ("c3", "ds")
    creature = cobsmith.open(example_creature())
    assert (creature.games, creature.usable_games, creature.is_creature) == ((), ("ds",), True)
    creature.add_agent("Nest", "c3")
    assert (creature.usable_games, creature.is_creature) == (("c3",), False)
