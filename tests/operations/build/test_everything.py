"""`build --all`, and what `--strict` and `--zip` say of errors."""

import pickle
from functools import partial

import pytest

import cobsmith
from cobsmith.concurrency.processes import map_in_order
from cobsmith.operations.build import everything
from cobsmith.project.repository import SETTINGS
from tests.support.sources import put


def agent(name, *directives, code="outv 1"):
    lines = [f'*# DS-Name "{name}"', *(f"*# {each}" for each in directives), code, "rscr", "outv 2"]
    return "\n".join([*lines, ""])


def cob(name):
    return f'*# C1-Name "{name}"\niscr\nsndc boom\nendm\nrscr\nstpc\nendm\n'


BROKEN = agent("Broken", code="outv")
PROJECT = '[[agent]]\nname = "P"\nscripts = "p.cos"\n'


@pytest.fixture(autouse=True)
def inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.name[0] != ".")


@pytest.mark.parametrize("workers", [0, 2])
def test_it_goes_on_past_a_failure_and_sums_up(run, tmp_path, monkeypatch, workers):
    monkeypatch.setattr(everything, "map_in_order", partial(map_in_order, workers=workers))
    files = {"a/a.cos": agent("A", "Attach gone.c16"), "a/b.cos": agent("B"), "readme.txt": "Hi."}
    files |= {"a/c.txt": '"en-GB" group DSAG "C"', "p/cobsmith.toml": PROJECT, "p/p.cos": ""}
    put(tmp_path, files)
    result = run("build", ".", "--all", "-o", "out", status=2)
    assert names(tmp_path / "out") == ["b.agents", "c.agents", "p.agents"]
    assert 'there is no file "gone.c16"' in result.stderr
    assert result.stdout.endswith("a.cos\nBuilt 3 add-ons, 1 with errors; 1 failed.\n")


def test_each_add_on_is_what_a_single_build_gives_and_a_second_run_adds_nothing(run, tmp_path):
    files = {"p/cobsmith.toml": PROJECT, "p/p.cos": "", "a/a.cos": agent("A")}
    put(tmp_path, files | {"c/c.cos": cob("C"), "c/Sounds/boom.wav": "RIFF"})

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    first = run("build", ".", "--all", "--zip").output
    before = contents()
    assert run("build", ".", "--all", "--zip").output == first
    for folder in "pac":
        run("build", folder, "--zip")
    assert contents() == before
    assert cobsmith.check(".").addons == 3


def test_a_file_that_is_only_linked_is_not_built(run, tmp_path):
    files = {
        "a/a.cos": agent("A", "Link ../lib/bit.cos ../lib/own.cos"),
        "lib/bit.cos": agent("Bit"),
        "lib/own.cos": agent("Own", 'Pray-File "own.agents"'),
        "lib/marked.cos": "**CAOS2Pray Link\noutv 1\n",
        "lib/nameless.cos": "*# Depend a.c16\noutv 1\n",
        "p/cobsmith.toml": PROJECT,
        "p/p.cos": agent("P"),
        "p/stray.cos": agent("Stray"),
        "s/s.txt": '"en-GB" group DSAG "S" "Script 1" @ "s.cos" inline FILE "x" "gone"',
        "s/s.cos": agent("S", 'Pray-File "other.agents"'),
    }
    put(tmp_path, files)
    printed = run("build", ".", "--all", "-o", "out/", status=2).stdout.replace("\\", "/")
    assert names(tmp_path / "out") == ["a.agents", "own.agents", "p.agents"]
    assert [line for line in printed.splitlines() if line.startswith("Skipped")] == [
        "Skipped lib/bit.cos: it is a part of a/a.cos",
        "Skipped lib/marked.cos: it is marked as a part",
        "Skipped lib/nameless.cos: it names no agent and no output",
        "Skipped s/s.cos: it is a part of s/s.txt",
        "Skipped p/stray.cos: it lies in a project that does not use it",
    ]


def test_of_two_sources_for_one_file_neither_is_built(run, tmp_path):
    put(tmp_path, {"a/toy.cos": agent("A"), "b/Toy.cos": agent("B"), "c.cos": agent("C")})
    result = run("build", ".", "--all", "-o", "out/", status=2)
    assert names(tmp_path / "out") == ["c.agents"]
    assert result.stderr.count("would each write this file") == 1


def test_cobs_may_bring_the_same_file_only_with_the_same_content(run, tmp_path):
    files = {"a/a.cos": cob("A"), "b/b.cos": cob("B"), "a/boom.wav": "RIFF", "b/boom.wav": "RIFF"}
    put(tmp_path, files | {"out/boom.wav": "The user's."})
    run("build", ".", "--all", "-o", "out/")
    assert [n for n in names(tmp_path / "out") if "boom" in n] == ["boom.wav", "boom.wav.bak"]
    put(tmp_path, {"b/boom.wav": "RIFF, louder"})
    assert "or the same content" in run("build", ".", "--all", "-o", "out/", status=2).stderr
    assert (tmp_path / "out/boom.wav").read_text() == "RIFF"


def test_no_cob_replaces_a_file_that_another_source_is_made_from(run, tmp_path):
    files = {"a/a.cos": cob("A"), "a/boom.wav": "A's", "b/b.cos": agent("B", "Attach boom.wav")}
    put(tmp_path, files | {"b/boom.wav": "B's"})
    assert "b.cos is made from" in run("build", ".", "--all", "-o", "b/", status=2).stderr
    assert (tmp_path / "b/boom.wav").read_text() == "B's"


def test_what_is_said_of_a_shared_file_is_said_once(run, tmp_path):
    sources = {f"{n}/{n}.cos": agent(n, "Link bit.cos") for n in "ab"}
    put(tmp_path, sources | {"lib/bit.cos": "vleo 1 1\n"})
    result = run("build", ".", "--all", "--search", "lib")
    assert result.stderr.count('"vleo" is not a command') == 1
    assert result.stdout.endswith("Built 2 add-ons, 2 with errors.\n")


def test_what_is_said_of_a_file_that_two_agents_use_is_said_once(run, tmp_path):
    table = '[[agent]]\nname = "{}"\nscripts = "../s.cos"\nremover = "derive"\n'
    manifest = table.format("A") + table.format("B")
    put(tmp_path, {"p/cobsmith.toml": manifest, "s.cos": "scrp 2 0 0 1\nendm\n"})
    lines = run("build", "p").stderr.splitlines()
    messages = [line.partition("warning: ")[2] for line in lines if "warning: " in line]
    assert len(messages) == len(set(messages)) >= 2


def test_the_settings_give_the_options_and_a_flag_overrules_them(run, tmp_path):
    settings = 'exclude = "attic"\n[build]\noutput = "dist"\nstrict = true\n'
    files = {"a.cos": agent("A"), "x/broken.cos": BROKEN, "x/attic/old.cos": agent("Old")}
    put(tmp_path, {SETTINGS: settings, **files})
    assert run("build", ".", "--all", status=1).stdout.endswith("; 1 failed; 1 excluded.\n")
    assert names(tmp_path / "dist") == ["a.agents"]
    run("build", "x", "--all", "--exclude", "br*", status=2)
    run("build", "x", "--all", "--no-strict")
    run("build", "x/attic", "--all")
    assert names(tmp_path / "dist") == ["a.agents", "broken.agents", "old.agents"]
    assert cobsmith.check(".").addons == 2


def test_a_strict_build_writes_nothing_if_there_is_an_error(run, tmp_path):
    put(tmp_path, {"broken.cos": BROKEN})
    assert "broken.cos:2:1: error: " in run("build", "broken.cos", "--strict", status=1).stderr
    with pytest.raises(cobsmith.SourceError, match="nothing was written") as caught:
        cobsmith.build("broken.cos", release=True, strict=True)
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics == caught.value.diagnostics
    assert names(tmp_path) == ["broken.cos"]


@pytest.mark.parametrize("what", [["broken.cos"], [".", "--all"]])
def test_a_broken_release_is_announced(run, tmp_path, what):
    put(tmp_path, {"broken.cos": BROKEN, "fine.cos": agent("Fine")})
    told = run("build", *what, "--zip").stderr.splitlines()
    assert told[-2] == "THIS RELEASE IS BROKEN: broken.zip has 1 error, at broken.cos:2:1"
    assert "BROKEN" not in run("build", "fine.cos", "--zip", "--strict").output


def test_a_warning_about_the_whole_add_on_is_placed_at_its_source(run, tmp_path):

    source = put(
        tmp_path, {"b.txt": '"en-GB" inline FILE "a00y.att" "a.att"', "a.att": "1 2 3 4\n"}
    )
    warnings = cobsmith.build(source, "out/").warnings
    findings = cobsmith.check(source).findings
    assert any("breed-incomplete" in warning.message for warning in warnings)
    places = [*(each.at for each in warnings), *(at for f in findings for at in f.locations)]
    assert {at.file for at in places} <= {str(source), str(tmp_path / "a.att")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone", "--all"], "there is no such folder"),
        (["a.cos", "--all"], "this is a file, not a folder"),
        (["empty", "--all"], "there is no source here"),
        ([".", "--all", "-o", "a.cos"], "this is a file, not a folder"),
        ([".", "--all", "--search", "gone"], "there is no such folder to search"),
        ([".", "--all", "--watch"], "so not --all"),
        (["a.cos", "--exclude", "x"], "--exclude goes with --all"),
    ],
)
def test_misuse(run, tmp_path, arguments, message):
    put(tmp_path, {"a.cos": agent("A"), "empty/readme.txt": ""})
    assert run("build", *arguments, status=2).stderr.count(message) == 1
