"""Only new findings count, wherever the old findings have moved to."""

import json
import shutil
from pathlib import Path

import pytest

import cobsmith
from cobsmith.project.repository import SETTINGS
from tests.support.sources import put

SAMPLE = Path(__file__).with_name("samples") / "baseline-1" / "baseline.json"
TOY = """*# DS-Name "{}"
scrp 2 21 900 1
    snde "aaaa"
    snde "bbbb"
    divv va00 0
endm
"""
FILES = {
    "toys/kite/kite.cos": TOY.format("Kite"),
    "toys/box.cos": TOY.format("Box").replace("900", "902") + "outv\n",
}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    put(tmp_path / "first", FILES)
    monkeypatch.chdir(tmp_path / "first")
    cobsmith.check(".", baseline="known.json", update_baseline=True)
    return tmp_path / "first"


def new(paths=".", baseline="known.json"):
    findings = cobsmith.check(paths, baseline=baseline).findings
    return [(f.rule, Path(at.file).name, at.line) for f in findings for at in f.locations]


def edit(old, replacement, file=Path("toys/kite/kite.cos")):
    file.write_bytes(file.read_text().replace(old, replacement).encode())


def test_the_first_version_still_opens(checkout):
    assert len(new(baseline=False)) > 8
    assert new(baseline=SAMPLE) == []


def test_moved_and_respaced_lines_are_still_known(checkout):
    edit("    ", "\t\t")
    edit("\n", "\r\n\r\n* A comment.\r\n")
    edit("*# DS", "* On top.\n*# DS")
    assert new() == []


def test_an_accent_may_be_composed_either_way(checkout):
    edit("aaaa", "caf\u00e9")
    cobsmith.check(".", baseline="known.json", update_baseline=True)
    edit("\\u00e9", "e\\u0301", Path("known.json"))
    assert new() == []


def test_another_checkout_and_any_way_to_name_it(checkout, tmp_path):
    other = shutil.copytree(checkout, tmp_path / "other 2" / "CI")
    (other / "toys").rename(other / "Toys")
    assert new(other) == new("../other 2/CI/Toys/kite") == new("toys/box.cos") == []
    assert str(tmp_path) not in Path("known.json").read_text()


def test_a_new_line_in_a_known_finding_is_reported_alone(checkout):
    edit('    snde "aaaa"\n', '    snde "cccc"\n')
    assert new() == [("file-undeclared", "kite.cos", 3)]


def test_a_copy_of_a_known_line_is_new(checkout):
    edit("endm\n", "endm\nscrp 2 21 900 2\n    divv va00 0\nendm\n")
    assert ("bad-value", "kite.cos", 8) in new()


def test_the_same_fault_in_another_file_is_new(checkout):
    put(checkout, {"toys/ball/kite.cos": TOY.format("Ball").replace("900", "901")})
    assert ("bad-value", "kite.cos", 5) in new()


def test_renewing_drops_what_is_mended_and_keeps_what_was_not_looked_at(run, checkout):
    before = Path("known.json").read_text()
    run("check", ".", "--baseline", "known.json", "--update-baseline", "--select", "bad-value")
    assert Path("known.json").read_text() == before
    edit("    divv va00 0\n", "")
    assert "would drop 1 entry" in run("check", ".", "--baseline", "known.json").stdout
    run("check", "toys/kite", "--baseline", "known.json", "--update-baseline")
    rules = [entry["rule"] for entry in json.loads(Path("known.json").read_text())["known"]]
    assert rules.count("bad-value") == 1
    assert new("toys/box.cos") == new("toys/kite") == []


def test_the_settings_name_the_baseline(run, tmp_path):
    put(tmp_path, {SETTINGS: '[check]\nbaseline = "ci/known.json"\nstrict = true', **FILES})
    assert "does not exist yet" in run("check", tmp_path, status=1).stderr
    run("check", tmp_path, "--update-baseline")
    assert "nothing new" in run("check", tmp_path / "toys").stdout
    run("check", tmp_path, "--no-baseline", status=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2}', "format version 2, from a newer cobsmith"),
        ("<<<<<<< HEAD", "known.json:1:1: error: this is not valid JSON"),
        ('{"name": "mine"}', "this is not a baseline"),
        ('{"version": 1, "known": [{"file": 1}]}', 'entry 1 needs text for "file"'),
        ('{"version": 1, "known": [["file"]]}', "this is not a baseline"),
    ],
)
def test_another_file_is_refused_and_never_replaced(run, checkout, text, message):
    Path("known.json").write_text(text)
    result = run("check", ".", "--baseline", "known.json", "--update-baseline", status=2)
    assert message in result.stderr
    assert Path("known.json").read_text() == text


def test_a_baseline_must_be_named_and_exist(run, checkout):
    assert "--update-baseline" in run("check", ".", "--baseline", "gone.json", status=2).stderr
    assert "with --baseline" in run("check", ".", "--update-baseline", status=2).stderr
