"""`remover`, `diff` and `renumber`, as a user runs them."""

import json
import zipfile

import pytest

from cobsmith.addon.load.open import open_addon
from tests.support.edits import (
    C1_VENDOR,
    C2_BALL,
    DS_TOP,
    DS_TOP_REMOVER,
    agent_with,
    saved,
    sprite,
)

HELP = b'TAG "Agent Help 2 21 1000"\r\n"Top" "It spins, caf\xe9."\r\n'


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def top(tmp_path):
    agent = agent_with("ds", DS_TOP, DS_TOP_REMOVER, files={"top.catalogue": HELP})
    return saved(agent, tmp_path / "top.agents")


@pytest.fixture
def vendor(tmp_path):
    return saved(agent_with("c1", C1_VENDOR, name="Vendor"), tmp_path / "Vendor.COB")


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*") if p.is_file()
    }


def test_remover_writes_an_rcb_beside_the_cob(run, vendor):
    run("remover", vendor)
    [agent] = open_addon(vendor.with_suffix(".rcb")).agents
    assert (agent.name, agent.supply.quantity, agent.events) == ("Vendor remover", None, ())
    assert open_addon(vendor).agents[0].remover.text.startswith("inst,enum 2 8 200,kill targ,")


def test_remover_replaces_an_rcb_only_by_force(run, vendor):
    rcb = vendor.with_name("vendor.RCB")
    rcb.write_bytes(b"the author's")
    assert "--force" in run("remover", vendor, status=2).stderr
    assert rcb.read_bytes() == b"the author's"
    run("remover", vendor, "--force")
    assert open_addon(rcb).agents


def test_remover_never_replaces_the_add_on(run, vendor):
    assert "add-on itself" in run("remover", vendor, "-o", vendor, "--force", status=2).stderr


def test_remover_prints_a_shared_script_once(run, tmp_path):
    addon = agent_with("ds", DS_TOP).addon
    addon.add_agent("Toy for C3", "c3").set_scripts([DS_TOP])
    addon.save("two.agents")
    printed = run("remover", "two.agents", "-o", "remove.cos").stdout
    assert printed.split() == f"inst {DS_TOP_REMOVER}".split()
    assert (tmp_path / "remove.cos").read_text() == printed


def test_remover_heads_each_of_several_scripts(run):
    addon = agent_with("c2", C2_BALL, name="Ball").addon
    addon.add_agent("Other\nball").set_scripts([s.replace("30000", "7") for s in C2_BALL])
    addon.save("balls.cob")
    lines = run("remover", "balls.cob").stdout.splitlines()
    assert [line for line in lines if line.startswith("*")] == ["* Ball", r"* Other\nball"]


def test_remover_with_nothing_to_remove(run, tmp_path):
    path = saved(agent_with("c1", ["inst,sys: cmra 0 0,endm"]), tmp_path / "look.cob")
    assert "nothing to remove" in run("remover", path, status=2).stderr


def test_remover_for_one_game_or_a_plain_script(run, top, tmp_path):
    (tmp_path / "top.cos").write_text(DS_TOP, "utf-16", newline="\r")
    assert run("remover", "top.cos").stdout == run("remover", top, "--for", "ds").stdout
    assert "no agent for Creatures 3" in run("remover", top, "--for", "c3", status=2).stderr


def test_remover_for_a_classifier(run):
    run("remover", "--classifier", "2,6,200", "--for", "c1")
    assert "enum 2 6 200," in open_addon("2 6 200.rcb").agents[0].scripts[0].text
    run("remover", "--classifier", "2,6,200", status=2)


def test_diff_of_an_add_on_and_its_project_or_zip(run, top):
    run("unpack", top, "-o", "project")
    with zipfile.ZipFile("top.zip", "w") as archive:
        archive.write(top, "top/top.agents")
    assert run("diff", top, "project").stdout == "No differences\n"
    assert json.loads(run("diff", "top.zip", top, "--json").stdout)["same"]


def test_diff_ignores_compression(run, top):
    run("unpack", top, "-o", "project")
    run("build", "project", "-o", "plain.agents", "--compress", "none")
    assert top.with_name("plain.agents").read_bytes() != top.read_bytes()
    run("diff", top, "plain.agents")


def test_diff_needs_one_add_on_in_a_zip(run, top):
    with zipfile.ZipFile("two.zip", "w") as archive:
        archive.write(top, "a.agents")
        archive.write(top, "b.agents")
    assert "holds 2 add-ons" in run("diff", "two.zip", top, status=2).stderr


def test_diff_shows_what_changed(run, top, tmp_path):
    agent = agent_with("ds", DS_TOP.replace("pose 0", "outs \x1b"), files={"top.catalogue": HELP})
    result = run("diff", top, saved(agent, tmp_path / "new.agents"), status=1)
    assert '"Toy"\n  ~ Script 1: 1 event script changed\n' in result.stdout
    assert "-    pose 0\n      +    outs \\x1b\n" in result.stdout
    assert "cannot remove the old version" in result.stderr


def test_diff_of_two_sprites(run, tmp_path):
    (tmp_path / "a.c16").write_bytes(sprite(b"aabb"))
    (tmp_path / "b.c16").write_bytes(sprite(b"aazz", b"cc"))
    printed = run("diff", "a.c16", "b.c16", status=1).stdout
    assert "frame 0: 1 pixel changed\n    frame 1: added, 1x1\n" in printed
    [found] = json.loads(run("diff", "a.c16", "b.c16", "--json", status=1).stdout)["differences"]
    assert found["frames"][1] == {"number": 1, "old_size": None, "new_size": [1, 1], "pixels": None}


def assert_top_moved(addon):
    [agent] = addon.agents
    assert agent.scripts[0].text.split() == DS_TOP.replace("21 1000", "21 7").split()
    assert agent.remover.text.split() == DS_TOP_REMOVER.replace("21 1000", "21 7").split()
    assert addon.asset("top.catalogue").read() == HELP.replace(b"1000", b"7")


@pytest.mark.parametrize(
    "numbers", [("2 21 1000", "2 21 7"), ("2:21:1000", "2.21.7"), (2, 21, 1000, 2, 21, 7)]
)
def test_renumber_a_compiled_add_on_and_keep_the_original(run, top, numbers):
    original = top.read_bytes()
    result = run("renumber", top, *numbers)
    assert_top_moved(open_addon(top))
    assert top.with_name("top.agents.bak").read_bytes() == original
    assert "-scrp 2 21 1000 9\n  +scrp 2 21 7 9\n" in result.stdout
    assert "unpacked top.catalogue keeps its old copy" in result.stderr


def test_renumber_a_cob_and_its_rcb_there_and_back(run, vendor, tmp_path):
    run("remover", vendor)
    before = contents(tmp_path)
    run("renumber", vendor, "2 6 201", "2 6 9", "-o", "fixed/new.cob")
    [agent] = open_addon("fixed/new.cob").agents
    assert f"setv clas {0x02060900}," in agent.scripts[0].text
    assert "enum 2 6 9,kill targ,next,scrx 2 6 9 1," in agent.remover.text
    run("renumber", "fixed/new.cob", "2 6 9", "2 6 201")
    after = contents(tmp_path)
    assert [after[f"fixed/new.{s}"] for s in ("cob", "rcb")] == [
        before["Vendor.COB"],
        before["Vendor.rcb"],
    ]
    assert {"fixed/new.cob.bak", "fixed/new.rcb.bak"} < after.keys()


@pytest.mark.parametrize("form", [(), ("--as", "source")])
@pytest.mark.parametrize("copy", [False, True])
def test_renumber_a_project_or_a_source(run, top, tmp_path, form, copy):
    run("unpack", top, "-o", "old", *form)
    source = next((tmp_path / "old").glob("*.txt")).name if form else ""
    before = contents(tmp_path / "old")
    run("renumber", f"old/{source}", "2 21 1000", "2 21 7", *(["-o", "new"] if copy else []))
    assert (contents(tmp_path / "old") == before) == copy
    result = run("build", f"{'new' if copy else 'old'}/{source}", "-o", "new.agents")
    assert ".bak" not in result.output
    assert_top_moved(open_addon("new.agents"))


def test_renumber_a_creatures_1_project(run, vendor):
    run("remover", vendor)
    run("unpack", vendor, "-o", "project")
    run("renumber", "project", "2 8 200", "2 8 5")
    run("renumber", vendor, "2 8 200", "2 8 5")
    run("diff", vendor, "project")


def test_renumber_a_remover_quoted_in_pray_source(run, tmp_path):
    text = (
        '"en-GB"\r\n(- enum 2 21 1000 -)\r\ngroup DSAG "Top"\r\n"Script Count" 1\r\n'
        '"Script 1" @ "code.txt"\r\n"Remove script" "inst\\nscrx 2 21 {} 1"\r\n'
    )
    (tmp_path / "top.txt").write_bytes(text.format(1000).encode("utf-16"))
    (tmp_path / "code.txt").write_text(DS_TOP)
    run("renumber", "top.txt", "2 21 1000", "2 21 7")
    assert (tmp_path / "top.txt").read_bytes() == text.format(7).encode("utf-16")
    assert (tmp_path / "code.txt").read_text() == DS_TOP.replace("21 1000", "21 7")


@pytest.mark.parametrize(
    ("name", "text", "old", "new"),
    [
        ("a.cos", "inst\n  setv clas {}\n", 0x0206C800, 0x02060700),
        ("a.cos", '*# DS-Name "A"\n*# Pray-File "a.agents"\nrtar 2 6 {}\n', 200, 7),
        (
            "a.cos",
            '**CAOS2Cob\n*# C2-Name "A"\n*# Cob-File "a.cob"\niscr\nrtar 2 6 {}\nendm',
            200,
            7,
        ),
        ("a.catalogue", 'TAG "Agent Help 2 6 {}" "A"', 200, 7),
    ],
)
def test_renumber_one_text_file(run, tmp_path, name, text, old, new):
    (tmp_path / name).write_text(text.format(old))
    run("renumber", name, "2 6 200", "2 6 7", "-o", "copy.txt")
    assert (tmp_path / "copy.txt").read_text() == text.format(new)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("2 8 200", "2 8 5", "--dry-run"), 0, "Nothing was written"),
        (("2 8 9", "2 8 5"), 2, "its own classifiers: 2 6 201, 2 8 200"),
        (("2 8 200", "2 6 201"), 2, "already uses"),
        (("2 8 200", "2 8 256"), 2, "the largest is 255 255 255"),
        (("2 8 200", "2 8 0"), 2, "0 matches everything"),
        (("2 8 0", "2 8 5"), 2, "0 matches everything"),
        (("2 8 200", "4 1 1"), 2, "creatures"),
        (("2 8 200", "2 8 200"), 2, "both"),
        (("2 8 200", "5"), 2, "not a classifier"),
        (("2 8 200",), 2, "two classifiers"),
        (("2 8 200", "2 8 5", "-o", "top.agents"), 2, "already exists"),
    ],
)
def test_renumber_writes_nothing(run, vendor, top, tmp_path, arguments, status, words):
    before = contents(tmp_path)
    assert words in run("renumber", vendor, *arguments, status=status).output
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "words", [("remover", "--classifier", "2 6 200", "--for", "c1"), ("library", "export")]
)
def test_a_slash_never_names_an_output_file(run, tmp_path, words):
    assert "is a folder" in run(*words, "-o", f"{tmp_path}/out/", status=2).stderr
    assert not (tmp_path / "out").exists()
