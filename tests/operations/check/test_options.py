"""What `check` offers to a repository and its CI."""

import json
from pathlib import Path

import pytest

import cobsmith
from cobsmith.project.repository import SETTINGS
from tests.support.player import zipped
from tests.support.sources import put
from tests.support.studio_samples import snapshot

NO_SOUND = '*# DS-Name "Kite"\nscrp 2 21 900 1\nsnde "qwxq"\nendm\n'
WRONG = "vleo 1 1\n"
# The remove script is read only once its tag is spelt right.
TWO_PASSES = """"en-GB"
group DSAG "Kite"
"Agent Type" 0 "Dependency Count" 0 "Script Count" 1
"Script 1" @ "make.cos"
"Remove Script" @ "remove.cos"
"""


@pytest.fixture(autouse=True)
def inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_strict_fails_on_a_warning_but_not_on_a_note(run, tmp_path):
    put(tmp_path, {"kite.cos": NO_SOUND})
    run("check", ".")
    assert "strict" in run("check", ".", "--strict", status=1).stdout
    put(tmp_path, {SETTINGS: "check.strict = true"})
    run("check", ".", status=1)
    run("check", ".", "--no-strict")
    put(tmp_path, {SETTINGS: 'check.strict = true\nignore = "file-undeclared"'})
    assert "warning" not in run("check", ".").stdout + run("build", "kite.cos").output
    put(tmp_path, {SETTINGS: 'ignore = "file-undeclard"'})
    assert run("check", ".", status=2).stderr.startswith(f"{SETTINGS}: error: there is no rule")


@pytest.mark.parametrize("pattern", ["old", "r/a/old", "a\\OLD\\", "./r/a/old/*", "**/x.cos"])
@pytest.mark.parametrize("is_absolute", [False, True])
def test_exclude(run, tmp_path, pattern, is_absolute):
    put(tmp_path, {"r/a/old/x.cos": WRONG, "r/a/fine.cos": "outv 1\n"})
    printed = run("check", tmp_path / "r" if is_absolute else "r", "--exclude", pattern).stdout
    assert printed.endswith("Checked 1 file: nothing found.\nExcluded 1 file.\n")


def test_the_settings_do_not_exclude_what_is_named(run, tmp_path):
    put(tmp_path, {SETTINGS: 'exclude = ["a/old"]', "a/old/x.cos": WRONG})
    run("check", "a")
    run("check", "a/old", status=1)
    run("check", "a/old/x.cos", status=1)
    run("check", "a/old/x.cos", "--exclude", "x.*")


@pytest.mark.parametrize("path", ["a", "a/x.cos"])
def test_a_loose_script_finds_shared_files(tmp_path, path):
    put(tmp_path, {"a/x.cos": 'scrp 2 21 900 1\nsnde "qwxq"\nendm\n', "lib/Sounds/qwxq.wav": ""})
    assert [f.rule for f in cobsmith.check(path, game="ds").findings] == ["file-undeclared"]
    assert cobsmith.check(path, game="ds", search="lib").findings == []
    put(tmp_path, {SETTINGS: 'search = "lib"'})
    assert cobsmith.check(path, game="ds").findings == []


def test_a_dry_run_shows_all_that_a_fix_does_and_writes_nothing(run, tmp_path):
    files = {"a/a.txt": TWO_PASSES, "b/b.txt": TWO_PASSES.replace("Kite", "Box")}
    files |= {
        "lib/make.cos": "scrp 2 21 900 1\nendm\n",
        "lib/remove.cos": "rscr\nscrx 2 21 900 1\n",
    }
    put(tmp_path, files)
    before, command = snapshot(tmp_path), ("check", ".", "--search", "lib", "--fix", "--json")
    foreseen = json.loads(run(*command, "--dry-run", status=None).stdout)["fixed"]
    assert snapshot(tmp_path) == before
    done = json.loads(run(*command, "--no-backup", status=None).stdout)["fixed"]
    assert foreseen == done | {"dry_run": True}
    assert [Path(file).name for file in done["files"]] == ["a.txt", "remove.cos", "b.txt"]
    assert snapshot(tmp_path).keys() == before.keys()
    assert Path("lib/remove.cos").read_text().strip() == "scrx 2 21 900 1"


def test_sarif_names_files_from_the_top_of_the_checkout(run, tmp_path, monkeypatch):
    put(tmp_path, {".git/HEAD": "", "a b/café.cos": '\n  {0}](1) "x"\n'})
    put(tmp_path, {"a b/old.zip": zipped({"in/x.cos": WRONG.encode()})})
    monkeypatch.chdir("a b")
    log = json.loads(run("check", ".", "--sarif", status=1).stdout)
    [only] = log["runs"]
    assert log["version"] == "2.1.0"
    rules = only["tool"]["driver"]["rules"]
    assert all(rules[each["ruleIndex"]]["id"] == each["ruleId"] for each in only["results"])
    places = [each["locations"][0]["physicalLocation"] for each in only["results"]]
    assert [(place["artifactLocation"]["uri"], place["region"]) for place in places] == [
        ("a%20b/caf%C3%A9.cos", {"startLine": 2, "startColumn": 3}),
        ("a%20b/old.zip", {"startLine": 1}),
    ]
    assert only["results"][0]["message"]["text"].startswith('"{{0}}] (1)"')
    assert only["results"][1]["locations"][0]["message"]["text"] == "old.zip/in/x.cos:1:1"


@pytest.mark.parametrize(
    "flags", ["--dry-run", "--no-backup", "--json --sarif", "--no-baseline --update-baseline"]
)
def test_misuse(run, flags):
    assert "Usage:" in run("check", ".", *flags.split(), status=2).stderr


def test_info_names_the_sources_in_a_folder(run, tmp_path):
    put(tmp_path, {"d/kite.txt": TWO_PASSES, "d/readme.txt": "Hi.", "d/p/cobsmith.toml": ""})
    told = run("info", "d", status=2).stderr.replace("\\", "/")
    assert "2 sources, not shown until built: kite.txt and p/cobsmith.toml" in told


def test_a_fault_of_a_shared_script_is_told_once(tmp_path):
    files = {f"{n}/{n}.cos": f'*# DS-Name "{n}"\n*# Link bit.cos\n' for n in "ab"}
    put(tmp_path, files | {"lib/bit.cos": WRONG})
    findings = cobsmith.check(".", search="lib", select="caos-syntax").findings
    assert [finding.locations[0].file for finding in findings] == [str(Path("lib/bit.cos"))]


def test_format_leaves_out_what_check_does(run, tmp_path):
    untidy = "scrp 2 21 900 1\n     outv 1\nendm\n"
    put(tmp_path, {SETTINGS: 'exclude = "old"', "old/x.cos": WRONG, "y.cos": untidy})
    assert run("format", ".", "--exclude", "y.*").stdout == "2 files excluded\n"
    assert run("format", ".").stdout.endswith("1 file changed, 1 file excluded\n")


@pytest.mark.parametrize("game", ["c1", "c2", "ds"])
def test_what_was_built_into_another_folder_is_not_checked_again(run, game):
    run("new", "toys/kite", "--for", game)
    run("build", "toys", "--all", "-o", "toys/dist", "--zip")
    report = cobsmith.check("toys")
    assert (report.addons, report.findings) == (1, [])
    named = cobsmith.check(["toys/kite", *Path("toys/dist").glob("kite.[ac]*")]).findings
    assert [finding.message for finding in named][:1] == ['there are 2 identical copies of "Kite"']


def test_a_script_that_is_named_alone_has_the_files_of_its_project(run):
    run("new", "kite", "--for", "ds")
    script = Path("kite/scripts/ki4b.cos")
    assert cobsmith.check(script).findings == []
    script.write_text(script.read_text().replace('"ki4b" 8', '"ki4bb" 8'))
    assert [finding.rule for finding in cobsmith.check(script).findings] == ["file-undeclared"]
    remedies = {finding.rule: finding.remedy for finding in cobsmith.check("kite").findings}
    assert remedies["file-undeclared"].startswith('did you mean "ki4b"?')


def test_a_sound_with_its_extension_needs_no_other_name(tmp_path):
    put(tmp_path, {"a.cos": 'snde "boop.wav"\n'})
    [finding] = cobsmith.check("a.cos", select=["sound-name"]).findings
    assert finding.remedy.startswith('write "boop"')


def test_a_source_that_build_refuses_for_a_nul_does_not_pass(tmp_path):
    path = tmp_path / "kite.cos"
    path.write_bytes(b'*# DS-Name "Kite"\n* \0\ninst\n')
    [finding] = cobsmith.check(path).findings
    assert "not a text file" in finding.message
