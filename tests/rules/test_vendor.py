"""A whole vendor project that checks clean, spoiled in each way that a first agent often is."""

import json

import pytest
from click.testing import CliRunner

from cobsmith.cli.main import cli
from tests.support.rules import sprite

MANIFEST = """\
version = 1
[[agent]]
name = "Bun Oven"
game = "ds"
scripts = ["oven.cos"]
remover = "derive"
dependencies = "derive"
"""
SCRIPT = """\
new: simp 2 23 30500 "oven" 4 0 400
attr 199 bhvr 1 clac 0 perm 50
mvto 900 9000

scrp 2 23 30500 1
    anim [0 1 2 3] over
    setv va10 posl
    setv va11 posy
    inst
    new: simp 2 11 30500 "oven" 4 0 450
    attr 195 bhvr 48
    emit 8 0.5
    mvsf va10 va11
endm

scrp 2 11 30500 12
    stim writ from 79 1
    kill ownr
endm
"""
TIMER = "scrp 2 23 30500 9\n    pose 0\nendm\n\nscrp 2 11"
NEVER, SLIP, BAD = "script-never-runs", "suspicious-code", "bad-value"

SPOILED = {
    "a timer script and no tick": ("scrp 2 11", TIMER, NEVER),
    "a tick and no timer script": ("perm 50", "perm 50 tick 20", NEVER),
    "a message that no script answers": ("    inst\n", "    mesg writ ownr 700\n    inst\n", NEVER),
    "food that cannot be eaten": ("bhvr 48", "bhvr 32", NEVER),
    "waiting for a loop to end": ("2 3] over", "2 3 255] over", "endless-loop"),
    "a variable that is never set": ("mvsf va10 va11", "mvsf va10 va12", SLIP),
    "food with no stimulus": ("    stim writ from 79 1\n", "", SLIP),
    "food with a toy's stimulus": ("from 79", "from 97", SLIP),
    "a product that is never placed": ("    mvsf va10 va11\n", "", SLIP),
    "no such stimulus": ("from 79", "from 790", BAD),
    "no such chemical": ("    kill ownr", "    inst targ from chem 300 0.1\n    kill ownr", BAD),
    "no such smell": ("emit 8", "emit 80", BAD),
    "too much permeability": ("perm 50", "perm 600", BAD),
}
SOUND = {
    "a timer script with its tick": {"scrp 2 11": TIMER, "perm 50": "perm 50 tick 20"},
    "a message with its script": {
        "    inst\n": "    mesg writ ownr 700\n    inst\n",
        "scrp 2 11": TIMER.replace("30500 9", "30500 700"),
    },
    "a loop that nothing waits for": {"2 3] over": "2 3 255]"},
    "the last chemical": {"    kill ownr": "    inst targ from chem 255 0.1\n    kill ownr"},
    "the last smell": {"emit 8": "emit 19"},
    "full permeability": {"perm 50": "perm 100"},
}
COUNT = "enum 4 0 0 doif dead eq 1 addv va00 1 endi next"
TIMERS = {
    "enum outside inst": (COUNT, "note null-agent", f"inst {COUNT}"),
    "an agent that is kept over a wait": (
        "doif ov01 ne null wait 5 mesg writ ov01 0 endi",
        "note null-agent",
        "wait 5 inst doif ov01 ne null mesg writ ov01 0 endi",
    ),
    "and does not stop early": (
        "inst rtar 2 8 0 doif targ ne null and ov11 eq 6 kill targ endi",
        "warning null-agent",
        "inst rtar 2 8 0 doif targ ne null doif ov11 eq 6 kill targ endi endi",
    ),
    "a misspelt variable": (
        'setv game "oven hot" 1 doif game "oven_hot" eq 1 pose 0 endi',
        f"note {SLIP}",
        'setv game "oven hot" 1 doif game "oven hot" eq 1 pose 0 endi',
    ),
}


@pytest.fixture
def project(tmp_path):
    (tmp_path / "cobsmith.toml").write_text(MANIFEST)
    (tmp_path / "sprites").mkdir()
    (tmp_path / "sprites" / "oven.c16").write_bytes(sprite(4))
    (tmp_path / "oven.cos").write_text(SCRIPT)
    return tmp_path


def check(path, *flags):
    result = CliRunner().invoke(cli, ["check", str(path), "--json", *flags], catch_exceptions=False)
    return json.loads(result.stdout)["findings"]


def rules(path, *flags):
    return {finding["rule"] for finding in check(path, *flags)}


def test_the_vendor_is_clean(project):
    assert check(project) == []


@pytest.mark.parametrize(("right", "wrong", "rule"), SPOILED.values(), ids=SPOILED)
def test_a_spoiled_vendor(project, right, wrong, rule):
    assert right in SCRIPT
    (project / "oven.cos").write_text(SCRIPT.replace(right, wrong))
    assert rule in rules(project)


@pytest.mark.parametrize("changes", SOUND.values(), ids=SOUND)
def test_a_near_miss_is_clean(project, changes):
    script = SCRIPT
    for old, new in changes.items():
        assert old in script
        script = script.replace(old, new)
    (project / "oven.cos").write_text(script)
    assert check(project) == []


@pytest.mark.parametrize(("faulty", "verdict", "sound"), TIMERS.values(), ids=TIMERS)
def test_a_loose_timer_script(tmp_path, faulty, verdict, sound):
    path = tmp_path / "lamp.cos"
    path.write_text(f"scrp 2 21 30500 9\n{faulty}\nendm\n")
    assert [f"{each['severity']} {each['rule']}" for each in check(path)] == [verdict]
    path.write_text(f"scrp 2 21 30500 9\n{sound}\nendm\n")
    assert check(path) == []


def test_fix_gives_a_defeated_guard_a_doif_of_its_own(project):
    guard = "inst rtar 2 11 30500\ndoif targ ne null and ov11 eq 6\nkill targ\nendi\ntarg ownr\n"
    (project / "oven.cos").write_text(SCRIPT.replace("    setv va10", guard + "setv va10"))
    assert [each["fixable"] for each in check(project) if each["rule"] == "null-agent"] == [True]
    check(project, "--fix")
    assert "null-agent" not in rules(project)
    assert "doif targ ne null\n" in (project / "oven.cos").read_text()


def test_a_remover_must_kill_its_objects_before_it_deletes_their_scripts(project):
    kills = "enum 2 23 30500 kill targ next enum 2 11 30500 kill targ next\n"
    deletes = "scrx 2 23 30500 1 scrx 2 11 30500 12\n"
    (project / "cobsmith.toml").write_text(
        MANIFEST.replace('remover = "derive"', 'remover = "gone.cos"')
    )
    (project / "gone.cos").write_text("inst " + deletes + kills)
    assert rules(project) == {"script-in-use"}
    (project / "gone.cos").write_text("inst " + kills + deletes)
    assert check(project) == []
